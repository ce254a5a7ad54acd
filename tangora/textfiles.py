"""Text files as people save them: packed or not, in any usual encoding, with any line ends."""

import bz2
import codecs
import gzip
import lzma
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from tangora.errors import TangoraError

LARGEST_TEXT_MEGABYTES = 1024
PACKED_SUFFIXES = frozenset({".bz2", ".gz", ".xz"})

_UNPACKERS: dict[bytes, Callable[[BinaryIO], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"\xfd7zXZ": lzma.open,
    rb"BZh\d(1AY&SY|\x17rE8P)": bz2.open,
}
_EMPTY = (b"", codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")  # in what was captured from a terminal
# No text has a NUL. The others are what UTF-8's accents and quotes become in Windows-1252.
_NOT_TEXT, _GARBLED = re.compile("\0"), re.compile("\0|Ã[\xa0-\xbf]|â€|\ufffd")


def read_text(path: Path, most_megabytes: int = LARGEST_TEXT_MEGABYTES) -> str:
    """The text of a user's file, with "\\n" at the ends of its lines."""
    with unpacking(path) as file:
        return decode_text(read_rest(b"", file, path, most_megabytes), path)


def decode_text(data: bytes, source: object, declared: str | None = None) -> str:
    """As a byte-order mark says, or as was `declared`, or else UTF-8, or else Windows-1252."""
    if data in _EMPTY:
        return ""
    text, is_unicode = _decoded(data, declared)
    # Files that were joined have a mark at each seam.
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\ufeff", "")
    text = _COLOUR_CODE.sub("", text)
    if fault := (_NOT_TEXT if is_unicode else _GARBLED).search(text):
        line = 1 + text.count("\n", 0, fault.start())
        raise TangoraError(
            f"{source}, line {line}: not text, or in mixed or unknown encodings; save it as UTF-8"
        )
    return text


def _decoded(data: bytes, declared: str | None) -> tuple[str, bool]:
    """The text, and whether it was in an encoding of Unicode."""
    with suppress(UnicodeDecodeError):
        if not declared:
            return data.decode(), True
    from bs4 import UnicodeDammit  # slow to import, and most text is UTF-8

    decoded = UnicodeDammit(data, user_encodings=[declared or "utf-8", "utf-8", "windows-1252"])
    return decoded.unicode_markup or "", (decoded.original_encoding or "").startswith("utf")


def read_rest(
    head: bytes, file: BinaryIO, path: Path, most_megabytes: int = LARGEST_TEXT_MEGABYTES
) -> bytes:
    """A megabyte at a time, since neither a pipe nor a packed file tells its size."""
    blocks, n_read, most = [head], len(head), most_megabytes << 20
    size = path.stat().st_size
    while size <= most and (block := file.read(1 << 20)):
        blocks.append(block)
        size = n_read = n_read + len(block)
    if size > most:
        raise TangoraError(f"{path}: over {most_megabytes:,} MB, the limit for this kind of text")
    return b"".join(blocks)


@contextmanager
def unpacking(path: Path) -> Iterator[BinaryIO]:
    """The content of a file, unpacked if it begins as gzip, xz or bzip2 does."""
    try:
        with path.open("rb") as file:
            head = file.peek(10)
            unpack = next((u for magic, u in _UNPACKERS.items() if re.match(magic, head)), None)
            with unpack(file) if unpack else file as content:
                yield content
    except OSError as error:
        raise TangoraError(f"{path}: {error.strerror or error}") from None
    except (EOFError, lzma.LZMAError, zlib.error):
        raise TangoraError(f"{path}: the compressed data is damaged or cut off") from None


def unpacked_name(path: Path) -> Path:
    """`path` without the suffix of its compression."""
    return path.with_suffix("") if path.suffix.lower() in PACKED_SUFFIXES else path
