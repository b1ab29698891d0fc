"""Items that hold more of their kind, as comments hold replies. Two levels that are labelled mean all."""

from collections.abc import Iterator, Sequence
from itertools import permutations

from suchas.tree.json.page import JsonPage
from suchas.tree.json.path import ITEMS, Items, Path, Thread, Where


def threaded(paths: Sequence[Path]) -> tuple[Path, ...]:
    """With one path in place of those that differ only in how deep they go."""
    for upper, lower in permutations(sorted(paths, key=len), 2):
        for place, keys in _ways_down(upper, lower):
            levels = {_plain((*upper[:place], *keys * depth, *upper[place:])) for depth in range(len(lower))}
            others = (path for path in paths if _plain(path) not in levels)
            return (*upper[:place], Thread(keys), *upper[place:]), *others
    return tuple(paths)


def with_replies(path: Path, page: JsonPage) -> Iterator[Path]:
    """The path at every depth, if the document has such values below those that it takes."""
    for lower in page.paths.values():
        for place, keys in _ways_down(path, lower):
            yield (*path[:place], Thread(keys), *path[place:])


def _ways_down(upper: Path, lower: Path) -> Iterator[tuple[int, tuple[str, ...]]]:
    """Where `lower` is `upper` but for a detour into a further list: its place and its keys."""
    keys = _plain(lower)
    extra = len(keys) - len(_plain(upper))
    for place in range(len(upper)) if extra > 0 and lower.count(ITEMS) > upper.count(ITEMS) else ():
        start = len(_plain(upper[:place]))
        detour = tuple(key for key in keys[start : start + extra] if isinstance(key, str))
        is_same = _plain((*upper[:place], *detour, *upper[place:])) == keys
        if is_same and (upper[place - 1] == ITEMS if place else ITEMS not in upper):
            yield place, detour


def _plain(path: Path) -> Path:
    return tuple(step for step in path if not isinstance(step, Items | Where))
