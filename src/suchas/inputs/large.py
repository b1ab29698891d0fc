"""A large document of XML or JSON as a run of slices, whose rows are written as they come."""

from collections.abc import Iterator
from contextlib import ExitStack
from typing import Any, NamedTuple

from suchas.inputs.batches import Named, NamedSlice
from suchas.inputs.streams import Input
from suchas.io.documents import MAX_DOCUMENT_SIZE, content_of
from suchas.records.slices import LARGE, SlicingEngine, Source


class Slicer(NamedTuple):
    engine: SlicingEngine

    def takes(self, size: int) -> bool:
        return size > LARGE

    def parts(self, source: str, stream: Input, suffix: str) -> Iterator[Named]:
        encoding = stream.encoding
        opening = stream.read(LARGE + 1)
        if len(opening) <= LARGE:
            yield Named(source, content_of(opening, source, suffix, encoding))
            return
        with ExitStack() as stack:
            file: Any = stream
            if not stream.seekable():
                from shutil import copyfileobj
                from tempfile import SpooledTemporaryFile

                file = stack.enter_context(SpooledTemporaryFile(LARGE))
                file.write(opening)
                copyfileobj(stream, file)
            slices = self.engine.slices(Source(file, "The document", encoding))
            if slices is None:
                file.seek(0)
                yield Named(source, content_of(file.read(MAX_DOCUMENT_SIZE + 1), source, suffix, encoding))
            else:
                yield from (NamedSlice(source, each) for each in slices)
