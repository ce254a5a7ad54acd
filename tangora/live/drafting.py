"""Dictating into a draft, which saves itself as it grows."""

import math
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from io import FileIO

import numpy as np

from tangora.arrays import Floats
from tangora.audio.reading import SAMPLE_RATE
from tangora.document.letter import Piece
from tangora.editing.context import is_signed, lead_in
from tangora.editing.editor import Insertion
from tangora.editing.history import Selection, difference
from tangora.editing.kinds import blank, is_said, is_supplied
from tangora.errors import TangoraError
from tangora.live.dictation import Dictation
from tangora.live.typist import Typist
from tangora.profile.draft_files import Receipt
from tangora.profile.drafts import SAMPLE_TYPE, Draft
from tangora.recognition.recognizer import Recognizer
from tangora.storage import writing

LONGEST_DRAFT_HOURS = 8

# A draft can take text back, so "scratch that" may reach this far.
_PIECES_HELD = 100
_PAUSE_BETWEEN_RECORDINGS_SECONDS = 1.5
# No word can still turn up in a silence that lies this far back.
_SETTLING_SECONDS = 30


class DraftWriter:
    """`dictate_into` makes one. A push writes all that was heard, and saves all that is final.

    Attributes
    ----------
    tentative
        The places of the pieces whose words may yet change.
    """

    def __init__(
        self, draft: Draft, recognizer: Recognizer, sound: FileIO, seconds: float, space: str
    ) -> None:
        self._draft, self._recognizer, self._sound = draft, recognizer, sound
        earlier = lead_in(draft.editor, seconds, space)
        self._typist = Typist(recognizer.format, n_held=_PIECES_HELD, earlier=earlier, patient=True)
        self._dictation = Dictation(recognizer, typist=self._typist, start_seconds=seconds)
        self._insertion, self._space = Insertion(draft.editor), space
        self._n_final, self._final_until, self._pending = 0, seconds, list[Piece]()
        self._start_seconds, self._is_finished, self.tentative = seconds, False, range(0)

    def push(self, samples: Floats) -> int | None:
        """Take 16 kHz mono samples. Returns the place of the first piece that changed, if any."""
        if self._dictation.seconds + len(samples) / SAMPLE_RATE > LONGEST_DRAFT_HOURS * 3600:
            raise TangoraError(f"a draft holds {LONGEST_DRAFT_HOURS} hours; begin another")
        self._keep(samples)
        update, changed = self._dictation.push(samples), None
        if update.words:
            self._final_until = update.words[-1].end_seconds
        elif not update.tentative:
            self._settle(math.floor(self._dictation.seconds) - _SETTLING_SECONDS)
        if update.words or update.pieces or list(update.pending) != self._pending:
            before, was_tentative = self._draft.pieces.copy(), self.tentative
            self._show(update.pieces, update.pending)
            first, end, fresh = difference(before, self._draft.pieces)
            changed = first if fresh or end > first else None
            is_tentative_only = first in was_tentative or first == was_tentative.stop
            if update.words or (changed is not None and not is_tentative_only):
                self._draft.save()
        return changed

    def finish(self) -> None:
        """Say that the recording is whole, so that none of it will be sent again."""
        self._conclude(is_whole=True)

    def _conclude(self, *, is_whole: bool) -> None:
        if self._is_finished:
            return
        self._is_finished, receipt = True, self._draft.receipt
        update, self._final_until = self._dictation.finish(), math.inf
        self._show(update.pieces, [blank(ending)] if (ending := self._last_break()) else [])
        self._draft.receipt = receipt
        if is_whole:
            self._settle(self._dictation.seconds)
        self._draft.save()

    def _show(self, final: Sequence[Piece], pending: Sequence[Piece]) -> None:
        new, insertion, pieces = [*final, *pending], self._insertion, self._draft.pieces
        if self._space and new and not self._n_final:
            new = new[is_supplied(new[0]) :]
            new[:1] = [replace(piece, space_before=self._space) for piece in new[:1]]
        insertion.show(self._n_final, new)
        self._n_final += max(len(new) - len(pending), 0)
        self._pending = list(pending)
        first = insertion.end
        while first > insertion.first and pieces[first - 1].end_seconds > self._final_until:
            first -= 1
        self.tentative = range(first, insertion.end)
        if first > insertion.first:
            self._settle(pieces[first - 1].end_seconds)

    def _settle(self, seconds: float) -> None:
        receipt = self._draft.receipt
        self._draft.receipt = receipt._replace(
            settled_seconds=max(receipt.settled_seconds, seconds)
        )

    def _last_break(self) -> str:
        """A break that ends the speech has no piece to stand before, so one is tried after it."""
        words = [w for w in self._typist.last_words if w.start_seconds >= self._start_seconds]
        if not words:
            return ""
        end = words[-1].end_seconds
        filler = replace(words[-1], spoken="x", token="x", written="x", start_seconds=end)
        pieces = self._recognizer.format([*words, replace(filler, end_seconds=end + 1)]).pieces
        return next(
            (p.space_before.strip(" ") for p in pieces if p.start_seconds >= end and is_said(p)), ""
        )

    def _keep(self, samples: Floats) -> None:
        data = np.clip(samples * (1 << 15), -(1 << 15), (1 << 15) - 1).astype(SAMPLE_TYPE).tobytes()
        with writing(self._draft.sound):
            while data:
                data = data[self._sound.write(data) :]


