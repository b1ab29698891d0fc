"""What a user should be told about a learned rule, beyond its score."""

from collections import Counter
from collections.abc import Iterable, Iterator

from suchas.errors import first_few
from suchas.labels import Labelled
from suchas.locating import Span, plain
from suchas.regex.rule import RegexRule
from suchas.text.corpus import Corpus
from suchas.text.learn.lists import rest_of_list

_COPIES_COMPARED = 5
_POOR_F1 = 0.6


def doubts_about(rule: RegexRule, corpus: Corpus) -> tuple[str, ...]:
    found = [list(rule.spans(example.document)) for example in corpus.examples]
    return (
        *_contradictions(corpus.examples),
        *_poor_fit(corpus, found),
        *_look_alikes(corpus.examples, found),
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


def _poor_fit(corpus: Corpus, found: list[list[Span]]) -> Iterator[str]:
    taken = [
        {(offset + start, offset + end) for start, end in spans}
        for spans, offset in zip(found, corpus.starts, strict=False)
    ]
    strays = [
        set() if example.partial else set(spans)
        for example, spans in zip(corpus.examples, taken, strict=True)
    ]
    right: Counter[int] = Counter()
    wanted: Counter[int] = Counter()
    for demand in corpus.demands:
        right[demand.example] += min(demand.needed, len(taken[demand.example].intersection(demand.places)))
        wanted[demand.example] += demand.needed
        strays[demand.example].difference_update(demand.places)
    extracted = [right[number] + len(others) for number, others in enumerate(strays)]
    if 2 * right.total() < _POOR_F1 * (wanted.total() + sum(extracted)):
        wrong = [e.origin for n, e in enumerate(corpus.examples) if not right[n] == wanted[n] == extracted[n]]
        yield (
            "No good rule was found: the values share no pattern or context that sets them apart. "
            f"It finds {right.total()} of {wanted.total()}, and fails on {first_few(wrong)}. "
            "Check those labels, or add examples."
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
