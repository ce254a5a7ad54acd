"""Word error, speed and enrolment time of tangora and its peers on David's spliced dictation.

    python -m tools.benchmarks.accuracy DATA WORK [--only SYSTEM]...

The peers need the extra `peers` and Debian's sphinxtrain, sphinxbase-utils and pocketsphinx.
"""

import os
import shutil
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal

import click
from tqdm import tqdm

from tangora.errors import TangoraError
from tangora.scoring import ScoreReport, score_texts
from tangora.text.normalise import spoken_words
from tools.common.bench import TASKS, Bench, Task, bench_command, transcriber
from tools.common.peers import sphinx, sphinx_adaptation, whisper
from tools.common.peers.trials import Transcriber, run_trial
from tools.common.tables import percent, table, with_interval


@dataclass(frozen=True)
class System:
    """A recognizer under test.

    Attributes
    ----------
    reused
        When results in the work folder stand: "always" for a system that no change to tangora
        can affect, "on resume" for one whose speed must come from the same run as tangora's.
    """

    title: str
    load: Callable[[Bench, Task], Transcriber]
    enrol: Callable[[Bench], object] | None = None
    reused: Literal["always", "on resume", "never"] = "never"


@dataclass(frozen=True)
class Result:
    """`speed` is seconds of `letters` per CPU second."""

    letters: ScoreReport
    words: ScoreReport
    speed: float
    enrolment_seconds: float | None
    n_reused: int


def load_tangora(speaker: str | None, bench: Bench, task: Task) -> Transcriber:
    return transcriber(bench.recognizer(speaker, task))


def enrol_sphinx(bench: Bench) -> None:
    corpus = bench.corpus("enroll")
    transcripts = {corpus.audio[name]: spoken_words(text) for name, text in corpus.texts.items()}
    sphinx_adaptation.adapt(transcripts, bench.models / "pocketsphinx")


def load_sphinx(bench: Bench, task: Task) -> Transcriber:
    return sphinx.load(bench.models / "pocketsphinx", bench.arpa(task))


def load_whisper(size: str, bench: Bench, task: Task) -> Transcriber:
    return whisper.load(size, bench.models)


SYSTEMS = {
    "learned": System(
        "tangora", partial(load_tangora, "learned"), partial(Bench.enrol, recipe="learned")
    ),
    "classic": System(
        "tangora, classic", partial(load_tangora, "classic"), partial(Bench.enrol, recipe="classic")
    ),
    "unenrolled": System("tangora, not enrolled", partial(load_tangora, None)),
    "pocketsphinx": System("PocketSphinx, adapted", load_sphinx, enrol_sphinx, "on resume"),
    "whisper-tiny": System("Whisper tiny", partial(load_whisper, "tiny"), reused="always"),
    "whisper-small": System("Whisper small", partial(load_whisper, "small"), reused="always"),
}


def measure(name: str, bench: Bench, *, resume: bool) -> Result:
    """Enrol one system, run it on both tasks and score it."""
    system = SYSTEMS[name]
    enrolment_seconds = None
    if system.enrol:
        start = time.perf_counter()
        system.enrol(bench)
        enrolment_seconds = time.perf_counter() - start

    reuse = system.reused == "always" or (resume and system.reused == "on resume")
    corpora = {task: bench.corpus(task) for task in TASKS}
    trials = {
        task: run_trial(
            partial(system.load, bench, task),
            corpus,
            bench.work / "hypotheses" / name / task,
            reuse=reuse,
            progress=partial(tqdm, disable=None, leave=False),
        )
        for task, corpus in corpora.items()
    }
    return Result(
        letters=score_texts(corpora["letters"].texts, trials["letters"].hypotheses),
        words=score_texts(corpora["words"].texts, trials["words"].hypotheses, homophones=True),
        speed=corpora["letters"].seconds / trials["letters"].cpu_seconds,
        enrolment_seconds=enrolment_seconds,
        n_reused=sum(trial.n_reused for trial in trials.values()),
    )


