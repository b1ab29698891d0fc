"""Filling in a sheet's file, and writing a new one of the same kind."""

from pathlib import Path

from suchas.autofill.sheet import Filling, Request
from suchas.errors import SuchasError
from suchas.io.documents import read_content
from suchas.io.files import replacing
from suchas.outputs.overwrites import protect_inputs

_NOT_TEXT = (".xlsx", ".xlsm", ".parquet")


def fill_file(path: Path, output: Path, request: Request, encoding: str | None) -> Filling:
    suffix = path.suffix.lower()
    if suffix in (".xls", ".xlsb", ".ods", ".numbers", ".json", ".jsonl"):
        raise SuchasError(f"{path} is a kind of file that cannot be filled. Save it as .xlsx or CSV.")
    if suffix != output.suffix.lower() and {suffix, output.suffix.lower()}.intersection(_NOT_TEXT):
        raise SuchasError(f"The filled sheet is of the same kind as {path}. Give -o a name with {suffix}.")
    protect_inputs([path], output=output)
    content = read_content(path)
    content = content.encode() if isinstance(content, str) else content
    if suffix == ".parquet":
        content, filling = _filled_parquet(content, path, request)
    elif suffix in _NOT_TEXT:
        from suchas.autofill.workbook import filled_workbook

        content, filling = filled_workbook(content, path, request)
    else:
        from suchas.autofill.delimited import filled_delimited

        content, filling = filled_delimited(content, str(path), request, encoding)
    with replacing(output) as stream:
        stream.write(content)
    return filling


def _filled_parquet(content: bytes, path: Path, request: Request) -> tuple[bytes, Filling]:
    import pyarrow as arrow
    from pyarrow import parquet

    from suchas.autofill.frames import filled_frame

    try:
        table = parquet.read_table(arrow.BufferReader(content))
    except (arrow.ArrowException, OSError) as error:
        raise SuchasError(f"{path} cannot be read as Parquet: {error}") from error
    table, filling = filled_frame(table, request)
    parquet.write_table(table, stream := arrow.BufferOutputStream())
    return stream.getvalue().to_pybytes(), filling
