"""Learn a short, readable extraction rule from a few examples, and apply it to any number of documents."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from suchas.autofill.frames import fill as fill
    from suchas.cross_validation import cross_validate as cross_validate
    from suchas.errors import SuchasError as SuchasError
    from suchas.evaluation import evaluate as evaluate
    from suchas.examples.example import Example as Example
    from suchas.examples.readers import read_examples as read_examples
    from suchas.examples.writer import write_examples as write_examples
    from suchas.extractor import Extractor as Extractor
    from suchas.extractor import load as load
    from suchas.learner import learn as learn
    from suchas.matches import Match as Match
    from suchas.matches import Unreadable as Unreadable
    from suchas.suggestions import suggest as suggest

# Each name loads on first use, so that applying a rule never waits for what only learning needs.
_HOMES = {
    "Example": "examples.example",
    "Extractor": "extractor",
    "Match": "matches",
    "SuchasError": "errors",
    "Unreadable": "matches",
    "cross_validate": "cross_validation",
    "evaluate": "evaluation",
    "fill": "autofill.frames",
    "learn": "learner",
    "load": "extractor",
    "read_examples": "examples.readers",
    "suggest": "suggestions",
    "write_examples": "examples.writer",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'suchas' has no attribute {name!r}")
    return getattr(import_module(f"suchas.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
