"""Transcribing many recordings, and saving the results where they harm nothing."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from tangora.audio.recordings import Recording, transcript_of
from tangora.cluster import for_worker, open_executor
from tangora.document.letter import Letter
from tangora.document.writers import FORMATS, render
from tangora.errors import TangoraError
from tangora.paths import protect_inputs
from tangora.progress import Progress, silent
from tangora.recognition.recognizer import Recognizer
from tangora.storage import write_atomically


@dataclass(frozen=True)
class Outcome:
    """A recording's letter, or why it has none."""

    recording: Recording
    result: Letter | TangoraError


@dataclass(frozen=True)
class _Transcriber:
    recognizer: Recognizer
    style: str
    hints: Sequence[str]
    context: str
    progress: Progress

    def __post_init__(self) -> None:
        # The search is built before threads share it, and bad options fail once.
        self.recognizer.stream(hints=self.hints, context=self.context)

    def __reduce__(self) -> tuple[object, ...]:
        return _Transcriber, tuple(vars(self).values())

    def __call__(self, recording: Recording) -> Letter | TangoraError:
        try:
            return self.recognizer.transcribe(
                recording,
                style=self.style,
                hints=self.hints,
                context=self.context,
                progress=self.progress,
            )
        except TangoraError as error:
            return error


def transcribe_all(
    recognizer: Recognizer,
    recordings: Sequence[Recording],
    *,
    style: str = "clean",
    hints: Sequence[str] = (),
    context: str = "",
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Iterator[Outcome]:
    """Transcribe in order, on `jobs` cores or on the Dask cluster at the address `scheduler`.

    A bad recording does not stop the rest.
    """
    alone = len(recordings) == 1 and scheduler is None
    within, across = (progress, silent) if alone else (silent, progress)
    with open_executor(jobs, scheduler) as executor:
        transcriber = _Transcriber(recognizer, style, hints, context, within)
        sent = recordings if scheduler is None else map(for_worker, recordings)
        results = across(executor.map(transcriber, sent), "Transcribing", len(recordings))
        for recording, result in zip(recordings, results, strict=True):
            yield Outcome(recording, result)


def output_paths(recordings: Sequence[Recording], folder: Path, format: str) -> list[Path]:
    """A file in `folder` for each recording, with its stem. Two may not share one."""
    owners: dict[str, Recording] = {}
    for recording in recordings:
        # Some file systems take these for one name.
        key = unicodedata.normalize("NFC", recording.name).casefold()
        if (other := owners.setdefault(key, recording)) != recording:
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
    protect_inputs(outputs, [*audio, *map(transcript_of, audio), *inputs])


def save_letter(letter: Letter, path: Path, format: str, name: str) -> None:
    write_atomically(path, render(letter, format, name))
