"""Training a voice: from a speaker's recordings to a model in their profile.

A trial model is trained without a tenth of the speech, and judged on that tenth. It then aligns
everything again, and the model that is kept is trained on all of it.
"""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

import numpy as np

from tangora.arrays import Floats
from tangora.audio.finding import find_recordings
from tangora.audio.reading import SAMPLE_RATE, encode_flac
from tangora.audio.recordings import Recording
from tangora.errors import EnrolmentError, TangoraError
from tangora.frontend.ear import critical_bands
from tangora.model import AcousticModel, starter_fingerprint, starter_model
from tangora.parallel import ordered_map
from tangora.paths import Paths
from tangora.personal.accents import learn_accent
from tangora.personal.enrolment_report import EnrolmentReport, clearly_worse
from tangora.personal.heads import learn_head_or_warn
from tangora.personal.likeness import Timbre, unlike_the_rest
from tangora.personal.takes import AlignedPassage, Take, check_takes, realigned, stored_recordings
from tangora.profile.heads import lacks_head
from tangora.profile.store import Profile
from tangora.profile.voice import Origin, Voice
from tangora.progress import Progress, silent
from tangora.recognition.recognizer import Recognizer
from tangora.scoring.counts import ErrorCounts, count_errors
from tangora.storage import write_atomically
from tangora.training.classic import ClassicRecipe, train_classic
from tangora.training.personal import AdaptationRecipe, adapt

RECIPES = ("learned", "classic")
LEAST_SECONDS = 15

_HOLD_BACK_ONE_IN = 10
_TRIAL_EFFORT = 0.25


