import random

import pytest

from tangora.text import tokens
from tangora.text.tokens import Text


def test_lines_are_split_as_python_splits_them(monkeypatch):
    monkeypatch.setattr(tokens, "_FIRST_TABLE_SIZE", 4)  # so that it has to grow
    pieces = ["a", "b", "é", "\0", "longer-word", " ", "\t", "\x1c", "\u00a0", "\u2028", "\n"]
    written = "".join(random.Random(0).choices(pieces, k=20_000))
    expected = [line.split() for line in written.split("\n") if line.split()]
    text = Text.of_lines(written)
    assert list(text) == expected
    assert text.words == Text.of(expected).words


def test_long_words_with_one_code_stay_apart():
    # The Thue-Morse word and its complement clash in any polynomial hash modulo 2 ** 64.
    one, other = ("".join(pair[n.bit_count() % 2] for n in range(2048)) for pair in ("ab", "ba"))
    assert list(Text.of_lines(f"{one} {other} {one}")) == [[one, other, one]]


def test_a_text_is_a_sequence_of_sentences():
    sentences = [["b", "a"], [], ["c", "a", "c"]]
    text = Text.of(sentences)
    assert (len(text), text[-1], text[:2]) == (3, sentences[-1], sentences[:2])
    assert text.commonest() == ["a", "c", "b"]
    assert not Text.of_lines(" \n")
    with pytest.raises(IndexError):
        text[3]
