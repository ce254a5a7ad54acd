"""Transcribing many recordings, and saving the results where they harm nothing."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from tangora.audio.recordings import Recording
from tangora.document.letter import Letter
from tangora.document.writers import FORMATS, render
from tangora.errors import TangoraError
from tangora.parallel import ordered_map
from tangora.paths import protect_inputs
from tangora.progress import Progress, silent
from tangora.recognition.recognizer import Recognizer
from tangora.storage import write_atomically


@dataclass(frozen=True)
class Outcome:
    """A recording's letter, or why it has none."""

    recording: Recording
    result: Letter | TangoraError


def transcribe_all(
    recognizer: Recognizer,
    recordings: Sequence[Recording],
    *,
    style: str = "clean",
    hints: Sequence[str] = (),
    context: str = "",
    jobs: int | None = None,
    progress: Progress = silent,
) -> Iterator[Outcome]:
    """Transcribe on several cores, in order. A bad recording does not stop the rest."""
    recognizer.stream(hints=hints, context=context)  # built once, and bad options fail once
    within, across = (progress, silent) if len(recordings) == 1 else (silent, progress)

    def attempt(recording: Recording) -> Outcome:
        try:
            letter = recognizer.transcribe(
                recording, style=style, hints=hints, context=context, progress=within
            )
        except TangoraError as error:
            return Outcome(recording, error)
        return Outcome(recording, letter)

    yield from across(ordered_map(attempt, recordings, jobs), "Transcribing", len(recordings))


def output_paths(recordings: Sequence[Recording], folder: Path, format: str) -> list[Path]:
    """A file in `folder` for each recording, with its stem. Two may not share one."""
    owners: dict[str, Recording] = {}
    for recording in recordings:
        if (other := owners.setdefault(recording.name.casefold(), recording)) != recording:
            raise TangoraError(
                f"{other} and {recording} would both be written to one file; "
                "transcribe them into different folders"
            )
    return [folder / (each.name + FORMATS[format].extension) for each in recordings]


def check_outputs(
    outputs: Iterable[Path], recordings: Sequence[Recording], inputs: Iterable[Path] = ()
) -> None:
    """Refuse to write over a recording, the text beside it, or another input."""
    audio = {recording.path for recording in recordings}
    protect_inputs(outputs, [*audio, *(path.with_suffix(".txt") for path in audio), *inputs])


def save_letter(letter: Letter, path: Path, format: str, name: str) -> None:
    write_atomically(path, render(letter, format, name))
