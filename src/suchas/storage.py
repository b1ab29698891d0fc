"""The rule file: versioned JSON that holds data only."""

from pathlib import Path
from typing import Any, Generic, TypeVar

import msgspec
from msgspec.structs import replace

from suchas.documents import Format, read_text
from suchas.drift import Profile
from suchas.errors import SuchasError
from suchas.files import replacing
from suchas.migrations import from_format_1
from suchas.records import Layout
from suchas.regex.rule import RegexRule
from suchas.report import Score

VERSION = 2

RuleT = TypeVar("RuleT", covariant=True)


class Coverage(msgspec.Struct, frozen=True, omit_defaults=True):
    """How many of the examples' values one branch of a rule finds, and the shapes of the first few."""

    count: int
    shapes: tuple[str, ...]
    samples: tuple[str, ...] = ()
    """Those values themselves. They are shown after learning and never written, since people share rules."""


class SavedField(msgspec.Struct, Generic[RuleT], frozen=True):
    """A field's rule, and what it did on the examples."""

    rule: RuleT
    fit: Score
    coverage: tuple[Coverage, ...]
    profile: Profile


class Header(msgspec.Struct, frozen=True):
    version: int = msgspec.field(name="suchas")


class SavedRule(Header, Generic[RuleT], frozen=True):
    format: Format
    method: str
    fields: dict[str, SavedField[RuleT]]
    layout: Layout


def encode(saved: SavedRule[Any]) -> bytes:
    fields = {
        name: replace(field, coverage=tuple(replace(branch, samples=()) for branch in field.coverage))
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
        if version > VERSION:
            raise SuchasError(
                f"{path} was saved by a newer suchas (format {version}; this one reads up to {VERSION}). "
                "Upgrade suchas."
            )
        content = from_format_1(text) if version == 1 else text
        format = msgspec.json.decode(content, type=SavedRule[msgspec.Raw]).format
        return msgspec.json.decode(content, type=SavedRule[_rule_type(format)])  # type: ignore[misc, no-any-return]
    except (msgspec.MsgspecError, RecursionError) as error:
        raise SuchasError(
            f"{path} is damaged or is not a rule file: {error}. `suchas learn` writes a new one."
        ) from error


def _rule_type(format: Format) -> Any:
    if format == "text":
        return RegexRule
    from suchas.tree.engine import TreeRule

    return TreeRule
