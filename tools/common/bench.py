"""David's spliced dictation, which the measuring tools share."""

import os
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import Literal

import click

import tangora
from tangora.audio.finding import find_recordings
from tangora.audio.recordings import Recording
from tangora.errors import TangoraError
from tangora.language.counting.arpa import write_arpa
from tangora.storage import write_atomically
from tangora.textfiles import read_text
from tangora.whisper.files import whisper_folder
from tools.common.peers.sphinx import uniform_arpa
from tools.common.peers.trials import Corpus, Transcriber

Task = Literal["letters", "words"]
TASKS: tuple[Task, ...] = ("letters", "words")


@dataclass(frozen=True)
class Bench:
    """Where the recordings are, and where models, profiles and hypotheses go."""

    data: Path
    work: Path

    @property
    def voice(self) -> Path:
        return self.data / "dictation" / "david"

    @property
    def vocabulary(self) -> Path:
        return self.data / "dictation" / "vocabulary-20000.txt"

    @property
    def models(self) -> Path:
        return self.work / "models"

    def corpus(self, part: str) -> Corpus:
        return Corpus.copy(self.voice / part, self.work / "audio" / part)

    def recordings(self, part: str) -> list[Recording]:
        return find_recordings(self.voice / part, with_texts=True)

    @property
    def home(self) -> Path:
        return self.work / "benchmark-profiles"

    def move_home(self) -> None:
        """Keep profiles in WORK, and go on finding Whisper where it was downloaded."""
        os.environ["TANGORA_MODELS"] = str(whisper_folder().parent)
        os.environ["TANGORA_HOME"] = str(self.home)

    def claim_work(self) -> None:
        """What WORK keeps is reused, so it must not have come from other recordings."""
        note, own = self.work / "dictation.txt", str(self.voice.resolve())
        if not note.exists():
            write_atomically(note, own.encode())
        elif (other := read_text(note)) != own:
            raise TangoraError(f"{self.work} has results for {other}; give another folder as WORK")

    def enrol(self, recipe: str) -> None:
        """Make a profile of all of `enroll`, named after its recipe."""
        self.enrol_as(recipe, [self.voice / "enroll"], recipe)

    def enrol_as(
        self, name: str, paths: Sequence[Path], recipe: str | tangora.ClassicRecipe = "learned"
    ) -> None:
        """Make a profile, unless WORK has it already."""
        self.move_home()
        if name not in tangora.list_speakers():
            click.echo(tangora.enroll(name, paths, recipe=recipe), err=True)

    def arpa(self, words: Sequence[str] | None = None) -> Path:
        """For PocketSphinx: our trigram, or a model in which `words` are equally likely."""
        path = self.models / ("words.arpa" if words else "letters.arpa")
        if words:
            write_atomically(path, uniform_arpa(words).encode())
        elif not path.exists():
            write_arpa(tangora.default_language_model(), path)
        return path

    def recognizer(
        self, speaker: str | None, task: str, quality: str = "fast"
    ) -> tangora.Recognizer:
        if speaker:
            tangora.renew_voice(speaker, quality=quality)
        if task != "words":
            return tangora.Recognizer(speaker, quality=quality)
        return tangora.Recognizer(
            speaker, quality=quality, language_model="uniform", vocabulary=self.vocabulary
        )


def transcriber(recognizer: tangora.Recognizer) -> Transcriber:
    return lambda audio: " ".join(word.spoken for word in recognizer.recognize(audio))


def data_command(main: Callable[..., None]) -> click.Command:
    """A command that takes the folder DATA, and explains what is missing."""

    @wraps(main)
    def checked(data: Path, **options: object) -> None:
        try:
            main(data, **options)
        except TangoraError as error:
            raise click.ClickException(f"{error}\nSee docs/data.md for DATA and WORK.") from None

    data = click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
    return click.command(help=main.__doc__ or sys.modules[main.__module__].__doc__)(data(checked))


def bench_command(main: Callable[..., None]) -> click.Command:
    """One that takes WORK too."""

    @wraps(main)
    def claimed(data: Path, work: Path, **options: object) -> None:
        Bench(data, work).claim_work()
        main(data, work, **options)

    work = click.argument("work", type=click.Path(file_okay=False, path_type=Path))
    return data_command(work(claimed))
