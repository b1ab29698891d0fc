"""A rule for another engine. It extracts exactly the same there, or is refused with the reason."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from suchas.datatypes.engine import name_of
from suchas.display.safe import for_terminal
from suchas.errors import SuchasError, unknown_name
from suchas.formats import FORMATS, TEXT, Format
from suchas.records.rule import NestedRule
from suchas.renderings import Export
from suchas.rule_file import SavedRule

TARGETS = tuple(dict.fromkeys(target for format in FORMATS.values() for target in format.targets))
_WITHOUT_SIGNS = {
    "number": "suchas also reads a sign or scale beside the number. This regex may give 4 for -$4 or $4M.",
    "datetime": "suchas also reads a time, PM or zone that follows, even if this regex stops before it.",
}


def export_fields(saved: SavedRule[Any], target: str, field: str | None = None) -> dict[str, Export]:
    """Every field's export, or the one named, which another field's refusal then does not stop."""
    if field is not None and field not in saved.fields:
        raise unknown_name("field", field, saved.fields)
    rules = {name: rule for name, rule in saved.rules().items() if field in (None, name)}
    for name in rules:
        _check_target(target, saved.format_of(name))
    exports = {}
    for name, rule in rules.items():
        with _refusing(repr(name), target):
            if isinstance(rule, NestedRule):
                raise SuchasError("It is found within regions, which one expression cannot say.")
            found = saved.format_of(name).export(rule, target)
        exports[name] = replace(
            found, notes=(*found.notes, *_sign_notes(saved, [name] if found.pattern else []))
        )
    return exports


def export_row(saved: SavedRule[Any], target: str) -> Export:
    """One regex for a whole row, with a named group for each field."""
    _check_target(target, format := FORMATS[saved.format])
    if format is not TEXT:
        raise SuchasError(f"This rule {format.description}. Export it without --row.")
    from suchas.regex import export
    from suchas.text.rows.whole import row_notes, row_regex

    with _refusing("the row", target):
        found = export.export_row(row_regex(saved.rule, target not in export.WITHOUT_LOOKAROUND), target)
    notes = (*found.notes, *row_notes(saved.rule, list(saved.fields)), *_sign_notes(saved, saved.fields))
    return replace(found, notes=notes)


@contextmanager
def _refusing(what: str, target: str) -> Iterator[None]:
    try:
        yield
    except SuchasError as error:
        raise SuchasError(f"Cannot export {what} to {target}. {error}") from None


def _sign_notes(saved: SavedRule[Any], fields: Iterable[str]) -> Iterable[str]:
    """The rule is exported as it is shown, without what `signs.py` adds when it is run."""
    types = (type for field in fields if getattr(type := saved.types.get(field), "signs", None))
    return dict.fromkeys(_WITHOUT_SIGNS[name_of(type)] for type in types)


def listing(exports: Mapping[str, Export]) -> str:
    """A single export bare, so that a shell can pass it on; several, each under its field's name."""
    if len(exports) == 1:
        return str(*exports.values())
    return "\n\n".join(f"# {for_terminal(name)}\n{found}" for name, found in exports.items())


def notes(exports: Mapping[str, Export]) -> Iterator[str]:
    """Each note once, after the fields that it is about."""
    fields: dict[str, list[str]] = {}
    for name, found in exports.items():
        prefixes = (f"Bind the prefix {prefix} to {uri}" for prefix, uri in found.namespaces.items())
        for note in (*found.notes, *prefixes):
            fields.setdefault(note, []).append(name)
    return (for_terminal(f"{', '.join(names)}: {note}") for note, names in fields.items())


def _check_target(target: str, format: Format) -> None:
    if target not in TARGETS:
        raise unknown_name("target", target, TARGETS)
    if target not in format.targets:
        raise SuchasError(
            f"This rule {format.description}, which {target} cannot express. "
            f"Choose from: {', '.join(format.targets)}."
        )
