"""Enrolment: from a speaker's recordings to their profile.

A trial model is trained without a tenth of the speech, and judged on that tenth. It then aligns
everything again, and the model that is kept is trained on all of it.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from tangora.audio.reading import SAMPLE_RATE, encode_flac
from tangora.audio.recordings import Recording, find_recordings
from tangora.errors import EnrolmentError, TangoraError
from tangora.frontend.ear import critical_bands
from tangora.model import AcousticModel, starter_fingerprint, starter_model
from tangora.parallel import ordered_map
from tangora.paths import Paths
from tangora.personal.takes import Passage, Take, check_take, realigned
from tangora.profile.store import Profile
from tangora.profile.voice import Voice
from tangora.progress import Progress, silent
from tangora.recognition.recognizer import Recognizer
from tangora.scoring.counts import ErrorCounts, count_errors
from tangora.shipped import ENROLMENT_SCRIPT
from tangora.storage import read_text, write_atomically
from tangora.training.classic import ClassicRecipe, train_classic
from tangora.training.personal import AdaptationRecipe, adapt

RECIPES = ("learned", "classic")
LEAST_SECONDS = 15

_HOLD_BACK_ONE_IN = 10
_TRIAL_EFFORT = 0.25


@dataclass(frozen=True)
class EnrolmentReport:
    """`before` and `after` are the starter's and the trial model's errors on held-back speech."""

    speaker: str
    recipe: str
    n_recordings: int
    seconds: float
    rejected: tuple[str, ...]
    before: ErrorCounts
    after: ErrorCounts
    kept_starter: bool

    def __str__(self) -> str:
        lines = [f"Not used: {reason}" for reason in self.rejected]
        lines.append(
            f"Enrolled {self.speaker} ({self.recipe}) on {self.n_recordings} recordings, "
            f"{self.seconds / 60:.1f} minutes."
        )
        if self.before.n_words:
            lines.append(
                f"Word error on {self.before.n_words} held-back words: "
                f"{self.before.rate:.1%} before, {self.after.rate:.1%} after."
            )
        if self.kept_starter:
            lines.append("Adapting made that clearly worse, so the starter model is kept.")
        return "\n".join(lines)


def enrolment_script() -> list[str]:
    """The sentences to read aloud, punctuation words and all."""
    return read_text(ENROLMENT_SCRIPT).splitlines()


def enroll(
    name: str,
    paths: Paths,
    *,
    recipe: str | ClassicRecipe | None = None,
    speaker: str | None = None,
    starter: Path | str | None = None,
    least_seconds: float = LEAST_SECONDS,
    jobs: int | None = None,
    progress: Progress = silent,
) -> EnrolmentReport:
    """Train a model of one voice, on these recordings and any that the profile has already.

    Parameters
    ----------
    paths
        Folders of recordings with same-name .txt files, single recordings, or .tsv manifests.
    recipe
        "learned" adapts the starter model. "classic" trains on this speaker alone, and a
        `ClassicRecipe` says how. By default, that of the existing profile, or "learned".
    speaker
        Whose rows to take from a manifest of several speakers; by default, those of `name`.
    starter
        A model to adapt in place of the shipped one. It also checks recordings against texts.
    least_seconds
        With less usable speech than this, nothing is changed.
    """
    profile = Profile.at(name)
    classic = recipe if isinstance(recipe, ClassicRecipe) else _classic_recipe(profile, recipe)
    recipe = "classic" if isinstance(recipe, ClassicRecipe) else recipe or profile.voice().recipe
    if recipe not in RECIPES:
        raise TangoraError(f"no recipe is called {recipe!r}; there are {' and '.join(RECIPES)}")
    offered = _of_one_speaker(find_recordings(paths, with_texts=True), name, speaker)
    with profile.locked():
        listener = Recognizer(name if profile.exists else None, model=starter or starter_model())
        if recipe == "learned" and listener.model.recipe != "learned":
            raise TangoraError(f"{starter}: a classic model cannot be adapted")
        stored = _stored_recordings(profile)
        takes, rejected = _check(stored, offered, listener, jobs, progress)
        passages = [passage for take in takes for passage in take.passages]
        seconds = sum(len(take.samples) for take in takes) / SAMPLE_RATE
        if seconds < least_seconds:
            shortage = (
                f"enrolment needs at least {least_seconds:.0f} s of speech, not {seconds:.0f}"
            )
            raise EnrolmentError("\n".join([*rejected, shortage]))

        trainer = _Trainer(listener.model, classic if recipe == "classic" else None, jobs, progress)
        held_back = passages[1::_HOLD_BACK_ONE_IN]
        rest = [each for n, each in enumerate(passages) if n % _HOLD_BACK_ONE_IN != 1]
        trial = trainer.train(rest, _TRIAL_EFFORT)
        judged = listener, listener.with_model(trial)
        before, after = ordered_map(lambda each: _errors(each, held_back), judged, jobs)
        kept_starter = recipe == "learned" and _clearly_worse(after, before)
        if kept_starter and profile.exists:
            raise EnrolmentError(
                f"with these recordings the held-back error rose from {before.rate:.1%} to "
                f"{after.rate:.1%}, so {name}'s profile is left as it was"
            )
        if recipe == "learned":
            passages = list(ordered_map(lambda each: realigned(each, trial), passages, jobs))
        model = listener.model if kept_starter else trainer.train(passages, 1.0)

        report = EnrolmentReport(
            name, recipe, len(takes), seconds, tuple(rejected), before, after, kept_starter
        )
        _store(profile, takes, model, report, recipe == "learned" and not starter, jobs)
    return report


def _classic_recipe(profile: Profile, named: str | None) -> ClassicRecipe:
    """With no recipe named, a classic profile keeps its kind of codebooks and baseforms."""
    if not named and profile.voice().recipe == "classic":
        with suppress(TangoraError):  # enrolling again is the cure for a damaged model
            return ClassicRecipe.of(Recognizer(profile.name).model)
    return ClassicRecipe()


def _of_one_speaker(recordings: list[Recording], name: str, chosen: str | None) -> list[Recording]:
    speakers = sorted({each.speaker for each in recordings if each.speaker})
    if chosen is None and len(speakers) <= 1:
        return recordings
    wanted = (chosen or name).casefold()
    if wanted not in map(str.casefold, speakers):
        listed = ", ".join(speakers[:10]) + (", ..." if len(speakers) > 10 else "")
        problem = f"no recording is by {chosen}" if chosen else "there are several speakers"
        raise TangoraError(f"{problem}; name one with --speaker ({listed or 'none is listed'})")
    return [each for each in recordings if (each.speaker or wanted).casefold() == wanted]


def _stored_recordings(profile: Profile) -> list[Recording]:
    files = (profile.recordings / f"{stem}.flac" for stem in profile.voice().takes)
    return find_recordings(files, with_texts=True)


def _check(
    stored: Sequence[Recording],
    offered: Sequence[Recording],
    listener: Recognizer,
    jobs: int | None,
    progress: Progress,
) -> tuple[list[Take], list[str]]:
    """The usable takes, each once, and what is wrong with the others."""

    def attempt(recording: Recording) -> Take | str:
        try:
            return check_take(recording, listener)
        except TangoraError as error:
            return str(error)

    recordings = [*stored, *offered]
    results = list(progress(ordered_map(attempt, recordings, jobs), "Checking", len(recordings)))
    rejected = [result for result in results if isinstance(result, str)]
    if offered and not any(isinstance(result, Take) for result in results[len(stored) :]):
        raise TangoraError("\n".join(rejected))
    # Storing rounds the samples, so a stored take goes by its file's name.
    takes = {
        result.recording.path.stem if number < len(stored) else result.name: result
        for number, result in enumerate(results)
        if isinstance(result, Take)
    }
    return [replace(take, name=name) for name, take in takes.items()], rejected


@dataclass(frozen=True)
class _Trainer:
    starter: AcousticModel
    classic: ClassicRecipe | None
    jobs: int | None
    progress: Progress

    def train(self, passages: Sequence[Passage], effort: float) -> AcousticModel:
        filterbank = critical_bands() if self.classic else self.starter.labeler.filterbank
        utterances = [passage.utterance(filterbank) for passage in passages]
        if self.classic:
            return train_classic(utterances, self.classic, progress=self.progress)
        recipe = AdaptationRecipe.for_frames(sum(len(each.power) for each in utterances), effort)
        labels = [passage.labels for passage in passages]
        return adapt(
            self.starter, utterances, labels, recipe, jobs=self.jobs, progress=self.progress
        )


def _errors(recognizer: Recognizer, passages: Sequence[Passage]) -> ErrorCounts:
    counts = ErrorCounts()
    for passage in passages:
        heard = " ".join(word.spoken for word in recognizer.recognize(passage.samples))
        counts += count_errors(passage.words, heard.split(), homophones=True)
    return counts


def _clearly_worse(after: ErrorCounts, before: ErrorCounts) -> bool:
    """By two standard deviations. The counts are small, and a false alarm doubles the errors."""
    return bool(after.n_errors - before.n_errors > 2 * (after.n_errors + before.n_errors) ** 0.5)


def _store(
    profile: Profile,
    takes: Sequence[Take],
    model: AcousticModel,
    report: EnrolmentReport,
    is_from_shipped: bool,
    jobs: int | None,
) -> None:
    """The voice goes last: until it names them, the new recordings are no part of the profile."""

    def keep(take: Take) -> None:
        audio = profile.recordings / f"{take.name}.flac"
        if take.recording.path != audio:
            write_atomically(audio.with_suffix(".txt"), f"{take.recording.text}".encode())
            write_atomically(audio, encode_flac(take.samples))

    list(ordered_map(keep, takes, jobs))
    voice = Voice(
        report.recipe,
        tuple(dict.fromkeys([*profile.voice().takes, *(take.name for take in takes)])),
        round(report.seconds, 1),
        report.before.n_words,
        report.before.n_errors,
        report.after.n_errors,
        starter_fingerprint() if is_from_shipped else None,
        kept_starter=report.kept_starter,
    )
    profile.store_voice(model, voice)
