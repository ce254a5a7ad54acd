"""Edits to say about a passage, each with what should come of it, and their splicing."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from corpora.splicing import NOISE_DB, WORD_PAUSE_SECONDS
from tools.common.synthesise import LEVEL_JITTER_DB, SAMPLE_RATE, SPEECH_LEVEL, Samples

LONG_PAUSE_SECONDS = (0.5, 1.0)


@dataclass(frozen=True)
class Edit:
    """`said` follows a passage of two sentences, a line for each utterance, and gives `result`.

    In both, A and B are the sentences; W and V are two words of A, in that order; < is what
    precedes W, - what lies between them and > what follows V; N is some other word.
    """

    said: str
    result: str


EDITS = {
    "select": Edit("select W / N", "< N - V > B"),
    "select through": Edit("select W through V / N", "< N > B"),
    "replace": Edit("replace W with N", "< N - V > B"),
    "correct, choose": Edit("correct W / choose one", "< CHOICE - V > B"),
    "correct that": Edit("select W / correct that / choose one", "< CHOICE - V > B"),
    "go to start": Edit("go to start / N", "N A B"),
    "go to end": Edit("select V / go to end / N", "A B N"),
    "cap that": Edit("select V / cap that", "< W - CAPITAL > B"),
    "sleep": Edit("go to sleep / B / wake up / N", "A B N"),
    "insert before": Edit("insert before V / N", "< W - N V > B"),
    "insert after": Edit("insert after W / N", "< W N - V > B"),
    "delete words": Edit("delete W", "< - V > B"),
    "delete that": Edit("delete that", "A"),
    "delete last word": Edit("delete last word", "A B-1"),
    "delete last words": Edit("delete last three words", "A B-3"),
    "delete last sentence": Edit("delete last sentence", "A"),
    "undo": Edit("undo that", "A"),
    "redo": Edit("delete last word / undo that / redo that", "A B-1"),
    "all caps that": Edit("select V / all caps that", "< W - UPPER > B"),
    "no caps that": Edit("select V / all caps that / select V / no caps that", "< W - LOWER > B"),
    "spell that": Edit("select W / spell that LETTERS", "< N - V > B"),
}


def splice(
    utterances: Sequence[Sequence[str]], say: Callable[[str], Samples], rng: random.Random
) -> tuple[Samples, list[float]]:
    """The sound, and when each word ends. A pause of half a second or more ends an utterance."""
    parts, ends = [np.zeros(SAMPLE_RATE // 2, np.float32)], []
    for words in utterances:
        for place, word in enumerate(words, 1):
            take, gain = say(word), 10 ** (rng.uniform(-LEVEL_JITTER_DB, LEVEL_JITTER_DB) / 20)
            parts.append(take * (gain * SPEECH_LEVEL / take.std()))
            ends.append(sum(map(len, parts)) / SAMPLE_RATE)
            pause = rng.uniform(*WORD_PAUSE_SECONDS if place < len(words) else LONG_PAUSE_SECONDS)
            parts.append(np.zeros(round(pause * SAMPLE_RATE), np.float32))
    speech, level = np.concatenate(parts), SPEECH_LEVEL * 10 ** (NOISE_DB / 20)
    noise = np.random.default_rng(rng.getrandbits(32)).normal(0, level, len(speech))
    return (speech + noise).astype(np.float32), ends
