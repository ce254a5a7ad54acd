"""British and American house style."""

import locale
import os
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field

from tangora.errors import TangoraError
from tangora.text.marks import Mark


@dataclass(frozen=True)
class Locale:
    """How letters are written in one country.

    Attributes
    ----------
    currency
        The sign of a price that names none.
    stop
        What ends a short form such as "Mr" or "p.m.".
    clock_mark
        What parts the hour from the minutes.
    meanings
        For a phrase and its usual command, the command that it means here.
    marks
        Those that are written otherwise than in `tangora.text.marks.MARKS`.
    """

    name: str
    is_british: bool
    currency: str
    stop: str
    clock_mark: str
    meanings: Mapping[tuple[str, str], str]
    marks: dict[str, Mark] = field(default_factory=dict)


AMERICAN = Locale("en-US", False, "$", ".", ":", {("pound sign", "<pound-sign>"): "<number-sign>"})
BRITISH = Locale(
    "en-GB",
    True,
    "£",
    "",
    ".",
    {
        (f"{word} bracket", f"<{side}-bracket>"): f"<{side}-parenthesis>"
        for side, words in {"open": ("open", "left"), "close": ("close", "right")}.items()
        for word in words
    },
    {"<dash>": Mark("–", joins_left=False)},
)
LOCALES = {each.name: each for each in (AMERICAN, BRITISH)}

# Their English is written as Britain's is, pounds and postcodes apart.
_BRITISH_REGIONS = {"GB", "IE", "AU", "NZ", "ZA", "IN", "IM", "JE", "GG"}


def locale_named(name: str) -> Locale:
    """Takes "en-GB", and also "en_gb"."""
    for known in LOCALES.values():
        if name.replace("_", "-").lower() == known.name.lower():
            return known
    raise TangoraError(f"no locale is called {name!r}; there are {' and '.join(LOCALES)}")


def system_locale() -> Locale:
    """The nearer of ours to that of the user's session."""
    region = _system_name().partition(".")[0].partition("@")[0].replace("-", "_").split("_")[-1]
    return BRITISH if region in _BRITISH_REGIONS else AMERICAN


def _system_name() -> str:
    name = os.environ.get("LC_ALL") or os.environ.get("LC_MESSAGES") or os.environ.get("LANG")
    if sys.platform == "win32" and not name:
        import ctypes

        name = locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultLCID())
    return name or locale.getlocale()[0] or ""
