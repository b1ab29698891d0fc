"""A close look at a few texts of each batch, which would be too slow for all."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from suchas.drift.slips import Slips
from suchas.errors import SuchasError
from suchas.inputs.batches import Content
from suchas.io.documents import read_text
from suchas.matches import Match
from suchas.records.engine import Engine

# A short run is one batch, and gets the closest look.
_TEXTS_AT_FIRST, _TEXTS_LATER = 400, 16
_CHARACTERS_A_TEXT = 150


def slips_in(engine: Engine, sources: Sequence[str], documents: Sequence[Content], is_first: bool) -> Slips:
    count = _TEXTS_AT_FIRST if is_first else _TEXTS_LATER

    def sample() -> Iterator[tuple[str, str, list[Match]]]:
        room = count * _CHARACTERS_A_TEXT
        for number in range(0, len(documents), len(documents) // count + 1):
            if room > 0 and not isinstance(document := documents[number], SuchasError):
                with suppress(SuchasError):
                    text = read_text(document)
                    text = text[: text.find("\n", room) + 1 or None]
                    room -= len(text)
                    yield sources[number], text, engine.matches(text)

    return Slips.of(engine.fields, sample())
