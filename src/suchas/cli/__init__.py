"""The `suchas` command. Each subcommand is the `command` of the module with its name."""

import atexit
import gc
import os
import sys
from importlib import import_module
from typing import Any

import click

from suchas.cli.stdio import refuse_messages_to_inputs, standard_streams
from suchas.errors import SuchasError, unknown_name

_COMMANDS = (
    "learn",
    "extract",
    "fill",
    "replace",
    "evaluate",
    "explain",
    "export",
    "check",
    "suggest",
    "studio",
)
_MISTAKE = 2
_INTERRUPTED = 130
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS and not ctx.resilient_parsing:
            raise unknown_name("command", cmd_name, _COMMANDS)
        return import_module(f"suchas.cli.{cmd_name}").command if cmd_name in _COMMANDS else None

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        """As a whole process. Sifting modules and batches for garbage would take a tenth of a run."""
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        # NumPy would start a thread for each core, and has no work for them.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        # Arrow's own allocator holds on to 40 MB more, and its idle thread rules out forking.
        os.environ.setdefault("JE_ARROW_MALLOC_CONF", "background_thread:false")
        os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
        atexit.register(gc.freeze)
        return super().__call__(*args, **kwargs)

    def main(self, *args: Any, **kwargs: Any) -> Any:
        with standard_streams():
            try:
                refuse_messages_to_inputs(sys.argv[2:])
                return super().main(*args, **kwargs)
            except SuchasError as error:
                from suchas.display.safe import for_terminal

                click.ClickException(for_terminal(str(error), keep="\n")).show()
                sys.exit(_MISTAKE)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            # Click's own status, 1, would claim that a run had finished.
            click.echo("Interrupted before the end.", err=True)
            sys.exit(_INTERRUPTED)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="suchas")
def main() -> None:
    """Learn a readable rule from a few examples, and extract such values from any number of documents."""
