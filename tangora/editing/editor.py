"""What a user does to a letter: typing, deleting, correcting, and dictating at the selection."""

from collections.abc import Sequence
from dataclasses import replace

from tangora.document.letter import Letter, Piece
from tangora.editing.history import Edit, History
from tangora.editing.kinds import is_supplied, is_word
from tangora.editing.rewriting import checked_text, corrected, retyped
from tangora.editing.seams import REACH, Gap, first_word, follow_mark, opens_at
from tangora.errors import TangoraError


class Editor(History):
    """Each action is one step to undo, unless it changes nothing. It needs no file.

    Examples
    --------
    >>> editor = Editor()
    >>> editor.type("We agree. They do not.")
    >>> editor.select(8, 9)
    >>> editor.type(";")
    >>> editor.text
    'We agree; they do not.'
    """

    @property
    def letter(self) -> Letter:
        pieces = tuple(piece for piece in self.pieces if piece.text)
        words = tuple(word for piece in pieces for word in piece.words if word.spoken)
        return Letter(words, words, pieces)

    def type(self, text: str) -> None:
        """Put exactly these characters in place of the selection. The next capital follows."""
        (start, end), caret = self.selection, self.selection.start + len(checked_text(text))
        first = max(self.piece_at(max(start - 1, 0)) - REACH, 0)
        last = min(self.piece_at(end) + 1 + REACH, len(self.pieces))
        old, offset = self.pieces[first:last], self.end_before(first)
        was = Letter(pieces=tuple(old)).text
        if was[start - offset : end - offset] != text:
            new = retyped(old, was[: start - offset] + text + was[end - offset :])
            position = offset
            for place, piece in enumerate(new):
                position += len(piece.space_before)
                if position >= caret and is_word(piece):
                    did_open = opens_at(self.pieces, self.piece_at(position - caret + end))
                    follow_mark(new, place, did_open)
                    break
                position += len(piece.text)
            self.change(first, last, new)
        self.select(min(caret, self.length))

    def delete(self) -> None:
        """Take the selection out. Whole words take their space with them."""
        chosen, (start, end) = self.chosen, self.selection
        if not chosen or start > self.start_of(chosen[0]) or end < self.end_before(chosen.stop):
            self.type("")
            return
        gap = self.gap()
        following = gap.following([])
        self.change(chosen.start, chosen.stop + len(gap.after), following)
        space = following[0].space_before if following else ""
        self.select(self.end_before(chosen.start) + min(len(space), len(gap.left)))

    def write(self, pieces: Sequence[Piece]) -> None:
        """Put formatted pieces in place of the selection, with fitting spaces and capitals."""
        Insertion(self).show(0, pieces)

    def correct(self, text: str, *, was_said: bool = True) -> None:
        """Make the chosen pieces read `text`, and select them. Their line breaks stay.

        With `was_said`, the words that differ are `Corrected`; without, it is a change of mind.
        """
        chosen = self.chosen
        if chosen and not self.pieces[chosen[-1]].text:
            chosen = chosen[:-1]
        if not chosen:
            raise TangoraError("choose the words to correct")
        self.select_pieces(chosen.start, chosen.stop)
        old = self.pieces[chosen.start : chosen.stop]
        new = corrected(old, checked_text(" ".join(text.split())), was_said=was_said)
        if not new:
            self.delete()
            return
        ending = "" if new[-1].text else new.pop().space_before
        n_new, end = len(new), chosen.stop
        if [piece.text for piece in new] != [piece.text for piece in old]:
            gap = self.gap()
            new = gap.spaced([replace(new[0], space_before=""), *new[1:]])
            new, end = new + gap.following(new, ending), end + len(gap.after)
        if new != self.pieces[chosen.start : end]:
            self.change(chosen.start, end, new)
        self.select_pieces(chosen.start, chosen.start + n_new)

    def gap(self) -> Gap:
        """What lies on each side of the chosen pieces, or of the caret."""
        chosen, (start, end) = self.chosen, self.selection
        first, stop = chosen.start, chosen.stop
        after = self.pieces[stop : stop + REACH]
        left = self.pieces[first].space_before if first < len(self.pieces) else ""
        right = after[0].space_before if after else ""
        word = first_word(self.pieces, stop)
        return Gap(
            self.pieces[max(first - REACH, 0) : first],
            left[: max(start - self.end_before(first), 0)],
            right[max(end - self.end_before(stop), 0) :],
            after,
            None if word is None else opens_at(self.pieces, word),
            is_caret=not chosen,
        )


class Insertion:
    """Dictation in place of the selection, which may be revised, and is one step to undo.

    Nothing else may change the editor between its calls. The caret follows it.

    Attributes
    ----------
    first, end
        Where its pieces are.
    """

    def __init__(self, editor: Editor, *, is_joined: bool = False) -> None:
        """With `is_joined`, the pieces come with the space and capital that their place asks."""
        self._editor, self._gap, self._is_joined = editor, editor.gap(), is_joined
        self.first = self.end = editor.chosen.start
        self._pieces: list[Piece] = []
        self._stop = editor.chosen.stop + len(self._gap.after)
        self._redos: list[Edit] | None = None  # once it has made its step, those that this cleared

    def show(self, n_kept: int, pieces: Sequence[Piece]) -> None:
        """Keep so many of the pieces given so far, and go on with these. The last may be blank."""
        editor, gap = self._editor, self._gap
        self._pieces[n_kept:] = pieces
        shown = self._pieces.copy()
        ending = shown.pop().space_before if shown and not shown[-1].text else ""
        is_needless = shown and is_supplied(shown[-1]) and not gap.takes_stop(len(shown))
        if is_needless or (shown and not ending and gap.has_mark(shown[-1])):
            shown.pop()
        if shown and not self._is_joined:
            shown[: 2 * REACH] = gap.joined(shown[: 2 * REACH])
        if shown or ending:
            self._put(shown, ending)
        elif self._redos is not None:  # all was taken back, so it is as if nothing had been said
            editor.undo()
            editor.redos[:], self._redos = self._redos, None
            self.end, self._stop = self.first, editor.chosen.stop + len(gap.after)

    @property
    def is_empty(self) -> bool:
        return self._redos is None

    def part(self, times_seconds: Sequence[float]) -> None:
        """End it as several steps to undo. One begins with the words at each of these times."""
        pieces = self._pieces.copy()
        self.show(0, [])
        for seconds in times_seconds:
            later = (n for n, p in enumerate(pieces) if p.start_seconds >= seconds or not p.text)
            if len(self._pieces) < (end := next(later, len(pieces))) < len(pieces):
                self.show(0, pieces[:end])
                self._redos = None
        self.show(0, pieces)

    def _put(self, pieces: list[Piece], ending: str) -> None:
        editor, gap, joins = self._editor, self._gap, self._redos is not None
        if not joins:
            self._redos = editor.redos.copy()
        if not pieces:
            gap = replace(gap, left=gap.left.strip(" ") + ending + gap.right.strip(" "), right="")
        following = gap.following(pieces, ending)
        editor.change(self.first, self._stop, pieces + following, joins=joins)
        self.end = self.first + len(pieces)
        self._stop = self.end + len(following)
        room = len(following[0].space_before) if following else 0
        n_spaces = len(ending) if pieces else len(self._gap.left.strip(" ") + ending)
        editor.select(editor.end_before(self.end) + min(n_spaces, room))
