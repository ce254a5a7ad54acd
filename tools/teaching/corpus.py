"""The training speech in memory, and its alignment on many cores."""

import multiprocessing
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from tangora.acoustic.graph import text_graph
from tangora.acoustic.hmm import PAUSE, UNKNOWN, PhoneHmms
from tangora.acoustic.trellis import viterbi
from tangora.arrays import Floats
from tangora.audio.reading import read_samples
from tangora.audio.recordings import Recording
from tangora.errors import AlignmentError
from tangora.frontend.spectrum import band_power
from tangora.lexicon.dictionary import cmudict
from tangora.parallel import ordered_map
from tangora.text.normalise import spoken_words
from tangora.training.corpus import Labels, Utterance

_LOUD_PAUSE, _LONGEST_LOUD_PAUSE = 0.1, 8  # of the power of speech; frames

_job: Callable[[int], Labels]  # forked workers find it here, so the corpus is never pickled


@dataclass(frozen=True)
class Corpus:
    utterances: list[Utterance]
    sounds: list[Floats]

    @classmethod
    def read(cls, recordings: Sequence[Recording], filterbank: Floats) -> Self:
        """Each speaker's recordings are shuffled, since word lists come in alphabetical order."""
        order = np.random.default_rng(0).permutation(len(recordings))
        mixed = sorted((recordings[n] for n in order), key=lambda each: f"{each.speaker}")
        sounds, lexicon = list(ordered_map(read_samples, mixed, None)), cmudict()
        spectra = ordered_map(lambda sound: band_power(sound, filterbank), sounds, None)
        texts = ([lexicon.get(w, ()) for w in spoken_words(each.text or "")] for each in mixed)
        speakers = (f"{each.speaker}" for each in mixed)
        return cls(list(map(Utterance, spectra, texts, speakers)), sounds)

    def aligned(self, hmms: PhoneHmms, scores_of: Callable[[int], Floats]) -> list[Labels]:
        """`scores_of` takes the number of an utterance."""

        def align(index: int) -> Labels:
            scores, utterance = scores_of(index), self.utterances[index]
            try:
                labels = Labels.of(viterbi(text_graph(utterance.text, hmms), [scores]))
            except AlignmentError:
                return Labels.unknown(len(scores))
            # A loud "pause" is a word that the text lacks, and must not be learned as silence.
            loudness, pauses = utterance.power.sum(axis=1), labels.contexts == PAUSE
            is_loud = loudness > _LOUD_PAUSE * np.percentile(loudness, 90)
            if (pauses & is_loud).sum() > _LONGEST_LOUD_PAUSE:
                labels.contexts[pauses] = UNKNOWN
            return labels

        global _job
        _job = align
        align(0)  # compiles the kernels once for all
        with multiprocessing.get_context("fork").Pool() as pool:
            return pool.map(_run_job, range(len(self.utterances)), chunksize=32)


def _run_job(index: int) -> Labels:
    return _job(index)
