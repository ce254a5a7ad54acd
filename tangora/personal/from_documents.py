"""Learning from a user's own letters. With no speaker, what is learned serves everyone."""

import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from tangora.document.casing import default_casing
from tangora.errors import TangoraError
from tangora.folders import log_warning
from tangora.language.files import default_language_model
from tangora.lexicon.pronouncing import pronounce
from tangora.paths import Paths
from tangora.profile.lessons import Lesson, basis_of, joint_lesson, lessons
from tangora.profile.store import Profile, speaker_names, unfinished_names
from tangora.profile.words import OwnWord, write_words
from tangora.progress import Progress, silent
from tangora.storage import move_into_place, scratch_in, write_atomically, writing
from tangora.text.documents import read_documents

if TYPE_CHECKING:
    from tangora.language.personal import PersonalModel

# What could not be made. A server must not try again at every request.
_put_off: set[tuple[Path, str]] = set()


def learn(
    paths: Paths,
    *,
    speaker: str | None = None,
    progress: Progress = silent,
) -> "PersonalModel":
    """Mix these documents, and those learned before, into the shipped language model."""
    profile, offered = Profile.open(speaker), read_documents(paths, may_be_bad=True)
    with profile.editing():
        earlier = lessons(profile)
        known = _documents_of(earlier)
        new = [text for text in dict.fromkeys(offered) if text not in known]
        if not new:
            raise TangoraError("nothing new: these documents are empty or were learned before")
        with writing(profile.lessons), scratch_in(profile.folder) as scratch:
            lesson = Lesson(scratch / "lesson")
            result = _sum_up([*known, *new], lesson, basis_of(), progress)
            lesson.write_documents(new)
            number = int(earlier[-1].folder.name) + 1 if earlier else 1
            profile.lessons.mkdir(exist_ok=True)
            move_into_place(lesson.folder, profile.lessons / f"{number:04d}")
    _renew_all_served(speaker, progress)
    return result


def unlearn(*, speaker: str | None = None) -> int:
    """Undo the last `learn`, and return how many earlier ones remain."""
    profile = Profile.open(speaker)
    with profile.editing():
        learned = lessons(profile)
        if not learned:
            raise TangoraError(f"nothing has been learned for {speaker or 'everyone'}")
        with writing(profile.lessons), scratch_in(profile.folder) as scratch:
            move_into_place(learned[-1].folder, scratch / "lesson")
    _renew_all_served(speaker, silent)
    return len(learned) - 1


def renew_learning(speaker: str | None = None, *, progress: Progress = silent) -> None:
    """Learn the stored documents again, if the shipped trigram or the shared ones have changed.

    If that fails, a warning is logged, and the last `learn`'s own model is used.
    """
    profile, everyone = Profile.open(speaker), Profile.at(None)
    shared, own = lessons(everyone), lessons(profile) if profile.name else []
    if shared and own:
        owner, lesson, basis = profile, joint_lesson(profile), basis_of(shared + own)
    else:
        shutil.rmtree(joint_lesson(profile).folder, ignore_errors=True)
        if not (shared or own):
            return
        owner, lesson, basis = profile if own else everyone, (shared + own)[-1], basis_of()
    if lesson.rests_on(basis) or (lesson.folder, basis) in _put_off:
        return
    try:
        with owner.editing():
            if not lesson.rests_on(basis):  # another command may have held the lock to do this
                _sum_up(list(_documents_of(shared + own)), lesson, basis, progress)
    except TangoraError as error:
        log_warning(f"the learning of {speaker or 'everyone'} is not up to date: {error}")
        _put_off.add((lesson.folder, basis))


def _renew_all_served(speaker: str | None, progress: Progress) -> None:
    for name in [speaker] if speaker else [None, *speaker_names(), *unfinished_names()]:
        with suppress(TangoraError):  # a damaged profile is named when it is used
            renew_learning(name, progress=progress)


def _documents_of(learned: Sequence[Lesson]) -> dict[str, None]:
    return dict.fromkeys(text for lesson in learned for text in lesson.read_documents())


def _sum_up(
    documents: list[str], lesson: Lesson, basis: str, progress: Progress
) -> "PersonalModel":
    """The basis is written last, so that work which was cut short is done again."""
    from tangora.language.personal import personalise  # slow to import, and seldom needed

    result = personalise(default_language_model(), documents)
    new_words = progress(result.new_words, "Pronouncing", len(result.new_words))
    words = [OwnWord(word, pronounce(word)) for word in new_words]
    spellings = default_casing().learn_spellings(documents)
    result.model.save(lesson.language_model)
    write_words(lesson.words, words)
    write_atomically(lesson.spellings, "\n".join(spellings).encode())
    write_atomically(lesson.basis, basis.encode())
    return result
