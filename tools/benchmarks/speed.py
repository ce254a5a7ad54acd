"""Whole-process time and memory of `tangora transcribe` and `enroll`, beside the peers."""

import itertools
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import click
import soundfile

import tangora
from tangora.audio.reading import SAMPLE_RATE
from tangora.lexicon.dictionary import cmudict
from tangora.storage import write_atomically
from tools.benchmarks.accuracy import enrol_sphinx
from tools.benchmarks.processes import Cost, cost_of, tangora_cost
from tools.common.bench import Bench, bench_command
from tools.common.peers import whisper
from tools.common.tables import table

Row = list[str]


def joined_letters(bench: Bench, seconds: int) -> Path:
    """The letters end to end, again and again, up to a length."""
    path, n_left = bench.work / "audio" / f"{seconds}-seconds.wav", seconds * SAMPLE_RATE
    files = itertools.cycle(bench.corpus("letters").audio.values())
    with soundfile.SoundFile(path, "w", SAMPLE_RATE, 1, "PCM_16") as joined:
        while joined.frames < n_left:
            joined.write(soundfile.read(next(files), n_left - joined.frames, dtype="int16")[0])
    return path


def transcribing(*arguments: object, quality: str = "fast") -> Cost:
    return tangora_cost("transcribe", "--speaker", "learned", "--quality", quality, *arguments)


def quickest(run: Callable[[], Cost]) -> Cost:
    return min((run() for _ in range(3)), key=lambda cost: cost.wall_seconds)


def against_peers(bench: Bench) -> Iterator[Row]:
    start = time.perf_counter()
    enrol_sphinx(bench)
    adapting = time.perf_counter() - start
    with tempfile.TemporaryDirectory() as home:
        folder = next(iter(bench.corpus("enroll").audio.values())).parent
        for name, text in bench.corpus("enroll").texts.items():
            write_atomically(folder / f"{name}.txt", text.encode())
        enrolling = tangora_cost(
            "enroll", "timed", folder, env={"TANGORA_HOME": home, "TANGORA_MODELS": home}
        ).wall_seconds
    yield [
        "Enrolment on 2 cores",
        "at most 2 times PocketSphinx",
        f"{enrolling / adapting:.2f} times: {enrolling:.0f} s against {adapting:.0f} s",
    ]

    peer = (sys.executable, "-m", "tools.common.peers")
    sphinx = (*peer, "pocketsphinx", bench.models / "pocketsphinx", bench.arpa("letters"))
    short = joined_letters(bench, 5)
    ours, theirs = quickest(lambda: transcribing(short)), quickest(lambda: cost_of(*sphinx, short))
    yield [
        "A 5-second file",
        "at most 0.33 of PocketSphinx",
        f"{ours.cpu_seconds / theirs.cpu_seconds:.2f}: "
        f"{ours.cpu_seconds:.1f} s against {theirs.cpu_seconds:.1f} s",
    ]

    whisper.load("tiny", bench.models)  # converting it is not timed
    corpus = bench.corpus("letters")
    files = list(corpus.audio.values())
    for title, target, command in (
        ("PocketSphinx", 60, sphinx),
        ("Whisper tiny", 20, (*peer, "whisper", "tiny", bench.models)),
    ):
        ours, theirs = transcribing("--jobs", 1, *files), cost_of(*command, *files)
        speeds = (corpus.seconds / cost.cpu_seconds for cost in (ours, theirs))
        yield [
            "`letters`, one thread",
            f"{target} times {title}",
            f"{theirs.cpu_seconds / ours.cpu_seconds:.0f} times: "
            + "{:.0f} against {:.1f} times real time".format(*speeds),
        ]


