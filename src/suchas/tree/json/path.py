"""A path through JSON: its steps, what they reach, and their spelling in jq.

Paths are lax, as SQL's are: a list of one may be written without its brackets, and a list may stand where
one value was. JSON-LD allows both, and services that convert XML do both.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, repeat, takewhile
from operator import itemgetter
from typing import Annotated, Any, NamedTuple

import msgspec

from suchas.tree.json.parser import embedded_in, text_of
from suchas.tree.syntax import quoted

_PLAIN_KEY = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")


class _Step(msgspec.Struct, frozen=True, forbid_unknown_fields=True, tag_field="step"):
    pass


class Items(_Step, frozen=True, omit_defaults=True, tag="items"):
    """Each item of a list, but for the first `skip`: the header of a table."""

    skip: Annotated[int, msgspec.Meta(ge=0)] = 0


class Entries(_Step, frozen=True, tag="entries"):
    """Each member of an object, in the order of the keys, as an object with a `key` and a `value`."""


class Embedded(_Step, frozen=True, tag="embedded"):
    """The JSON that a string holds."""


class Where(_Step, frozen=True, tag="where"):
    """Only the objects whose member `key` reads `text`."""

    key: str
    text: str


class Thread(_Step, frozen=True, tag="thread"):
    """The object, and those under these `keys` in it, and those under them in each of these, and so on."""

    keys: Annotated[tuple[str, ...], msgspec.Meta(min_length=1)]


Step = str | int | Items | Entries | Embedded | Where | Thread
"""A str is a key, and an int a place in a list: from 0, or from -1 for the last."""
Path = tuple[Step, ...]
Address = tuple[str | int, ...]
"""The keys and places that lead to one value."""
ITEMS, ENTRIES, EMBEDDED = Items(), Entries(), Embedded()


class EntryKey(str):
    """In an address, the key of an entry. The `key` or `value` after it is not in the document."""

    __slots__ = ()


def entries_of(members: dict[str, Any]) -> list[dict[str, Any]]:
    return [{"key": EntryKey(key), "value": members[key]} for key in sorted(members)]


def lineage_of(address: Address) -> tuple[Address, ...]:
    """The addresses of the values at and around this one, outermost first, but for the document's."""
    return tuple(accumulate(zip(address)))


def shared_steps(paths: Sequence[Path]) -> Path:
    """Those with which all the paths begin."""
    same = takewhile(lambda steps: len(set(steps)) == 1, zip(*paths, strict=False))
    return tuple(steps[0] for steps in same)


def keys_needed(path: Path) -> Iterator[tuple[str, ...]]:
    """The keys, one within another, under which lies all that the path looks at."""
    keys: tuple[str, ...] = ()
    for step in path:
        if isinstance(step, Entries | Embedded | Thread):
            break
        if isinstance(step, Where):
            yield *keys, step.key
        keys += (step,) if isinstance(step, str) else ()
    yield keys


def pointer(address: Address) -> str:
    """The JSON Pointer of RFC 6901."""
    keys = (key for before, key in zip((0, *address), address, strict=False) if type(before) is not EntryKey)
    return "".join("/" + text_of(str(key)).replace("~", "~0").replace("/", "~1") for key in keys)


