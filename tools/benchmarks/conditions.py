"""What accuracy is measured on: who has enrolled, and the recordings that are then heard."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from corpora.common_voice import strangers
from corpora.speech import DIGIT_SPEAKERS, DIGITS
from tangora.arrays import Floats
from tangora.audio.finding import find_recordings
from tangora.audio.reading import SAMPLE_RATE, read_samples
from tangora.audio.recordings import Recording
from tangora.storage import write_atomically
from tangora.textfiles import read_text
from tools.benchmarks import changes
from tools.common.bench import Bench
from tools.common.peers.trials import Corpus

_N_BRIEF = 25  # recordings
_CHANGES: dict[changes.Change, str] = {
    changes.quiet: "Level 30 dB lower",
    changes.clipped: "Mild clipping",
    changes.microphone: "Another microphone",
    changes.room: "A small room",
    changes.fan: "Fan, 15 dB SNR",
    changes.street: "Street, 15 dB SNR",
    changes.talkers: "Eight talkers, 15 dB down",
    changes.one_talker: "One talker, 20 dB down",
    changes.telephone: "Telephone, 8 kHz",
    changes.mp3: "MP3, 32 kbit/s",
    changes.short_pauses: "Pauses cut to 30 ms",
    changes.fidgeting: "Breaths, clicks and typing in the pauses",
}


@dataclass(frozen=True)
class Condition:
    """`speech` is a key of `SPEECH`, and `speaker` one of `ENROLMENTS`.

    With `words`, any word of that vocabulary is as likely as another, and homophones are right.
    """

    title: str
    speech: str
    speaker: str | None = None
    words: Callable[[Bench], list[str]] | None = None


def _read_carelessly(bench: Bench) -> list[Path]:
    folder = bench.work / "audio" / "careless"
    corpus = _changed(changes.careless_reading, bench.recordings("enroll"), bench, folder)
    for name, text in corpus.texts.items():
        write_atomically(folder / f"{name}.txt", text.encode())
    return [folder]


ENROLMENTS: dict[str, Callable[[Bench], list[Path]]] = {
    "learned": lambda bench: [bench.voice / "enroll"],
    "brief": lambda bench: [each.path for each in bench.recordings("enroll")[:_N_BRIEF]],
    "careless": _read_carelessly,
    "bdl": lambda bench: [bench.data / "sentences-bdl" / "enroll.tsv"],
}


def quarter_of_letters(bench: Bench) -> list[Recording]:
    return bench.recordings("letters")[1::4]


def _changed(change: changes.Change, clean: list[Recording], bench: Bench, folder: Path) -> Corpus:
    def changed(samples: Floats, recording: Recording) -> Floats:
        return change(changes.Scene.of(samples, recording, bench.data)).astype(np.float32)

    return Corpus.copy(clean, folder, changed)


def _changed_letters(change: changes.Change, bench: Bench, folder: Path) -> Corpus:
    return _changed(change, quarter_of_letters(bench), bench, folder)


def _lone_words(bench: Bench, folder: Path) -> Corpus:
    cuts = []
    for recording in bench.recordings("words"):
        spans = changes.Scene.of(read_samples(recording), recording, bench.data).words
        for part, (span, word) in enumerate(
            zip(spans, f"{recording.text}".split(), strict=True), 1
        ):
            start, end = (sample / SAMPLE_RATE for sample in span)
            cuts.append(Recording(recording.path, start, end, word, part=part))
    return Corpus.copy(cuts, folder)


def _digit_takes(bench: Bench) -> list[Recording]:
    return find_recordings([bench.data / "digits" / f"{name}-test.tsv" for name in DIGIT_SPEAKERS])


# Each is given the folder for its copies.
SPEECH: dict[str, Callable[[Bench, Path], Corpus]] = {
    "letters": lambda bench, _: bench.corpus("letters"),
    "words": lambda bench, _: bench.corpus("words"),
    "lone-words": _lone_words,
    "bdl": lambda bench, folder: Corpus.copy(bench.data / "sentences-bdl" / "test.tsv", folder),
    "strangers": lambda bench, folder: Corpus.copy(strangers(bench.data), folder),
    "digits": lambda bench, folder: Corpus.copy(_digit_takes(bench), folder),
    "unchanged": lambda bench, folder: Corpus.copy(quarter_of_letters(bench), folder),
    **{change.__name__: partial(_changed_letters, change) for change in _CHANGES},
}


def _listed(bench: Bench) -> list[str]:
    return read_text(bench.vocabulary).split()


def _davids(suffix: str, speaker: str | None, how: str) -> dict[str, Condition]:
    return {
        f"letters{suffix}": Condition(f"`letters`, {how}", "letters", speaker),
        f"words{suffix}": Condition(f"`words`, {how}", "words", speaker, _listed),
    }


GROUPS = {
    "clean": {
        **_davids("", "learned", "enrolled"),
        **_davids("-brief", "brief", "enrolled on a quarter as much"),
        **_davids("-new", None, "not enrolled"),
    },
    "fluent": {
        "bdl": Condition("`sentences-bdl`, enrolled", "bdl", "bdl"),
        "bdl-new": Condition("`sentences-bdl`, not enrolled", "bdl"),
        "strangers": Condition("`strangers`, not enrolled", "strangers"),
    },
    "changed": {
        "unchanged": Condition("No change", "unchanged", "learned"),
        **{c.__name__: Condition(title, c.__name__, "learned") for c, title in _CHANGES.items()},
    },
    "more": {
        **_davids("-careless", "careless", "enrolled with a slip in one word of twenty"),
        "lone-words": Condition("`words`, each with no silence", "lone-words", "learned", _listed),
        "digits": Condition("`digits`, not enrolled", "digits", None, lambda _: DIGITS),
    },
}
CONDITIONS = {name: each for group in GROUPS.values() for name, each in group.items()}
