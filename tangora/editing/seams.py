"""Where new text meets old: the space between two pieces, and the capital after a mark."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from tangora.document.casing import default_casing
from tangora.document.letter import Piece
from tangora.editing.kinds import blank, is_supplied, is_word, mark_token
from tangora.language.files import default_language_model
from tangora.text.abbreviations import TITLES
from tangora.text.marks import CLAUSE_ENDS, CLOSERS, MARKS, SENTENCE_ENDS

# Enough pieces to see a stop behind its quotes and brackets.
REACH = 4

_OPENERS = {"<open-quote>", "<open-parenthesis>", "<open-bracket>"}
_SHORTEST_SENTENCE = 3


def opens_sentence(before: Sequence[Piece], space: str) -> bool | None:
    """Whether a word opens one after these pieces and this space. None if nothing shows it."""
    is_quoted = False
    for piece in reversed(before[-REACH:]):
        token = mark_token(piece)
        if "\n" in space:
            break
        if token in SENTENCE_ENDS:
            return bool(space)
        if token not in CLOSERS | _OPENERS:
            is_short_form = piece.text.endswith(".") and piece.text[:-1] not in TITLES
            return None if is_short_form or is_quoted or not (token or is_word(piece)) else False
        is_quoted |= token == "<open-quote>"
        space += piece.space_before
    return True


def first_word(pieces: Sequence[Piece], start: int = 0) -> int | None:
    places = range(start, min(start + REACH, len(pieces)))
    return next((place for place in places if is_word(pieces[place])), None)


def opens_at(pieces: Sequence[Piece], place: int) -> bool | None:
    return opens_sentence(pieces[max(place - REACH, 0) : place], pieces[place].space_before)


def follow_mark(pieces: list[Piece], place: int, did_open: bool | None) -> None:
    """Give the word at `place` a capital or take it away, if its place in a sentence changed."""
    piece, opens = pieces[place], opens_at(pieces, place)
    if opens is None or opens == did_open:
        return
    initial, rest = piece.text[0], piece.text[1:]
    head = piece.text.split()[0]
    if opens and head.islower() and "@" not in head and "." not in head.rstrip("."):
        pieces[place] = replace(piece, text=initial.upper() + rest)
    elif not opens and _has_borrowed_capital(pieces, place):
        pieces[place] = replace(piece, text=initial.lower() + rest)


def _has_borrowed_capital(pieces: Sequence[Piece], place: int) -> bool:
    """Names keep theirs, and so do the user's own words and those that nobody knows."""
    piece = pieces[place]
    head = piece.text.split()[0].replace("’", "'")
    is_own = not (piece.words[0].written or "a").islower()
    if head != head.capitalize() or is_own or head.partition("'")[0] == "I":
        return False
    earlier = [pieces[place - 1].words[-1].token] if place else []
    tokens = [*earlier, head.lower(), *(each.words[0].token for each in pieces[place + 1 :][:1])]
    is_common = default_casing().apply(tokens)[len(earlier)].islower()
    return is_common and head.lower() in default_language_model().ids


def space_between(previous: Piece | None, piece: Piece, *given: str) -> str:
    """The breaks that are `given`, or else what these two usually have between them."""
    if kept := [space for space in given if space.strip(" ")]:
        return max(kept, key=lambda space: space.count("\n"))
    if previous is None:
        return ""
    left, right = (MARKS.get(mark_token(each) or "") for each in (previous, piece))
    return "" if (left and left.joins_right) or (right and right.joins_left) else " "


@dataclass(frozen=True)
class Gap:
    """The place of a selection, once it is taken out.

    Attributes
    ----------
    before, after
        A few pieces on each side.
    left, right
        The white space between those and the selection.
    did_open
        Whether the first word of `after` opened a sentence.
    """

    before: Sequence[Piece]
    left: str
    right: str
    after: Sequence[Piece]
    did_open: bool | None
    is_caret: bool

    def joined(self, pieces: Sequence[Piece]) -> list[Piece]:
        """Dictated pieces, with the space and capital that `before` asks of their beginning."""
        # With no space before them, they were formatted as the start of a letter.
        pieces, did_open = list(pieces), not pieces[0].space_before
        follows_word = self.before and not mark_token(self.before[-1]) and "\n" not in self.left
        if is_supplied(pieces[0]) and (self._goes_on or not follows_word):
            del pieces[0]  # for the pause before the recording, and not for a sentence's end
            did_open = True
        if not pieces:
            return []
        whole = [*self.before, *self.spaced(pieces)]
        if (place := first_word(whole, len(self.before))) is not None:
            follow_mark(whole, place, did_open)
        return whole[len(self.before) :]

    def spaced(self, pieces: Sequence[Piece]) -> list[Piece]:
        previous = self.before[-1] if self.before else None
        space = space_between(previous, pieces[0], self.left, pieces[0].space_before)
        return [replace(pieces[0], space_before=space), *pieces[1:]]

    def takes_stop(self, n_pieces: int) -> bool:
        """Whether so many dictated pieces are a sentence here, with a stop that was not said."""
        if not self._goes_on:
            return self.is_caret or not self.after or n_pieces > _SHORTEST_SENTENCE
        is_between = self.did_open and opens_sentence(self.before, self.left or " ")
        return bool(is_between and is_word(self.after[0]) and n_pieces > _SHORTEST_SENTENCE)

    def has_mark(self, piece: Piece) -> bool:
        """Whether this is a stop or a comma that is there already."""
        is_next = self._goes_on and self.after[0].text == piece.text
        return is_next and mark_token(piece) in CLAUSE_ENDS

    def following(self, pieces: Sequence[Piece], space: str = "") -> list[Piece]:
        """`after`, as it stands after `pieces` and a `space` that ends them."""
        preceding = [*self.before, *pieces[-REACH:]]
        previous = preceding[-1] if preceding else None
        if not pieces and (previous is None or "\n" in self.left):
            spaces = [max(self.left, self.right if previous else "", key=len)]  # a line has gone
        else:
            spaces = [space, self.right] if pieces else [self.left, self.right]
        if not self.after or not self.after[0].text:
            ending = "".join(spaces)
            return [blank(ending)] if ending else []
        first = replace(self.after[0], space_before=space_between(previous, self.after[0], *spaces))
        whole = [*preceding, first, *self.after[1:]]
        if (place := first_word(whole, len(preceding))) is not None:
            follow_mark(whole, place, self.did_open)
        return whole[len(preceding) :]

    @property
    def _goes_on(self) -> bool:
        """Whether more of the line follows."""
        return bool(self.after and self.after[0].text) and "\n" not in self.right
