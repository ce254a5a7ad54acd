"""An acoustic model from a corpus on disk."""

import hashlib
import os
from collections import Counter
from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from threadpoolctl import threadpool_limits

from tangora.acoustic.graph import Pronunciations
from tangora.acoustic.hmm import STATES_PER_PHONE
from tangora.arrays import Floats
from tangora.audio.finding import find_recordings
from tangora.audio.reading import read_samples
from tangora.audio.recordings import Recording
from tangora.cluster import for_worker, open_executor
from tangora.errors import TangoraError
from tangora.folders import warn_left_out
from tangora.frontend.spectrum import band_power, mel_filterbank
from tangora.lexicon.dictionary import cmudict
from tangora.lexicon.own import OwnLexicon, read_lexicon
from tangora.model import AcousticModel
from tangora.paths import AnyPath, as_paths, version_of
from tangora.progress import Progress, silent
from tangora.storage import load_arrays, save_arrays
from tangora.text.normalise import spoken_words
from tangora.training.classic import ClassicRecipe, train_classic
from tangora.training.corpus import Utterance
from tangora.training.starter import StarterRecipe, StarterTraining

_KIND, _VERSION = "spectrum cache", 1


def train(
    corpus: AnyPath | Iterable[Recording | AnyPath],
    work: AnyPath | None = None,
    recipe: StarterRecipe | ClassicRecipe | None = None,
    *,
    lexicon: AnyPath | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> AcousticModel:
    """Train an acoustic model from nothing.

    Parameters
    ----------
    corpus
        Recordings with their texts, or folders, manifests and standard corpora of them. Recordings
        that name no speaker are grouped by folder.
    work
        A folder from which a run that was stopped resumes.
    recipe
        By default the starter's, for many voices; with a `lexicon`, the classic one.
    lexicon
        A file of words and their phones, in place of CMUdict. The model keeps it. A word that is
        not in the lexicon is left out of training.
    scheduler
        The address of a Dask cluster, for the work on each recording.
    """
    recipe = recipe or (ClassicRecipe() if lexicon else StarterRecipe())
    if lexicon and not isinstance(recipe, ClassicRecipe):
        raise TangoraError("only the classic recipe takes a lexicon of your own")
    own = read_lexicon(Path(lexicon)) if lexicon else None
    recordings = _recordings(corpus)
    texts = _pronounced(recordings, own)
    filterbank = (
        recipe.bands if isinstance(recipe, ClassicRecipe) else mel_filterbank(recipe.shape.n_bands)
    )
    # Rounding depends on how many threads share a matrix product.
    with (
        nullcontext(work) if work else TemporaryDirectory() as folder,
        threadpool_limits(1),
        open_executor(jobs, scheduler) as executor,
    ):
        spectra = _spectra(recordings, filterbank, Path(folder), executor, progress)
        utterances = [
            Utterance(power, text, recording.speaker or str(recording.path.parent))
            for recording, text, power in zip(recordings, texts, spectra, strict=True)
        ]
        if isinstance(recipe, ClassicRecipe):
            usable = _alignable(recordings, utterances)
            return train_classic(usable, recipe, lexicon=own, progress=progress)
        if not (utterances := [each for each in utterances if len(each.power)]):
            raise TangoraError("the corpus holds no speech")
        checkpoint = Path(folder) / "checkpoint.safetensors"
        return StarterTraining(
            utterances, filterbank, recipe, checkpoint, executor, jobs=jobs, progress=progress
        ).run()


def _recordings(corpus: AnyPath | Iterable[Recording | AnyPath]) -> list[Recording]:
    items = as_paths(corpus) if isinstance(corpus, str | os.PathLike) else list(corpus)
    recordings = [item for item in items if isinstance(item, Recording)]
    paths = [item for item in items if not isinstance(item, Recording)]
    recordings += find_recordings(paths, with_texts=True)
    for recording in recordings:
        if recording.text is None:
            raise TangoraError(f"{recording}: no text; put it in a .txt file of the same name")
    return recordings


def _pronounced(recordings: Sequence[Recording], own: OwnLexicon | None) -> list[Pronunciations]:
    lexicon, words_of = (own, own.words_of) if own else (cmudict(), spoken_words)
    texts = [words_of(recording.text or "") for recording in recordings]
    missing = Counter(word for text in texts for word in text if word not in lexicon)
    commonest = [word for word, _ in missing.most_common()]
    if missing and not any(text and missing.keys().isdisjoint(text) for text in texts):
        advice = "" if own else "; for another language, give --lexicon"
        raise TangoraError(
            f"every text has a word that the lexicon lacks, such as {commonest[0]!r}{advice}"
        )
    warn_left_out(commonest, "the lexicon lacks them" if own else "not in the English dictionary")
    return [[lexicon.get(word, ()) for word in text] for text in texts]


def _alignable(recordings: Sequence[Recording], utterances: Sequence[Utterance]) -> list[Utterance]:
    """A path takes a frame in each state, and a word that is unknown has two phones' states."""
    usable, hurried = [], []
    for recording, utterance in zip(recordings, utterances, strict=True):
        n_phones = sum(min(map(len, forms), default=2) for forms in utterance.text)
        if 0 < STATES_PER_PHONE * n_phones <= len(utterance.power):
            usable.append(utterance)
        else:
            hurried.append(str(recording))
    warn_left_out(hurried, "their texts are empty or too long for them")
    if not any(all(each.text) for each in usable):
        raise TangoraError("no recording could be aligned with its text")
    return usable


def _spectra(
    recordings: Sequence[Recording],
    filterbank: Floats,
    work: Path,
    executor: Executor,
    progress: Progress,
) -> list[Floats]:
    """Each recording's band power, kept in `work` because decoding audio is slow."""
    sounds = [
        (str(each), version_of(each.path), each.start_seconds, each.end_seconds)
        for each in recordings
    ]
    identity = repr((filterbank.tolist(), sounds, [each.channel for each in recordings]))
    path = work / f"spectra-{hashlib.sha256(identity.encode()).hexdigest()[:12]}.safetensors"
    if not path.exists():
        made = executor.map(partial(_spectrum, filterbank), map(for_worker, recordings))
        spectra = list(progress(made, "Reading", len(recordings)))
        ends = np.cumsum([len(power) for power in spectra])
        save_arrays(path, _KIND, _VERSION, {"power": np.concatenate(spectra), "ends": ends})
    arrays, _ = load_arrays(path, _KIND, _VERSION)
    return np.split(arrays["power"], arrays["ends"][:-1])


def _spectrum(filterbank: Floats, recording: Recording) -> Floats:
    return band_power(read_samples(recording), filterbank)
