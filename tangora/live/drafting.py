"""Dictating into a draft, which saves itself as it grows."""

import math
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from io import FileIO

import numpy as np

from tangora.arrays import Floats
from tangora.audio.reading import SAMPLE_RATE
from tangora.document.letter import Letter, Piece
from tangora.errors import TangoraError
from tangora.live.dictation import Dictation, Update
from tangora.live.typist import Typist, is_supplied
from tangora.profile.drafts import SAMPLE_TYPE, Draft
from tangora.recognition.recognizer import Recognizer
from tangora.transcript import Word

LONGEST_DRAFT_HOURS = 8

# A draft can take text back, so "scratch that" may reach this far.
_PIECES_HELD = 100
_PAUSE_BETWEEN_RECORDINGS_SECONDS = 1.5
# A save costs in proportion to the length, so a long draft is saved less often.
_PIECES_SAVED_A_SECOND = 500


class DraftWriter:
    """`dictate_into` makes one. After each push, the draft's pieces are all that was heard.

    Attributes
    ----------
    tentative_after_seconds
        The pieces that end later are of words that may yet change.
    """

    def __init__(self, draft: Draft, recognizer: Recognizer, sound: FileIO) -> None:
        self._draft, self._sound = draft, sound
        pieces = draft.pieces
        # The stop that was supplied at the end is decided again, now that more follows.
        self._n_final = len(pieces) - (bool(pieces) and is_supplied(pieces[-1]))
        earlier = Letter(tuple(draft.last_words), pieces=tuple(pieces[: self._n_final][-1:]))
        self._typist = Typist(recognizer.format, n_held=_PIECES_HELD, earlier=earlier, patient=True)
        self.tentative_after_seconds = start = self._make_room()
        self._dictation = Dictation(recognizer, typist=self._typist, start_seconds=start)
        self._saved_at, self._is_saved = time.monotonic(), True

    def push(self, samples: Floats) -> int | None:
        """Take 16 kHz mono samples. Returns the place of the first piece that changed, if any."""
        if self._dictation.seconds + len(samples) / SAMPLE_RATE > LONGEST_DRAFT_HOURS * 3600:
            raise TangoraError(f"a draft holds {LONGEST_DRAFT_HOURS} hours; begin another")
        self._keep(samples)
        update = self._dictation.push(samples)
        changed = self._apply(update) if update.words or update.pending or self._is_open else None
        interval = max(1, len(self._draft.pieces) / _PIECES_SAVED_A_SECOND)
        if not self._is_saved and time.monotonic() - self._saved_at >= interval:
            self._save()
        return changed

    @property
    def _is_open(self) -> bool:
        return len(self._draft.pieces) > self._n_final

    def _finish(self) -> None:
        self._apply(self._dictation.finish())
        self.tentative_after_seconds = math.inf
        self._save()

    def _apply(self, update: Update) -> int | None:
        pieces, first = self._draft.pieces, self._n_final
        old, new = pieces[first:], [*update.pieces, *update.pending]
        pieces[first:] = new
        self._n_final += len(update.pieces)
        was_tentative = self.tentative_after_seconds
        if update.words:
            self.tentative_after_seconds = update.words[-1].end_seconds
        elif old == new:
            return None
        self._is_saved = False
        for place, (before, after) in enumerate(zip(old, new, strict=False)):
            if before != after or before.end_seconds > was_tentative:
                return first + place
        return first + min(len(old), len(new))

    def _make_room(self) -> float:
        """Put a pause after the sound so far, however a crash left it, and return its end."""
        n_samples = os.fstat(self._sound.fileno()).st_size // SAMPLE_TYPE.itemsize
        said: list[Piece | Word] = [*self._draft.pieces[-1:], *self._draft.last_words[-1:]]
        if seconds := max([n_samples / SAMPLE_RATE, *(each.end_seconds for each in said)]):
            n_samples = round((seconds + _PAUSE_BETWEEN_RECORDINGS_SECONDS) * SAMPLE_RATE)
        with self._writing():
            self._sound.truncate(n_samples * SAMPLE_TYPE.itemsize)
        return n_samples / SAMPLE_RATE

    def _keep(self, samples: Floats) -> None:
        data = np.clip(samples * (1 << 15), -(1 << 15), (1 << 15) - 1).astype(SAMPLE_TYPE).tobytes()
        with self._writing():
            while data:
                data = data[self._sound.write(data) :]

    def _save(self) -> None:
        self._draft.last_words = self._typist.last_words
        self._draft.save()
        self._saved_at, self._is_saved = time.monotonic(), True

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise TangoraError(f"{self._draft.sound}: cannot write: {error.strerror}") from None


@contextmanager
def dictate_into(draft: Draft, recognizer: Recognizer | None = None) -> Iterator[DraftWriter]:
    """Add to the end of a draft. However the block is left, all that was heard is saved.

    Examples
    --------
    >>> with dictate_into(Draft.new("anna")) as writer:  # doctest: +SKIP
    ...     writer.push(samples)
    """
    with (
        draft.editing(),
        FileIO(draft.sound, "a", opener=lambda path, flags: os.open(path, flags, 0o600)) as sound,
    ):
        writer = DraftWriter(draft, recognizer or Recognizer(draft.speaker), sound)
        try:
            yield writer
        finally:
            writer._finish()
