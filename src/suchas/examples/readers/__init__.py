"""Reading an examples file, whichever form it has."""

import re
from collections.abc import Callable, Sequence
from functools import partial as bound
from pathlib import Path

from suchas.errors import SuchasError, unknown_name
from suchas.examples.checks import completed
from suchas.examples.example import Example
from suchas.examples.readers import label_studio, label_tools
from suchas.examples.readers.brat import read_brat
from suchas.examples.readers.delimited import is_delimited, read_delimited
from suchas.examples.readers.json_items import Item, ItemsReader, examples_of, read_items, say_unlabelled
from suchas.examples.readers.json_lines import LABEL_KEYS, read_lines
from suchas.examples.readers.marked import is_marked, read_marked
from suchas.examples.readers.source import Source
from suchas.examples.readers.workbook import read_workbook
from suchas.formats import FORMATS, TEXT, format_by_suffix
from suchas.io.documents import FormatName, in_encoding

Reader = Callable[[Source], list[Example]]

_JSON_OPENING = re.compile(r'(?:\[\s*)?\{\s*"')


def read_examples(
    path: str | Path,
    input_format: str | None = None,
    *,
    partial: bool = False,
    encoding: str | None = None,
    document: str | Path | None = None,
) -> list[Example]:
    """The examples in a file: CSV, TSV, xlsx, JSON Lines, marked-up text or a label tool's export.

    `input_format` is needed only where the file does not show what it is. It names the file's form, or
    its documents' format. `partial` says that all the values are only some of those wanted.
    `encoding` is that of the file and of those that it names, where it is not detected rightly.
    `document` is the file that a table's rows are from, if it has no column for that.
    """
    if input_format not in (None, *INPUT_FORMATS):
        raise unknown_name("input format", str(input_format), INPUT_FORMATS)
    source = Source(
        Path(path), _document_format(input_format), encoding, Path(document) if document else None
    )
    examples = (_READERS.get(input_format or "") or _reader_for(source))(source)
    if not examples:
        raise SuchasError(f"{path} has no examples. Add a document and the values that you want from it.")
    examples = completed(examples)
    return list(map(_as_partial, examples)) if partial else examples


def read_all(
    paths: Sequence[Path],
    input_format: str | None,
    *,
    partial: bool,
    values: Sequence[tuple[str, str]] = (),
    encoding: str | None = None,
    document: Path | None = None,
) -> list[Example]:
    """The examples that a command line names: those in its files, or one document with its `--field`s."""
    if not values:
        # `brat/*` names each document twice, by its text and by its labels.
        named = set(paths)
        paths = [path for path in paths if path.suffix != ".txt" or path.with_suffix(".ann") not in named]
        return [
            example
            for path in paths
            for example in read_examples(
                path, input_format, partial=partial, encoding=encoding, document=document
            )
        ]
    if len(paths) > 1:
        raise SuchasError(
            f"--field labels one document, and {len(paths)} are given. "
            "For several, write a CSV with a `file` column and a column a field."
        )
    if input_format not in (None, *FORMATS):
        raise unknown_name("document format", str(input_format), FORMATS)
    fields: dict[str, list[str]] = {}
    for name, value in values:
        fields.setdefault(name, []).append(value)
    format = _document_format(input_format)
    return [
        Example(in_encoding(paths[0], encoding), fields, partial=partial, format=format, origin=str(paths[0]))
    ]


def _document_format(input_format: str | None) -> FormatName | None:
    return FORMATS[input_format].name if input_format in FORMATS else None


def _as_partial(example: Example) -> Example:
    return example.changed(partial=frozenset(example.fields), exhaustive=False)


def _reader_for(source: Source) -> Reader:
    suffix = source.path.suffix.lower()
    if source.path.is_dir() or (suffix == ".txt" and source.path.with_suffix(".ann").exists()):
        return read_brat
    if suffix in (".xls", ".ods", ".numbers"):
        raise SuchasError(
            f"{source.path} is a kind of spreadsheet that cannot be read. Save it as .xlsx or CSV."
        )
    if suffix in (".xlsx", ".xlsm", ".ann"):
        return read_brat if suffix == ".ann" else read_workbook
    text = source.text.lstrip()
    if not text:
        raise SuchasError(f"{source.path} is empty. Add a document and the values that you want from it.")
    if suffix in (".csv", ".tsv", ".tab"):
        return read_delimited
    if suffix in (".json", ".jsonl", ".ndjson"):
        return _read_json
    if is_marked(text):
        return read_marked
    if _JSON_OPENING.match(text):
        return _read_json
    if format_by_suffix(source.path) in (None, TEXT) and is_delimited(text):
        return read_delimited
    raise SuchasError(
        f'{source.path} labels nothing. If it is a document, add --field name="value", or mark its values '
        "in place as {{name:value}}. If it is a table, name one column `text` or `file`."
    )


def _read_json(source: Source, read: ItemsReader | None = None) -> list[Example]:
    kept, refused = [], []
    for item, origin in read_items(source):
        if item.get("answer") in ("reject", "ignore"):
            refused.append(origin)
        else:
            kept.append((item, origin))
    say_unlabelled(refused)
    return examples_of(kept, source, lambda item: read or _items_reader_for(item))


def _items_reader_for(item: Item) -> ItemsReader:
    if any(key in item for key in LABEL_KEYS):
        return read_lines
    if "examples" in item:
        return label_tools.read_regexgenerator
    if label_studio.is_task(item):
        return label_studio.read_tasks
    return label_tools.read_doccano if label_tools.is_doccano(item) else read_lines


def _read_label_studio(source: Source) -> list[Example]:
    is_json = _JSON_OPENING.match(source.text.lstrip())
    return _read_json(source, label_studio.read_tasks) if is_json else read_delimited(source)


_READERS: dict[str, Reader] = {
    "csv": read_delimited,
    "tsv": read_delimited,
    "xlsx": read_workbook,
    "jsonl": _read_json,
    "marked": read_marked,
    "prodigy": bound(_read_json, read=read_lines),
    "doccano": bound(_read_json, read=label_tools.read_doccano),
    "label-studio": _read_label_studio,
    "brat": read_brat,
    "regexgenerator": bound(_read_json, read=label_tools.read_regexgenerator),
}
INPUT_FORMATS = (*_READERS, *FORMATS)
