"""A large document of XML or JSON as a run of slices, whose rows are written as they come."""

from collections.abc import Iterator
from contextlib import ExitStack
from shutil import copyfileobj
from tempfile import SpooledTemporaryFile
from typing import Any, NamedTuple

from suchas.inputs.batches import Named, NamedSlice
from suchas.inputs.streams import Input
from suchas.io.documents import MAX_DOCUMENT_SIZE, content_of
from suchas.records.slices import LARGE, SlicingEngine, Source


class Slicer(NamedTuple):
    """Where a row is a document, and not `in_records`, only one that is too large for a row is cut here."""

    engine: SlicingEngine
    in_records: bool

    @property
    def _most_whole(self) -> int:
        return LARGE if self.in_records else MAX_DOCUMENT_SIZE

    def takes(self, size: int) -> bool:
        return size > self._most_whole

    def parts(self, source: str, stream: Input, suffix: str) -> Iterator[Named]:
        encoding = stream.encoding
        opening = stream.read(LARGE + 1)
        if len(opening) <= LARGE:
            yield Named(source, content_of(opening, source, suffix, encoding))
            return
        with ExitStack() as stack:
            file: Any = stream
            if not stream.seekable():
                file = stack.enter_context(SpooledTemporaryFile(LARGE))
                file.write(opening)
                copyfileobj(stream, file)
            file.seek(self._most_whole)
            slices = self.engine.slices(Source(file, "The document", encoding)) if file.read(1) else None
            if slices is None:
                file.seek(0)
                yield Named(source, content_of(file.read(MAX_DOCUMENT_SIZE + 1), source, suffix, encoding))
            else:
                yield from (NamedSlice(source, each) for each in slices)
