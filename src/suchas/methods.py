"""The learning methods by name, and which learner serves each format."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any

from suchas.errors import SuchasError, unknown_name
from suchas.formats import Format
from suchas.run import Run
from suchas.training import Solution, TrainingSet

Learner = Callable[[TrainingSet[Any], Run], Solution]

# Each is `learn(training, run, **parameters)`, imported on demand because learners are slow to load.
_LEARNERS = {
    "auto": {
        "text": "text.learner:learn",
        "tree": "tree.learn.scripts:learn",
        "json": "tree.learn.json.learner:learn",
    },
    "separate-and-conquer": {"text": "papers.separate_and_conquer.learner:learn"},
    "k-testable": {"tree": "papers.tree_automata.learner:learn_k_testable"},
    "g-testable": {"tree": "papers.tree_automata.learner:learn_g_testable"},
}
METHODS = tuple(_LEARNERS)


def learner_for(method: str, format: Format, parameters: dict[str, Any]) -> Learner:
    """The method's learner with its `parameters` set: the fields of its module's `Parameters`, if any."""
    import msgspec

    if method not in _LEARNERS:
        raise unknown_name("method", method, METHODS)
    kind = format.kind
    if kind not in _LEARNERS[method]:
        fitting = ", ".join(name for name, learners in _LEARNERS.items() if kind in learners)
        raise SuchasError(f"The method {method!r} does not learn from {format.name}. Choose from: {fitting}.")
    module_name, function = _LEARNERS[method][kind].split(":")
    module = import_module(f"suchas.{module_name}")
    learner: Learner = getattr(module, function)
    if not hasattr(module, "Parameters"):
        if parameters:
            raise SuchasError(
                f"The method {method!r} has no parameters, so leave out {', '.join(parameters)}."
            )
        return learner
    for name in parameters:
        if name not in module.Parameters.__struct_fields__:
            raise unknown_name(f"parameter of {method}", name, module.Parameters.__struct_fields__)
    try:
        settings = msgspec.convert(parameters, module.Parameters, strict=False)
    except msgspec.ValidationError as error:
        raise SuchasError(f"A parameter of {method} is wrong: {error}.") from error
    return partial(getattr(module, function), parameters=settings)
