"""Labels that give a value and not its spelling: `2026-03-25` for `25.03.2026`, or yes for a whole document.

Each is replaced by the text that means it in its document, which is what learners look for. What it said is
kept beside that, to settle the field's notation and to score the rule.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from suchas.datatypes import TYPES, TypeName
from suchas.datatypes.flags import answer_of
from suchas.datatypes.notation import ConversionError
from suchas.datatypes.numbers import POINT, Number
from suchas.datatypes.settlement import NOTATIONS
from suchas.errors import SuchasError, unknown_name
from suchas.examples.example import parsed_types
from suchas.examples.label_sheet import Sheet, Spelling
from suchas.labels import Value

# The forms in which people type such labels, and in which spreadsheets save them.
_DAY = r"(?:\d{4}[-/]\d\d?[-/]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{2,4}|\d\d?-[A-Z][a-z]{2}-\d{2,4})"
_FORMS = {
    "number": r"-?(?:0|[1-9]\d*|[1-9]\d{0,2}(?:[.,\xa0\u202f]\d{3})+)(?:[.,]\d+)?(?:[Ee][-+]\d+)?",
    "date": _DAY,
    "datetime": rf"{_DAY}[T ]\d\d?:\d\d[-+:.\dZ]*(?: [AP]M)?",
    "url": r"https?://\S+",
}
_FORM = re.compile("|".join(f"(?P<{name}>{form})" for name, form in _FORMS.items()))
# These are mostly copied from the document. They give a value only where that has none of them.
_NAMED_DAY = r"(?:[^\W\d]+,? )?(?:\d\d?\w{0,2}\.? [^\W\d]{3,}\.?|[^\W\d]{3,}\.? \d\d?\w{0,2}),? \d{2,4}"
_DRESSED_FORM = re.compile(
    rf"(?P<number>[-(]?[$£€¥] ?\d[\d.,]*\)?|-?\d[\d., ]*[€%])|(?P<date>{_NAMED_DAY})"
    rf"|(?P<datetime>{_NAMED_DAY},? (?:at )?\d\d?:[\d:]+(?: ?[AaPp][Mm])?)"
)
_PART_OF_A_DATE = re.compile(r"\d+:\d\d:\d\d(?:\.\d+)?|--\d\d-\d\d|\d{4}-\d\d")
_CANONICAL_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
_MOST_VOTERS = 50


Label = tuple[Sheet, Value]


def checked_types(types: Mapping[str, str] | None, fields: Iterable[str]) -> dict[str, TypeName]:
    known = list(fields)
    by_case = {field.casefold(): field for field in known}
    checked = {}
    for field, name in parsed_types(types).items():
        if field not in known and field.casefold() not in by_case:
            raise unknown_name("field for a type", field, known)
        checked[field if field in known else by_case[field.casefold()]] = name
    return checked


def respell(sheets: Sequence[Sheet], field: str, asked: TypeName | None) -> TypeName:
    """Replace the field's labels in the sheets. Its type is as `asked`, or else as the labels ask."""
    hinted = next((sheet.example.types[field] for sheet in sheets if field in sheet.example.types), None)
    for sheet in sheets:
        sheet.restore_typography(field)
    labels = [(sheet, value) for sheet in sheets for value in sheet.labels(field)]
    # An example that is scored by itself is told its type.
    may_be_written = (asked or hinted) == "flag" and (len(sheets) > 1 or not asked)
    if (asked or hinted) == "answer" or (may_be_written and _are_values(labels)):
        return "answer"
    if (asked or hinted) == "flag" or (not asked and hinted in (None, "number") and _are_answers(labels)):
        _take_answers(sheets, field)
        return "flag"
    return _respell_values(sheets, field, asked, hinted)


