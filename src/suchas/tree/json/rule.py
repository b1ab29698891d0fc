"""A rule for JSON: paths to the values, and a regex for a part of each."""

from collections.abc import Iterable, Iterator, Sequence
from html import unescape
from itertools import compress, islice, repeat
from typing import Any, NamedTuple

import msgspec

from suchas.regex.rule import RegexRule
from suchas.tree.json.parser import texts_of
from suchas.tree.json.path import ITEMS, Address, Level, Path, lineage_of, pieces_of, shared_steps, spelt
from suchas.tree.nodes import collapsed
from suchas.tree.page import Hit, Page
from suchas.tree.syntax import quoted


class Found(NamedTuple):
    """A value, by which path it was found, and how far into the text at its address it starts."""

    address: Address
    offset: int
    value: str
    branch: int


class JsonRule(
    msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True, tag="json", tag_field="kind"
):
    """Each path is one layout. It starts at the document, or `in_script` at the name of a page's data."""

    paths: tuple[Path, ...]
    part: RegexRule | None = None
    in_script: bool = False
    keeps_spaces: bool = False
    """Whether white space stays as it is, as the examples had it, and is not collapsed."""
    is_html: bool = False
    """Whether the values are written as HTML, whose entities are to be decoded."""
    jq_differs: bool = False
    """Whether the examples had numbers that jq spells otherwise."""

    def found(self, value: Any) -> list[Found]:
        ends = _reached([Level([value]).along(path).items() for path in self.paths])
        texts = self._texts([value for _, _, value in ends])
        return [
            Found(address, start, unescape(part) if self.is_html else part, branch)
            for (address, branch, _), text in zip(ends, texts, strict=True)
            for start, part in self._parts(text)
        ]

    def column(self, values: list[Any], taken: int = 0) -> tuple[Sequence[int], list[str]]:
        """What `found` gives for each of the values, much faster: whose each text is, and the texts.

        So many steps of each path were `taken` to reach the values.
        """
        if len(self.paths) != 1:
            rest = msgspec.structs.replace(self, paths=tuple(path[taken:] for path in self.paths))
            pairs = [(number, each.value) for number, one in enumerate(values) for each in rest.found(one)]
            return [number for number, _ in pairs], [text for _, text in pairs]
        if not (self.part or self.is_html) and (texts := _tidy_members(values, self.paths[0][taken:])):
            return range(len(texts)), texts
        start = Level(values)
        end = start.along(self.paths[0][taken:]).items()
        owners = end.owners_in(start)
        numbers, texts = parts_of(self._texts(end.values), self.part)
        texts = list(map(unescape, texts)) if self.is_html else texts
        return owners if type(numbers) is range else list(map(owners.__getitem__, numbers)), texts

    def owners(self, value: Any, addresses: Iterable[Address]) -> dict[Address, list[Address]]:
        """As a rule for regions: the record that each address lies in, if any.

        Several paths are lists side by side, whose nth items make the nth record.
        """
        records: dict[Address, Address] = {}
        shared = len(shared_steps(self.paths))
        for path in self.paths:
            start = Level([value]).along(path[:shared])
            end = start.along(path[shared:])
            starts = start.addresses()
            for address, owner, each in zip(end.addresses(), end.owners_in(start), end.values, strict=True):
                if each is not None:
                    place = [key for key in address[len(starts[owner]) :] if type(key) is not str][:1]
                    records[address] = (*starts[owner], "", *place) if self.paths[1:] else address
        around = ((a, filter(records.__contains__, reversed(((), *lineage_of(a))))) for a in addresses)
        return {address: [records[record]] for address, found in around for record in islice(found, 1)}

    def _texts(self, values: list[Any]) -> list[str]:
        texts = texts_of(values)
        if self.keeps_spaces:
            return ["" if text.isspace() else text for text in texts]
        # No white space but the space is printable.
        if (joined := f" {' '.join(texts)} ").isprintable() and "  " not in joined:
            return texts
        return list(map(" ".join, map(str.split, texts)))

    def _parts(self, text: str) -> list[tuple[int, str]]:
        if self.part is None or not text:
            return [(0, text)] if text else []
        return [(start, part) for start, end in self.part.spans(text) if (part := collapsed(text[start:end]))]

    def hits(self, page: Page) -> list[Hit]:
        """The values in a page's scripts. Each is placed at its script."""
        from suchas.tree.json.scripts import ScriptData

        data = ScriptData(page, self.names)
        return [
            Hit(data.script_at(found.address), found.value, found.branch, None, found.offset, found.address)
            for found in self.found(data.value)
        ]

    @property
    def names(self) -> list[str]:
        """The data that a rule `in_script` reads."""
        return [str(key) for path in self.paths for key in path[:1]]

    def code(self, path: Path) -> str:
        return "".join(code for code, _ in self.pieces(path)) if self.in_script else spelt(path)

    def pieces(self, path: Path) -> Iterator[tuple[str, str]]:
        if self.in_script and path:
            name = quoted(str(path[0]))
            yield f"script({name})", f"the data {name} in the page's scripts"
            path = path[2:] if path[1:2] == (ITEMS,) else path[1:]
        yield from pieces_of(path)

    def __str__(self) -> str:
        codes = [self.code(path) for path in self.paths]
        paths = ", ".join(f"({code})" if codes[1:] and " | " in code else code for code in codes)
        return (paths or "(nothing)") + ("" if self.part is None else f"  ~ {self.part}")


def _tidy_members(values: list[Any], path: Path) -> list[str]:
    """The usual case, where each value has a text under these keys that needs no tidying; or else []."""
    try:
        for key in path:
            values = list(map(dict.__getitem__, values, repeat(key)))
    except KeyError, TypeError:
        return []
    joined = f" {' '.join(texts := texts_of(values))} "
    return texts if joined.isprintable() and "  " not in joined else []


def parts_of(texts: list[str], part: RegexRule | None) -> tuple[Sequence[int], list[str]]:
    """The texts that are not empty, or each `part` of them; and first, the number of each one's text."""
    if part is not None:
        found = [(n, collapsed(value)) for n, text in enumerate(texts) if text for value in part.values(text)]
        return [number for number, value in found if value], [value for _, value in found if value]
    if all(texts):
        return range(len(texts)), texts
    return list(compress(range(len(texts)), texts)), list(filter(None, texts))


def _reached(levels: list[Level]) -> list[tuple[Address, int, Any]]:
    distinct: dict[Address, tuple[Address, int, Any]] = {}
    for branch, level in enumerate(levels):
        for address, value in zip(level.addresses(), level.values, strict=True):
            if value is not None:
                distinct.setdefault(address, (address, branch, value))
    return [distinct[address] for address in (sorted(distinct) if levels[1:] else distinct)]
