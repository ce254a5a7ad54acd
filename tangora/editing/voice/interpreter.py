"""What each command does to the text."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from tangora.document.casing import default_casing
from tangora.document.letter import Letter
from tangora.editing.choices import choices
from tangora.editing.editor import Editor
from tangora.editing.history import Selection
from tangora.editing.kinds import is_supplied, is_word
from tangora.editing.seams import opens_at
from tangora.editing.voice import places
from tangora.editing.voice.alikes import MOST_DISTANCE
from tangora.editing.voice.conventions import Conventions
from tangora.editing.voice.finding import Match
from tangora.editing.voice.fitting import Neighbourhood, sound_alikes
from tangora.editing.voice.run import Run
from tangora.editing.voice.sounds import Ear, distance
from tangora.editing.voice.understanding import Meaning
from tangora.language.files import default_language_model
from tangora.transcript import Word

_CASES: dict[str, Callable[[str], str]] = {
    "<cap-that>": lambda text: text[:1].upper() + text[1:],
    "<all-caps-that>": str.upper,
    "<no-caps-that>": str.lower,
}
# A replacement that sounds as like as this mends a mishearing; any other is a change of mind.
_MISHEARD_WITHIN = 0.3
_MOST_CORRECTED, _SHORTEST_SENTENCE = 12, 4


class Notice(NamedTuple):
    """What a command did, for the user to see.

    Attributes
    ----------
    command
        Its name, as in commands.toml.
    message
        Empty where the change to the text says it all.
    seconds
        When it had been said.
    text
        For "copy that": what to copy, since the letter may have gone on when this is read.
    """

    command: str
    message: str = ""
    is_done: bool = True
    choices: Sequence[str] = ()
    seconds: float = 0.0
    text: str = ""


class _NothingToDoError(Exception):
    pass


class Interpreter:
    """A command that finishes an edit puts the caret back where the dictation had got to.

    Attributes
    ----------
    n_fixed
        How many of the first pieces have been handed on, and are out of reach.
    starts_seconds
        When the latest utterances began, for "that".
    """

    def __init__(self, editor: Editor, conventions: Conventions, ear: Ear) -> None:
        self._editor, self._conventions, self._ear = editor, conventions, ear
        self.n_fixed, self.starts_seconds = 0, list[float]()
        self.expects_letters = False
        self._choices: list[str] = []
        self._home: Selection | None = None

    @property
    def expects_choice(self) -> bool:
        return bool(self._choices)

    def interrupt(self) -> None:
        """Something else has changed the text, so no command is in progress."""
        self.expects_letters, self._choices, self._home = False, [], None

    def obey(self, meaning: Meaning) -> Notice:
        token, before = meaning.order.token, self._editor.selection
        command, offered = token.strip("<>"), self._choices
        self.expects_letters, self._choices = False, []
        try:
            message = self._do(meaning, offered)
        except _NothingToDoError as problem:
            self._editor.select(*before)
            self._choices = offered
            return Notice(command, str(problem), False, offered)
        return Notice(command, message, True, self._choices)

    def _do(self, meaning: Meaning, offered: list[str]) -> str:
        order, editor = meaning.order, self._editor
        match order.token:
            case "<spell-that>" if meaning.letters:
                self._spell(meaning.letters)
            case _ if meaning.match:
                return self._do_to(order.token, meaning.match, order.others)
            case _ if order.words:
                sought = _spoken(order.words, order.others if order.token == "<select>" else ())
                where = " in the text that can still be changed" if self.n_fixed else ""
                raise _NothingToDoError(f'Found no "{sought}"{where}.')
            case "<correct-that>":
                self._select_last_utterance()
                return self._offer()
            case "<choose>":
                self._choose(offered, order.number)
            case "<spell-that>":
                self._select_last_word()
                self.expects_letters = True
                return "Spell it."
            case "<delete-that>" | "<scratch-that>" if editor.chosen:
                self._delete(editor.chosen.start)
            case "<delete-that>":
                self._delete(self._last_utterance())
            case "<scratch-that>" | "<delete-last-sentence>":
                self._delete(self._last_sentence())
            case "<delete-last-word>" | "<delete-last-words>":
                self._delete(places.last_words(editor.pieces, editor.chosen.stop, order.number))
            case "<undo-that>" | "<redo-that>":
                self._step(order.token)
            case "<go-to-start>":
                self._go(editor.end_before(self.n_fixed))
            case "<go-to-end>":
                self._go(editor.length)
            case token:
                self._recase(_CASES[token])
        return ""

    def _do_to(self, token: str, match: Match, others: Sequence[Word]) -> str:
        editor = self._editor
        if token == "<insert-before>":
            self._go(editor.start_of(match.first))
        elif token == "<insert-after>":
            self._go(editor.end_before(match.end))
        else:
            self._select(match.first, match.end)
        if token == "<correct>":
            return self._offer()
        if token in ("<replace>", "<delete>"):
            with self._finishing():
                self._rewrite(match, others)
        return ""

    def _go(self, offset: int) -> None:
        self._editor.select(offset)
        self._home = None

    def _select(self, first: int, end: int) -> None:
        if first >= end:
            raise _NothingToDoError("There is nothing before the cursor that can be changed.")
        if not self._editor.chosen:
            self._home = self._editor.selection
        self._editor.select_pieces(first, end)

    def _last_utterance(self) -> int:
        editor = self._editor
        return places.last_utterance(editor.pieces, editor.chosen.stop, self.starts_seconds)

    def _last_sentence(self) -> int:
        """For someone who says no stops, a long pause may stand for one that was not supplied."""
        pieces, end, breath = self._editor.pieces, self._editor.chosen.stop, self._last_utterance()
        around = Neighbourhood(self._conventions, pieces, range(breath, breath))
        is_whole = end - breath > _SHORTEST_SENTENCE and is_supplied(pieces[end - 1])
        return (
            breath if is_whole and around.may_follow_a_stop else places.last_sentence(pieces, end)
        )

    def _select_last_utterance(self) -> None:
        """Unless something is selected already."""
        if not self._editor.chosen:
            end = self._editor.chosen.stop
            self._select(max(self._last_utterance(), self.n_fixed, end - _MOST_CORRECTED), end)

    def _select_last_word(self) -> None:
        if not self._editor.chosen:
            end = self._editor.chosen.start
            first = places.last_words(self._editor.pieces, end, 1)
            self._select(max(first, self.n_fixed), min(first + 1, end))

    @contextmanager
    def _finishing(self) -> Iterator[None]:
        """Around an edit of the selection. Undoing it does not select the words again."""
        editor = self._editor
        length, (start, end), n_steps = editor.length, editor.selection, len(editor.undos)
        home, self._home = self._home or Selection(end, end), None
        yield
        if len(editor.undos) > n_steps:
            editor.undos[-1] = editor.undos[-1]._replace(selection=home)
        moved = max(home.end + editor.length - length, editor.selection.end)
        editor.select(min(home.end if home.end <= start else moved, editor.length))

    def _rewrite(self, match: Match, words: Sequence[Word]) -> None:
        editor = self._editor
        if not (words or match.before or match.after):
            editor.delete()
            return
        chosen, selection, n_steps = editor.chosen, editor.selection, len(editor.undos)
        old = editor.pieces[chosen.start : chosen.stop]
        words = Neighbourhood(self._conventions, editor.pieces, chosen).fitted(words)
        said = _in_a_row(match.before, words, match.after)
        run = Run(
            editor, lambda each: self._conventions.format(each, "clean"), said[0].start_seconds
        )
        run.finish(said)
        heard = self._ear.phrase(_spoken([word for piece in old for word in piece.words]))
        if (
            len(editor.undos) == n_steps
            or distance(self._ear.heard(said), heard) > _MISHEARD_WITHIN
        ):
            return
        text = Letter(
            pieces=tuple(piece for piece in editor.pieces[run.places] if not is_supplied(piece))
        ).text.strip()
        editor.undo()
        editor.select(*selection)
        if text == Letter(pieces=tuple(old)).text.strip():  # "replace right with write"
            text = next(iter(self._list_choices(most_distance=0)), text)
        editor.correct(text)

    def _list_choices(self, most_distance: float = MOST_DISTANCE) -> list[str]:
        each = self._conventions
        alikes = partial(sound_alikes, each, most_distance=most_distance)
        return choices(self._editor, each.format, each.commands, each.spellings, alikes)

    def _offer(self) -> str:
        self._choices = self._list_choices()
        listed = "; ".join(f"{n}: {text}" for n, text in enumerate(self._choices, 1))
        return (
            f"Choose {listed}" if listed else "There is no other choice. Spell it, or say it again."
        )

    def _choose(self, offered: list[str], number: int) -> None:
        offered = offered or (self._list_choices() if self._editor.chosen else [])
        if number > len(offered):
            raise _NothingToDoError(f"There is no choice {number}.")
        with self._finishing():
            self._editor.correct(offered[number - 1])

    def _spell(self, text: str) -> None:
        self._select_last_word()
        editor, place = self._editor, self._editor.chosen.start
        is_everyday = text.lower() in default_language_model().ids
        if text.istitle() or text.isupper():  # as they are for want of knowing better
            if is_everyday and not editor.pieces[place].text.isupper():
                text = default_casing().apply(["the", text.lower()])[1]
            if opens_at(editor.pieces, place):
                text = _CASES["<cap-that>"](text)
        with self._finishing():
            editor.correct(text)

    def _delete(self, first: int) -> None:
        """From this piece to the caret, or to the end of the selection."""
        editor, before = self._editor, self._editor.selection
        self._select(max(first, self.n_fixed), editor.chosen.stop)
        editor.select(editor.selection.start, max(before.end, editor.selection.end))
        editor.delete()
        editor.undos[-1], self._home = editor.undos[-1]._replace(selection=before), None

    def _step(self, token: str) -> None:
        editor, self._home = self._editor, None
        if not (editor.undo() if token == "<undo-that>" else editor.redo()):
            raise _NothingToDoError(f"There is nothing to {token[1:5]}.")
        if all(is_supplied(editor.pieces[place]) for place in editor.chosen):
            editor.select(editor.selection.end)

    def _recase(self, recase: Callable[[str], str]) -> None:
        self._select_last_word()
        editor, chosen = self._editor, self._editor.chosen
        old = editor.pieces[chosen.start : chosen.stop]
        new = [
            replace(piece, text=recase(piece.text)) if is_word(piece) else piece for piece in old
        ]
        with self._finishing():
            if new != old:
                editor.change(chosen.start, chosen.stop, new)
                editor.select_pieces(chosen.start, chosen.stop)


def _spoken(*runs: Sequence[Word]) -> str:
    return " … ".join(" ".join(word.spoken for word in run) for run in runs if run)


def _in_a_row(before: Sequence[Word], words: Sequence[Word], after: Sequence[Word]) -> list[Word]:
    """What stays of a date or a figure, timed as if it had been said with the new words."""
    if not words:
        return [*before, *after]
    lead = before and words[0].start_seconds - before[-1].end_seconds
    lag = after and words[-1].end_seconds - after[0].start_seconds
    return [*(w.later(lead or 0) for w in before), *words, *(w.later(lag or 0) for w in after)]