def comparison(results: Mapping[str, Result]) -> Iterator[list[str]]:
    """A row for each system, below a header."""
    yield ["System", "letters", "even", "odd", "words", "Speed", "Enrolment"]
    for name, result in results.items():
        yield [
            SYSTEMS[name].title,
            with_interval(result.letters),
            percent(_half(result.letters, parity=0).counts.rate),
            percent(_half(result.letters, parity=1).counts.rate),
            with_interval(result.words),
            f"{result.speed:.1f}",
            "" if result.enrolment_seconds is None else f"{result.enrolment_seconds:.0f} s",
        ]


def targets(results: Mapping[str, Result]) -> Iterator[list[str]]:
    """A row for each of the project's targets that `results` bear on, below a header."""
    yield ["Target", "Must reach", "Measured"]
    learned, classic, peer = (results.get(name) for name in ("learned", "classic", "pocketsphinx"))
    if learned:
        yield ["Word error on `letters`", "at most 3.5%", f"{learned.letters.counts.rate:.1%}"]
        yield ["Word error on `words`", "at most 12%", f"{learned.words.counts.rate:.1%}"]
        yield ["Enrolment", "at most 300 s", f"{learned.enrolment_seconds:.0f} s"]
    if classic:
        yield ["`classic` on `letters`", "at most 25%", f"{classic.letters.counts.rate:.1%}"]
    if learned and peer:
        ratio = f"{learned.speed / peer.speed:.1f} times"
        caveat = ", not in one run" if peer.n_reused else ""
        yield ["Speed against PocketSphinx", "at least 10 times", ratio + caveat]


def report(results: Mapping[str, Result]) -> str:
    """The results as Markdown."""
    parts = [
        table(comparison(results)),
        "Word error in percent on spliced dictation, with 95% intervals by resampling distinct\n"
        "words; on `words` homophones count as right. Even and odd are the halves of `letters` by\n"
        "recording number. Speed is seconds of `letters` per CPU second, on one thread, without\n"
        "model loading. Enrolment is wall time.",
    ]
    reused = [
        f"{SYSTEMS[name].title} ({result.n_reused} recordings)"
        for name, result in results.items()
        if result.n_reused
    ]
    if reused:
        parts.append(f"Reused from an earlier run, with its timings: {', '.join(reused)}.")
    if len(rows := list(targets(results))) > 1:
        parts.append(table(rows))
    return "\n\n".join(parts)


def _half(scores: ScoreReport, parity: int) -> ScoreReport:
    return ScoreReport({n: pairs for n, pairs in scores.alignments.items() if int(n) % 2 == parity})


@bench_command
@click.option("--only", multiple=True, type=click.Choice(list(SYSTEMS)), help="May be repeated.")
@click.option("--resume", is_flag=True, help="Reuse PocketSphinx's results in WORK as well.")
def main(data: Path, work: Path, only: tuple[str, ...], resume: bool) -> None:
    """Compare the systems on DATA/dictation/david, and print Markdown.

    WORK keeps audio copies, models, profiles and every hypothesis. Whisper's results there are
    reused; to run it again, delete them from WORK/hypotheses.
    """
    bench = Bench(data, work)
    shutil.rmtree(bench.home, ignore_errors=True)
    os.environ["TANGORA_HOME"] = str(bench.home)
    try:
        if not only or "pocketsphinx" in only:
            bench.corpus("enroll")  # now, so that copying does not count as enrolment
        results = {name: measure(name, bench, resume=resume) for name in only or SYSTEMS}
    except ModuleNotFoundError as error:
        raise click.ClickException(f"{error}; run: pip install -e '.[peers]'") from None
    except TangoraError as error:
        raise click.ClickException(str(error)) from None
    click.echo(report(results))


if __name__ == "__main__":
    main()
