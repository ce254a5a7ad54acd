"""A recording: an audio file or a stretch of one, and what is known of it."""

import re
from dataclasses import dataclass
from pathlib import Path

AUDIO_SUFFIXES = frozenset(
    ".3g2 .3ga .3gp .3gpp .aac .ac3 .adts .aif .aifc .aiff .amr .ape .asf .au .avi .awb .bwf .caf "
    ".ds2 .dss .eac3 .flac .flv .m2ts .m4a .m4b .m4r .m4v .mka .mkv .mov .mp2 .mp3 .mp4 .mpeg "
    ".mpg .mpga .mts .oga .ogg .ogv .opus .qta .rf64 .sph .spx .w64 .wav .weba .webm .wma .wmv "
    ".wv".split()
)

# An id is any string, and must not lead an output out of its folder or hide it.
_UNFIT_FOR_A_FILE = re.compile(r'[\x00-\x1f/\\:*?"<>|]|^\.')


@dataclass(frozen=True)
class Recording:
    """An audio file or a stretch of one, with what it says where that is known.

    Attributes
    ----------
    part
        Numbers the manifest rows that share a file, from 1.
    id
        The utterance's id, in a corpus that does not name its utterances by their files.
    channel
        The one channel to hear, from 0. With none, they are averaged.
    """

    path: Path
    start_seconds: float = 0.0
    end_seconds: float | None = None
    text: str | None = None
    speaker: str | None = None
    part: int | None = None
    id: str | None = None
    channel: int | None = None

    @property
    def name(self) -> str:
        """The stem of any output made from this recording."""
        if self.id:
            return _UNFIT_FOR_A_FILE.sub("_", self.id)
        return self.path.stem if self.part is None else f"{self.path.stem}-{self.part:04d}"

    def __str__(self) -> str:
        if self.id and self.id != self.path.stem:
            return f"{self.path} ({self.id})"
        return str(self.path) if self.part is None else f"{self.path} (part {self.part})"


def transcript_of(audio: Path) -> Path:
    """The .txt file beside a recording, whether or not it exists."""
    usual, upper = (audio.parent / f"{audio.stem}{suffix}" for suffix in (".txt", ".TXT"))
    return upper if not usual.is_file() and upper.is_file() else usual
