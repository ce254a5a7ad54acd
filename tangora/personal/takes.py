"""Checking enrolment recordings against their texts, and cutting them into passages."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from tangora.acoustic.graph import NO_WORD, Pronunciations
from tangora.acoustic.hmm import PAUSE, UNKNOWN
from tangora.acoustic.trellis import Alignment
from tangora.arrays import Floats, Symbols
from tangora.audio.finding import find_recordings
from tangora.audio.reading import SAMPLE_RATE, read_samples
from tangora.audio.recordings import Recording
from tangora.errors import AlignmentError, TangoraError
from tangora.frontend.adaptation import speech_mean
from tangora.frontend.spectrum import FRAMES_PER_SECOND, HOP, band_power
from tangora.model import AcousticModel
from tangora.parallel import ordered_map
from tangora.profile.store import Profile
from tangora.progress import Progress
from tangora.recognition.alignment import align_reading
from tangora.recognition.recognizer import Recognizer
from tangora.text.normalise import spoken_words
from tangora.training.corpus import Labels, Utterance

_PASSAGE_FRAMES = 10 * FRAMES_PER_SECOND
_LEAST_SAMPLES = SAMPLE_RATE // 10
# A long recording has room for any short text's words, but then most of its speech is left over.
_MOST_SHARE_STRAY = 0.6


@dataclass(frozen=True)
class AlignedPassage:
    """Some seconds of speech, short enough to hold back or to train on by itself.

    `text` pronounces the words that should be there, and `heard` those that were, with an empty
    place for each stray sound.
    """

    samples: Floats
    words: list[str]
    text: Pronunciations
    heard: Pronunciations
    labels: Labels

    def utterance(self, filterbank: Floats) -> Utterance:
        return Utterance(band_power(self.samples, filterbank), self.heard)


@dataclass(frozen=True)
class Take:
    """A recording that says its text. `name` is a hash of the samples as first given."""

    name: str
    recording: Recording
    samples: Floats
    passages: list[AlignedPassage]


def check_take(recording: Recording, listener: Recognizer) -> Take:
    """Raises a `TangoraError` that names the recording and says why it is of no use."""
    if recording.text is None:
        beside = recording.path.with_suffix(".txt").name
        cause = (
            f"no text; put what it says in {beside}" if recording.path.exists() else "no such file"
        )
        raise TangoraError(f"{recording}: {cause}")
    samples = read_samples(recording)
    try:
        passages = passages_of(samples, recording.text, listener)
    except AlignmentError as error:
        raise TangoraError(f"{recording}: {error}") from None
    return Take(hashlib.sha256(samples.tobytes()).hexdigest()[:16], recording, samples, passages)


def passages_of(samples: Floats, written: str, listener: Recognizer) -> list[AlignedPassage]:
    """Raises an `AlignmentError` for sound that training would not use."""
    if len(samples) < _LEAST_SAMPLES or not samples.any():
        raise AlignmentError("the recording is empty or silent")
    words = spoken_words(written)
    text = [listener.pronounce(word) for word in words]
    alignment = _align(listener.model, samples, text)
    speech = alignment.contexts[alignment.contexts != PAUSE]
    if (speech == UNKNOWN).sum() > _MOST_SHARE_STRAY * len(speech):
        raise AlignmentError("the recording does not say its text: most of it is something else")
    return list(_passages(samples, words, text, alignment))


def realigned(passage: AlignedPassage, model: AcousticModel) -> AlignedPassage:
    """A model that knows the voice finds the phones better, and words that the starter missed."""
    try:
        alignment = _align(model, passage.samples, passage.text)
    except AlignmentError:
        return passage
    return replace(passage, heard=_heard(passage.text, alignment), labels=Labels.of(alignment))


def _align(model: AcousticModel, samples: Floats, text: Pronunciations) -> Alignment:
    return align_reading(model, symbols_of(samples, model), text)


def symbols_of(samples: Floats, model: AcousticModel) -> Symbols:
    power = band_power(samples, model.labeler.filterbank)
    labeler = model.labeler
    if len(power) > _PASSAGE_FRAMES // 2:  # enough to know this microphone by
        labeler = replace(labeler, mean=speech_mean(power))
    return labeler(power)


def _heard(text: Pronunciations, alignment: Alignment) -> Pronunciations:
    stray = NO_WORD - 1
    places = np.where(alignment.contexts == UNKNOWN, stray, alignment.words)
    runs = places[np.diff(places, prepend=NO_WORD) != 0]
    return [text[place] if place >= 0 else () for place in runs.tolist() if place != NO_WORD]


def _passages(
    samples: Floats, words: list[str], text: Pronunciations, alignment: Alignment
) -> Iterator[AlignedPassage]:
    cuts = _cuts(alignment)
    reached = np.maximum.accumulate(alignment.words) + 1
    places = [0, *(int(reached[cut - 1]) for cut in cuts[1:-1]), len(words)]
    for start, end, first, last in zip(cuts, cuts[1:], places, places[1:], strict=False):
        span = slice(start, end)
        part = Alignment(0, alignment.nodes[span], alignment.contexts[span], alignment.words[span])
        own = samples[start * HOP : end * HOP]
        yield AlignedPassage(
            own, words[first:last], text[first:last], _heard(text, part), Labels.of(part)
        )


def _cuts(alignment: Alignment) -> Sequence[int]:
    """The first frame, the last, and the middle of a pause every ten seconds or so."""
    paused = (alignment.contexts == PAUSE) & (alignment.words == NO_WORD)
    edges = np.flatnonzero(np.diff(paused, prepend=False, append=False))
    cuts = [0]
    for middle in ((edges[::2] + edges[1::2]) // 2).tolist():
        if cuts[-1] + _PASSAGE_FRAMES <= middle <= len(paused) - _PASSAGE_FRAMES:
            cuts.append(middle)
    return [*cuts, len(paused)]


def stored_recordings(profile: Profile) -> list[Recording]:
    files = (profile.recordings / f"{stem}.flac" for stem in profile.summary().takes)
    return find_recordings(files, with_texts=True)


def check_takes(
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
