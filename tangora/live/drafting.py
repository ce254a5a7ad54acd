"""Dictating into a draft, which saves itself as it grows."""

import math
import os
from collections.abc import Iterator
from contextlib import contextmanager
from io import FileIO

from tangora.arrays import Floats
from tangora.audio.reading import SAMPLE_RATE
from tangora.editing.context import is_signed
from tangora.editing.history import Selection, difference
from tangora.editing.voice.interpreter import Notice
from tangora.editing.voice.scribe import Scribe
from tangora.errors import TangoraError
from tangora.live.hearing import Hearing
from tangora.live.track import Track
from tangora.personal.from_corrections import Taught, Teacher
from tangora.profile.draft_files import Receipt
from tangora.profile.drafts import SAMPLE_TYPE, Draft
from tangora.recognition.recognizer import Recognizer

LONGEST_DRAFT_HOURS = 8

_PAUSE_BETWEEN_RECORDINGS_SECONDS = 1.5
# No word can still turn up in a silence that lies this far back.
_SETTLING_SECONDS = 30


class DraftWriter:
    """`dictate_into` makes one. A push writes all that was heard, and saves all that is final.

    Attributes
    ----------
    notices, taught
        What the spoken edits of the last `push` or `finish` did, and what was learned from them.
    """

    def __init__(
        self, draft: Draft, scribe: Scribe, hearing: Hearing, track: Track, teacher: Teacher
    ) -> None:
        self._draft, self._scribe, self._hearing, self._track = draft, scribe, hearing, track
        self._teacher, self._is_finished = teacher, False
        self.notices, self.taught = list[Notice](), Taught()

    @property
    def tentative(self) -> range:
        """The places of the pieces whose words may yet change."""
        return self._scribe.tentative

    def push(self, samples: Floats) -> int | None:
        """Take 16 kHz mono samples. Returns the place of the first piece that changed, if any."""
        if self._hearing.seconds + len(samples) / SAMPLE_RATE > LONGEST_DRAFT_HOURS * 3600:
            raise TangoraError(f"a draft holds {LONGEST_DRAFT_HOURS} hours; begin another")
        before, was_tentative = self._draft.pieces.copy(), self.tentative
        heard = self._hearing.push(samples)
        self._track.append(samples)
        self._follow(heard.notices)
        self._settle(self._scribe.settled_until)
        if not heard.words and not self._hearing.tentative:
            self._settle(math.floor(self._hearing.seconds) - _SETTLING_SECONDS)
        first, end, fresh = difference(before, self._draft.pieces)
        changed = first if fresh or end > first else None
        is_tentative_only = first in was_tentative or first in self.tentative
        if heard.words or heard.notices or (changed is not None and not is_tentative_only):
            self._draft.save()
        self.taught = self._teacher.catch_up() if heard.notices else Taught()
        return changed

    def finish(self) -> None:
        """Say that the recording is whole, so that none of it will be sent again."""
        self._conclude(is_whole=True)

    def _conclude(self, *, is_whole: bool) -> None:
        if self._is_finished:
            return
        self._is_finished = True
        self._follow(self._hearing.finish().notices)
        if is_whole:
            self._settle(self._hearing.seconds)
        self._draft.save()
        self.taught = self._teacher.catch_up()

    def _follow(self, notices: list[Notice]) -> None:
        self.notices = notices
        for notice in notices:
            self._settle(notice.seconds)  # or it would be obeyed again
            if notice.command in ("go-to-sleep", "new-draft"):
                self._track.sleep(notice.seconds)
            elif notice.command == "wake-up":
                self._track.wake(notice.seconds)

    def _settle(self, seconds: float) -> None:
        receipt = self._draft.receipt
        self._draft.receipt = receipt._replace(
            settled_seconds=max(receipt.settled_seconds, seconds)
        )


@contextmanager
def dictate_into(
    draft: Draft,
    recognizer: Recognizer | None = None,
    *,
    at: Selection | None = None,
    new_paragraph: bool = False,
    recording: str = "",
    kept_from_seconds: float = 0.0,
    asleep: bool = False,
    on_page: bool = False,
) -> Iterator[DraftWriter]:
    """Add to a draft, obeying spoken edits. However the block ends, all that was heard is saved.

    Parameters
    ----------
    at
        What to dictate over. By default, or if the draft has changed meanwhile, it goes at the end.
    new_paragraph
        Whether to begin one, if this goes at the end. After a signature, one is begun anyway.
    recording, kept_from_seconds
        A name for the sound, and from where its sender still has it. If the draft's last recording
        had this name, it is taken up where its text was final: `draft.receipt` says where.
    asleep, on_page
        Whether to wait for "wake up", and whether "copy that" and its like are commands.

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
        scribe = Scribe(
            draft.editor, recognizer.conventions, space=space, on_page=on_page, is_asleep=asleep
        )
        track = Track(sound, draft.sound, seconds, is_asleep=asleep)
        teacher = Teacher(draft, lambda: recognizer)
        writer = DraftWriter(draft, scribe, Hearing(recognizer, scribe, seconds), track, teacher)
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
    editor = draft.editor
    editor.select(*at or [editor.length])
    is_at_end = editor.letter.pieces and editor.selection.start == editor.length
    return "\n\n" if is_at_end and (new_paragraph or is_signed(editor)) else ""


def _select_said_since(draft: Draft, seconds: float) -> None:
    """What was written of sound that is now heard again. With none, the selection stays."""
    if places := [n for n, piece in enumerate(draft.pieces) if piece.end_seconds > seconds]:
        draft.editor.select_pieces(places[0], places[-1] + 1)
