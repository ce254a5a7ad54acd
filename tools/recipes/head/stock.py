"""A stock of scenes as Whisper's encoder heard them. Encoding is the slow step, so it is kept."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from tangora.acoustic.hmm import PAUSE
from tangora.arrays import Floats
from tangora.audio.reading import read_samples
from tangora.audio.recordings import Recording
from tangora.frontend.spectrum import band_power
from tangora.lexicon.dictionary import cmudict
from tangora.model import starter_model
from tangora.parallel import ordered_map
from tangora.storage import replacing
from tangora.text.normalise import spoken_words
from tangora.training.corpus import Utterance
from tangora.training.distortion import Places
from tangora.training.retiming import Variety
from tangora.training.scenes import Scenes
from tangora.whisper.encoder import encode
from tangora.whisper.inputs import level_of
from tools.recipes.starter.labelling import aligned

TAP_SCALE = 16  # the encoder's layers are kept in 8 bits

_N_SHARDS, _BATCHES_A_SHARD, _BATCH_FRAMES = 12, 300, 3600  # a shard gives three hours
_WINDOW_FRAMES = (150, 300, 600, 600, 600, 1200, 1200, 1200)
_LEAD_FRAMES = 200  # heard before the window, which gives the level of the voice
_VARIETY = Variety(stretch=(0.82, 1.35), spaced_share=0.2, recombining=0.12)


def stock_up(
    recordings: Sequence[Recording], places: Places, filterbank: Floats, folder: Path, n_shards: int
) -> Iterator[Path]:
    """A file for each batch. Those that are in `folder` already are not made again."""
    for shard in range(n_shards):
        paths = [folder / f"{shard}-{number}.npz" for number in range(_BATCHES_A_SHARD)]
        scenes = None
        for number, path in enumerate(paths):
            if not path.exists():
                scenes = scenes or _scenes(recordings[shard % _N_SHARDS :: _N_SHARDS], places)
                _write_batch(scenes, filterbank, 1000 * shard + number, path)
            yield path


def _scenes(recordings: Sequence[Recording], places: Places) -> Scenes:
    """Each speaker's recordings are shuffled, since word lists come in alphabetical order."""
    order = np.random.default_rng(0).permutation(len(recordings))
    mixed = sorted((recordings[n] for n in order), key=lambda each: f"{each.speaker}")
    sounds, lexicon = list(ordered_map(read_samples, mixed)), cmudict()
    utterances = [
        Utterance(
            band_power(sound, starter_model().labeler.filterbank),
            [lexicon.get(word, ()) for word in spoken_words(recording.text or "")],
            f"{recording.speaker}",
        )
        for recording, sound in zip(mixed, sounds, strict=True)
    ]
    labels = ordered_map(lambda each: aligned(starter_model(), each.power, each.text), utterances)
    return Scenes(utterances, sounds, list(labels), _VARIETY, places)


def _write_batch(scenes: Scenes, filterbank: Floats, seed: int, path: Path) -> None:
    rng, length = np.random.default_rng(seed), _WINDOW_FRAMES[seed % len(_WINDOW_FRAMES)]
    encodings, contexts = [], []
    for _ in range(_BATCH_FRAMES // length):
        lead = _LEAD_FRAMES * (rng.random() < 0.8)
        power, labels = scenes.draw(lead + length, filterbank, rng, turn=lead)
        encodings.append(encode(power[lead:], level_of(power[:lead][labels[:lead] != PAUSE])))
        contexts.append(labels[lead:])
    taps = TAP_SCALE * np.stack([each.taps for each in encodings])
    with replacing(path) as file:
        np.savez(
            file,
            taps=taps.round().clip(-127, 127).astype(np.int8),
            bands=np.stack([each.bands for each in encodings]).astype(np.float16),
            states=starter_model().hmms.states(np.stack(contexts)).astype(np.int16),
        )
