"""Mozilla's Common Voice: volunteers of many accents, reading into their own microphones."""

import csv
import hashlib
from pathlib import Path
from typing import NamedTuple

from tangora.audio.recordings import Recording
from tangora.storage import read_text
from tangora.text.normalise import spoken_words

_CLIPS_A_SPEAKER = 4
_SITTING = 20  # clip numbers
_N_STRANGERS, _N_ACQUAINTANCES = 160, 120  # clips: about 15 and 11 minutes


class Volunteers(NamedTuple):
    """No speaker and no sentence is in two of these. Settings are chosen on `acquaintances`."""

    training: list[Recording]
    acquaintances: list[Recording]
    strangers: list[Recording]


def volunteers(data: Path) -> Volunteers:
    folder = data / "common-voice"
    earlier, later = _release(folder / "13"), _release(folder / "14")
    strangers = _few_each(earlier, _N_STRANGERS)
    acquaintances = _few_each(_apart_from(later, strangers), _N_ACQUAINTANCES)
    everyone = earlier + later + _first_release(folder / "1")
    return Volunteers(_apart_from(everyone, strangers + acquaintances), acquaintances, strangers)


def unheard(data: Path) -> list[Recording]:
    """The later release's clips that nobody has validated, so with no text and no speaker.

    People record in sittings, so clips numbered near a held-out speaker's are left out. So is the
    whole of the earlier release, much of which must be by the `strangers`.
    """
    folder, (_, acquaintances, strangers) = data / "common-voice" / "14", volunteers(data)
    held_out, rows = {each.speaker for each in acquaintances + strangers}, _rows(folder)
    known = {row["path"] for row in rows}
    theirs = (_number(row["path"]) for row in rows if row["client_id"][:16] in held_out)
    near = {number + step for number in theirs for step in range(-_SITTING, _SITTING + 1)}
    clips = sorted((folder / "clips").glob("common_voice_*.mp3"))
    return [Recording(c) for c in clips if c.name not in known and _number(c.name) not in near]


def _number(clip: str) -> int:
    return int(Path(clip).stem.rpartition("_")[2])


def _rows(folder: Path) -> list[dict[str, str]]:
    lines = read_text(folder / "validated.tsv").splitlines()
    return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


def _release(folder: Path) -> list[Recording]:
    """Those validated clips that are at hand."""
    return [
        Recording(clip, text=row["sentence"], speaker=row["client_id"][:16])
        for row in _rows(folder)
        if (clip := folder / "clips" / row["path"]).exists()
    ]


def _first_release(folder: Path) -> list[Recording]:
    """It does not say who speaks, so each clip counts as a speaker."""
    return [
        Recording(folder / row["filename"], text=row["text"], speaker=row["filename"])
        for row in csv.DictReader(read_text(folder / "cv-valid-dev.csv").splitlines())
    ]


def _few_each(recordings: list[Recording], n_clips: int) -> list[Recording]:
    """A fixed draw of speakers, and a few clips by each."""
    by_speaker: dict[str, list[Recording]] = {}
    for recording in recordings:
        by_speaker.setdefault(f"{recording.speaker}", []).append(recording)
    drawn = sorted(by_speaker, key=lambda name: hashlib.sha256(name.encode()).digest())
    return [clip for name in drawn for clip in by_speaker[name][:_CLIPS_A_SPEAKER]][:n_clips]


def _apart_from(recordings: list[Recording], held_out: list[Recording]) -> list[Recording]:
    speakers, sentences = {each.speaker for each in held_out}, set(map(_sentence, held_out))
    return [r for r in recordings if r.speaker not in speakers and _sentence(r) not in sentences]


def _sentence(recording: Recording) -> tuple[str, ...]:
    return tuple(spoken_words(recording.text or ""))
