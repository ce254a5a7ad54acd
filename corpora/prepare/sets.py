"""The sets of DATA, and what each is made from."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from corpora.prepare import dictation, frus, homes, speech, text
from corpora.prepare.layouts import move
from corpora.prepare.sources import Source
from tangora.errors import TangoraError
from tangora.storage import scratch_in

DOWNLOADS = "downloads"


@dataclass(frozen=True)
class DataSet:
    """`build` is given an empty stand-in for DATA, and then the folder of each source.

    It writes `paths` there. They are moved into DATA only when all are whole.
    """

    paths: tuple[str, ...]
    build: Callable[..., None]
    sources: tuple[Source, ...]

    def is_in(self, data: Path) -> bool:
        return all((data / path).exists() for path in self.paths)

    def prepare(self, data: Path, copies: Mapping[str, Path]) -> None:
        """`copies` has local copies by their source's name. The rest are downloaded."""
        downloads = data / DOWNLOADS
        with scratch_in(downloads) as scratch:
            draft, folders = scratch / "data", [scratch / each.name for each in self.sources]
            for source, folder in zip(self.sources, folders, strict=True):
                source.obtain(folder, downloads / source.name, copies.get(source.name))
            draft.mkdir()
            self.build(draft, *folders)
            for path in self.paths:
                if not (data / path).exists():
                    (data / path).parent.mkdir(parents=True, exist_ok=True)
                    (draft / path).rename(data / path)


def _as_it_lies(path: str, source: Source, landmark: str) -> DataSet:
    return DataSet((path,), partial(move, path, landmark), (source,))


def _files(pattern: str, parts: str) -> tuple[str, ...]:
    return tuple(map(pattern.format, parts.split()))


_A_CHAPTER = "*/*/*.trans.txt"

FOR_MEASURING = {
    "dictation": DataSet(("dictation",), dictation.build, (homes.DAVID, homes.TREEBANK)),
    "words-david": _as_it_lies("words-david", homes.DAVID, "index.tags.txt"),
    "sentences-bdl": DataSet(("sentences-bdl",), speech.arctic, (homes.ARCTIC,)),
    "digits": DataSet(("digits",), speech.digits, (homes.DIGITS,)),
    "common-voice/13": DataSet(
        ("common-voice/13",), speech.common_voice_13, (homes.COMMON_VOICE["13"],)
    ),
    "benchmarks/ewt": DataSet(
        _files("benchmarks/en_ewt-ud-{}.conllu.xz", "train dev test"),
        text.compressed,
        (homes.TREEBANK,),
    ),
    "benchmarks/ptb": DataSet(
        _files("benchmarks/ptb.{}.txt.xz", "train valid test"),
        text.compressed,
        (homes.PENN_TREEBANK,),
    ),
    "benchmarks/brown": DataSet(("benchmarks/brown.tar.xz",), text.brown, (homes.BROWN,)),
    "text/letters": DataSet(frus.PATHS, frus.build, (homes.FRUS,)),
    "text/mail-tests": DataSet(
        _files("text/mail.{}.txt.xz", "dev test"), text.held_out_mail, (homes.DAVID, homes.TREEBANK)
    ),
}
FOR_TRAINING = {
    "text/mail": DataSet(("text/mail.train.txt.xz",), text.sent_mail, (homes.ENRON,)),
    "text/speeches": DataSet(
        ("text/speeches.train.txt.xz",),
        partial(text.joined, "speeches", "latin-1"),
        (homes.SPEECHES,),
    ),
    "text/everyday": DataSet(
        ("text/everyday.train.txt.xz",),
        partial(text.joined, "everyday", "utf-8"),
        (homes.EVERYDAY,),
    ),
    "maildir": _as_it_lies("maildir", homes.ENRON, "*/inbox"),
    "dialogues": _as_it_lies("dialogues", homes.DIALOGUES, "*.json"),
    "wikipedia": _as_it_lies("wikipedia", homes.WIKIPEDIA, "*"),
    "britfone": _as_it_lies("britfone", homes.BRITFONE, "*.csv"),
    **{
        f"librispeech/{part}": _as_it_lies(
            f"librispeech/{part}", homes.LIBRISPEECH[part], _A_CHAPTER
        )
        for part in ("train-clean-5", "dev-clean", "test-clean")
    },
    "librispeech-other": _as_it_lies(
        "librispeech-other", homes.LIBRISPEECH["test-other"], _A_CHAPTER
    ),
    "words-listen": DataSet(("words-listen",), speech.listen_words, (homes.LISTEN,)),
    "speech-commands": _as_it_lies("speech-commands", homes.COMMANDS, "yes"),
    "common-voice/14": _as_it_lies("common-voice/14", homes.COMMON_VOICE["14"], "validated.tsv"),
    "common-voice/1": DataSet(
        ("common-voice/1",), speech.common_voice_1, (homes.COMMON_VOICE["1"],)
    ),
    "rooms": _as_it_lies("rooms", homes.ROOMS, "*.mat"),
    "noises/esc-10": _as_it_lies("noises/esc-10", homes.ESC_10, "*/*.ogg"),
    "noises/blanket": _as_it_lies("noises/blanket", homes.BLANKET, "*.ogg"),
}
SETS = FOR_MEASURING | FOR_TRAINING
_ACOUSTIC = ("librispeech", "words-listen", "speech-commands", "common-voice/", "rooms", "noises")
ACOUSTIC_SETS = [name for name in SETS if name.startswith(_ACOUSTIC)]


def require(data: Path, *names: str) -> None:
    if absent := " ".join(name for name in names if not SETS[name].is_in(data)):
        raise TangoraError(f"first run: python -m corpora.prepare {data} {absent}")
