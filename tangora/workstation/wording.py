"""Errors for someone at the page, who has no use for paths, ids or a command's options."""

import re

from tangora.paths import home

_FOR_A_TERMINAL = re.compile(r"(;|,? or) [^;\n]*?(--\w|`tangora )[^;\n]*")
_KINDS = {
    "drafts": "this draft",
    "recordings": "a recording",
    "waiting": "a recording",
    "learned": "the learned writing",
    "acoustic": "the voice",
    "words": "the list of words",
    "corrections": "the list of corrections",
    "commands": "the file of commands",
    "profile": "the speaker's summary",
}


def for_page(error: Exception) -> str:
    if isinstance(error, OSError):
        return f"the disk could not be used: {error.strerror}"
    message = re.sub(r"there is no draft '.*'", "this draft has been deleted", str(error))
    message = re.sub(r"no speaker is called '?(.*?)'?;.*", r"\1 is no longer a speaker", message)
    message = re.sub(r"add it with --sounds-like.*", "fill in “Sounds like”", message)
    own_file = rf"{re.escape(str(home()))}(?:[/\\]speakers[/\\][^/\\:]+)?([^:,\n]*)"
    return _FOR_A_TERMINAL.sub("", re.sub(own_file, _kind_of, message))


def _kind_of(path: re.Match[str]) -> str:
    return next((name for part, name in _KINDS.items() if part in path[1]), "the stored data")
