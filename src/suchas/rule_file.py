"""The rule file: versioned JSON that holds data only."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any
from zlib import crc32

import msgspec
from msgspec.structs import replace

from suchas.comparison import Score
from suchas.datatypes.engine import FieldType, TypedEngine
from suchas.datatypes.flags import Flag
from suchas.display.safe import for_terminal
from suchas.drift.profile import Profile
from suchas.errors import SuchasError
from suchas.formats import FORMATS, TEXT, Format
from suchas.io.documents import FormatName, read_text
from suchas.io.files import replacing
from suchas.matches import Rule
from suchas.records.engine import Engine
from suchas.records.rule import RecordRule
from suchas.regex.rule import RegexRule

VERSION = 2


class Coverage(msgspec.Struct, frozen=True, omit_defaults=True):
    """How many of the examples' values one branch of a rule finds, and the shapes of the first few."""

    count: int
    shapes: tuple[str, ...]
    samples: tuple[str, ...] = ()
    """Those values themselves. They are shown after learning and never written, since people share rules."""


class Statistics(msgspec.Struct, frozen=True, omit_defaults=True):
    """What the rule did on the examples, for one field."""

    fit: Score
    coverage: tuple[Coverage, ...]
    profile: Profile
    checksum: str | None = None
    """Of the rule that did this, as it was first saved."""

    def is_of(self, rule: object) -> bool:
        """False once somebody has edited the rule in its file."""
        return self.checksum in (None, _checksum(rule))


def _checksum(rule: object) -> str:
    return f"{crc32(msgspec.json.encode(rule)):08x}"


class Header(msgspec.Struct, frozen=True):
    version: int = msgspec.field(name="suchas")


class SavedRule[RuleT](Header, frozen=True, omit_defaults=True):
    """`rule` is the root of the record rules. `fields` are in the order of the columns."""

    format: FormatName
    method: str
    rule: RuleT
    fields: dict[str, Statistics]
    types: dict[str, FieldType] = {}
    """Of the fields that are not text. A flag has its rule here, since it is of the whole document."""

    @property
    def profiles(self) -> dict[str, Profile]:
        return {name: field.profile for name, field in self.fields.items()}

    def engine(self: SavedRule[Any]) -> Engine:
        if not self.types:
            return self._engine_of(self.rule)
        from suchas.datatypes.signs import with_signs

        return self._engine_of(with_signs(self.rule, self.types))

    def rules(self: SavedRule[Any]) -> Mapping[str, Rule]:
        """Each field's, as it is saved and printed. Those that are run also take in a number's signs."""
        return TypedEngine(self._engine_of(self.rule), FORMATS[self.format], self.fields, self.types).rules

    def _engine_of(self, rule: RecordRule[Any, Any]) -> Engine:
        return FORMATS[self.format].engine(rule, (name for name in self.fields if name not in self.flags))

    def typed(self: SavedRule[Any], base_url: str | None = None) -> TypedEngine:
        return TypedEngine(self.engine(), FORMATS[self.format], self.fields, self.types).at(base_url)

    @property
    def flags(self) -> set[str]:
        return {name for name, type in self.types.items() if isinstance(type, Flag)}

    def format_of(self, field: str) -> Format:
        """That of the field's rule. A page's flag is a regex for the text that it shows."""
        return TEXT if field in self.flags else FORMATS[self.format]


def encode(saved: SavedRule[Any]) -> bytes:
    rules = saved.rules()
    fields = {
        name: replace(
            field,
            coverage=tuple(replace(branch, samples=()) for branch in field.coverage),
            checksum=field.checksum or _checksum(rules[name]),
        )
        for name, field in saved.fields.items()
    }
    return msgspec.json.format(msgspec.json.encode(replace(saved, fields=fields))) + b"\n"


def write(saved: SavedRule[Any], path: Path) -> None:
    with replacing(path) as stream:
        stream.write(encode(saved))


def read(path: Path) -> SavedRule[Any]:
    text = read_text(path)
    try:
        version = msgspec.json.decode(text, type=Header).version
        if version == 1:
            from suchas.migrations import from_format_1

            return _decoded(from_format_1(text))
        if version <= VERSION:
            return _decoded(text)
    except (msgspec.MsgspecError, RecursionError) as error:
        raise SuchasError(
            f"{path} is damaged or is not a rule file: {error}. `suchas learn` writes a new one."
        ) from error
    except SuchasError as error:
        raise SuchasError(f"{path} is damaged: {error}") from error
    raise SuchasError(
        f"{path} was saved by a newer suchas (format {version}; this one reads up to {VERSION}). "
        "Upgrade suchas."
    )


def _decoded(content: str | bytes) -> SavedRule[Any]:
    rule_type = FORMATS[msgspec.json.decode(content, type=SavedRule[msgspec.Raw]).format].rule_type
    saved: SavedRule[Any] = msgspec.json.decode(content, type=SavedRule[rule_type])  # type: ignore[valid-type]
    in_rule = {field for _, record in saved.rule.walk() for field in record.fields}
    for field in sorted((saved.types.keys() - saved.fields.keys()) | (in_rule & saved.flags)):
        raise SuchasError(f"the type of {field!r} fits no field.")
    for field in sorted((in_rule | saved.flags).symmetric_difference(saved.fields)):
        raise SuchasError(f"the field {field!r} is named under only one of `rule` and `fields`.")
    saved = replace(saved, rule=_with_named_groups(saved.rule))
    for field, rule in saved.rules().items():
        # Printing parses the rule, so that a damaged one fails here and not midway through a run.
        str(rule)
        if isinstance(rule, RegexRule) and not rule.natural and rule.caution:
            from logging import getLogger

            getLogger("suchas").warning(for_terminal(f"{field}: {rule.caution}"))
    return saved


def _with_named_groups(record: RecordRule[Any, Any]) -> RecordRule[Any, Any]:
    """A regex that somebody has put in may have a group that is named for its field."""
    fields = {
        name: rule.for_field(name) if isinstance(rule, RegexRule) else rule
        for name, rule in record.fields.items()
    }
    return replace(record, fields=fields, children=tuple(map(_with_named_groups, record.children)))