def train_voice(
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

    With less than `least_seconds` of usable speech, nothing is changed. See `enroll` for the rest.
    """
    profile = Profile.for_enrolling(name)
    classic = recipe if isinstance(recipe, ClassicRecipe) else _classic_recipe(profile, recipe)
    is_as_before = not (recipe or starter)
    recipe = "classic" if isinstance(recipe, ClassicRecipe) else recipe or profile.voice().recipe
    if recipe not in RECIPES:
        raise TangoraError(f"no recipe is called {recipe!r}; there are {' and '.join(RECIPES)}")
    if classic.has_own_parts:
        raise TangoraError("a profile keeps only the built-in parts; give your own to `train`")
    offered = _of_one_speaker(find_recordings(paths, with_texts=True), name, speaker)
    with profile.training():
        in_use, is_begun = profile.summary().voice(), profile.is_begun
        listener = Recognizer(
            name if is_begun else None, quality="fast", model=starter or starter_model()
        )
        if recipe == "learned" and listener.model.recipe != "learned":
            raise TangoraError(f"{starter}: a classic model cannot be adapted")
        if listener.model.lexicon:
            raise TangoraError(f"{starter}: enrolment is for English; give more speech to `train`")
        origins, stored = profile.summary().takes, stored_recordings(profile)
        takes, rejected = check_takes(stored, offered, listener, jobs, progress)
        redone = _redone(profile, takes)
        takes = [take for take in takes if take.name not in redone]
        passages = [passage for take in takes for passage in take.passages]
        seconds = sum(len(take.samples) for take in takes) / SAMPLE_RATE
        if seconds < least_seconds:
            shortage = (
                f"enrolment needs at least {least_seconds:.0f} s of speech, not {seconds:.0f}"
            )
            raise EnrolmentError("\n".join([*rejected, shortage]))
        doubtful = _doubtful(takes, origins, listener.model.labeler.filterbank)

        held_back = passages[1::_HOLD_BACK_ONE_IN]
        rest = [each for n, each in enumerate(passages) if n % _HOLD_BACK_ONE_IN != 1]
        start = listener.model
        if recipe == "learned":
            start = start.with_accent(learn_accent(rest, start, jobs=jobs))
            if start.hmms.accent != listener.model.hmms.accent:
                rest = list(ordered_map(lambda each: realigned(each, start), rest, jobs))
        trainer = _Trainer(start, classic if recipe == "classic" else None, jobs, progress)
        trial = trainer.train(rest, _TRIAL_EFFORT)
        judged = listener, listener.with_model(trial)
        before, after = ordered_map(lambda each: _errors(each, held_back), judged, jobs)
        kept_starter = recipe == "learned" and clearly_worse(after, before.rate)
        if kept_starter and in_use:
            raise EnrolmentError(
                f"with these recordings the held-back error rose from {before.rate:.1%} to "
                f"{after.rate:.1%}, so {name}'s profile is left as it was"
            )
        if recipe == "learned":
            passages = list(ordered_map(lambda each: realigned(each, trial), passages, jobs))
        model = listener.model if kept_starter else trainer.train(passages, 1.0)

        is_same_classic = is_as_before and recipe == "classic"
        voice = Voice(
            profile.voice().name if is_same_classic else _voice_name(trainer.classic, starter),
            recipe,
            tuple(take.name for take in takes),
            round(seconds, 1),
            before.n_words,
            before.n_errors,
            after.n_errors,
            starter_fingerprint() if recipe == "learned" and not starter else None,
            kept_starter=kept_starter,
        )
        rival = in_use if in_use and in_use.name != voice.name else None
        # The voice in use was trained on what is held back now, so its own trial speaks for it.
        rival_rate = _held_back_rate(rival, before) if rival else None
        use = rival_rate is None or (bool(after.n_words) and after.rate <= rival_rate)
        with profile.locked():
            if is_begun and not profile.is_begun:
                raise TangoraError(f"{name} was removed during the training")
            _store(profile, takes, model, voice, doubtful=doubtful, use=use, jobs=jobs)
    if lacks_head(profile):
        learn_head_or_warn(profile, jobs=jobs, progress=progress)
    doubted_before = {stem for stem, origin in origins.items() if origin.is_doubtful}
    return EnrolmentReport(
        profile.name or name,
        recipe,
        len(takes),
        seconds,
        tuple(rejected),
        before,
        after,
        kept_starter,
        voice.name,
        rival.name if rival else None,
        rival_rate,
        use,
        tuple(str(take.recording) for take in takes if take.name in doubtful - doubted_before),
    )


def _voice_name(classic: ClassicRecipe | None, starter: Path | str | None) -> str:
    """Whatever is tried gets a name of its own, so that it replaces only its like."""
    if not classic:
        return "learned-own-starter" if starter else "learned"
    usual, parts = ClassicRecipe(), ["classic"]
    if classic.baseforms != usual.baseforms:
        parts.append(classic.baseforms)
    if (classic.n_codebooks, classic.n_prototypes) != (usual.n_codebooks, usual.n_prototypes):
        parts.append(f"{classic.n_codebooks}x{classic.n_prototypes}")
    return "-".join(parts)


def _held_back_rate(voice: Voice, starters: ErrorCounts) -> float:
    return (
        voice.held_back_errors / voice.held_back_words if voice.held_back_words else starters.rate
    )


def _classic_recipe(profile: Profile, named: str | None) -> ClassicRecipe:
    """With no recipe named, a classic profile keeps its kind of codebooks and baseforms."""
    if not named and profile.voice().recipe == "classic":
        with suppress(TangoraError):  # enrolling again is the cure for a damaged model
            return ClassicRecipe.of(Recognizer(profile.name, quality="fast").model)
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


def _doubtful(takes: Sequence[Take], origins: Mapping[str, Origin], filterbank: Floats) -> set[str]:
    """The takes that sound like another person than the one whom the profile has had so far."""

    def timbre(take: Take) -> Timbre:
        power = np.concatenate([each.utterance(filterbank).power for each in take.passages])
        return Timbre.of(power, np.concatenate([each.labels.contexts for each in take.passages]))

    own = {stem for stem, origin in origins.items() if not origin.is_doubtful}
    trusted = {number for number, take in enumerate(takes) if take.name in own}
    return {takes[number].name for number in unlike_the_rest(list(map(timbre, takes)), trusted)}


@dataclass(frozen=True)
class _Trainer:
    starter: AcousticModel
    classic: ClassicRecipe | None
    jobs: int | None
    progress: Progress

    def train(self, passages: Sequence[AlignedPassage], effort: float) -> AcousticModel:
        filterbank = critical_bands() if self.classic else self.starter.labeler.filterbank
        utterances = [passage.utterance(filterbank) for passage in passages]
        if self.classic:
            return train_classic(utterances, self.classic, progress=self.progress)
        recipe = AdaptationRecipe.for_frames(sum(len(each.power) for each in utterances), effort)
        labels = [passage.labels for passage in passages]
        return adapt(
            self.starter, utterances, labels, recipe, jobs=self.jobs, progress=self.progress
        )


def _errors(recognizer: Recognizer, passages: Sequence[AlignedPassage]) -> ErrorCounts:
    counts = ErrorCounts()
    for passage in passages:
        heard = " ".join(word.spoken for word in recognizer.recognize(passage.samples))
        counts += count_errors(passage.words, heard.split(), homophones=True)
    return counts


def _source(profile: Profile, take: Take) -> str:
    """A take that waited is known by its place in the profile, wherever that is moved."""
    path = take.recording.path
    if path.parent == profile.waiting:
        return f"{profile.waiting.name}/{path.stem}"
    return str(replace(take.recording, path=path.absolute()))


def _redone(profile: Profile, takes: Sequence[Take]) -> set[str]:
    """The stored takes of sentences that have been recorded again."""
    waited = [take for take in takes if take.recording.path.parent == profile.waiting]
    newest = {_source(profile, take): take.name for take in waited}
    stored = profile.summary().takes
    return {stem for stem, origin in stored.items() if newest.get(origin.source, stem) != stem}


def _store(
    profile: Profile,
    takes: Sequence[Take],
    model: AcousticModel,
    voice: Voice,
    *,
    doubtful: Collection[str] = (),
    use: bool = True,
    jobs: int | None = None,
) -> None:
    """The voice goes last: until it names them, the new recordings are no part of the profile."""

    def keep(take: Take) -> None:
        audio = profile.recordings / f"{take.name}.flac"
        write_atomically(audio.with_suffix(".txt"), f"{take.recording.text}".encode())
        write_atomically(audio, encode_flac(take.samples))

    def is_new(take: Take) -> bool:
        """Not one that is stored, nor one that the user dropped during the training."""
        path = take.recording.path
        if path.parent == profile.waiting:
            return path.exists()
        return path != profile.recordings / f"{take.name}.flac"

    new, now = list(filter(is_new, takes)), datetime.now(UTC).isoformat(timespec="seconds")
    list(ordered_map(keep, new, jobs))
    redone, origins = _redone(profile, new), profile.summary().takes
    for take in new:
        origins.setdefault(take.name, Origin(_source(profile, take), now))
    kept = {
        stem: replace(origin, is_doubtful=stem in doubtful)
        for stem, origin in origins.items()
        if stem not in redone
    }
    profile.store_voice(model, voice, kept, use=use)
