"""Where the user's copy of Whisper is kept."""

import os
from pathlib import Path

from tangora.paths import home

ENCODER, DECODER, TOKENIZER = "encoder.onnx", "decoder.onnx", "tokenizer.json"
DOWNLOAD_MEGABYTES = 290
EMBEDDINGS, LOGITS = "embeddings.bin", "logits.onnx"
HOW_TO_GET = f"`tangora models download` fetches it, once ({DOWNLOAD_MEGABYTES} MB)"


def whisper_folder() -> Path:
    return Path(os.environ.get("TANGORA_MODELS") or home() / "models") / "whisper-base.en"


def has_best() -> bool:
    """Whether Whisper has been downloaded. The tokenizer is written last."""
    return (whisper_folder() / TOKENIZER).is_file()
