"""An acoustic model from a corpus on disk."""

import hashlib
import os
from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from functools import partial
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from tangora.arrays import Floats
from tangora.audio.finding import find_recordings
from tangora.audio.reading import read_samples
from tangora.audio.recordings import Recording
from tangora.cluster import for_worker, open_executor
from tangora.errors import TangoraError
from tangora.frontend.spectrum import band_power, mel_filterbank
from tangora.lexicon.dictionary import cmudict
from tangora.model import AcousticModel
from tangora.paths import AnyPath, as_paths, version_of
from tangora.progress import Progress, silent
from tangora.storage import load_arrays, save_arrays
from tangora.text.normalise import spoken_words
from tangora.training.corpus import Utterance
from tangora.training.starter import StarterRecipe, StarterTraining

_KIND, _VERSION = "spectrum cache", 1


def train(
    corpus: AnyPath | Iterable[Recording | AnyPath],
    work: Path | str,
    recipe: StarterRecipe | None = None,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> AcousticModel:
    """Train a model of many voices, like the starter. Run again, it resumes from `work`.

    `corpus` holds recordings with their texts, or folders and manifests of them. Recordings that
    name no speaker are grouped by folder. A word that CMUdict lacks is left out of training.
    The work on each recording goes to the Dask cluster at `scheduler`, if that is given.
    """
    recipe, work = recipe or StarterRecipe(), Path(work)
    items = as_paths(corpus) if isinstance(corpus, str | os.PathLike) else list(corpus)
    recordings = [item for item in items if isinstance(item, Recording)]
    paths = [item for item in items if not isinstance(item, Recording)]
    recordings += find_recordings(paths, with_texts=True)
    for recording in recordings:
        if recording.text is None:
            raise TangoraError(f"{recording}: no text; put it in a .txt file of the same name")
    filterbank = mel_filterbank(recipe.shape.n_bands)
    # Rounding depends on how many threads share a matrix product.
    with threadpool_limits(1), open_executor(jobs, scheduler) as executor:
        utterances = _utterances(
            recordings, _spectra(recordings, filterbank, work, executor, progress)
        )
        checkpoint = work / "checkpoint.safetensors"
        return StarterTraining(
            utterances, filterbank, recipe, checkpoint, executor, jobs=jobs, progress=progress
        ).run()


def _utterances(recordings: Sequence[Recording], spectra: Sequence[Floats]) -> list[Utterance]:
    lexicon = cmudict()
    utterances = [
        Utterance(
            power,
            [lexicon.get(word, ()) for word in spoken_words(recording.text or "")],
            recording.speaker or str(recording.path.parent),
        )
        for recording, power in zip(recordings, spectra, strict=True)
        if len(power)
    ]
    if not utterances:
        raise TangoraError("the corpus holds no speech")
    return utterances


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
    identity = repr((filterbank.shape, sounds))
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
