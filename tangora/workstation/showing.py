"""A draft as the page is told of it: whole at first, and then by what has changed."""

from collections.abc import Sequence

from tangora.document.letter import Piece
from tangora.editing.history import difference
from tangora.editing.kinds import is_said
from tangora.profile.drafts import Draft
from tangora.workstation.line import Json


class Showing:
    """One client's copy of a draft. With `is_known`, it has the draft as that now stands."""

    def __init__(self, draft: Draft, *, is_known: bool = False) -> None:
        self._draft, self._told = draft, draft.pieces.copy() if is_known else None

    def news(self) -> Json:
        """`pieces` replace those from `first` up to `end` or, with no `end`, all."""
        draft, editor = self._draft, self._draft.editor
        end: int | None
        pieces: Sequence[Piece]
        first, end, pieces = 0, None, draft.pieces
        if self._told is not None:
            first, end, pieces = difference(self._told, pieces)
        self._told = draft.pieces.copy()
        return {
            "id": draft.id,
            "revision": draft.revision,
            "first": first,
            "end": end,
            "pieces": list(map(_described, pieces)),
            "selection": editor.selection,
            "can_undo": bool(editor.undos),
            "can_redo": bool(editor.redos),
        }


def _described(piece: Piece) -> Json:
    return {
        "text": piece.text,
        "space_before": piece.space_before,
        "spoken": " ".join([word.spoken for word in piece.words]) if is_said(piece) else "",
        "end": round(piece.end_seconds, 2),
        "doubtful": piece.is_doubtful,
    }