def _respell_values(
    sheets: Sequence[Sheet], field: str, asked: TypeName | None, hinted: TypeName | None
) -> TypeName:
    """`hinted` is the type that the examples themselves name."""
    labels = [(sheet, value) for sheet in sheets for value in sheet.labels(field)]
    kinds = {
        value.text: _kind_of(value.text, hinted if hinted == "text" else asked or hinted)
        for _, value in labels
    }
    dressed = {label: found.lastgroup for label in kinds if (found := _DRESSED_FORM.fullmatch(label))}
    if any(sheet.lacks(value) for sheet, value in labels if value.text in dressed):
        kinds |= dressed
    shared = _shared_kind(set(kinds.values()))
    has_fractions = shared == "number" and any(re.search(r"[.,]\d\d?$", label) for label in kinds)
    is_strict = has_fractions or "number" in (asked, hinted)
    is_canonical = all(map(_CANONICAL_NUMBER.fullmatch, kinds))
    # `930` in `0930` is a part of a code, and asks for no number. A spreadsheet may have dropped the zero.
    is_unasked = shared == "number" and not (is_strict or asked or hinted)
    is_cut_out = is_unasked and all(sheet.has_inside(value) for sheet, value in labels)
    # 45 for `45.10` asks for the whole part, and then so does 12 for `12.00`.
    is_cut_short = is_unasked and not all(sheet.has_as_number(value) for sheet, value in labels)
    if is_cut_short and not any(sheet.lacks(value) for sheet, value in labels):
        return "text"
    respelt = {
        (sheet, value): kind
        for sheet, value in labels
        if (kind := kinds[value.text]) and (sheet.example.is_from_a_table or not is_cut_out)
        if not sheet.has_as_written(value, alone=is_strict)
    }
    choices = {
        label: spellings
        for label, spellings in _spellings_by_one_convention(respelt).items()
        if spellings and all(each.text != label[1].text for each in spellings)
    }
    if has_fractions:
        choices |= _with_zeros_put_back([label for label in labels if label not in choices], choices)
    # Labels as written keep the type that their example names. A column that mixes kinds of values is text.
    fits_hint = hinted not in NOTATIONS or all(_meanings(label, hinted) for label in kinds)
    if hinted and fits_hint:
        shared = "datetime" if (hinted, shared) == ("date", "datetime") else hinted
    type = asked or (shared if (choices and not is_cut_out) or hinted else None) or "text"
    votes = _votes(choices)
    for sheet in sheets:
        own = {
            value: _best(choices[sheet, value], votes)
            for value in sheet.labels(field)
            if (sheet, value) in choices
        }
        _replace(sheet, field, own)
        if type != "text":
            _keep_meanings(sheet, field, type, own, is_canonical and bool(choices))
    return type


def _spellings_by_one_convention(kinds: Mapping[Label, str]) -> dict[Label, list[Spelling]]:
    """A statement may have both 3 January and 1 March. The order that finds most, and soonest, holds."""

    def found(convention: str | None) -> dict[Label, list[Spelling]]:
        return {
            (sheet, value): sheet.spellings(value, kind, _meanings(value.text, kind, convention))
            for (sheet, value), kind in kinds.items()
        }

    def rank(spellings: Mapping[Label, list[Spelling]]) -> tuple[int, int]:
        firsts = [own[0].start or 0 for own in spellings.values() if own]
        return -len(firsts), sum(firsts)

    unclear = (kind for (_, value), kind in kinds.items() if len(_meanings(value.text, kind)) > 1)
    if (kind := next(unclear, None)) is None:
        return found(None)
    best = min(map(found, NOTATIONS[kind].CONVENTIONS), key=rank)
    return best if all(best.values()) else found(None)


def _with_zeros_put_back(
    written: Sequence[Label], choices: Mapping[Any, list[Spelling]]
) -> dict[Label, list[Spelling]]:
    """A document may have the label 5 by chance, and 5.0 after the word that the other labels follow."""
    decimals = {label: len(re.split("[.,]", label[1].text + ".")[1]) for label in (*written, *choices)}
    short = [label for label in written if decimals[label] < max(decimals.values())]
    if not short or len(decimals) > _MOST_VOTERS:
        return {}
    found = {(one, v): one.spellings(v, "number", _meanings(v.text, "number")) for one, v in written}
    better = {}
    for label in short:
        votes = _votes({other: own for other, own in (found | dict(choices)).items() if other != label})
        ranked = sorted(
            found[label], key=lambda one: (-votes["before", one.before], one.text != label[1].text)
        )
        if ranked and ranked[0].text != label[1].text:
            better[label] = ranked[:1]
    return better


def _kind_of(label: str, type: str | None) -> str | None:
    """The kind of value that the label has the form of or, where a type is given, can be read as."""
    if found := _FORM.fullmatch(label):
        return found.lastgroup
    if type == "text" and _PART_OF_A_DATE.fullmatch(label):
        return "part"
    return type if type in NOTATIONS and NOTATIONS[type].meanings(label) else None


def _shared_kind(kinds: set[str | None]) -> TypeName | None:
    """A spreadsheet saves a midnight as a date."""
    kinds = {"datetime"} if kinds == {"date", "datetime"} else kinds
    return next((name for name in TYPES if kinds == {name}), None)


