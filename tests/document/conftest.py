import pytest

from tangora.document.formatter import Formatter
from tangora.language.files import default_language_model
from tangora.transcript import Word


@pytest.fixture(scope="session")
def formatter():
    return Formatter(default_language_model())


@pytest.fixture(scope="session")
def british():
    return Formatter(default_language_model(), locale="en-GB")


@pytest.fixture(scope="session")
def say():
    """Turns text into evenly paced words, with a long pause at each "~"."""

    def timed(text):
        words, clock = [], 0.5
        for word in text.split():
            if word != "~":
                words.append(Word(word, word, clock, clock + 0.5))
            clock += 0.75
        return words

    return timed
