"""What a user should be told about a learned rule, beyond its score."""

from collections.abc import Iterable, Iterator, Sequence

from suchas.labels import Labelled
from suchas.regex.rule import RegexRule
from suchas.spellings import Span, plain
from suchas.text.learn.lists import rest_of_list

_COPIES_COMPARED = 5


def doubts_about(rule: RegexRule, examples: Sequence[Labelled[str]]) -> tuple[str, ...]:
    found = [list(rule.spans(example.document)) for example in examples]
    return (
        *_contradictions(examples),
        *_look_alikes(examples, found),
    )


def _contradictions(examples: Iterable[Labelled[str]]) -> Iterator[str]:
    seen: dict[str, list[Labelled[str]]] = {}
    for example in examples:
        twins = seen.setdefault(example.document.strip(), [])
        if other := next(
            (twin for twin in twins if _rules_out(twin, example) or _rules_out(example, twin)), None
        ):
            yield (
                f"{other.origin} and {example.origin} contradict each other: they have the same text and "
                "different values. Correct or remove one."
            )
        elif _rules_out(example, example):
            yield f"{example.origin} contradicts itself: it both wants and refuses a value."
        elif len(twins) < _COPIES_COMPARED:
            twins.append(example)


def _rules_out(one: Labelled[str], other: Labelled[str]) -> bool:
    """Whether one example excludes a value that the other wants."""
    texts = {plain(value.text) for value in one.wanted}
    return any(
        value in one.unwanted or not (one.partial or plain(value.text) in texts) for value in other.wanted
    )


def _look_alikes(examples: Iterable[Labelled[str]], found: list[list[Span]]) -> Iterator[str]:
    left_out = {
        example.origin: items
        for example, spans in zip(examples, found, strict=True)
        if spans and not example.partial and (items := list(rest_of_list(example.document, spans[-1])))
    }
    if left_out and 2 * len(left_out) > sum(map(bool, found)):
        items = [item for rest in left_out.values() for item in rest]
        yield (
            f"The rule leaves out {len(items)} look-alike{'s' * (len(items) > 1)} only by position, such as "
            f"{items[0].text!r} in {next(iter(left_out))}. "
            "To get them too, learn with --partial or list them all."
        )
