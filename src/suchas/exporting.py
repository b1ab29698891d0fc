"""A rule for another engine. It extracts exactly the same there, or is refused with the reason."""

from collections.abc import Iterator, Mapping
from typing import Any

from suchas.documents import Format
from suchas.errors import SuchasError, unknown_name
from suchas.renderings import Export
from suchas.showing.safe import for_terminal
from suchas.storage import SavedRule

REGEX_TARGETS = ("python", "pcre", "java", "javascript", "dotnet", "re2", "rust")
TREE_TARGETS = ("xpath", "css")
TARGETS = REGEX_TARGETS + TREE_TARGETS


def targets_for(format: Format) -> tuple[str, ...]:
    return REGEX_TARGETS if format == "text" else TREE_TARGETS


def export(field: str, rule: Any, format: Format, target: str) -> Export:
    _check_target(target, format)
    try:
        if format == "text":
            from suchas.regex.export import export_regex

            return export_regex(rule, target)
        from suchas.tree.exporting import export_rule

        return export_rule(rule, format, target)
    except SuchasError as error:
        raise SuchasError(f"Cannot export {field!r} to {target}. {error}") from error


def export_fields(saved: SavedRule[Any], target: str, field: str | None = None) -> dict[str, Export]:
    """Every field's export, or the one named, which another field's refusal then does not stop."""
    if field is not None and field not in saved.fields:
        raise unknown_name("field", field, saved.fields)
    names = list(saved.fields) if field is None else [field]
    return {name: export(name, saved.fields[name].rule, saved.format, target) for name in names}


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
    if target not in targets_for(format):
        kind = "is a regex for plain text" if format == "text" else f"selects nodes of {format.upper()}"
        raise SuchasError(
            f"This rule {kind}, which {target} cannot express. Choose from: {', '.join(targets_for(format))}."
        )
