"""Learning from a user's own letters. With no speaker, what is learned serves everyone."""

from tangora.document.casing import default_casing
from tangora.errors import TangoraError
from tangora.language.files import default_language_model
from tangora.language.personal import PersonalModel, personalise
from tangora.paths import Paths
from tangora.profile.lessons import Lesson, lessons
from tangora.profile.store import Profile
from tangora.profile.words import OwnWord, write_words
from tangora.progress import Progress, silent
from tangora.spelling.pronouncing import pronounce
from tangora.storage import move_into_place, scratch_in, write_atomically, writing
from tangora.text.documents import read_documents


def learn(
    paths: Paths,
    *,
    speaker: str | None = None,
    progress: Progress = silent,
) -> PersonalModel:
    """Mix these documents, and those learned before, into the shipped language model."""
    profile, offered = Profile.open(speaker), read_documents(paths, may_be_bad=True)
    with profile.editing():
        earlier = lessons(profile)
        known = dict.fromkeys(text for lesson in earlier for text in lesson.read_documents())
        new = [text for text in dict.fromkeys(offered) if text not in known]
        if not new:
            raise TangoraError("nothing new: these documents are empty or were learned before")
        documents = [*known, *new]
        result = personalise(default_language_model(), documents)
        new_words = progress(result.new_words, "Pronouncing", len(result.new_words))
        words = [OwnWord(word, pronounce(word)) for word in new_words]
        spellings = default_casing().learn_spellings(documents)

        with writing(profile.lessons), scratch_in(profile.folder) as scratch:
            lesson = Lesson(scratch / "lesson")
            lesson.write_documents(new)
            result.model.save(lesson.language_model)
            write_words(lesson.words, words)
            write_atomically(lesson.spellings, "\n".join(spellings).encode())
            number = int(earlier[-1].folder.name) + 1 if earlier else 1
            profile.lessons.mkdir(exist_ok=True)
            move_into_place(lesson.folder, profile.lessons / f"{number:04d}")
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
    return len(learned) - 1
