"""A list of pieces that changes only by edits, each of which leaves its inverse behind."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate, compress, count
from operator import is_not
from typing import NamedTuple, TypeVar

from tangora.document.letter import Letter, Piece
from tangora.errors import TangoraError

Item = TypeVar("Item")


class Selection(NamedTuple):
    """Places in the text, counted in characters. Where the two are equal, it is a caret."""

    start: int
    end: int


class Edit(NamedTuple):
    """Put `pieces` in place of those from `first` up to `end`, and then select `selection`."""

    first: int
    end: int
    pieces: tuple[Piece, ...]
    selection: Selection


class History:
    """`undos` and `redos` hold the edits that would undo and redo, the next one last."""

    def __init__(
        self,
        pieces: Iterable[Piece] = (),
        selection: Selection | None = None,
        undos: Iterable[Edit] = (),
        redos: Iterable[Edit] = (),
    ) -> None:
        self.pieces, self.undos, self.redos = list(pieces), list(undos), list(redos)
        self._known_edges = [0]
        self.selection = selection or Selection(self.length, self.length)

    @property
    def text(self) -> str:
        return Letter(pieces=tuple(self.pieces)).text

    @property
    def length(self) -> int:
        return self._edges[-1]

    @property
    def chosen(self) -> range:
        """The pieces that the selection reaches into. At a caret it is empty, and starts there."""
        start, end = self.selection
        last = bisect_left(range(len(self.pieces)), end, key=self.start_of)
        return range(last if start == end else min(self.piece_at(start), last), last)

    def start_of(self, place: int) -> int:
        """Where a piece's own text begins."""
        return self._edges[place] + len(self.pieces[place].space_before)

    def end_before(self, place: int) -> int:
        """Where the piece before this one ends. There need be no piece at `place`."""
        return self._edges[place]

    def piece_at(self, offset: int) -> int:
        """The first piece that ends after this place in the text."""
        return bisect_right(self._edges, offset) - 1

    def select(self, start: int, end: int | None = None) -> None:
        end = start if end is None else end
        if not 0 <= start <= end <= self.length:
            raise TangoraError(f"choose from the {self.length} characters that there are")
        self.selection = Selection(start, end)

    def select_pieces(self, first: int, end: int) -> None:
        """Those from `first` up to `end`. With none, a caret after the piece before `first`."""
        if not 0 <= first <= end <= len(self.pieces):
            raise TangoraError(f"choose from the {len(self.pieces)} words and marks that there are")
        self.select(self.start_of(first) if first < end else self._edges[end], self._edges[end])

    def change(self, first: int, end: int, pieces: Sequence[Piece], *, joins: bool = False) -> None:
        """Replace some pieces, as a new step or, with `joins`, as more of the last one.

        The caller then sets the selection.
        """
        low, high, fresh = difference(self.pieces[first:end], pieces)
        if joins:
            first, end, last = first + low, first + high, self.undos.pop()
            earlier, later = self.pieces[first : last.first], self.pieces[last.end : end]
            self._apply(Edit(first, end, tuple(fresh), self.selection))
            reach = max(end, last.end) + len(fresh) - (end - first)
            was = (*earlier, *last.pieces, *later)
            self.undos.append(Edit(min(first, last.first), reach, was, last.selection))
        else:
            edit = Edit(first + low, first + high, tuple(fresh), self.selection)
            self.undos.append(self._apply(edit))
        self.redos.clear()

    def forget(self, n_pieces: int) -> None:
        """Drop the first pieces, and all the history, for good. The caret goes to the end."""
        del self.pieces[:n_pieces], self.undos[:], self.redos[:], self._known_edges[1:]
        self.select(self.length)

    def undo(self) -> bool:
        """Whether there was anything to undo."""
        return self._step(self.undos, self.redos)

    def redo(self) -> bool:
        return self._step(self.redos, self.undos)

    def _step(self, source: list[Edit], target: list[Edit]) -> bool:
        if not source:
            return False
        target.append(self._apply(source.pop()))
        return True

    def _apply(self, edit: Edit) -> Edit:
        first, end, pieces, selection = edit
        inverse = Edit(first, first + len(pieces), tuple(self.pieces[first:end]), self.selection)
        self.pieces[first:end], self.selection = pieces, selection
        del self._known_edges[first + 1 :]
        return inverse

    @property
    def _edges(self) -> list[int]:
        """Where each piece's space begins, and the end. Only those after an edit are found anew."""
        edges = self._known_edges
        if rest := self.pieces[len(edges) - 1 :]:
            sizes = (len(piece.space_before) + len(piece.text) for piece in rest)
            edges += accumulate(sizes, initial=edges.pop())
        return edges


def difference(old: Sequence[Item], new: Sequence[Item]) -> tuple[int, int, Sequence[Item]]:
    """The one stretch of `old` to replace, and what with. It is quick if they share their items."""
    shorter = min(len(old), len(new))
    suspects = compress(count(), map(is_not, old, new))
    first = next((n for n in suspects if old[n] != new[n]), shorter)
    suspects = compress(count(), map(is_not, reversed(old), reversed(new)))
    n_last = min(next((n for n in suspects if old[~n] != new[~n]), shorter), shorter - first)
    return first, len(old) - n_last, new[first : len(new) - n_last]