@contextmanager
def dictate_into(
    draft: Draft,
    recognizer: Recognizer | None = None,
    *,
    at: Selection | None = None,
    new_paragraph: bool = False,
    recording: str = "",
    kept_from_seconds: float = 0.0,
) -> Iterator[DraftWriter]:
    """Add to a draft, as one step to undo. However the block is left, all that was heard is saved.

    Parameters
    ----------
    at
        What to dictate over. By default, or if the draft has changed meanwhile, it goes at the end.
    new_paragraph
        Whether to begin one, if this goes at the end. After a signature, one is begun anyway.
    recording, kept_from_seconds
        A name for the sound, and from where its sender still has it. If the draft's last recording
        had this name, it is taken up where its text was final: `draft.receipt` says where.

    Examples
    --------
    >>> with dictate_into(Draft.new("anna")) as writer:  # doctest: +SKIP
    ...     writer.push(samples)
    """
    seen, recognizer = draft.revision, recognizer or Recognizer(draft.speaker)
    with (
        draft.editing(),
        FileIO(draft.sound, "a", opener=lambda path, flags: os.open(path, flags, 0o600)) as sound,
    ):
        if recording and recording == draft.receipt.id:
            start, settled = draft.receipt[1:]
            seconds, space = max(settled, start + kept_from_seconds), ""
            _select_said_since(draft, seconds)
        else:
            seconds = _end_of_sound(draft, sound)
            start = seconds - kept_from_seconds
            space = _select_place(draft, at if draft.revision == seen else None, new_paragraph)
        draft.receipt = Receipt(recording, start, seconds)
        with writing(draft.sound):
            sound.truncate(round(seconds * SAMPLE_RATE) * SAMPLE_TYPE.itemsize)
        writer = DraftWriter(draft, recognizer, sound, seconds, space)
        try:
            yield writer
        finally:
            writer._conclude(is_whole=False)


def _end_of_sound(draft: Draft, sound: FileIO) -> float:
    """After a pause, however a crash left the file."""
    n_samples = os.fstat(sound.fileno()).st_size // SAMPLE_TYPE.itemsize
    seconds = max([n_samples / SAMPLE_RATE, *(piece.end_seconds for piece in draft.pieces)])
    return seconds and round(seconds + _PAUSE_BETWEEN_RECORDINGS_SECONDS, 2)


def _select_place(draft: Draft, at: Selection | None, new_paragraph: bool) -> str:
    """Returns the break, if any, that is to come first."""
    editor, n_pieces = draft.editor, len(draft.pieces)
    editor.select(*at or [editor.length])
    if not editor.letter.pieces or editor.selection.start < editor.length:
        return ""
    if new_paragraph or is_signed(editor):
        return "\n\n"
    if is_supplied(draft.pieces[-1]):  # it is decided again, now that more follows
        editor.select_pieces(n_pieces - 1, n_pieces)
    return ""


def _select_said_since(draft: Draft, seconds: float) -> None:
    """What was written of sound that is now heard again. With none, the selection stays."""
    if places := [n for n, piece in enumerate(draft.pieces) if piece.end_seconds > seconds]:
        draft.editor.select_pieces(places[0], places[-1] + 1)
