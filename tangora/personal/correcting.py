"""Correcting a draft: hearing a stretch of it, what else it may say, and replacing it."""

from functools import partial

import numpy as np

from tangora.arrays import Floats
from tangora.editing.choices import choices
from tangora.editing.editor import Editor
from tangora.editing.kinds import is_said
from tangora.editing.voice.fitting import sound_alikes
from tangora.errors import TangoraError
from tangora.personal.from_corrections import Taught, Teacher
from tangora.profile.drafts import Draft
from tangora.recognition.preferences import Preferences
from tangora.recognition.recognizer import Recognizer
from tangora.text.normalise import spoken_words

SPACES = ("", " ", "\n", "\n\n")

_LONGEST_SOUND_SECONDS, _LONGEST_PAUSE_SECONDS = 60, 2


def sound_of(draft: Draft, first: int, last: int) -> Floats:
    """What was said for the pieces `first` to `last`, with a little of the pauses around it."""
    _select(draft.editor, first, last)
    spans: list[list[float]] = []
    for piece in filter(is_said, draft.pieces[first : last + 1]):
        if spans and 0 <= piece.start_seconds - spans[-1][1] <= _LONGEST_PAUSE_SECONDS:
            spans[-1][1] = piece.end_seconds
        else:  # edits bring together what was said apart
            spans.append([piece.start_seconds, piece.end_seconds])
    parts, left = [np.empty(0, np.float32)], float(_LONGEST_SOUND_SECONDS)
    for start, end in spans:
        if left > 0:
            parts.append(draft.samples_around(start, min(end, start + left)))
            left -= end - start
    return np.concatenate(parts)


def list_choices(
    draft: Draft, first: int, last: int, recognizer: Recognizer | None = None
) -> list[str]:
    """Other ways to write the pieces `first` to `last`, the likeliest first."""
    _select(draft.editor, first, last)
    recognizer, preferences = recognizer or Recognizer(draft.speaker), Preferences.of(draft.speaker)
    own = {" ".join(spoken_words(word.written)): word.written for word in preferences.own_words}
    alikes = partial(sound_alikes, recognizer.conventions)
    return choices(draft.editor, recognizer.format, preferences.commands, own, alikes)


def correct(
    draft: Draft,
    first: int,
    last: int,
    text: str,
    *,
    space_before: str | None = None,
    learn: bool = True,
) -> Taught:
    """Write `text` in place of the pieces `first` to `last`, and save. No text deletes them.

    Parameters
    ----------
    space_before
        One of `SPACES`. By default it stays, unless a mark has become a word or a word a mark.
    learn
        Whether `text` is what was said, and not a change of mind.
    """
    if space_before is not None and space_before not in SPACES:
        raise TangoraError(f"{space_before!r} cannot stand between two words")
    with draft.editing(draft.revision):
        editor, teacher = draft.editor, Teacher(draft)
        _select(editor, first, last)
        editor.correct(text, was_said=learn)
        if space_before is not None and text.strip():
            editor.select(editor.end_before(first), editor.start_of(first))
            editor.type(space_before)
        draft.save()
    return teacher.catch_up()


def _select(editor: Editor, first: int, last: int) -> None:
    if last < first:
        raise TangoraError("choose from the draft's words")
    editor.select_pieces(first, last + 1)
