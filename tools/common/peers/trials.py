"""Running any recognizer over a test set, timed, in a way that survives an interruption."""

import io
import json
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import soundfile
from threadpoolctl import threadpool_limits

from tangora.arrays import Floats
from tangora.audio.finding import find_recordings
from tangora.audio.reading import SAMPLE_RATE, read_samples
from tangora.audio.recordings import Recording
from tangora.errors import TangoraError
from tangora.parallel import ordered_map
from tangora.progress import Progress, silent
from tangora.scoring import ScoreReport, score_texts
from tangora.storage import write_atomically
from tangora.textfiles import read_text

Transcriber = Callable[[Path], str]


def write_wav(path: Path, samples: Floats) -> None:
    content = io.BytesIO()
    soundfile.write(content, samples.clip(-1, 1), SAMPLE_RATE, "PCM_16", format="WAV")
    write_atomically(path, content.getvalue())


@dataclass(frozen=True)
class Corpus:
    """Recordings by name, as 16 kHz WAV files so that no system is timed on a codec."""

    audio: Mapping[str, Path]
    texts: Mapping[str, str]

    @classmethod
    def copy(
        cls,
        source: Path | Sequence[Recording],
        folder: Path,
        change: Callable[[Floats, Recording], Floats] | None = None,
    ) -> Self:
        """Copy the recordings in `source` to `folder`, unless they are there already."""
        audio, texts = {}, {}
        found = find_recordings(source, with_texts=True) if isinstance(source, Path) else source
        for recording in found:
            if recording.text is None:
                raise TangoraError(f"{recording}: no .txt file says what it holds")
            texts[recording.name] = recording.text
            audio[recording.name] = wav = folder / f"{recording.name}.wav"
            if not wav.is_file():
                samples = read_samples(recording)
                write_wav(wav, change(samples, recording) if change else samples)
        return cls(audio, texts)

    @property
    def seconds(self) -> float:
        return float(sum(soundfile.info(wav).duration for wav in self.audio.values()))

    def score(self, transcribe: Transcriber, *, homophones: bool = False) -> ScoreReport:
        """Untimed, on all cores."""
        heard = dict(zip(self.audio, ordered_map(transcribe, self.audio.values()), strict=True))
        return score_texts(self.texts, heard, homophones=homophones)


@dataclass(frozen=True)
class Trial:
    """One system's raw output for a corpus. `n_reused` recordings come from an earlier run."""

    hypotheses: Mapping[str, str]
    cpu_seconds: float
    n_reused: int


def run_trial(
    load: Callable[[], Transcriber],
    corpus: Corpus,
    folder: Path,
    *,
    reuse: bool,
    progress: Progress = silent,
) -> Trial:
    """Transcribe `corpus` on one thread, keeping each text and its CPU time in `folder`.

    With `reuse`, recordings that have a result there are passed over, and if all have one the
    recognizer is never loaded.
    """
    files = {name: folder / f"{name}.json" for name in corpus.audio}
    if not reuse:  # all at once, so that an interrupted run leaves no old results among the new
        for file in files.values():
            file.unlink(missing_ok=True)
    pending = [name for name, file in files.items() if not file.is_file()]
    if pending:
        transcribe = load()
        with threadpool_limits(1):
            # Untimed: the first call may compile code or finish loading a model.
            transcribe(min(corpus.audio.values(), key=lambda wav: wav.stat().st_size))
            for name in progress(pending, f"{folder.parent.name}, {folder.name}", len(pending)):
                start = time.process_time()
                text = transcribe(corpus.audio[name])
                result = {"text": text, "cpu_seconds": time.process_time() - start}
                write_atomically(files[name], json.dumps(result).encode())

    results = {name: json.loads(read_text(file)) for name, file in files.items()}
    return Trial(
        hypotheses={name: result["text"] for name, result in results.items()},
        cpu_seconds=sum(result["cpu_seconds"] for result in results.values()),
        n_reused=len(files) - len(pending),
    )
