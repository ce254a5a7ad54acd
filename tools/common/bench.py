"""David's spliced dictation, which the measuring tools share."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import click

import tangora
from tangora.language.counting.arpa import write_arpa
from tangora.storage import write_atomically
from tangora.textfiles import read_text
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

    @property
    def home(self) -> Path:
        return self.work / "benchmark-profiles"

    def enrol(self, recipe: str) -> None:
        """Make a profile of all of `enroll`, named after its recipe."""
        self.enrol_as(recipe, [self.voice / "enroll"], recipe)

    def enrol_as(
        self, name: str, paths: Sequence[Path], recipe: str | tangora.ClassicRecipe = "learned"
    ) -> None:
        """Make a profile, unless WORK has it already."""
        os.environ["TANGORA_HOME"] = str(self.home)
        if name not in tangora.list_speakers():
            click.echo(tangora.enroll(name, paths, recipe=recipe), err=True)

    def arpa(self, task: Task) -> Path:
        """A task's language model, for PocketSphinx."""
        path = self.models / f"{task}.arpa"
        if task == "words":
            write_atomically(path, uniform_arpa(read_text(self.vocabulary).split()).encode())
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


def bench_command(main: Callable[..., None]) -> click.Command:
    """A command that takes the folders DATA and WORK."""
    data = click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
    work = click.argument("work", type=click.Path(file_okay=False, path_type=Path))
    return click.command()(data(work(main)))
