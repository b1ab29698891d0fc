"""What is wrong within single texts of a run, judged on a sample: cut values, and rows that lack a field."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import msgspec

from suchas.matches import Match
from suchas.spellings import cuts_of, whole_tokens

NAMED_DOCUMENTS = 3
ABSENT = "absent"


class Slip(NamedTuple):
    times: int
    sources: tuple[str, ...]
    value: str = ""
    token: str = ""


class Slips(msgspec.Struct, frozen=True):
    """Of `texts` that gave some value. `found` is keyed by field and by the kind of cut, or `ABSENT`."""

    texts: int = 0
    found: dict[tuple[str, str], Slip] = {}

    @classmethod
    def of(cls, fields: Sequence[str], sample: Iterable[tuple[str, str, Sequence[Match]]]) -> Slips:
        """From each text's source, the text, and its matches."""
        texts, found = 0, dict[tuple[str, str], Slip]()
        for source, text, matches in sample:
            texts += bool(matches)
            own = {}
            for match in matches:
                for cut in cuts_of(text, span := (match.start or 0, match.end or 0)):
                    token = text[slice(*whole_tokens(text, span, [cut.split()[0]]))]
                    own[match.field, cut] = Slip(1, (source,), match.value, token)
            if matches and "\n" not in text:
                absent = set(fields) - {match.field for match in matches}
                own |= {(field, ABSENT): Slip(1, (source,)) for field in sorted(absent)}
            _add(found, own)
        return cls(texts, found)

    def __add__(self, later: Slips) -> Slips:
        return Slips(self.texts + later.texts, _add(dict(self.found), later.found))


def _add(
    found: dict[tuple[str, str], Slip], later: Mapping[tuple[str, str], Slip]
) -> dict[tuple[str, str], Slip]:
    for key, slip in later.items():
        first = found.get(key, slip._replace(times=0, sources=()))
        sources = (first.sources + slip.sources)[:NAMED_DOCUMENTS]
        found[key] = first._replace(times=first.times + slip.times, sources=sources)
    return found
