"""Dictate texts in a synthetic voice, a word at a time.

    python -m tools.common.synthesise TEXT AUDIO --voice en_US-ljspeech-medium --work FOLDER

TEXT is written as it is said, a sentence a line. Each distinct word is synthesised once for a
voice and a seed, and kept under FOLDER. From an empty FOLDER, a seed always gives the same audio.
"""

import functools
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import click
import numpy as np
import onnx
import onnxruntime
import soundfile
import soxr
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from piper import PiperConfig, PiperVoice, SynthesisConfig
from piper.patch_voice_with_alignment import add_alignment_output

from corpora.splicing import NOISE_DB, WORD_PAUSE_SECONDS, trim
from tangora.progress import Progress, silent
from tangora.textfiles import read_text

Samples = NDArray[np.float32]

SAMPLE_RATE = 16_000
SENTENCE_PAUSE_SECONDS = (0.6, 1.0)
SPEECH_LEVEL = 0.05
LEVEL_JITTER_DB = 1.5

_CAREFUL_SPEECH = SynthesisConfig(noise_scale=0.3, noise_w_scale=0.3, length_scale=1.1)
_WORDS_A_LIST = 12
_VOWEL = re.compile("(?=[aeiouæɐɑɒɔəɛɜɪʊʌ])")


class Voice:
    """One of the voices of rhasspy/piper-voices, such as "en_US-john-medium".

    Voices with different seeds share no take of any word, so one may enrol and the other test.
    """

    def __init__(self, name: str, work: Path, seed: int = 0) -> None:
        self._name = name
        self._seed = seed
        self._takes = work / "takes" / f"{name}-{seed}"
        self._random = np.random.default_rng(seed)

    def rehearse(self, words: Iterable[str], progress: Progress = silent) -> None:
        """Synthesise those of `words` that have no take yet."""
        self._takes.mkdir(parents=True, exist_ok=True)
        new = [word for word in dict.fromkeys(words) if not self._take(word).exists()]
        starts = range(0, len(new), _WORDS_A_LIST)
        for start in progress(starts, "Synthesising", len(starts)):
            batch = new[start : start + _WORDS_A_LIST]
            for word, samples in zip(batch, self._read_list(batch), strict=True):
                soundfile.write(self._take(word), samples, SAMPLE_RATE)

    def say(self, word: str) -> Samples:
        """The take of a word that has been rehearsed."""
        samples: Samples = soundfile.read(self._take(word), dtype="float32")[0]
        return samples

    def dictate(self, sentences: Sequence[Sequence[str]], path: Path) -> None:
        """Write a recording of `sentences`, with a pause after each word and faint noise."""
        self.rehearse(word for sentence in sentences for word in sentence)
        parts = [self._pause(SENTENCE_PAUSE_SECONDS)]
        for sentence in filter(None, sentences):
            for word in sentence:
                gain = 10 ** (self._random.uniform(-LEVEL_JITTER_DB, LEVEL_JITTER_DB) / 20)
                parts += [gain * self.say(word), self._pause(WORD_PAUSE_SECONDS)]
            parts[-1] = self._pause(SENTENCE_PAUSE_SECONDS)
        speech = np.concatenate(parts)
        noise = self._random.normal(0, SPEECH_LEVEL * 10 ** (NOISE_DB / 20), len(speech))
        path.parent.mkdir(parents=True, exist_ok=True)
        opus = {"format": "OGG", "subtype": "OPUS"} if path.suffix == ".opus" else {}
        soundfile.write(path, speech + noise, SAMPLE_RATE, **opus)

    def read(self, sentences: Iterable[str]) -> Samples:
        """Fluently, with a pause after each sentence alone."""
        parts = [self._pause(SENTENCE_PAUSE_SECONDS)]
        for sentence in sentences:
            for chunk in self._piper.synthesize(f"{sentence}."):
                sound = soxr.resample(chunk.audio_float_array, chunk.sample_rate, SAMPLE_RATE)
                parts += [sound * (SPEECH_LEVEL / sound.std()), self._pause(SENTENCE_PAUSE_SECONDS)]
        return np.concatenate(parts)

    def _take(self, word: str) -> Path:
        return self._takes / f"{word}.wav"

    def _pause(self, range_seconds: tuple[float, float]) -> Samples:
        return np.zeros(int(self._random.uniform(*range_seconds) * SAMPLE_RATE), np.float32)

    @functools.cached_property
    def _piper(self) -> PiperVoice:
        locale, speaker, quality = self._name.split("-")
        stem = f"{locale[:2]}/{locale}/{speaker}/{quality}/{self._name}.onnx"
        model = onnx.load(hf_hub_download("rhasspy/piper-voices", stem))
        settings = read_text(Path(hf_hub_download("rhasspy/piper-voices", f"{stem}.json")))
        add_alignment_output(model)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        onnxruntime.set_seed(self._seed)
        session = onnxruntime.InferenceSession(model.SerializeToString(), options)
        return PiperVoice(session, PiperConfig.from_dict(json.loads(settings)))

    def _read_list(self, words: Sequence[str]) -> Iterator[Samples]:
        """Say "Next. One. Two." in one breath, and cut it up by Piper's own durations.

        Piper learned from whole sentences: given a lone short word, it adds gasps and mumbles.
        """
        entries = [f"{self._citation_form(word)}. " for word in ["next", *words]]
        ids = self._piper.phonemes_to_ids(list("".join(entries).rstrip()))
        samples, durations = self._piper.phoneme_ids_to_audio(ids, _CAREFUL_SPEECH, True)
        # Each phoneme is followed by a pad, and two ids precede the first.
        phoneme_starts = np.cumsum(np.asarray(durations))[::2]
        cuts = phoneme_starts[np.cumsum([len(entry) for entry in entries[:-1]])]
        for piece in np.split(samples, cuts)[1:]:
            word = trim(soxr.resample(piece, self._piper.config.sample_rate, SAMPLE_RATE))
            yield word * (SPEECH_LEVEL / word.std())

    def _citation_form(self, word: str) -> str:
        """The phonemes of `word` said alone, where even "of" and "to" are stressed."""
        phonemes = "".join(self._piper.phonemize(word)[0])
        if word.endswith("a") and self._name.startswith("en_US"):
            # American voices learned from British phonemes, and would say "commer" for "comma".
            phonemes = re.sub("ə$", "ʌ", phonemes)
        if "ˈ" in phonemes:
            return phonemes
        if "ˌ" in phonemes:
            return phonemes.replace("ˌ", "ˈ")
        return _VOWEL.sub("ˈ", phonemes, count=1).replace("ˈə", "ˈʌ")


def read_sentences(path: Path) -> list[list[str]]:
    """The words of each line of a text that is written as it is said."""
    lines = (re.findall("[a-z']+", line) for line in read_text(path).lower().splitlines())
    return [line for line in lines if line]


@click.command(help=__doc__)
@click.argument("text", type=click.Path(exists=True, path_type=Path))
@click.argument("audio", type=click.Path(path_type=Path))
@click.option("--voice", default="en_US-ljspeech-medium", show_default=True)
@click.option("--work", type=click.Path(path_type=Path), required=True, help="Keeps the takes.")
@click.option("--seed", default=0, show_default=True)
def main(text: Path, audio: Path, voice: str, work: Path, seed: int) -> None:
    Voice(voice, work, seed).dictate(read_sentences(text), audio)


if __name__ == "__main__":
    main()
