"""The models on this machine, and getting the one that quality `best` needs."""

import logging
from pathlib import Path
from typing import NamedTuple

from tangora.errors import TangoraError
from tangora.paths import AnyPath
from tangora.personal.renewal import renew_voice
from tangora.personal.speakers import list_speakers
from tangora.progress import Progress, silent
from tangora.shipped import MODELS
from tangora.whisper.files import has_best, whisper_folder

_PURPOSES = {
    "starter": "The built-in labeler and the word HMMs",
    "head": "Quality best: from Whisper's encoder to symbols",
    "language": "The trigram",
    "lexicon": "Pronunciations",
    "letter-to-sound": "Pronunciations of new words",
    "casing": "Capitals",
    "slots": "Choosing how to write a number",
}

_log = logging.getLogger(__name__)


class StoredModel(NamedTuple):
    """`n_bytes` is None for one that has not been downloaded."""

    name: str
    purpose: str
    folder: Path
    n_bytes: int | None


def list_models() -> list[StoredModel]:
    def size(folder: Path) -> int:
        return sum(file.stat().st_size for file in folder.iterdir() if file.is_file())

    shipped = sorted(folder for folder in MODELS.iterdir() if folder.is_dir())
    whisper, purpose = whisper_folder(), "Quality best: OpenAI's encoder and decoder"
    return [
        *(
            StoredModel(each.name, _PURPOSES.get(each.name, ""), each, size(each))
            for each in shipped
        ),
        StoredModel(whisper.name, purpose, whisper, size(whisper) if has_best() else None),
    ]


def download_models(source: AnyPath | None = None, *, progress: Progress = silent) -> None:
    """Get Whisper base.en, and teach it each enrolled voice from the stored recordings.

    It comes from the model hub, or from the folder `source`. Nothing else in tangora fetches it.
    """
    from tangora.whisper.download import install_whisper  # its libraries are slow to import

    install_whisper(Path(source) if source else None, progress)
    for name in list_speakers():
        try:
            renew_voice(name, progress=progress)
        except TangoraError as error:  # one damaged profile must not hold up the others
            _log.warning("Warning: %s", error)
