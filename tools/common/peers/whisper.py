"""OpenAI's Whisper through faster-whisper: 8-bit weights, a beam of 5, one thread."""

from collections.abc import Callable
from pathlib import Path

import soundfile


def convert(size: str, folder: Path) -> None:
    """Download openai/whisper-`size` and write it to `folder` in CTranslate2's format."""
    from ctranslate2.converters import TransformersConverter

    converter = TransformersConverter(
        f"openai/whisper-{size}", copy_files=["tokenizer.json", "preprocessor_config.json"]
    )
    # The rename marks the conversion as complete.
    draft = folder.with_name(folder.name + ".partial")
    draft.parent.mkdir(parents=True, exist_ok=True)
    converter.convert(str(draft), quantization="int8", force=True)
    draft.rename(folder)


def load(size: str, models: Path) -> Callable[[Path], str]:
    """A function from a 16 kHz WAV file to its text. The converted model is kept in `models`."""
    import faster_whisper

    folder = models / f"whisper-{size}"
    if not folder.is_dir():
        convert(size, folder)
    model = faster_whisper.WhisperModel(
        str(folder), device="cpu", compute_type="int8", cpu_threads=1
    )

    def transcribe(path: Path) -> str:
        samples, _ = soundfile.read(path, dtype="float32")
        segments, _ = model.transcribe(samples, language="en", beam_size=5)
        return " ".join(segment.text.strip() for segment in segments)

    return transcribe
