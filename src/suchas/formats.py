"""All that differs between the formats of documents, so that no other code asks which one it has.

A format imports its parser when it is first used, so that a rule never waits for those of the others.
"""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from suchas.errors import unknown_name
from suchas.io.documents import Document, FormatName, opening_of, plain_suffix, read_text
from suchas.records.engine import Engine
from suchas.records.rule import RecordRule

if TYPE_CHECKING:
    from suchas.labels import Index
    from suchas.renderings import ExplainedBranch, Export


class Format(ABC):
    kind: ClassVar[Literal["text", "tree", "json"]]
    """Which learners serve it."""
    targets: ClassVar[tuple[str, ...]]
    """What its rules are exported to."""

    def __init__(self, name: FormatName, suffixes: tuple[str, ...], opening: str = "(?!)") -> None:
        self.name = name
        self.suffixes = suffixes
        self.opening = f"(?i)\\s*(?:{opening})"
        """A regex for how a document of this format begins."""

    @property
    @abstractmethod
    def rule_type(self) -> Any:
        """The type of its record rules, by which a rule file is read."""

    @property
    @abstractmethod
    def description(self) -> str:
        """What its rules do, to follow "This rule"."""

    @abstractmethod
    def engine(self, rule: RecordRule[Any, Any], fields: Iterable[str] = ()) -> Engine: ...

    @abstractmethod
    def text(self, document: Document) -> str:
        """The decoded document."""

    @abstractmethod
    def shown(self, document: Document) -> str:
        """What a reader sees of it."""

    @abstractmethod
    def index(self, document: Document) -> Index[Any]:
        """The document, parsed for finding labels."""

    @abstractmethod
    def explain(self, rule: Any) -> list[ExplainedBranch]:
        """A field's rule, or a region's."""

    @abstractmethod
    def export(self, rule: Any, target: str) -> Export:
        """A field's rule, for one of the `targets`."""

    def excerpt(self, document: Document, texts: Sequence[str] = ()) -> str | None:
        """Of a long document, a short one of the same build that has the `texts`, if there is one."""
        return None


class TextFormat(Format):
    kind = "text"
    targets = ("python", "pcre", "java", "javascript", "dotnet", "re2", "rust")
    description = "is a regex for plain text"

    @property
    def rule_type(self) -> Any:
        from suchas.text.engine import TextRule

        return TextRule

    def engine(self, rule: RecordRule[Any, Any], fields: Iterable[str] = ()) -> Engine:
        from suchas.text.engine import TextEngine

        return TextEngine(rule, fields)

    def text(self, document: Document) -> str:
        return read_text(document)

    shown = text

    def index(self, document: Document) -> Index[Any]:
        from suchas.text.index import TextIndex

        return TextIndex(read_text(document))

    def explain(self, rule: Any) -> list[ExplainedBranch]:
        from suchas.regex.explanation import explain_rule
        from suchas.text.rows.field import RowField

        return rule.explained() if isinstance(rule, RowField) else explain_rule(rule)

    def export(self, rule: Any, target: str) -> Export:
        from dataclasses import replace

        from suchas.regex.export import export_regex
        from suchas.text.rows.field import RowField

        if not isinstance(rule, RowField):
            return export_regex(rule, target)
        export = export_regex(rule.as_regex(), target)
        return replace(export, notes=(*export.notes, *rule.notes))


class TreeFormat(Format):
    kind: ClassVar[Literal["tree", "json"]] = "tree"
    targets: ClassVar[tuple[str, ...]] = ("xpath", "css")

    @property
    def rule_type(self) -> Any:
        from suchas.tree.engine import TreeRule

        return TreeRule

    @property
    def description(self) -> str:
        return f"selects nodes of {self.name.upper()}"

    def engine(self, rule: RecordRule[Any, Any], fields: Iterable[str] = ()) -> Engine:
        from suchas.tree.engine import TreeEngine

        return TreeEngine(self.name, rule, fields)

    def text(self, document: Document) -> str:
        return read_text(document, is_page=True)

    def shown(self, document: Document) -> str:
        from suchas.tree.page import parse_page

        return parse_page(document, self.name).shown_text()

    def index(self, document: Document) -> Index[Any]:
        from suchas.tree.index import index_of
        from suchas.tree.page import parse_page

        return index_of(parse_page(document, self.name))

    def excerpt(self, document: Document, texts: Sequence[str] = ()) -> str | None:
        from suchas.tree.excerpt import excerpt_of

        return excerpt_of(document, self.name, texts)

    def explain(self, rule: Any) -> list[ExplainedBranch]:
        from suchas.tree.explanation import explain_rule

        return explain_rule(rule)

    def export(self, rule: Any, target: str) -> Export:
        from suchas.tree.export import export_rule

        return export_rule(rule, self.name, target)


class XmlFormat(TreeFormat):
    def engine(self, rule: RecordRule[Any, Any], fields: Iterable[str] = ()) -> Engine:
        from suchas.tree.xml_engine import XmlEngine

        return XmlEngine(self.name, rule, fields)


class JsonFormat(TreeFormat):
    kind = "json"
    targets = ("jq",)

    @property
    def rule_type(self) -> Any:
        from suchas.tree.json.engine import JsonRecordRule

        return JsonRecordRule

    def engine(self, rule: RecordRule[Any, Any], fields: Iterable[str] = ()) -> Engine:
        from suchas.tree.json.engine import JsonEngine

        return JsonEngine(rule, fields)

    def text(self, document: Document) -> str:
        return read_text(document)

    def index(self, document: Document) -> Index[Any]:
        from suchas.tree.json.index import JsonIndex
        from suchas.tree.page import parse_page

        return JsonIndex(parse_page(document, self.name))

    def export(self, rule: Any, target: str) -> Export:
        from suchas.tree.json.jq import export_jq

        return export_jq(rule)


TEXT = TextFormat("text", (".txt", ".log", ".eml", ".mbox"))
FORMATS: dict[str, Format] = {
    format.name: format
    for format in (
        TEXT,
        TreeFormat("html", (".html", ".htm", ".xhtml"), r"<!doctype\s+html|<html"),
        XmlFormat("xml", (".xml",), r"<\?xml"),
        JsonFormat("json", (".json", ".jsonl", ".ndjson", ".jsonld", ".geojson")),
    )
}


def format_by_suffix(document: object) -> Format | None:
    suffix = plain_suffix(document) if isinstance(document, Path) else ""
    return next((format for format in FORMATS.values() if suffix in format.suffixes), None)


def format_of(document: Document, name: str | None = None) -> Format:
    """The format that is named, or else that the file's suffix or the document's opening declares."""
    if name is not None and name not in FORMATS:
        raise unknown_name("format", name, FORMATS)
    if found := FORMATS.get(name or "") or format_by_suffix(document):
        return found
    opening = opening_of(document)
    # A response may be a fragment. Servers also call plain text HTML, so their word is not enough.
    served = getattr(document, "content_type", "") if opening.lstrip().startswith("<") else ""
    declared = (format for format in FORMATS.values() if re.match(format.opening, opening))
    return next(declared, FORMATS["html" if "html" in served else "xml" if "xml" in served else "text"])
