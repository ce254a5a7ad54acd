"""Word error on changed copies of David's spliced `letters`, enrolled on clean speech."""

from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path

import click
import numpy as np

from tangora.arrays import Floats
from tangora.audio.recordings import Recording
from tangora.scoring import ScoreReport, score_texts
from tools import changes
from tools.bench import Bench, bench_command, transcriber
from tools.peers import whisper
from tools.peers.trials import Corpus, run_trial
from tools.tables import percent, table, with_interval

# Each change, and the error that it may not exceed: a factor on the clean error, plus some points.
CONDITIONS: dict[str, tuple[changes.Change, float, float]] = {
    "Level 30 dB lower": (changes.quiet, 1, 0.5),
    "Mild clipping": (changes.clipped, 1, 0.5),
    "Another microphone": (changes.microphone, 2, 0.5),
    "A small room": (changes.room, 2, 0.5),
    "Fan, 15 dB SNR": (changes.fan, 0, 4),
    "Street, 15 dB SNR": (changes.street, 0, 4),
    "Eight talkers, 15 dB down": (changes.talkers, 0, 7),
    "Telephone, 8 kHz": (changes.telephone, 0, 4),
    "MP3, 32 kbit/s": (changes.mp3, 0, 4),
    "Pauses cut to 30 ms": (changes.short_pauses, 2, 0.5),
}


def changed_letters(bench: Bench, change: changes.Change) -> Corpus:
    def apply(samples: Floats, recording: Recording) -> Floats:
        return change(changes.Scene.of(samples, recording, bench.data)).astype(np.float32)

    return Corpus.copy(bench.voice / "letters", bench.work / "audio" / change.__name__, apply)


def whisper_scores(bench: Bench, corpus: Corpus) -> ScoreReport:
    """Results in WORK are reused."""
    name = next(iter(corpus.audio.values())).parent.name
    folder = bench.work / "hypotheses" / "whisper-tiny" / name
    trial = run_trial(partial(_whisper_tiny, bench.models), corpus, folder, reuse=True)
    return score_texts(corpus.texts, trial.hypotheses)


_whisper_tiny = cache(partial(whisper.load, "tiny"))


def rows(bench: Bench, *, with_peer: bool) -> Iterator[list[str]]:
    transcribe = transcriber(bench.recognizer("learned", "letters"))

    def both(corpus: Corpus) -> tuple[ScoreReport, ScoreReport | None]:
        peer = whisper_scores(bench, corpus) if with_peer else None
        return corpus.score(transcribe), peer

    def row(title: str, ours: ScoreReport, peer: ScoreReport | None, limit: str) -> list[str]:
        return [title, with_interval(ours), limit, percent(peer.counts.rate) if peer else ""]

    yield ["Change", "tangora", "Must reach", "Whisper tiny"]
    clean, peer = both(bench.corpus("letters"))
    yield row("None", clean, peer, "")
    for title, (change, factor, points) in CONDITIONS.items():
        limit = percent(factor * clean.counts.rate + points / 100)
        yield row(title, *both(changed_letters(bench, change)), limit)
    corpus = changed_letters(bench, changes.fidgeting)
    scores = both(corpus)
    yield row("Breaths, clicks and typing", *scores, "")
    ours, theirs = (
        f"{each.counts.n_inserted * 60 / corpus.seconds:.2f}" if each else "" for each in scores
    )
    yield ["The same, in words inserted a minute", ours, "1", theirs]


@bench_command
@click.option("--peer/--no-peer", default=True, help="Whether to run Whisper tiny too.")
def main(data: Path, work: Path, peer: bool) -> None:
    """Print the table as Markdown. WORK keeps the changed copies and the profile."""
    bench = Bench(data, work)
    bench.enrol("learned")
    click.echo(table(rows(bench, with_peer=peer)))


if __name__ == "__main__":
    main()
