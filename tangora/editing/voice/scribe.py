"""Words in, and a letter kept up to date: what is set off as a command is obeyed, not written."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from tangora.document.letter import Piece
from tangora.editing.editor import Editor
from tangora.editing.kinds import is_supplied
from tangora.editing.typist import LONG_SILENCE_SECONDS, Format
from tangora.editing.voice.conventions import Conventions
from tangora.editing.voice.fitting import MOST_FITTED, Neighbourhood
from tangora.editing.voice.grammar import Order
from tangora.editing.voice.interpreter import Interpreter, Notice
from tangora.editing.voice.pauses import Pauses
from tangora.editing.voice.run import Run
from tangora.editing.voice.understanding import Meaning, Understanding
from tangora.text.commands import PAGE_EDITS
from tangora.transcript import Word

# A word is reported only as it ends, so a silence must outlast one before it is known for a pause.
_LONG_WORD_SECONDS = 0.8
_THINKING_SECONDS = 2.0
_MAY_BE_COMMAND_WITHIN = 0.4
_MOST_REMEMBERED = 100
# The formatter obeys these within its run, with no need of a pause.
_SHARED = ("<cap-that>", "<all-caps-that>", "<no-caps-that>", "<scratch-that>")


@dataclass
class Heard:
    """The final words that were said while awake, and what each command among them did."""

    words: list[Word] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)


class Scribe:
    """Nothing else may change the editor between a `push` and the next `finish`.

    Parameters
    ----------
    space, hold_seconds
        As for `Run`.
    on_page
        Whether "copy that" and its like are commands, which the caller then carries out. All that
        follows "new draft" is left for the scribe of that one.
    """

    def __init__(
        self,
        editor: Editor,
        conventions: Conventions,
        *,
        style: str = "clean",
        space: str = "",
        hold_seconds: float | None = None,
        on_page: bool = False,
        is_asleep: bool = False,
    ) -> None:
        self.editor, self.is_asleep = editor, is_asleep
        edits = {t: said for t, said in conventions.edits.items() if on_page or t not in PAGE_EDITS}
        edits |= {token: conventions.commands.get(token, ()) for token in _SHARED}
        conventions = replace(conventions, edits=edits if style == "clean" else {})
        self._format: Format = lambda words: conventions.format(words, style)
        self._literal = conventions.commands.get("<literal>", ())
        self._edits, self._has_left = conventions.edits, False
        self._space, self._hold_seconds = space, hold_seconds
        self._understanding = Understanding(editor, conventions)
        self._interpreter = Interpreter(editor, conventions, self._understanding.ear)
        self._pauses, self._heard = Pauses(), Heard()
        self._conventions = conventions
        self._run: Run | None = None
        # Where the next words go, if the recognizer has not heard the words before that place.
        self._destination = self._here() if editor.selection.start < editor.length else None
        # The utterance so far, while it may be a command; None once it cannot.
        self._held: list[Word] | None = []
        self._ready: list[Word] = []
        self._steps: list[float] = []
        self._last_end = self._shown_until = self._dropped_until = -math.inf
        # When the words that may be a command began. No text is given up while they wait.
        self._withheld_since = math.inf

    @property
    def tentative(self) -> range:
        """The places of the pieces whose words may yet change."""
        return self._run.tentative if self._run else range(0)

    @property
    def settled_until(self) -> float:
        """When the last piece of this run whose words are final ends."""
        return self._run.settled_until if self._run else -math.inf

    @property
    def n_fixed(self) -> int:
        return self._interpreter.n_fixed

    def warm_up(self) -> None:
        """Models load and kernels compile on first use, which had better not be the first word."""
        word = Word("comma", "comma", 0, 1)
        self._format([word])
        self._may_be_command([word], 0)

    def awaits(self, tentative: Sequence[Word], seconds: float) -> bool:
        """Whether these words have been followed by so long a silence that they should be final."""
        silence = seconds - tentative[-1].audible_until if tentative else 0
        if silence < self._pauses.long_seconds + _LONG_WORD_SECONDS:
            return False
        # Text that is only added to is not hurried, so that its words are those of a file.
        if self._hold_seconds is None or silence >= LONG_SILENCE_SECONDS:
            return True
        last = self._utterances(tentative)[1:][-1:]
        return any(self._may_be_command(words, _MAY_BE_COMMAND_WITHIN) for words in last)

    def push(self, words: Sequence[Word], tentative: Sequence[Word], seconds: float) -> Heard:
        """Take the new final words and all the tentative ones, `seconds` into the recording."""
        for word in words:
            self._take(word)
        silent_until = tentative[0].audible_from if tentative else seconds - _LONG_WORD_SECONDS
        is_paused = self._is_over(self._held, silent_until - self._last_end)
        if is_paused:
            self._end_utterance()
        elif words and self._held and not self._must_wait(self._held):
            self._dictate(self._held)
            self._held = None
        shown = list(self._showable(tentative))
        withheld = [] if self.is_asleep else [*(self._held or []), *tentative][len(shown) :]
        self._withheld_since = withheld[0].start_seconds if withheld else math.inf
        self._write(shown, min(seconds, self._withheld_since), is_paused=is_paused)
        return self._report()

    def conclude(self, words: Sequence[Word]) -> Heard:
        """Take the last words, and obey the commands among them. `finish` writes the rest."""
        for word in words:
            self._take(word)
        self._end_utterance()
        return self._report()

    def finish(self) -> None:
        """Write all that was dictated. Another recording may follow."""
        self._close(in_steps=False)

    def release(self, seconds: float) -> list[Piece]:
        """The pieces that have become final, for text that can only be added to.

        Commands no longer reach them, and all but the last few leave the editor.
        """
        editor, interpreter, end = self.editor, self._interpreter, 0
        silence = min(seconds, self._withheld_since) - self._last_end
        if seconds == math.inf:
            end = len(editor.letter.pieces)
        elif editor.selection.start < editor.length:
            return []
        elif self._run:
            end = self._run.n_settled
        elif not self._held and silence >= LONG_SILENCE_SECONDS:
            pieces = editor.letter.pieces
            end = len(pieces) - (bool(pieces) and is_supplied(pieces[-1]))
        if end <= interpreter.n_fixed:
            return []
        final, n_forgotten = (
            editor.pieces[interpreter.n_fixed : end],
            max(end - _MOST_REMEMBERED, 0),
        )
        (self._run or editor).forget(n_forgotten)
        interpreter.n_fixed = end - n_forgotten
        interpreter.interrupt()
        return final

    def start_anew(self) -> None:
        """Empty the editor. The words that it has shown are not written again."""
        self._run, self._steps, self._dropped_until = None, [], self._shown_until
        self._destination = None
        self.editor.forget(len(self.editor.pieces))
        self._interpreter.n_fixed = 0
        self._interpreter.interrupt()

    def _report(self) -> Heard:
        heard, self._heard = self._heard, Heard()
        return heard

    def _take(self, word: Word) -> None:
        pause = word.audible_from - self._last_end
        if self._is_over(self._held, pause):
            self._end_utterance()
        if math.isfinite(pause):
            self._pauses.add(pause)
        self._last_end = word.audible_until
        if not self.is_asleep:
            self._heard.words.append(word)
        if self._held is None:
            self._dictate([word], begins=False)
        else:
            self._held.append(word)

    def _is_over(self, words: Sequence[Word] | None, pause_seconds: float) -> bool:
        """People stop to find their place after "select", and to think before "with"."""
        grammar = self._understanding.grammar
        if pause_seconds < self._pauses.long_seconds + grammar.leeway_seconds(words or []):
            return False
        return not (words and pause_seconds < _THINKING_SECONDS and grammar.is_unfinished(words))

    def _end_utterance(self) -> None:
        words, self._held = self._held, []
        if not words:
            return
        if meaning := self._understand(words):
            self._heard.notices.append(self._obey(meaning)._replace(seconds=words[-1].end_seconds))
            self._destination = self._here()
        else:
            is_shielded = words[0].spoken in self._literal and self._understanding.orders(words[1:])
            self._dictate(words[1:] if is_shielded else words)

    def _understand(self, words: list[Word]) -> Meaning | None:
        expected = "<choose>" if self._interpreter.expects_choice else ""
        orders = self._understanding.orders(words, expected)
        if self.is_asleep:
            orders = [
                order for order in orders if order.token == "<wake-up>" and not self._has_left
            ]
        elif self._interpreter.expects_letters:
            orders.append(Order("<spell-that>", 0.1, words))
        if not orders:
            return None
        self._write([], self._last_end, is_paused=False)
        meaning = self._understanding.meaning(orders, self.n_fixed)
        # The formatter can take back only what is part of its run.
        is_formatters = meaning and meaning.order.token == "<scratch-that>" and self._steps
        return None if is_formatters else meaning

    def _obey(self, meaning: Meaning) -> Notice:
        token, command = meaning.order.token, meaning.order.token.strip("<>")
        self._close(in_steps=True)
        match token:
            case "<go-to-sleep>":
                self.is_asleep = True
                advice = "".join(
                    f' Say "{phrase}" to go on.' for phrase in self._edits["<wake-up>"][:1]
                )
                return Notice(command, f"Asleep.{advice}")
            case "<wake-up>":
                self.is_asleep = False
                return Notice(command, "Awake.")
            case "<new-draft>":
                self.is_asleep = self._has_left = True
            case "<copy-that>":
                selected = self.editor.text[slice(*self.editor.selection)]
                return Notice(command, text=selected or self.editor.text)
            case "<what-can-i-say>":
                return Notice(command, choices=self._understanding.grammar.usages)
        return Notice(command) if token in PAGE_EDITS else self._interpreter.obey(meaning)

    def _dictate(self, words: Sequence[Word], *, begins: bool = True) -> None:
        if self.is_asleep:
            return
        self._ready += self._destination.fitted(words) if self._destination else words
        self._destination = None
        if begins:
            self._interpreter.interrupt()
            for starts in self._steps, self._interpreter.starts_seconds:
                starts[:] = [*starts[-_MOST_REMEMBERED:], words[0].start_seconds]

    def _here(self) -> Neighbourhood:
        return Neighbourhood(self._conventions, self.editor.pieces, self.editor.chosen)

    def _must_wait(self, words: Sequence[Word]) -> bool:
        """Whether these words cannot be written until it is known if more follow."""
        may_be_fitted = self._destination is not None and len(words) <= MOST_FITTED
        return may_be_fitted or self._may_be_command(words, _MAY_BE_COMMAND_WITHIN)

    def _may_be_command(self, words: Sequence[Word], most_cost: float) -> bool:
        interpreter = self._interpreter
        is_awaited = interpreter.expects_letters or (interpreter.expects_choice and len(words) <= 2)
        return is_awaited or self._understanding.grammar.may_begin(words, most_cost)

    def _utterances(self, tentative: Sequence[Word]) -> list[list[Word]]:
        """The words that are not yet written. The first list ends what is known to be prose."""
        utterances: list[list[Word]] = [[]] if self._held is None else [[], list(self._held)]
        end = self._last_end
        for word in tentative:
            if self._is_over(utterances[-1], word.audible_from - end):
                utterances.append([])
            utterances[-1].append(word)
            end = word.audible_until
        return utterances

    def _showable(self, tentative: Sequence[Word]) -> Iterator[Word]:
        """As far as the first words that sound like a command."""
        for number, words in enumerate([] if self.is_asleep else self._utterances(tentative)):
            if number and words and self._may_be_command(words, 0):
                return
            yield from words

    def _write(self, tentative: Sequence[Word], seconds: float, *, is_paused: bool) -> None:
        words, shown = self._take_ready(), self._not_dropped(tentative)
        if said := [*words, *shown]:
            self._begin_run(said[0])
            self._shown_until = said[-1].end_seconds
        if self._run:
            self._run.push(words, shown, seconds, is_paused=is_paused)

    def _close(self, *, in_steps: bool) -> None:
        if words := self._take_ready():
            self._begin_run(words[0])
        if self._run:
            self._run.finish(words, self._steps[1:] if in_steps else ())
        if self._steps:
            self._space = ""
        self._run, self._steps = None, []

    def _begin_run(self, first: Word) -> None:
        self._run = self._run or Run(
            self.editor,
            self._format,
            first.start_seconds,
            self._space,
            self._hold_seconds,
            self.n_fixed,
        )

    def _take_ready(self) -> list[Word]:
        words, self._ready = self._ready, []
        return self._not_dropped(words)

    def _not_dropped(self, words: Sequence[Word]) -> list[Word]:
        return [w for w in words if w.start_seconds + w.end_seconds > 2 * self._dropped_until]
