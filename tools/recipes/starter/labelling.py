"""Giving every frame of a corpus its state. The labels are a model's, not a person's."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path

import numpy as np

from tangora.acoustic.graph import Pronunciations, text_graph
from tangora.acoustic.hmm import PAUSE, UNKNOWN, PhoneHmms
from tangora.acoustic.trellis import viterbi
from tangora.arrays import Flags, Floats
from tangora.audio.reading import read_samples
from tangora.audio.recordings import Recording
from tangora.errors import AlignmentError
from tangora.frontend.spectrum import FRAMES_PER_SECOND, HOP, band_power
from tangora.lexicon.dictionary import cmudict
from tangora.model import AcousticModel
from tangora.recognition.confidence import confident_words
from tangora.recognition.recognizer import Recognizer
from tangora.search.decoder import Decoder
from tangora.storage import load_arrays, save_arrays
from tangora.text.normalise import spoken_words
from tangora.training.corpus import Labels, Utterance

_KIND, _VERSION = "labelled speech", 1
_RECORDINGS_A_FILE = 250
_PAUSE_BONUS = 2.0  # or the edges of words swallow the pauses
_LOUD_PAUSE, _LONGEST_LOUD_PAUSE = 0.1, 8  # of the power of speech; frames
_LEAST_CONFIDENCE = 0.35
_MARGIN_FRAMES = 25
_SYLLABLE_FRAMES = 15


def labelled(
    recordings: Sequence[Recording], seed: Path, folder: Path, jobs: int | None
) -> Iterator[tuple[Utterance, Labels]]:
    """`seed` aligns what has a text, and quality `best` the rest. Both are kept in `folder`."""
    starts = range(0, len(recordings), _RECORDINGS_A_FILE)
    shares = [recordings[start : start + _RECORDINGS_A_FILE] for start in starts]
    paths = [folder / f"{start}.safetensors" for start in starts]
    with ProcessPoolExecutor(jobs) as pool:
        list(pool.map(partial(_label_all, seed), shares, paths))
    for share, path in zip(shares, paths, strict=True):
        arrays, _ = load_arrays(path, _KIND, _VERSION)
        names = "log_power", "contexts", "word_starts"
        columns = (np.split(arrays[name], arrays["ends"][:-1]) for name in names)
        for recording, log_power, contexts, word_starts in zip(share, *columns, strict=True):
            if (contexts > PAUSE).any():
                power, text = np.exp(log_power, dtype=np.float32), [()] * int(word_starts.sum())
                speaker = recording.speaker or recording.name
                yield Utterance(power, text, speaker), Labels(contexts, word_starts)


def aligned(model: AcousticModel, power: Floats, text: Pronunciations) -> Labels:
    labels = _forced(model.tables.score(model.labeler(power)), model.hmms, text)
    # A loud "pause" is a word that the text lacks, and must not be learned as silence.
    loudness, pauses = power.sum(axis=1), labels.contexts == PAUSE
    is_loud = loudness > _LOUD_PAUSE * np.percentile(loudness, 90)
    if (pauses & is_loud).sum() > _LONGEST_LOUD_PAUSE:
        labels.contexts[pauses] = UNKNOWN
    return labels


def _label_all(seed: Path, recordings: Sequence[Recording], path: Path) -> None:
    if path.exists():
        return
    power, labels = zip(*(_label(_teacher(seed), each) for each in recordings), strict=True)
    arrays = {
        "log_power": np.log(np.concatenate(power) + 1e-12).astype(np.float16),
        "contexts": np.concatenate([each.contexts for each in labels]),
        "word_starts": np.concatenate([each.word_starts for each in labels]),
        "ends": np.cumsum([len(each) for each in power]),
    }
    save_arrays(path, _KIND, _VERSION, arrays)


@cache
def _teacher(seed: Path) -> Recognizer:
    return Recognizer(quality="best", model=seed)


def _label(teacher: Recognizer, recording: Recording) -> tuple[Floats, Labels]:
    """The band power and the labels, less the long silences at the ends."""
    seed, samples = teacher.model, read_samples(recording)
    power = band_power(samples, seed.labeler.filterbank)
    if recording.text is None:
        span = _around(seed.tables.score(seed.labeler(power)).argmax(axis=1) != PAUSE)
        return power[span], _taught(teacher, samples[HOP * span.start : HOP * span.stop])
    lexicon = cmudict()
    labels = aligned(seed, power, [lexicon.get(word, ()) for word in spoken_words(recording.text)])
    span = _around(labels.contexts > PAUSE)
    return power[span], Labels(labels.contexts[span], labels.word_starts[span])


def _taught(teacher: Recognizer, samples: Floats) -> Labels:
    """By the teacher's own words. Whisper's decoder would treble the cost, and is left out."""
    model, space = teacher.listener, teacher.expecting()[0]
    scores, decoder = model.tables.score(teacher.symbols(samples)), Decoder(space)
    decoder.advance(scores)
    words = confident_words(decoder.finish(), space, model.tuning.confidence)
    labels = _forced(scores, model.hmms, [teacher.pronounce(word.spoken) for word in words])
    for word in words:
        if word.confidence < _LEAST_CONFIDENCE:
            times = word.start_seconds, word.end_seconds
            start, end = (round(FRAMES_PER_SECOND * seconds) for seconds in times)
            labels.contexts[start:end] = UNKNOWN
    return labels


def _forced(scores: Floats, hmms: PhoneHmms, text: Pronunciations) -> Labels:
    scores[:, PAUSE] += _PAUSE_BONUS
    try:
        return Labels.of(viterbi(text_graph(text, hmms), [scores]))
    except AlignmentError:
        return Labels.unknown(len(scores))


def _around(is_speech: Flags) -> slice:
    """From the first syllable to the last, with a margin. A click is too short to count."""
    counts = np.convolve(is_speech, np.ones(_SYLLABLE_FRAMES), "same")
    spoken = np.flatnonzero(counts > 0.7 * _SYLLABLE_FRAMES)
    if not len(spoken):
        return slice(0, len(is_speech))
    reach = _MARGIN_FRAMES + _SYLLABLE_FRAMES // 2
    return slice(max(spoken[0] - reach, 0), min(spoken[-1] + reach, len(is_speech)))
