import random

import pytest

from tangora.desktop.field import DisturbedError, Field, is_countable
from tangora.desktop.keyboard import WatchingKeyboard
from tangora.desktop.outputs import Revising
from tangora.editing.editor import Editor
from tangora.editing.voice.scribe import Scribe
from tangora.recognition.recognizer import Recognizer
from tangora.transcript import Word

BEFORE, AFTER = "The user's own text. ", " And more\nof it."


class Box(WatchingKeyboard):
    """A text box with the user's text on both sides of the cursor."""

    def __init__(self):
        self.text, self.anchor, self.cursor = BEFORE + AFTER, len(BEFORE), len(BEFORE)
        self.n_enters, self.is_disturbed = 0, False

    @property
    def ours(self):
        assert self.text.startswith(BEFORE)
        assert self.text.endswith(AFTER)
        return self.text[len(BEFORE) : -len(AFTER)]

    def type(self, text):
        assert text.replace("\n", "").isprintable()
        start, end = sorted([self.anchor, self.cursor])
        self.text = self.text[:start] + text + self.text[end:]
        self.anchor = self.cursor = start + len(text)
        self.n_enters += text.count("\n")

    def press(self, key, n_times):
        self.cursor += n_times if key.endswith("right") else -n_times
        if key == "backspace":
            self.type("")
        elif "shift" not in key:
            self.anchor = self.cursor

    def was_disturbed(self):
        was, self.is_disturbed = self.is_disturbed, False
        return was


@pytest.mark.parametrize("seed", range(20))
def test_the_box_follows_any_changes_and_keeps_the_users_text(seed):
    rng, box = random.Random(seed), Box()
    field, text = Field(box), ""
    for _ in range(50):
        start, end = sorted(rng.choices(range(len(text) + 1), k=2))
        new = "".join(rng.choices("ab é\n", [5, 5, 3, 1, seed % 2], k=rng.choice([0, 3, 200])))
        text = text[:start] + new + text[rng.choice([start, end]) :]
        selection = rng.choice([[len(text)] * 2, sorted(rng.choices(range(len(text) + 1), k=2))])
        field.show(text, *selection)
        assert box.ours == text
        assert [box.cursor - len(BEFORE), box.anchor - len(BEFORE)] == selection


def test_a_change_above_a_line_break_does_not_press_enter_again():
    field = Field(box := Box())
    field.show("Deer Sir\n\nThank", 15, 15)
    field.show("Dear Sir,\n\nThank you", 20, 20)
    assert (box.ours, box.n_enters) == ("Dear Sir,\n\nThank you", 2)


def test_nothing_is_erased_once_the_user_has_acted():
    field = Field(box := Box())
    field.show("Deer", 4, 4)
    box.is_disturbed = True
    with pytest.raises(DisturbedError):
        field.show("Dear", 4, 4)
    assert box.ours == "Deer"


def test_which_characters_can_be_counted():
    assert is_countable("Zoë £5 中")
    assert not any(map(is_countable, ["e\u0301", "🙂", "שלום"]))


@pytest.fixture(scope="module")
def conventions():
    return Recognizer().conventions


@pytest.fixture
def typing(conventions):
    """Returns the box, and a way to say words of which the first so many are final."""
    box, scribe, n_given = Box(), Scribe(Editor(), conventions), 0
    output = Revising(box, scribe, lambda passage: None)

    def say(text, n_final):
        nonlocal n_given
        words = [Word(word, word, n * 0.6, n * 0.6 + 0.4) for n, word in enumerate(text.split())]
        output.look()
        scribe.push(words[n_given:n_final], words[n_final:], words[-1].end_seconds)
        output.update(words[-1].end_seconds)
        n_given = n_final

    return box, say


def test_a_break_that_may_yet_be_words_is_not_entered(typing):
    box, say = typing
    say("hello comma new line thank", 2)
    assert box.ours == "Hello, Thank "
    say("hello comma new wine tank", 2)
    assert box.n_enters == 0
    say("hello comma new line thank you", 5)
    assert (box.ours, box.n_enters) == ("Hello,\nThank you ", 1)


def test_tab_is_never_pressed(typing):
    box, say = typing
    say("name colon tab key mary", 5)
    assert box.ours.split() == ["Name:", "Mary"]


def test_after_a_click_words_are_neither_revised_nor_typed_twice(typing):
    box, say = typing
    say("we will right", 2)
    box.is_disturbed = True
    say("we will write soon", 4)
    assert box.ours == "We will right Soon "
