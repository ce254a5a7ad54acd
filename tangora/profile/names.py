"""A speaker's name as it is written, and the name of their folder on any system."""

import re
import unicodedata

from tangora.errors import TangoraError

GUEST = "guest"  # what the workstation calls anyone who has not enrolled

_NAME = re.compile(r"\w([\w .,'-]{0,62}\w)?")
_MOST_NAME_BYTES = 200
_APOSTROPHES = str.maketrans("’‘", "''")
# Windows takes these for devices, even with an extension. No name has the mark that escapes them.
_DEVICE = re.compile(r"(con|prn|aux|nul|(com|lpt)[0-9¹²³]) *(\..*)?")
_ESCAPE = "+"


def key_of(name: str) -> str:
    """What all the ways of typing one name share: "Anna" is "anna" on every file system."""
    key = unicodedata.normalize("NFC", name.lower()).translate(_APOSTROPHES).removesuffix(".")
    # Many scripts write their vowels as marks, which `\w` leaves out.
    letters = "".join("a" if unicodedata.category(c)[0] == "M" else c for c in key)
    if not _NAME.fullmatch(letters) or len(key.encode()) > _MOST_NAME_BYTES:
        raise TangoraError(
            f"{name!r} cannot be a speaker's name: use up to 64 letters and digits, "
            "with spaces, dots, commas, apostrophes or hyphens between them"
        )
    return key


def folder_for(key: str) -> str:
    return _ESCAPE + key if _DEVICE.fullmatch(key) else key


def key_in(folder: str) -> str:
    """The inverse of `folder_for`."""
    return folder.removeprefix(_ESCAPE)
