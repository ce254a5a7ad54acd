"""Mozilla's Common Voice: volunteers of many accents, reading into their own microphones."""

import hashlib
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from tangora.audio.finding import read_manifest
from tangora.audio.recordings import Recording
from tangora.text.normalise import spoken_words

# Of each delta segment, only this stretch of clips is used.
_CLIP_NUMBERS = {"13": range(37_027_968, 37_285_574), "14": range(37_285_574, 37_515_342)}
_CLIPS_A_SPEAKER = 4
_SITTING = 20  # clip numbers
_N_STRANGERS, _N_ACQUAINTANCES = 160, 120  # clips: about 15 and 11 minutes


class Volunteers(NamedTuple):
    """No speaker and no sentence is in two of these. Settings are chosen on `acquaintances`."""

    training: list[Recording]
    acquaintances: list[Recording]
    strangers: list[Recording]


def volunteers(data: Path) -> Volunteers:
    tested, later = strangers(data), _segment(data, "14")
    acquaintances = _few_each(_apart_from(later, tested), _N_ACQUAINTANCES)
    everyone = _segment(data, "13") + later + _first_release(data)
    return Volunteers(_apart_from(everyone, tested + acquaintances), acquaintances, tested)


def strangers(data: Path) -> list[Recording]:
    return _few_each(_segment(data, "13"), _N_STRANGERS)


def unheard(data: Path) -> list[Recording]:
    """The later release's clips that nobody has validated, so with no text and no speaker.

    People record in sittings, so clips numbered near a held-out speaker's are left out. So is the
    whole of the earlier release, much of which must be by the `strangers`.
    """
    validated, (_, acquaintances, tested) = _segment(data, "14"), volunteers(data)
    held_out = {each.speaker for each in acquaintances + tested}
    theirs = (_number(each.path) for each in validated if each.speaker in held_out)
    passed_over = {number + step for number in theirs for step in range(-_SITTING, _SITTING + 1)}
    passed_over.update(_number(each.path) for each in validated)
    return [
        Recording(clip)
        for clip in sorted(data.glob("common-voice/14/clips/common_voice_*.mp3"))
        if _number(clip) in _CLIP_NUMBERS["14"] and _number(clip) not in passed_over
    ]


def _number(clip: Path) -> int:
    return int(clip.stem.rpartition("_")[2])


def _segment(data: Path, release: str) -> list[Recording]:
    return [
        replace(clip, speaker=f"{clip.speaker}"[:16])
        for clip in read_manifest(data / "common-voice" / release / "validated.tsv")
        if _number(clip.path) in _CLIP_NUMBERS[release]
    ]


def _first_release(data: Path) -> list[Recording]:
    """It does not say who speaks, so each clip counts as a speaker."""
    clips = read_manifest(data / "common-voice" / "1" / "cv-valid-dev.csv")
    return [replace(clip, speaker=f"{clip.path.parent.name}/{clip.path.name}") for clip in clips]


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
