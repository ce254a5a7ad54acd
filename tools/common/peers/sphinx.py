"""PocketSphinx with its default settings, a whole recording at a time."""

import math
from collections.abc import Callable, Sequence
from pathlib import Path

import soundfile


def load(acoustic_model: Path | None, arpa: Path) -> Callable[[Path], str]:
    """A function from a 16 kHz WAV file to its text. With no `acoustic_model`, the stock one."""
    import pocketsphinx

    hmm = acoustic_model or pocketsphinx.get_model_path("en-us/en-us")
    decoder = pocketsphinx.Decoder(hmm=str(hmm), lm=str(arpa), loglevel="FATAL")

    def transcribe(path: Path) -> str:
        samples, _ = soundfile.read(path, dtype="int16")
        # Its noise estimate would otherwise carry over from one recording to the next.
        decoder.reinit_feat()
        decoder.start_utt()
        decoder.process_raw(samples.tobytes(), full_utt=True)
        decoder.end_utt()
        best = decoder.hyp()
        return str(best.hypstr) if best else ""

    return transcribe


def uniform_arpa(vocabulary: Sequence[str]) -> str:
    """An ARPA model in which every word, and the end of the text, is equally likely."""
    log10_prob = -math.log10(len(vocabulary) + 1)
    unigrams = ["-99\t<s>", *(f"{log10_prob:.5f}\t{word}" for word in ["</s>", *vocabulary])]
    lines = ["\\data\\", f"ngram 1={len(unigrams)}", "", "\\1-grams:", *unigrams, "", "\\end\\"]
    return "\n".join(lines) + "\n"
