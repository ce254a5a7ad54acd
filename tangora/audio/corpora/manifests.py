"""Our own manifests: tables with the columns audio and, if wanted, start, end, speaker and text."""

from collections import Counter
from pathlib import Path

from tangora.audio.corpora.fields import located, speaker_name, stretch
from tangora.audio.recordings import Recording
from tangora.audio.tables import Rows
from tangora.errors import TangoraError


def read(path: Path, rows: Rows) -> list[Recording]:
    uses = Counter(row.get("audio") for row in rows.values())
    parts: Counter[str] = Counter()
    recordings = []
    for number, row in rows.items():
        place = f"{path}, line {number}"
        if not (audio := row.get("audio")):
            raise TangoraError(f"{place}: no audio file is named")
        start, end = stretch(row.get("start"), row.get("end"), place)
        parts[audio] += 1
        part = parts[audio] if uses[audio] > 1 else None
        speaker = speaker_name(row.get("speaker"))
        recordings.append(
            Recording(located(audio, path.parent), start, end, row.get("text"), speaker, part)
        )
    return recordings
