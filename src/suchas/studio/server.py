"""Starting the studio: its labels file, its socket and its address."""

import os
import socket
import threading
import webbrowser
from collections.abc import Sequence
from glob import has_magic
from pathlib import Path
from secrets import token_urlsafe

import uvicorn

from suchas.errors import SuchasError
from suchas.inputs.paths import STANDARD_INPUT
from suchas.inputs.sources import Reading
from suchas.io.documents import FormatName
from suchas.studio.app import build_app
from suchas.studio.collection import Collection
from suchas.studio.downloads import command_for
from suchas.studio.guards import LOOPBACK, Guard
from suchas.studio.store import read_labels
from suchas.studio.workshop import Workshop
from suchas.tree.page import keep_large_pages


class Studio:
    """Listens from the moment that it is made, at `address`, and answers once it is `run`."""

    def __init__(
        self,
        inputs: Sequence[str],
        reading: Reading,
        labels: Path | None = None,
        format: FormatName | None = None,
        port: int = 0,
    ) -> None:
        self.labels = labels or labels_file_for(inputs)
        _check_can_save(self.labels)
        rule = self.labels.with_suffix(".studio.json")
        collection = Collection.read(
            inputs, reading._replace(is_of_json=format == "json"), [self.labels, rule], format
        )
        _check_same_format(self.labels, collection.format, reading.encoding)
        try:
            self._socket = socket.create_server((LOOPBACK, port))
        except OSError as error:
            raise SuchasError(f"Cannot use port {port}: {os.strerror(error.errno or 0)}.") from error
        # Without this, each small answer waits 40 ms for the browser's acknowledgement.
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        port, token, ticket = self._socket.getsockname()[1], token_urlsafe(16), token_urlsafe(16)
        self.address, self._single_use_address = (
            f"http://{LOOPBACK}:{port}/{key}/" for key in (token, ticket)
        )
        workshop = Workshop(collection, self.labels, rule, command_for(rule, inputs, reading))
        app = Guard(build_app(workshop, token), port, token, ticket)
        self._server = uvicorn.Server(
            uvicorn.Config(app, log_level="warning", lifespan="off", ws="none", timeout_graceful_shutdown=1)
        )

    def run(self, open_browser: bool = False) -> None:
        """Serve until Ctrl-C or `stop`."""
        if open_browser:
            # A browser that runs in the terminal does not return until it is closed.
            threading.Thread(target=webbrowser.open, args=[self._single_use_address], daemon=True).start()
        # Requests inherit this, so that a large page is parsed once to be drawn and to check its labels.
        keep_large_pages(2)
        with self._socket:
            self._server.run([self._socket])

    def stop(self) -> None:
        self._server.should_exit = True


def labels_file_for(inputs: Sequence[str]) -> Path:
    """Named after the one file, or the folder of them all: the same input resumes, and another does not."""
    if STANDARD_INPUT in inputs:
        return Path("input.labels.jsonl")
    common = Path(os.path.commonpath([Path(given).resolve() for given in inputs]))
    named = next(path for path in (common, *common.parents) if path.exists() or not has_magic(str(path)))
    return Path(f"{named.name or 'input'}.labels.jsonl")


def _check_can_save(labels: Path) -> None:
    if labels.suffix.lower() != ".jsonl":
        raise SuchasError(f"Labels are saved as JSON Lines, so end the name {labels} with .jsonl.")
    if not os.access(labels.parent, os.W_OK):
        raise SuchasError(f"Cannot write in {labels.resolve().parent}. Name another file with --labels.")


def _check_same_format(labels: Path, format: FormatName, encoding: str | None) -> None:
    for saved in {example.format for example in read_labels(labels, encoding)} - {format}:
        raise SuchasError(
            f"{labels} labels {saved}, but these documents are read as {format}. "
            f"Add --format {saved}, or name another file with --labels."
        )
