"""The formats that a letter can be saved in."""

import pkgutil
from dataclasses import dataclass
from pathlib import Path

from tangora.document.letter import Letter
from tangora.errors import TangoraError


@dataclass(frozen=True)
class Format:
    """A kind of file.

    Attributes
    ----------
    writer
        Where its function ``(letter, name) -> bytes`` is, within this package. It is imported on
        first use, since python-docx alone takes longer to load than a letter takes to format.
    """

    extension: str
    writer: str
    is_binary: bool = False


FORMATS = {
    "text": Format(".txt", "plain:write_text"),
    "words": Format(".txt", "plain:write_words"),
    "json": Format(".json", "plain:write_json"),
    "docx": Format(".docx", "word_processor:write_docx", is_binary=True),
    "srt": Format(".srt", "subtitles:write_srt"),
    "vtt": Format(".vtt", "subtitles:write_vtt"),
    "ctm": Format(".ctm", "plain:write_ctm"),
    "textgrid": Format(".TextGrid", "praat:write_textgrid"),
}


def render(letter: Letter, format: str = "text", name: str = "recording") -> bytes:
    """The content of a file that holds `letter`.

    Parameters
    ----------
    format
        One of `FORMATS`.
    name
        The recording's name, for the formats that state it: JSON, CTM and docx.
    """
    if format not in FORMATS:
        raise TangoraError(f"no format is called {format!r}; there are {', '.join(FORMATS)}")
    write = pkgutil.resolve_name(f"{__package__}.{FORMATS[format].writer}")
    content: bytes = write(letter, name)
    return content


def format_for(path: Path | str) -> str:
    """The format that a file's extension stands for."""
    for name, format in FORMATS.items():
        if Path(path).suffix.lower() == format.extension.lower():
            return name
    extensions = ", ".join(dict.fromkeys(format.extension for format in FORMATS.values()))
    raise TangoraError(f"{path}: cannot tell the format; end the name in one of {extensions}")
