"""Showing a dictation: final text on standard output, and the rest dimly after it."""

import shutil
import sys

import click

_MOST_ROWS = 4


class Display:
    """Standard output gets only final text, so a pipe never sees anything taken back."""

    def __init__(self, *, shows_pending: bool) -> None:
        self._shows_pending = shows_pending and sys.stderr.isatty()
        self._shares_screen = sys.stdout.isatty()
        self._column = 0
        self._pending = ""
        self._is_line_open = False

    def show(self, final: str, pending: str = "") -> None:
        pending = pending.replace("\n", "¶") if self._shows_pending else ""
        if not final and pending == self._pending:
            return
        if self._pending:
            self._draw(f"\x1b[{self._column + 1}G\x1b[J")
        width = max(shutil.get_terminal_size().columns, 1)
        if final:
            click.echo(final, nl=False)
            self._is_line_open = not final.endswith("\n")
            if self._shares_screen:
                _, broken, line = final.rpartition("\n")
                self._column = self._advance(0 if broken else self._column, line, width)
        if pending:
            shown = pending[-(_MOST_ROWS - 1) * width :]
            self._draw(f"\x1b[2m{shown}\x1b[0m")
            self._advance(self._column, shown, width)
            n_rows = (self._column + len(shown)) // width
            self._draw("\x1b[A" * n_rows + f"\x1b[{self._column + 1}G")
        self._pending = pending

    def interject(self, message: str) -> None:
        """Say something on a line of its own, which is not part of the text."""
        self.show("")
        click.echo(f"\n{message}" if self._column else message, err=True)
        self._column = 0

    def close(self) -> None:
        self.show("\n" if self._is_line_open else "")

    def _advance(self, column: int, text: str, width: int) -> int:
        """The column after `text`. A terminal stays on a full row until it is pushed off."""
        column = (column + len(text)) % width
        if text and not column and self._shows_pending:
            self._draw(" \r")
        return column

    @staticmethod
    def _draw(codes: str) -> None:
        click.echo(codes, nl=False, err=True, color=True)
