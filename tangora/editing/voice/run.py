"""Dictation at the selection, from one command to the next."""

import math
from collections.abc import Sequence
from dataclasses import replace

from tangora.document.letter import Piece
from tangora.editing.context import lead_in
from tangora.editing.editor import Editor, Insertion
from tangora.editing.kinds import blank, is_said, is_supplied
from tangora.editing.typist import Format, Typist
from tangora.transcript import Word

# Where text can be taken back, "scratch that" may reach this far.
_PIECES_HELD = 100
_MOST_STEPS = 20


class Run:
    """Nothing else may change the editor until it is finished.

    Parameters
    ----------
    start_seconds, space
        When its first word begins, and a break to put before that.
    hold_seconds
        For text that can only be added to; see `Typist`. With None, it may be taken back.
    n_fixed
        How many of the first pieces have been handed on. A stop among them is not decided again.
    """

    def __init__(
        self,
        editor: Editor,
        format: Format,
        start_seconds: float,
        space: str = "",
        hold_seconds: float | None = None,
        n_fixed: int = 0,
    ) -> None:
        self._editor, self._format, self._space = editor, format, space
        self._start_seconds = self._final_until = start_seconds
        self._selection, pieces = editor.selection, editor.pieces
        is_at_end = len(pieces) > n_fixed and editor.selection.start == editor.length and not space
        if ended := is_at_end and is_supplied(pieces[-1]):
            editor.select_pieces(len(pieces) - 1, len(pieces))  # it is decided again
        earlier = lead_in(editor, start_seconds, space, after_pause=ended)
        self._typist = (
            Typist(format, n_held=_PIECES_HELD, earlier=earlier, patient=True)
            if hold_seconds is None
            else Typist(format, hold_seconds=hold_seconds, earlier=earlier)
        )
        self._insertion = Insertion(editor)
        self._n_final, self._pending = 0, list[Piece]()
        self._ending, self._ending_seconds = "", -math.inf

    @property
    def n_settled(self) -> int:
        """How many of the editor's pieces no more words can change."""
        n_open = sum(bool(piece.text) for piece in self._pending)
        return self._insertion.end - n_open if self._n_final else 0

    @property
    def places(self) -> slice:
        return slice(self._insertion.first, self._insertion.end)

    @property
    def tentative(self) -> range:
        """The places of the pieces whose words may yet change."""
        first, pieces = self._insertion.end, self._editor.pieces
        while first > self._insertion.first and pieces[first - 1].end_seconds > self._final_until:
            first -= 1
        return range(first, self._insertion.end)

    @property
    def settled_until(self) -> float:
        first = self.tentative.start
        return (
            self._editor.pieces[first - 1].end_seconds
            if first > self._insertion.first
            else -math.inf
        )

    def push(
        self, words: Sequence[Word], tentative: Sequence[Word], seconds: float, *, is_paused: bool
    ) -> None:
        final = self._typist.push(words, tentative, seconds)
        if words:
            self._final_until = words[-1].end_seconds
        if is_paused and self._ending_seconds != self._final_until:
            self._ending, self._ending_seconds = self._last_break(), self._final_until
        pending = self._typist.pending
        if pending and is_supplied(pending[-1]):  # a stop that would trail the speaker along
            pending = pending[:-1]
        is_last = all(piece.start_seconds < self._ending_seconds for piece in [*final, *pending])
        if words and not is_last:
            self._ending = ""
        self._show(final, [*pending, blank(self._ending)] if self._ending and is_last else pending)

    def finish(self, words: Sequence[Word] = (), steps: Sequence[float] = ()) -> None:
        """It is one step to undo, and one more from each of the times in `steps`."""
        final, self._final_until = self._typist.finish(words), math.inf
        self._show(final, [blank(ending)] if (ending := self._last_break()) else [])
        if self._insertion.is_empty:
            self._editor.select(*self._selection)
        elif steps:
            self._insertion.part(steps[-_MOST_STEPS:])

    def forget(self, n_pieces: int) -> None:
        """As `Editor.forget`. What is settled is no longer part of this run."""
        self._insertion.show(self._n_final, [])
        self._editor.forget(n_pieces)
        self._insertion = Insertion(self._editor, is_joined=True)
        self._selection, self._n_final, self._space = self._editor.selection, 0, ""
        self._insertion.show(0, self._pending)

    def _show(self, final: Sequence[Piece], pending: Sequence[Piece]) -> None:
        if not final and pending == self._pending:
            return
        new = [*final, *pending]
        if self._space and new and not self._n_final:
            new = new[is_supplied(new[0]) :]
            new[:1] = [replace(piece, space_before=self._space) for piece in new[:1]]
        self._insertion.show(self._n_final, new)
        self._n_final += max(len(new) - len(pending), 0)
        self._pending = list(pending)

    def _last_break(self) -> str:
        """A break that ends the speech has no piece to stand before, so one is tried after it."""
        words = [w for w in self._typist.last_words if w.start_seconds >= self._start_seconds]
        if not words:
            return ""
        end = words[-1].end_seconds
        pieces = self._format([*words, Word("x", "x", end, end + 1, written="x")]).pieces
        after = (piece for piece in pieces if piece.start_seconds >= end and is_said(piece))
        return next((piece.space_before.strip(" ") for piece in after), "")
