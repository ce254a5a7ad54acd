"""Which recordings of a batch `--skip-existing` has left to do."""

from collections.abc import Sequence
from pathlib import Path

from tangora.audio.recordings import Recording, transcript_of
from tangora.cli.outputs import is_own
from tangora.cli.terminal import note
from tangora.outputs import has_other_origin
from tangora.paths import version_of


def origin_of(recording: Recording, options: object) -> str:
    """Changes with the recording and the options, but not when the recording is moved."""
    stretch = recording.start_seconds, recording.end_seconds
    return repr((version_of(recording.path), stretch, options))


def unfinished(
    outputs: Sequence[Path], recordings: Sequence[Recording], origins: Sequence[str]
) -> list[int]:
    """The numbers of the outputs that are missing, or out of date and free to be replaced."""
    left = []
    for number, (path, recording) in enumerate(zip(outputs, recordings, strict=True)):
        if not path.is_file():  # an output appears whole or not at all
            left.append(number)
        elif has_other_origin(path, origins[number]):
            if is_own(path) and path.resolve() != transcript_of(recording.path).resolve():
                left.append(number)
            else:
                note(f"Warning: {path} is of other options or other sound, but is kept as yours.")
    note(f"Skipping {len(outputs) - len(left)} of {len(outputs)}: already written.")
    return left
