"""A rule for another engine. It extracts exactly the same there, or is refused with the reason."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from suchas.display.safe import for_terminal
from suchas.errors import SuchasError, unknown_name
from suchas.formats import FORMATS, TEXT, Format
from suchas.records.rule import NestedRule
from suchas.renderings import Export
from suchas.rule_file import SavedRule

TARGETS = tuple(dict.fromkeys(target for format in FORMATS.values() for target in format.targets))


def export_fields(saved: SavedRule[Any], target: str, field: str | None = None) -> dict[str, Export]:
    """Every field's export, or the one named, which another field's refusal then does not stop."""
    if field is not None and field not in saved.fields:
        raise unknown_name("field", field, saved.fields)
    rules = {name: rule for name, rule in saved.typed().rules.items() if field in (None, name)}
    for name in rules:
        _check_target(target, saved.format_of(name))
    written = saved.rules()
    return {
        name: _export(repr(name), target, partial(_of_field, saved.format_of(name)), rule, written[name])
        for name, rule in rules.items()
    }


def export_row(saved: SavedRule[Any], target: str) -> Export:
    """One regex for a whole row, with a named group for each field."""
    _check_target(target, format := FORMATS[saved.format])
    if format is not TEXT:
        raise SuchasError(f"This rule {format.description}. Export it without --row.")
    from suchas.text.rows.whole import row_notes

    found = _export("the row", target, _of_row, saved.engine().rule, saved.rule)
    return replace(found, notes=(*found.notes, *row_notes(saved.rule, list(saved.fields))))


def _export(what: str, target: str, export: Callable[[Any, str], Export], rule: Any, written: Any) -> Export:
    """The `rule` that is run differs from the `written` one only by its numbers' signs."""
    try:
        return export(rule, target)
    except SuchasError as error:
        reason = str(error)
    if rule != written:
        with suppress(SuchasError):
            nearest = export(written, target)
            reason = f"That engine cannot take in a number's signs, as in -$4. Without them it is {nearest}"
    raise SuchasError(f"Cannot export {what} to {target}. {reason}")


def _of_field(format: Format, rule: object, target: str) -> Export:
    if isinstance(rule, NestedRule):
        raise SuchasError("It is found within regions, which one expression cannot say.")
    return format.export(rule, target)


def _of_row(rule: Any, target: str) -> Export:
    from suchas.regex import export
    from suchas.text.rows.whole import row_regex

    return export.export_row(row_regex(rule, target not in export.WITHOUT_LOOKAROUND), target)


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
