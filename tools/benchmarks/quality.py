"""Word error of both qualities beside Whisper's own, on clean speech and on changed copies.

It needs the extra `peers`, and `tangora models download`.
"""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from pathlib import Path

import click
import numpy as np

import tangora
from corpora.common_voice import volunteers
from tangora.arrays import Floats
from tangora.audio.recordings import Recording
from tangora.scoring import score_texts
from tools.benchmarks import changes
from tools.common.bench import Bench, bench_command, transcriber
from tools.common.peers import whisper
from tools.common.peers.trials import Corpus, Transcriber, run_trial
from tools.common.tables import percent, table, with_interval

QUALITIES, PEERS = ("best", "fast"), ("base.en", "small")
CHANGES: dict[str, changes.Change] = {
    "Level 30 dB lower": changes.quiet,
    "Mild clipping": changes.clipped,
    "Another microphone": changes.microphone,
    "A small room": changes.room,
    "Fan, 15 dB SNR": changes.fan,
    "Street, 15 dB SNR": changes.street,
    "Eight talkers, 15 dB down": changes.talkers,
    "One talker, 20 dB down": changes.one_talker,
    "Telephone, 8 kHz": changes.telephone,
    "MP3, 32 kbit/s": changes.mp3,
    "Pauses cut to 30 ms": changes.short_pauses,
    "Breaths, clicks and typing in the pauses": changes.fidgeting,
}

# A title, who has enrolled, the name of the test, and its recordings.
Row = tuple[str, str | None, str, Corpus]

_load_whisper = cache(whisper.load)


def clean_rows(bench: Bench) -> Iterator[Row]:
    enrolments = {"learned": "enrolled", "brief": "enrolled on 4.5 minutes", None: "not enrolled"}
    for speaker, how in enrolments.items():
        for task in "letters", "words":
            yield f"David's `{task}`, {how}", speaker, task, bench.corpus(task)
    bdl = Corpus.copy(bench.data / "sentences-bdl" / "test.tsv", bench.work / "audio" / "bdl")
    yield "`sentences-bdl`, enrolled", "bdl", "bdl", bdl
    yield "`sentences-bdl`, not enrolled", None, "bdl", bdl
    strangers = Corpus.copy(volunteers(bench.data).strangers, bench.work / "audio" / "strangers")
    yield "`strangers`, not enrolled", None, "strangers", strangers


def changed_rows(bench: Bench) -> Iterator[Row]:
    """On a quarter of `letters`, all of the odd half, which chose no setting."""
    odd = tangora.find_recordings(bench.voice / "letters", with_texts=True)[1::4]

    def changed(change: changes.Change, samples: Floats, recording: Recording) -> Floats:
        return change(changes.Scene.of(samples, recording, bench.data)).astype(np.float32)

    yield "None", "learned", "letters", Corpus.copy(odd, bench.work / "audio" / "letters")
    for title, change in CHANGES.items():
        corpus = Corpus.copy(odd, bench.work / "audio" / change.__name__, partial(changed, change))
        yield title, "learned", change.__name__, corpus


def _load(bench: Bench, system: str, speaker: str | None, test: str) -> Transcriber:
    if system in PEERS:
        return _load_whisper(system, bench.models)
    if speaker:
        david = sorted((bench.voice / "enroll").glob("*.opus"))
        takes = {
            "learned": david,
            "brief": david[:25],
            "bdl": [bench.data / "sentences-bdl" / "enroll.tsv"],
        }
        bench.enrol_as(speaker, takes[speaker])
    return transcriber(bench.recognizer(speaker, test, system))


def measured(bench: Bench, rows: Iterator[Row], systems: Sequence[str]) -> Iterator[list[str]]:
    yield ["Test", *(each if each in QUALITIES else f"Whisper {each}" for each in systems)]
    for title, speaker, test, corpus in rows:
        cells = [title]
        for system in systems:
            name = f"whisper-{system}" if system in PEERS else f"{system}-{speaker}"
            load = partial(_load, bench, system, speaker, test)
            trial = run_trial(load, corpus, bench.work / "hypotheses" / name / test, reuse=True)
            scores = score_texts(corpus.texts, trial.hypotheses, homophones=test == "words")
            cells.append(with_interval(scores) if system == "best" else percent(scores.counts.rate))
        click.echo(" | ".join(cells), err=True)
        yield cells


@bench_command
@click.option("--system", "systems", multiple=True, type=click.Choice([*QUALITIES, *PEERS]))
@click.option("--only", type=click.Choice(["clean", "changed"]))
def main(data: Path, work: Path, systems: tuple[str, ...], only: str | None) -> None:
    """Print the tables as Markdown. It goes on from what WORK holds, so begin with an empty one."""
    bench, systems = Bench(data, work), systems or (*QUALITIES, *PEERS)
    if only != "changed":
        click.echo(table(measured(bench, clean_rows(bench), systems)) + "\n")
    if only != "clean":
        quicker = [system for system in systems if system != "small"]
        click.echo(table(measured(bench, changed_rows(bench), quicker)))


if __name__ == "__main__":
    main()