class Level(NamedTuple):
    """The values that some steps reach, with None for a dead end. A step is taken from all of them at once.

    Value n is under `keys[n]` in value `owners[n]` of the level `above`. Without `owners`, that is value n.
    """

    values: list[Any]
    above: Level | None = None
    keys: Sequence[str | int | Address | None] = ()
    owners: Sequence[int] | None = None

    def along(self, path: Path) -> Level:
        level = self
        for step in path:
            if type(step) is int:
                level = level._item(step)
                continue
            if type(step) is str:
                level = level._member(step)
                continue
            level = level.items()
            if type(step) is Where:
                level = level._where(step)
            elif type(step) is Entries:
                level = level._entries()
            elif type(step) is Thread:
                level = level._thread(step)
            elif type(step) is Embedded:
                level = Level(list(map(embedded_in, level.values)), level, [None] * len(level.values))
            elif type(step) is Items and step.skip:
                pairs = zip(level.values, level.keys, strict=False)
                kept = [value if type(key) is int and key >= step.skip else None for value, key in pairs]
                level = level._replace(values=kept + [None] * (len(level.values) - len(kept)))
        return level

    def items(self) -> Level:
        """With each list replaced by its items."""
        if len(self.values) == 1 and type(only := self.values[0]) is list:
            return Level(only, self, range(len(only)), [0] * len(only))
        if list not in set(map(type, self.values)):
            return self
        lists = [value if type(value) is list else (value,) for value in self.values]
        keys = (range(len(items)) if type(items) is list else (None,) for items in lists)
        return self._spread(lists, list(chain.from_iterable(keys)))

    def _member(self, key: str) -> Level:
        level = self
        try:
            members = list(map(dict.get, self.values, repeat(key)))
        except TypeError:
            level = self.items()
            members = [value.get(key) if type(value) is dict else None for value in level.values]
        return Level(members, level, [key] * len(members))

    def _item(self, place: int) -> Level:
        lists = [value if type(value) is list else (value,) for value in self.values]
        values = [items[place] if -len(items) <= place < len(items) else None for items in lists]
        keys = [place % len(items) if items and type(items) is list else None for items in lists]
        return Level(values, self, keys)

    def _where(self, step: Where) -> Level:
        found = self._member(step.key).items()
        owners = found.owners_in(self)
        kept = {n for n, value in zip(owners, found.values, strict=True) if text_of(value) == step.text}
        return self._replace(values=[value if n in kept else None for n, value in enumerate(self.values)])

    def _entries(self) -> Level:
        lists = [entries_of(value) if type(value) is dict else () for value in self.values]
        return self._spread(lists, [entry["key"] for entry in chain.from_iterable(lists)])

    def _thread(self, step: Thread) -> Level:
        found = []
        layer: list[tuple[int, Address, Any]] = [(n, (), value) for n, value in enumerate(self.values)]
        while layer := [each for each in layer if type(each[2]) is dict]:
            found += layer
            start = Level([value for _, _, value in layer])
            end = start.along(step.keys).items()
            below = zip(end.owners_in(start), end.addresses(), end.values, strict=True)
            layer = [(layer[n][0], layer[n][1] + address, value) for n, address, value in below]
        found.sort(key=itemgetter(0, 1))
        return Level(
            [each[2] for each in found], self, [each[1] for each in found], [each[0] for each in found]
        )

    def _spread(self, lists: Sequence[Sequence[Any]], keys: Sequence[str | int | None]) -> Level:
        owners = chain.from_iterable(map(repeat, range(len(lists)), map(len, lists)))
        return Level(list(chain.from_iterable(lists)), self, keys, list(owners))

    def owners_in(self, start: Level) -> Sequence[int]:
        """For each value, the number of the one at `start` from which it was reached."""
        if len(start.values) == 1:
            return [0] * len(self.values)
        numbers: Sequence[int] = range(len(self.values))
        level = self
        while level is not start and level.above is not None:
            if level.owners is not None:
                numbers = list(map(level.owners.__getitem__, numbers))
            level = level.above
        return numbers

    def addresses(self) -> list[Address]:
        if self.above is None:
            return [()] * len(self.values)
        above = self.above.addresses()
        starts = above if self.owners is None else map(above.__getitem__, self.owners)
        pairs = zip(starts, self.keys, strict=True)
        return [
            start if key is None else start + (key if isinstance(key, tuple) else (key,))
            for start, key in pairs
        ]


def pieces_of(path: Path) -> Iterator[tuple[str, str]]:
    """Each step as jq spells it after another, and in words."""
    for before, step in zip((None, *path), path, strict=False):
        pipe = " | ." if isinstance(before, Where | Entries | Embedded | Thread) else ""
        if isinstance(step, Where):
            test = f"select({spelt((step.key,))} == {quoted(step.text)})"
            yield f" | {test}", f"only where {quoted(step.key)} is {quoted(step.text)}"
        elif isinstance(step, Entries):
            yield " | to_entries[]", "each member of the object, as its key and its value"
        elif isinstance(step, Thread):
            yield f" | recurse({spelt((*step.keys, ITEMS))}?)", "it and those within it, at any depth"
        elif isinstance(step, Embedded):
            yield " | fromjson", "the JSON within that string"
        elif isinstance(step, Items) and step.skip:
            yield f"{pipe}[{step.skip}:][]", f"each item of the list after number {step.skip}"
        elif isinstance(step, Items):
            yield f"{pipe}[]", "each item of the list"
        elif isinstance(step, int):
            place = f"{step + 1}" if step >= 0 else f"{-step} from the end"
            yield f"{pipe}[{step}]", f"item number {place} of the list"
        else:
            key = f"{pipe or '.'}{step}" if _PLAIN_KEY.fullmatch(step) else f"{pipe}[{quoted(text_of(step))}]"
            yield key, f"the member {quoted(text_of(step))}"


def spelt(path: Path) -> str:
    code = "".join(code for code, _ in pieces_of(path))
    return code.removeprefix(" | ") if code[:1] in (".", " ") else f".{code}"
