"""Where the user's copy of Whisper is kept."""

import os
import zlib
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

from tangora.errors import TangoraError
from tangora.paths import home

ENCODER, DECODER, TOKENIZER = "encoder.onnx", "decoder.onnx", "tokenizer.json"
DOWNLOAD_MEGABYTES = 290
EMBEDDINGS, LOGITS = "embeddings.bin", "logits.onnx"
CHECKSUMS = "checksums.txt"
HOW_TO_GET = f"`tangora models download` fetches it, once ({DOWNLOAD_MEGABYTES} MB)"


def whisper_folder() -> Path:
    return Path(os.environ.get("TANGORA_MODELS") or home() / "models") / "whisper-base.en"


def has_best() -> bool:
    """Whether Whisper has been downloaded. The tokenizer is written last."""
    return (whisper_folder() / TOKENIZER).is_file()


def checksums(paths: Iterable[Path]) -> str:
    """A line for each file, with its CRC-32 and its name."""
    lines = []
    for path in paths:
        crc = 0
        with path.open("rb") as file:
            while block := file.read(2**20):
                crc = zlib.crc32(block, crc)
        lines.append(f"{crc:08x} {path.name}\n")
    return "".join(lines)


@cache
def checked(folder: Path) -> Path:
    """Damaged weights may load, and then mishear in silence. A folder with no list is trusted."""
    if (folder / CHECKSUMS).exists():
        with suppress(OSError, ValueError):
            listed = (folder / CHECKSUMS).read_text("ascii")
            if listed and listed == checksums(folder / name for name in listed.split()[1::2]):
                return folder
        raise TangoraError(f"{folder}: a file is missing or damaged; run `tangora models download`")
    return folder
