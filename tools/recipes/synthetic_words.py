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

_SHIFTS = (1.0, 0.93, 0.86, 0.8, 0.75)  # factors on frequency; the voice is a woman's
_N_COMMONEST, _N_COMMON, _ONE_COMMON_IN = 100, 1200, 4
_MARGIN = SAMPLE_RATE // 10


def synthetic_words(work: Path, progress: Progress = silent) -> list[Recording]:
    """A recording for each take and shift, kept under `work`."""
    lexicon = cmudict()
    common = [word for word in default_language_model().commonest(_N_COMMON) if word in lexicon]
    words = common[:_N_COMMONEST] + common[_N_COMMONEST::_ONE_COMMON_IN]
    voice, rng, recordings = Voice(VOICE, work), np.random.default_rng(0), []
    voice.rehearse(words, progress)
    for shift in _SHIFTS:
        folder = work / f"{VOICE}-{shift}"
        folder.mkdir(exist_ok=True)
        for word in words:
            take = np.pad(soxr.resample(voice.say(word), shift, 1), _MARGIN)
            path = folder / f"{word}.wav"
            soundfile.write(path, take + rng.normal(0, 1e-4, len(take)), SAMPLE_RATE)
            recordings.append(Recording(path, text=word, speaker=folder.name))
    return recordings
