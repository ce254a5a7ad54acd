"""The files of a folder, and telling the user of those that were not used."""

import logging
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

# What the system and Word keep beside people's files.
_HIDDEN = (".", "~$", "__MACOSX", "Thumbs.db", "desktop.ini")
_N_NAMES_SHOWN = 20

_log = logging.getLogger(__name__)


def log_warning(message: str) -> None:
    _log.warning("Warning: %s", message)


def files_in(folder: Path) -> list[Path]:
    """Every file at any depth that is not hidden. Links are followed, to each folder once."""
    return sorted(_walk(folder, set()))


def _walk(folder: Path, seen: set[Path]) -> Iterator[Path]:
    seen.add(folder.resolve())
    try:
        with os.scandir(folder) as listing:
            shown = sorted(filter(_is_shown, map(Path, listing)))
    except OSError as error:
        log_warning(f"left out {folder}: {error.strerror}")
        return
    for path in shown:
        if not path.is_dir():
            if path.is_file() or not path.exists():  # a broken link is reported when it is read
                yield path
        elif path.resolve() not in seen:
            yield from _walk(path, seen)


def _is_shown(path: Path) -> bool:
    # A maildir keeps its sent mail in ".Sent".
    return not path.name.startswith(_HIDDEN) or os.path.isdir(path / "cur")  # noqa: PTH112


def warn_left_out(files: Sequence[Path | str], reason: str) -> None:
    """One line, however many there are."""
    if files:
        n_more = len(files) - _N_NAMES_SHOWN
        names = ", ".join(map(str, files[:_N_NAMES_SHOWN])) + f" and {n_more} more" * (n_more > 0)
        log_warning(f"left out, as {reason}: {names}")
