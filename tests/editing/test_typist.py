import re
from pathlib import Path

import pytest

from tangora.document.formatter import Formatter
from tangora.document.letter import Letter
from tangora.editing.typist import Typist
from tangora.language.files import default_language_model
from tangora.transcript import Word

LETTERS = sorted((Path(__file__).parents[2] / "corpora" / "letters").glob("*.spoken.txt"))


@pytest.fixture(scope="module")
def format():
    return Formatter(default_language_model()).format


def paced(text):
    return [Word(word, word, n * 0.75, n * 0.75 + 0.5) for n, word in enumerate(text.split())]


def typed(typist, words):
    """What is written after each word, and at the end."""
    steps = [typist.push([word], [], word.end_seconds) for word in words] + [typist.finish([])]
    return [Letter(pieces=tuple(pieces)).text for pieces in steps]


@pytest.mark.parametrize("path", LETTERS, ids=lambda path: path.name[:2])
def test_word_by_word_gives_the_letter_of_the_whole(format, path):
    words = paced(re.sub(r"[][]", "", path.read_text()))
    steps = typed(Typist(format), words)
    text = "".join(steps)
    assert text == format(words).text
    assert len(steps[-1]) < len(text) / 2


def test_a_figure_waits_for_its_last_word(format):
    words = paced("it costs twenty five dollars and fifty cents in the shop period")
    assert "".join(typed(Typist(format, hold_seconds=2), words)) == "It costs $25.50 in the shop."


def test_a_sentence_can_be_scratched_after_its_stop(format):
    words = paced("we are well period it is late period scratch that it is early period")
    assert "".join(typed(Typist(format), words)) == "We are well. It is early."


def test_a_long_silence_writes_a_finished_sentence(format):
    typist, words = Typist(format), paced("we are well period")
    assert typist.push(words, [], 3) == []
    assert Letter(pieces=tuple(typist.push([], [], 10))).text == "We are well."


@pytest.mark.parametrize("text", ["we are well period ", "and more and more ", "um uh um uh "])
def test_what_is_remembered_is_bounded(format, text):
    typist, words = Typist(format), paced(text * 400)
    for first in range(0, len(words), 20):
        typist.push(words[first : first + 20], [], words[first + 19].end_seconds)
    assert len(typist.last_words) < 500


def test_capitals_and_the_numbers_of_a_list_outlast_the_window(format):
    item = "numbered item " + "we agree to all of it period " * 15
    words = paced(f"{item * 3} new paragraph all caps on {'we will not pay period ' * 25}")
    text = "".join(typed(Typist(format), words))
    assert "\n3. We agree" in text
    assert text.endswith("WE WILL NOT PAY.")
