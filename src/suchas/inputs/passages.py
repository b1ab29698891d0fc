"""A text of any size, cut between the records of a rule for rows."""

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from suchas.inputs.batches import Named, Part, Passage
from suchas.inputs.streams import Input, lines_in, read_lines, utf_8_blocks, with_line_feeds
from suchas.io.documents import MAIL_SUFFIXES
from suchas.records.slices import LARGE
from suchas.text.rows.stream import Rule, is_by_line, last_seam
from suchas.text.rows.template import line_start

_LONGEST_RECORD = 2**24
_ALWAYS_TRIED = 2**16


class Cutter(NamedTuple):
    """`of_lines` says that the examples were single lines, and `by_line` that a file is therefore read so."""

    rule: Rule
    of_lines: bool
    by_line: bool
    may_cut: bool

    def takes(self, path: Path) -> bool:
        return self.takes_suffix(path.suffix.lower()) and (self.by_line or path.stat().st_size > LARGE)

    def takes_suffix(self, suffix: str) -> bool:
        return (self.by_line or self.may_cut) and suffix not in (".pdf", *MAIL_SUFFIXES)

    def numbered(self, source: str, stream: Input) -> Iterator[Part]:
        """For `--lines`, which does not part a record of several lines."""
        if self.of_lines or is_by_line(self.rule):
            return read_lines(source, stream)
        return self._passages(source, map(with_line_feeds, utf_8_blocks(stream)), is_numbered=True)

    def parts(self, source: str, stream: Input) -> Iterator[Part]:
        """One document, unless it is large, or is read by line and has several."""
        blocks, opening = utf_8_blocks(stream), b""
        for block in blocks:
            opening += block
            if self.by_line and (len(opening) > LARGE or b"\n" in with_line_feeds(opening).rstrip(b"\n")):
                return lines_in(source, map(with_line_feeds, chain([opening], blocks)))
            if len(opening) > LARGE:
                whole = chain([opening], blocks)
                ended = whole if b"\n" in opening else map(with_line_feeds, whole)
                return self._passages(source, ended, is_numbered=False)
        return iter([Named(source, opening.decode())])

    def _passages(self, source: str, blocks: Iterable[bytes], is_numbered: bool) -> Iterator[Passage]:
        number, carried, held, tried = 1, "", "", 0
        try:
            for lines in lines_in(source, blocks):
                held += lines.text
                # While one record goes on, it is searched again only as it doubles.
                if len(held) < 2 * tried and tried > _ALWAYS_TRIED:
                    continue
                seam = last_seam(self.rule, carried + held)
                end = seam.position - len(carried)
                if end <= 0 and len(held) > _LONGEST_RECORD:
                    end = line_start(held, len(held) - _ALWAYS_TRIED)
                if end > 0:
                    yield Passage(source, number, held[:end], carried, is_numbered)
                    number, carried, held = number + held.count("\n", 0, end), seam.carried, held[end:]
                tried = len(held) if end <= 0 else 0
        except Exception:
            # What precedes damage in a file is not lost with it.
            if held:
                yield Passage(source, number, held, carried, is_numbered)
            raise
        if held:
            yield Passage(source, number, held, carried, is_numbered)
