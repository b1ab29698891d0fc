"""A spot as a question that the user can answer: this document, these two readings, and what to add."""

from functools import partial

from suchas.doubts.spot import Spot
from suchas.io.documents import Document
from suchas.matches import Match
from suchas.report import Doubt
from suchas.spellings import whole_tokens

_LONGEST_QUOTE = 60
_CONTEXT = 30


def question_about(spot: Spot, source: str, document: Document, text: str | None) -> Doubt:
    """`text` is the document's, unless that is markup."""
    place, field = spot.place, spot.field
    line = text.count("\n", 0, place.start) + 1 if place and text and "\n" in text.strip() else None
    about = partial(Doubt.about, field, source=source, document=document, place=place, line=line)
    if spot.standing == "gap" or place is None:
        return about(_about_a_gap(spot, text))
    where = (
        f" in {quoted(_around(place, text), 2 * _LONGEST_QUOTE)}"
        if text and text.strip() != place.value
        else ""
    )
    if spot.standing == "untaken":
        question = f"Is {quoted(place.value)} a value of {field}{where}? The rule leaves it out."
        return about(question, readings=((), (place,)))
    if other := spot.other or _whole_token(spot, text):
        question = (
            f"Is {field} {quoted(place.value)} or {quoted(other.value)}{where}? The rule takes the first."
        )
        return about(question, readings=((place,), (other,)))
    question = f"Is {quoted(place.value)} a value of {field}{where}? The rule takes it{_reason(spot)}."
    return about(question, readings=((place,), ()))


def quoted(text: str, longest: int = _LONGEST_QUOTE) -> str:
    """A long text loses its middle, since readings differ at their ends."""
    text, end = " ".join(text.split()), longest // 3
    return f"“{text if len(text) <= longest else f'{text[: longest - end - 1]}…{text[-end:]}'}”"


def place_of(match: Match, text: str) -> str:
    """To follow "the one"."""
    if match.start is None:
        return f"at {match.xpath}"
    return f"in {quoted(_around(match, text, '[{}]'), 2 * _LONGEST_QUOTE)}"


def _about_a_gap(spot: Spot, text: str | None) -> str:
    if spot.place is None:
        there = quoted(text, 2 * _LONGEST_QUOTE) if text and "\n" not in text.strip() else "this document"
        wanted = "values" if "no field is here" in spot.signs else f"value of {spot.field}"
        return f"Has {there} no {wanted}? The rule finds none."
    if "a row" in spot.signs:
        return f"Has the row of {quoted(spot.place.value)} no value of {spot.field}? The rule finds none."
    return f"Has the line {quoted(spot.place.value, 2 * _LONGEST_QUOTE)} no values? The rule passes over it."


def _reason(spot: Spot) -> str:
    if "rivals differ" in spot.signs:
        return ", and another rule that fits the examples does not"
    if "a second value" in spot.signs:
        return ", though no example has more than one"
    if any(not sign.endswith(("before", "after")) for sign in spot.signs):
        return ", though it is unlike the labelled values"
    return ", though other text stands around it than in the examples" if spot.signs else ""


def _around(place: Match, text: str, marked: str = "{}") -> str:
    start, end = place.start or 0, place.end or 0
    before, after = text[:start].rpartition("\n")[2], text[end : end + _CONTEXT + 1].partition("\n")[0]
    return (
        f"{'…' * (len(before) > _CONTEXT)}{before[-_CONTEXT:]}{marked.format(place.value)}"
        f"{after[:_CONTEXT]}{'…' * (len(after) > _CONTEXT)}"
    )


def _whole_token(spot: Spot, text: str | None) -> Match | None:
    """The value with the rest of the tokens that it cuts."""
    sides = {sign.split()[1] for sign in spot.signs if sign.startswith("cut ")}
    if not (sides and text and spot.place):
        return None
    start, end = whole_tokens(text, (spot.place.start or 0, spot.place.end or 0), sides)
    return Match(spot.field, text[start:end], start, end)
