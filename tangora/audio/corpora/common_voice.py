"""Mozilla's Common Voice: tables such as train.tsv, beside the folder of the clips they list."""

from pathlib import Path

from tangora.audio.corpora.fields import speaker_name
from tangora.audio.recordings import Recording
from tangora.audio.tables import Rows
from tangora.errors import TangoraError
from tangora.folders import log_warning

# The second are those of the first release, which names no speakers.
COLUMNS = (["path", "sentence"], ["filename", "text"])


def table_in(folder: Path) -> Path | None:
    """The table that stands for a whole language's folder, if this is one."""
    table = folder / "validated.tsv"
    return table if (folder / "clips").is_dir() and table.is_file() else None


def read(table: Path, rows: Rows, needs_sound: bool) -> list[Recording]:
    """People often keep only some of the clips, and then the table stands for those."""
    listed = [_clip(table, number, row) for number, row in rows.items()]
    at_hand = [each for each in listed if each.path.is_file()]
    if not at_hand and needs_sound:
        raise TangoraError(f"{table}: none of its clips is there, such as {listed[0].path}")
    if 0 < len(at_hand) < len(listed):
        n_absent = len(listed) - len(at_hand)
        log_warning(
            f"{table}: left out {n_absent:,} of {len(listed):,} rows: their clips are absent"
        )
    return at_hand or listed


def _clip(table: Path, number: int, row: dict[str, str]) -> Recording:
    if not (name := row.get("path") or row.get("filename")):
        raise TangoraError(f"{table}, line {number}: no clip is named")
    path = table.parent / ("clips" if "path" in row else "") / name
    text = row.get("sentence", row.get("text"))
    clip = path if path.suffix else path.with_suffix(".mp3")
    return Recording(clip, text=text, speaker=speaker_name(row.get("client_id")))
