"""Fetching a model's files from the Hugging Face hub, and sending nothing else."""

from pathlib import Path

import huggingface_hub

_WEIGHTS_AND_TOKENIZER = ["model*.safetensors", "*.json", "*.txt", "*.model", "*.tiktoken"]


def folder_of(name: str, *, download: bool) -> Path:
    """In the hub's cache. Without `download`, the network is not touched."""
    # Otherwise each request would describe this machine's software.
    huggingface_hub.constants.HF_HUB_DISABLE_TELEMETRY = True
    return Path(
        huggingface_hub.snapshot_download(
            name,
            allow_patterns=_WEIGHTS_AND_TOKENIZER,
            ignore_patterns="*/*",
            local_files_only=not download,
        )
    )
