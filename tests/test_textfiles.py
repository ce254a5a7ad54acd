import bz2
import codecs
import gzip
import lzma

import pytest

from tangora.errors import TangoraError
from tangora.textfiles import read_text

# A guess from statistics goes wrong on texts as short as these.
TEXTS = ["", "é", "£5", "José\n", "Zoë\nO’Neill\nCafé Müller\n", "€ 20 – “½ cup…”", "SÃO PAULO"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_text_is_the_same_however_it_was_saved(tmp_path, encoding, line_end):
    for text in [*TEXTS, "plain " * 50_000 + "Zoë"]:
        (tmp_path / "a").write_bytes(text.replace("\n", line_end).encode(encoding))
        assert read_text(tmp_path / "a") == text


def test_a_terminals_colours_are_not_text(tmp_path):
    (tmp_path / "a").write_text("\x1b[38;5;71mWe\x1b[0m paid")
    assert read_text(tmp_path / "a") == "We paid"


def test_big_endian_and_joined_files(tmp_path):
    (tmp_path / "a").write_bytes(2 * (codecs.BOM_UTF16_BE + "Łukasz\n".encode("utf-16-be")))
    assert read_text(tmp_path / "a") == "Łukasz\nŁukasz\n"


@pytest.mark.parametrize("pack", [gzip.compress, lzma.compress, bz2.compress, bytes])
@pytest.mark.parametrize("name", ["a.txt", "a.gz"])
def test_packing_is_known_by_content(tmp_path, pack, name):
    (tmp_path / name).write_bytes(pack("BZh9 Zoë".encode("cp1252")))
    assert read_text(tmp_path / name) == "BZh9 Zoë"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"one\nZo\xc3\xab\nRen\xe9e", "line 2: not text, or in mixed"),
        (b"\x89PNG\r\n\x1a\n\0\0", "not text"),
        (bz2.compress(b"words" * 100)[:-5], "damaged or cut off"),
    ],
)
def test_what_would_be_garbled_is_refused(tmp_path, content, cause):
    (tmp_path / "a").write_bytes(content)
    with pytest.raises(TangoraError, match=cause):
        read_text(tmp_path / "a")