def _meanings(label: str, kind: str, convention: str | None = None) -> frozenset[Any]:
    return NOTATIONS[kind].meanings(label, convention) if kind in NOTATIONS else frozenset([label])


def _are_values(labels: Sequence[Label]) -> bool:
    """Whether yes and no are JSON's own, or belong to a document's several records."""
    are_several = len({sheet for sheet, _ in labels}) < len(labels)
    is_json = any(sheet.example.format == "json" for sheet, _ in labels)
    return (are_several or is_json) and all(sheet.has_as_written(value) for sheet, value in labels)


def _are_answers(labels: Sequence[Label]) -> bool:
    """`exit=0` and `exit=1` are text, since their labels are there as written, and in like places."""
    if not labels or any(answer_of(value.text) is None or value != Value(value.text) for _, value in labels):
        return False
    if len({sheet for sheet, _ in labels}) < len(labels):
        return False
    places = [sheet.places_of_answer(value) for sheet, value in labels]
    # A document may well have a 0 or a 1 by chance, but not each its own yes or no.
    if len({value for _, value in labels}) > 1 and any(value.text.isdigit() for _, value in labels):
        return not set.intersection(*places)
    return not all(places)


def _take_answers(sheets: Sequence[Sheet], field: str) -> None:
    """An empty cell is a no in a column that marks only the yeses, and else says nothing."""
    for sheet in sheets:
        for value in sheet.labels(field):
            answer = answer_of(value.text)
            if answer is None or sheet.flags.setdefault(field, answer) != answer:
                raise SuchasError(
                    f"{sheet.example.origin}: The flag {field!r} is labelled {value.text!r:.80}. "
                    "Give each document one yes or no."
                )
    marks_only_yeses = all(sheet.flags.get(field, True) for sheet in sheets)
    for sheet in sheets:
        if marks_only_yeses and field in sheet.example.fields:
            sheet.flags.setdefault(field, False)
        sheet.example = sheet.example.without([field])


def _traits(spelling: Spelling) -> tuple[tuple[str, str], ...]:
    shape = re.sub(r"[^\W\d]+", "a", re.sub(r"\d+(?=\D)", "9", spelling.text))
    return ("before", spelling.before), ("shape", re.sub(r"\d", "9", shape))


def _votes(choices: Mapping[Any, list[Spelling]]) -> Counter[tuple[str, str]]:
    return Counter(trait for each in choices.values() for trait in {t for one in each for t in _traits(one)})


def _best(spellings: list[Spelling], votes: Counter[tuple[str, str]]) -> list[Spelling]:
    """A document may spell a value twice. The spelling meant is the one most like the other labels'."""
    return sorted(spellings, key=lambda spelling: -sum(votes[trait] for trait in _traits(spelling)))


def _replace(sheet: Sheet, field: str, choices: Mapping[Value, list[Spelling]]) -> None:
    """A label that is listed again takes its next spelling, if it has one."""
    unwanted = {}
    for value in sheet.example.unwanted.get(field, ()):
        if (kind := _kind_of(value.text, None)) and not sheet.has_as_written(value):
            unwanted[value] = sheet.spellings(value, kind, _meanings(value.text, kind))
    texts = {
        value: [each.text for each in found] for value, found in (unwanted | dict(choices)).items() if found
    }
    if texts:
        sheet.example = sheet.example.respelt(field, texts)


def _keep_meanings(
    sheet: Sheet, field: str, type: str, choices: Mapping[Value, list[Spelling]], is_canonical: bool
) -> None:
    labels = {each.text: value.text for value, spellings in choices.items() for each in spellings}
    for value in sheet.labels(field):
        label = labels.get(value.text, value.text)
        meant = _meanings(label, type)
        if type in NOTATIONS and not meant:
            raise _not_of_type(sheet, field, value, type)
        if type == "number" and (is_canonical or sheet.has_as_json_number(label)):
            meant = frozenset([Number((POINT,)).convert(label)])
        elif label == value.text:
            continue
        sheet.meanings[field][value.text] = meant


def _not_of_type(sheet: Sheet, field: str, value: Value, type: str) -> SuchasError:
    cause = f"{value.text!r:.80} is not a {type}."
    try:
        NOTATIONS[type].readings(value.text)
    except ConversionError as error:
        cause = str(error)
    origin = sheet.example.value_origins.get(field, {}).get(value, sheet.example.origin)
    return SuchasError(f"{origin}: The {field!r} value {cause} Correct it, or make the field text.")