def at_best(bench: Bench) -> Iterator[Row]:
    """On a quarter of `letters`, since Whisper small is slow."""
    tangora.renew_voice("learned")
    files = list(bench.corpus("letters").audio.values())[1::4]
    seconds = sum(soundfile.info(file).duration for file in files)
    short = quickest(lambda: transcribing(joined_letters(bench, 5), quality="best"))
    yield ["A 5-second file", "", f"{short.cpu_seconds:.1f} s"]
    ours = transcribing("--jobs", 1, *files, quality="best")
    for size, target in ("base.en", 2), ("small", 5):
        whisper.load(size, bench.models)  # converting it is not timed
        theirs = cost_of(
            sys.executable, "-m", "tools.common.peers", "whisper", size, bench.models, *files
        )
        yield [
            "`letters`, one thread",
            f"{target} times Whisper {size}",
            f"{theirs.cpu_seconds / ours.cpu_seconds:.1f} times: {seconds / ours.cpu_seconds:.1f} "
            f"against {seconds / theirs.cpu_seconds:.1f} times real time",
        ]
    whole = transcribing(joined_letters(bench, 10_800), quality="best")
    megabytes = f"{whole.peak_megabytes:.0f} MB, against {ours.peak_megabytes:.0f} MB for `letters`"
    yield ["One 3-hour recording", "at most 700 MB, and flat", megabytes]


def by_itself(bench: Bench) -> Iterator[Row]:
    short, files = joined_letters(bench, 5), list(bench.corpus("letters").audio.values())
    with tempfile.TemporaryDirectory() as empty:
        cold = tangora_cost(
            "transcribe", "--quality", "fast", short, env={"NUMBA_CACHE_DIR": empty}
        )
    yield ["The first run, compiling", "at most 20 s", f"{cold.wall_seconds:.0f} s"]

    one, two = (
        quickest(partial(transcribing, *jobs, *files * 4)).wall_seconds
        for jobs in (["--jobs", "1"], [])
    )
    yield ["124 files on 2 cores", "1.8 times one core", f"{one / two:.2f} times"]

    lengths = (5, 1080, 10_800)
    start, tenth, whole = (transcribing(joined_letters(bench, seconds)) for seconds in lengths)
    growth = (whole.cpu_seconds - start.cpu_seconds) / (tenth.cpu_seconds - start.cpu_seconds)
    yield [
        "One 3-hour recording",
        "linear; at most 300 MB, and flat",
        f"{whole.cpu_seconds:.0f} s, {growth:.1f} times a tenth of it after start-up; "
        f"{whole.peak_megabytes:.0f} MB, against {tenth.peak_megabytes:.0f} MB",
    ]

    known = tangora.default_language_model().commonest(60_000)
    others = sorted({word for word in cmudict() if word.isalpha()}.difference(known))
    words, seconds = known + others[:: len(others) // (60_000 - len(known))], []
    for size in (5_000, 60_000):
        path = bench.work / f"vocabulary-{size}.txt"
        write_atomically(path, "\n".join(words[:size]).encode())
        seconds.append(transcribing("--jobs", 1, "--vocabulary", path, *files).cpu_seconds)
    yield [
        "60,000 words against 5,000",
        "at most 1.5 times",
        f"{seconds[1] / seconds[0]:.2f} times",
    ]
    helping = quickest(lambda: tangora_cost("--help")).wall_seconds
    yield ["`--help`", "under 0.2 s", f"{helping:.2f} s"]


@bench_command
@click.option("--peers/--no-peers", default=True, help="Whether to run the rows that need them.")
@click.option("--best", is_flag=True, help="Measure quality best, in place of fast.")
def main(data: Path, work: Path, peers: bool, best: bool) -> None:
    """Print the table as Markdown. It needs an idle machine with 2 cores, and GNU time."""
    bench = Bench(data, work)
    bench.enrol("learned")
    rows = [*at_best(bench)] if best else [*by_itself(bench)]
    rows += against_peers(bench) if peers and not best else ()
    click.echo(table([["What", "Must reach", "Measured"], *rows]))


if __name__ == "__main__":
    main()
