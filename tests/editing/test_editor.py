import random
import re

import pytest

import tangora
from tangora.document.formatter import Formatter
from tangora.editing.choices import choices
from tangora.editing.editor import Editor, Insertion
from tangora.editing.kinds import Corrected, blank, is_said
from tangora.transcript import Alternative, Word

LETTER = (
    "dear mister wilson comma new paragraph thank you for your letter period "
    "we would be happy to meet period mary will come period"
)
TEXT = "Dear Mr. Wilson,\n\nThank you for your letter. We would be happy to meet. Mary will come."


@pytest.fixture(scope="module")
def formatter():
    return Formatter(tangora.default_language_model())


@pytest.fixture(scope="module")
def say(formatter):
    """A word may bring an alternative after a slash."""

    def pieces(text):
        words = [
            Word(
                word,
                word,
                n,
                n + 0.8,
                0.5 if other else 1,
                (Alternative(other, 0.4),) * bool(other),
            )
            for n, (word, _, other) in enumerate(each.partition("/") for each in text.split())
        ]
        return formatter.format(words).pieces

    return pieces


@pytest.fixture
def editor(say):
    editor = Editor(say(LETTER))
    assert editor.text == TEXT
    return editor


def choose(editor, marked):
    """Selects what is in brackets, which is found by the text around it."""
    before, chosen, after = re.split(r"[\[\]]", marked)
    start = editor.text.index(before + chosen + after) + len(before)
    editor.select(start, start + len(chosen))
    return before + chosen + after


@pytest.mark.parametrize(
    ("marked", "action", "argument", "result"),
    [
        ("letter[.] We", "type", ",", "letter, we"),
        ("meet[.] Mary", "type", ",", "meet, Mary"),
        ("happy[] to", "type", ".", "happy. To"),
        ("\n[]Thank", "type", "I ", "\nI thank"),
        ("your[] letter", "type", " long\n", "your long\n Letter"),
        ("lett[e]r", "delete", None, "lettr"),
        ("for [your] letter", "delete", None, "for letter"),
        ("your [letter].", "delete", None, "your."),
        ("\n\n[Thank] you", "delete", None, "\n\nYou"),
        ("[Dear Mr. Wilson,]\n\nThank", "delete", None, "Thank"),
        (",[\n\n]Thank", "delete", None, ",thank"),
        ("letter[.] We", "correct", ";", "letter; we"),
        ("letter[.] We", "correct", "and", "letter and we"),
        ("happy [to] meet", "correct", ".", "happy. Meet"),
        ("[Wilson,\n\nThank you]", "correct", "Wilson, Thank you", "Wilson,\n\nThank you"),
        ("[Wilson,\n\nThank you]", "correct", "Olsen: Bless you", "Olsen:\n\nBless you"),
        ("[Wilson,\n\nThank] you", "correct", "Wilson,", "Wilson,\n\nYou"),
        ("your[] letter", "write", "long", "your long letter"),
        ("yo[]ur letter", "write", "long", "your long letter"),
        ("your [letter].", "write", "kind note", "your kind note."),
        ("your [letter].", "write", "note period", "your note."),
        ("letter.[] We", "write", "it was good period", "letter. It was good. We"),
        (",\n\n[]Thank", "write", "i", ",\n\nI thank"),
        ("Wilson[],\n\n", "write", "and mary", "Wilson and Mary,\n\n"),
    ],
)
def test_an_edit_and_its_inverse(editor, say, marked, action, argument, result):
    old = choose(editor, marked)
    pieces, selection = editor.pieces.copy(), editor.selection
    arguments = [say(argument)] if action == "write" else [argument] if argument else []
    getattr(editor, action)(*arguments)
    assert editor.text == TEXT.replace(old, result, 1)
    if editor.text != TEXT:
        assert editor.undo()
    assert (editor.pieces, editor.selection) == (pieces, selection)
    editor.redo()
    assert editor.text == TEXT.replace(old, result, 1)


def test_only_words_that_were_said_otherwise_are_corrected(editor):
    choose(editor, "[for your letter]")
    editor.correct("for our kind letter")
    choose(editor, "[happy]")
    editor.correct("very happy")
    choose(editor, "[meet]")
    editor.correct("talk", was_said=False)
    marked = {piece.mishearing[:2] for piece in editor.pieces if isinstance(piece, Corrected)}
    assert marked == {("your", "our kind")}
    assert [piece.text for piece in editor.pieces if not is_said(piece)] == ["very"]


def test_a_word_keeps_its_sound_while_another_is_typed_against_it(editor):
    choose(editor, "[]happy")
    happy = editor.pieces[editor.chosen.start]
    for key in "more than ":
        editor.type(key)
    piece = editor.pieces[editor.chosen.start]
    assert (piece.text, piece.start_seconds) == ("happy", happy.start_seconds)


def test_revised_dictation_is_one_step_or_none(editor, say):
    choose(editor, "your [letter].")
    insertion = Insertion(editor)
    insertion.show(0, say("not"))
    insertion.show(0, [])
    assert (editor.text, editor.undos) == (TEXT, [])
    insertion.show(0, say("note comma")[:1])
    insertion.show(1, [*say("note and gift")[1:3], blank("\n")])
    assert "your note and gift\n." in editor.text
    assert editor.undo()
    assert (editor.text, editor.undos) == (TEXT, [])


def test_alternatives_keep_the_marks_around_them(say, formatter):
    editor = Editor(say("we got your letter/ladder period/comma we/he will come period"))
    choose(editor, "[letter. We] will")
    assert set(choices(editor, formatter.format)) == {"ladder. We", "letter, we", "letter. He"}


def test_any_edits_keep_the_text_that_was_typed_and_can_all_be_undone(editor, say):
    rng, states = random.Random(0), [TEXT]
    texts = ["", " ", "\n", ".", "x", "Mr. O'Hara", '("a-b")', "3.5% ", "\t😀", "…"]
    for _ in range(600):
        start = rng.randint(0, editor.length)
        end = min(start + rng.choice([0, 0, 1, 5, 12]), editor.length)
        editor.select(start, end)
        was, text, action = editor.text, rng.choice(texts), rng.randrange(6)
        if action == 0:
            editor.delete()
        elif action == 1:
            insertion = Insertion(editor)
            for n_kept in 0, 1, rng.randrange(2):
                insertion.show(n_kept, say("so it goes")[: rng.randrange(4)])
        elif action == 2 and was[start:end].strip():
            editor.correct(text)
        else:
            editor.type(text)
            assert editor.text.lower() == (was[:start] + text + was[end:]).lower()
        assert editor.length == len(editor.text)
        assert all(piece.text and not piece.space_before.strip() for piece in editor.pieces[:-1])
        states[len(editor.undos) :] = [editor.text]
    for state in reversed(states):
        assert editor.text == state
        editor.undo()
    while editor.redo():
        pass
    assert editor.text == states[-1]


def test_control_characters_are_refused(editor):
    with pytest.raises(tangora.TangoraError, match="printable"):
        editor.type("\x1b[2J")
    assert editor.text == TEXT
