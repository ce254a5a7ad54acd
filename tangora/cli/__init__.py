"""The command line. A command imports what is slow to load only when it runs."""

import atexit
import gc
import io
import os
import sys
from importlib import import_module
from typing import Any

import click

from tangora.errors import TangoraError

# The commands of each module, which loads only when one of them is run: `toggle` cannot wait.
_MODULES = {
    "dictating": "dictate serve token",
    "enrolling": "script enroll train",
    "explaining": "explain",
    "lm": "lm",
    "models": "models",
    "remote": "toggle recall",
    "score": "score",
    "speakers": "speakers",
    "transcribing": "transcribe align",
    "vocabulary": "words learn",
    "writing": "format replacements locale",
}
_MODULE_OF = {name: module for module, names in _MODULES.items() for name in names.split()}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(_MODULE_OF)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.commands:  # a slip loads them all, so that click can suggest one
            for module in [_MODULE_OF[cmd_name]] if cmd_name in _MODULE_OF else _MODULES:
                for each in vars(import_module(f"tangora.cli.{module}")).values():
                    if isinstance(each, click.Command) and _MODULE_OF.get(str(each.name)) == module:
                        self.add_command(each)
        return self.commands.get(cmd_name)

    def main(self, *args: Any, **options: Any) -> Any:
        for stream in sys.stdout, sys.stderr:
            # Windows would write a file or a pipe in its old code page, which lacks most names.
            if isinstance(stream, io.TextIOWrapper) and not stream.isatty():
                stream.reconfigure(encoding="utf-8", errors=stream.errors)
        try:
            return super().main(*args, **options)
        except OSError as error:  # one that names no file
            _check_standard_output()
            sys.exit(f"Error: {error.strerror or error}")

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except TangoraError as error:
            raise click.ClickException(str(error)) from None
        except OSError as error:
            if error.filename is None:
                raise
            raise click.ClickException(f"{error.filename}: {error.strerror}") from None


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="tangora")
def main() -> None:
    """An offline, personal dictation recognizer."""
    # Start-up makes many objects that last until exit, and searching them is a quarter of its time.
    gc.set_threshold(200_000)
    atexit.register(_skip_last_collection)


def _check_standard_output() -> None:
    """What cannot be written is discarded, or Python would try it again at exit and complain."""
    try:
        sys.stdout.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(f"Error: cannot write to standard output: {error.strerror}")


def _skip_last_collection() -> None:
    if "torch" not in sys.modules:  # whose GPU compiler would list each object left as a leak
        gc.freeze()
