"""Common words said alone by a synthetic British voice, for the starter model to train on.

The real isolated words at hand are all American, and read sentences hardly ever stress "of" or
"was". The one voice is made into several by resampling, which moves its pitch and its formants.
"""

from pathlib import Path

import numpy as np
import soundfile
import soxr

from tangora.audio.recordings import Recording
from tangora.language.files import default_language_model
from tangora.lexicon.dictionary import cmudict
from tangora.progress import Progress, silent
from tools.common.synthesise import SAMPLE_RATE, Voice

VOICE = "en_GB-cori-high"

# For each reading of the list, the factors on frequency. The voice is a woman's.
_SHIFTS = ((1.0, 0.82), (0.94, 0.78), (0.88, 0.75), (0.97, 0.85))
_N_IN_EVERY_READING = 100
_N_WORDS = 1200
_MARGIN = SAMPLE_RATE // 10


def synthetic_words(work: Path, progress: Progress = silent) -> list[Recording]:
    """A recording for each take and shift, kept under `work`."""
    lexicon = cmudict()
    common = [word for word in default_language_model().commonest(_N_WORDS) if word in lexicon]
    recordings = []
    for seed, shifts in enumerate(_SHIFTS):
        words = common[:_N_IN_EVERY_READING] + common[_N_IN_EVERY_READING + seed :: len(_SHIFTS)]
        voice, rng = Voice(VOICE, work, seed), np.random.default_rng(seed)
        voice.rehearse(words, progress)
        for shift in shifts:
            folder = work / f"{VOICE}-{shift}"
            folder.mkdir(exist_ok=True)
            for word in words:
                take = np.pad(soxr.resample(voice.say(word), shift, 1), _MARGIN)
                path = folder / f"{word}.wav"
                soundfile.write(path, take + rng.normal(0, 1e-4, len(take)), SAMPLE_RATE)
                recordings.append(Recording(path, text=word, speaker=folder.name))
    return recordings
