"""The recognizers that are compared: tangora's qualities and classic recipe, and its peers."""

import zlib
from functools import cache
from pathlib import Path

import tangora
from tangora.storage import write_atomically
from tangora.text.normalise import spoken_words
from tools.benchmarks.conditions import ENROLMENTS, Condition
from tools.common.bench import Bench, transcriber
from tools.common.peers import sphinx, sphinx_adaptation, whisper
from tools.common.peers.trials import Transcriber

QUALITIES = ("best", "fast")
WHISPER = "whisper-"
TITLES = {
    "best": "`best`",
    "fast": "`fast`",
    "classic": "Classic recipe",
    "pocketsphinx": "PocketSphinx",
    **{WHISPER + size: f"Whisper {size}" for size in ("tiny", "base.en", "small")},
}

_ROOT = Path(__file__).parents[2]
_load_whisper = cache(whisper.load)


def variant(system: str, condition: Condition) -> str | None:
    """A name for `system` as it is set up for `condition`; None if it cannot be."""
    if system.startswith(WHISPER):  # it never enrols
        return system
    if system in QUALITIES or (system == "classic" and condition.speaker == "learned"):
        return f"{system}-{condition.speaker or 'new'}-{_build():08x}"
    if system == "pocketsphinx":
        return {"learned": system, None: "pocketsphinx-stock"}.get(condition.speaker)
    return None


def load(system: str, condition: Condition, bench: Bench) -> Transcriber:
    """It enrols first, unless WORK has that enrolment."""
    if system.startswith(WHISPER):
        return _load_whisper(system.removeprefix(WHISPER), bench.models)
    words = condition.words(bench) if condition.words else None
    if system == "pocketsphinx":
        return sphinx.load(adapted_sphinx(bench) if condition.speaker else None, bench.arpa(words))
    speaker, quality = condition.speaker, system
    if system == "classic":
        speaker, quality = system, "fast"
        bench.enrol(system)
    elif speaker:
        bench.enrol_as(speaker, ENROLMENTS[speaker](bench))
        tangora.renew_voice(speaker, quality=quality)
    if not words:
        return transcriber(tangora.Recognizer(speaker, quality=quality))
    write_atomically(listing := bench.work / "vocabulary.txt", "\n".join(words).encode())
    return transcriber(
        tangora.Recognizer(speaker, quality=quality, language_model="uniform", vocabulary=listing)
    )


def adapted_sphinx(bench: Bench) -> Path:
    if not (folder := bench.models / "pocketsphinx").is_dir():
        adapt_sphinx(bench, folder)
    return folder


def adapt_sphinx(bench: Bench, folder: Path) -> None:
    corpus = bench.corpus("enroll")
    transcripts = {corpus.audio[name]: spoken_words(text) for name, text in corpus.texts.items()}
    sphinx_adaptation.adapt(transcripts, folder)


@cache
def _build() -> int:
    """Changes with tangora's code and models, so that no result outlives what gave it."""
    files = [*_ROOT.glob("tangora/**/*.py"), *_ROOT.glob("models/*/*.safetensors")]
    crc = 0
    for path in sorted(files):
        crc = zlib.crc32(path.read_bytes(), crc)
    return crc
