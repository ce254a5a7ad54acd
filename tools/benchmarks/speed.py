"""Whole-process time and memory of `tangora transcribe` and `enroll`, beside the peers.

It needs an idle machine with 2 cores, and GNU time. With no PART, it measures `transcribing`.
"""

import itertools
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import click
import soundfile

import tangora
from tangora.audio.reading import SAMPLE_RATE
from tangora.language.files import default_language_model
from tangora.storage import write_atomically
from tangora.whisper.files import whisper_folder
from tools.benchmarks.conditions import quarter_of_letters
from tools.benchmarks.processes import Cost, cost_of, tangora_cost
from tools.benchmarks.systems import QUALITIES, TITLES, WHISPER, adapt_sphinx, adapted_sphinx
from tools.common.bench import Bench, bench_command
from tools.common.peers import whisper
from tools.common.peers.trials import Corpus
from tools.common.tables import table

Rows = Iterator[list[str]]

_SHORT_SECONDS = 5
_PEER = (sys.executable, "-m", "tools.common.peers")


def joined_letters(bench: Bench, seconds: int) -> Path:
    """The letters end to end, again and again, up to a length."""
    path, n_left = bench.work / "audio" / f"{seconds}-seconds.wav", seconds * SAMPLE_RATE
    files = itertools.cycle(bench.corpus("letters").audio.values())
    with soundfile.SoundFile(path, "w", SAMPLE_RATE, 1, "PCM_16") as joined:
        while joined.frames < n_left:
            joined.write(soundfile.read(next(files), n_left - joined.frames, dtype="int16")[0])
    return path


def transcribing_with(system: str, bench: Bench) -> Callable[..., Cost]:
    """A function from files to their cost on one thread. Models are made ready here, untimed."""
    if system.startswith(WHISPER):
        whisper.load(size := system.removeprefix(WHISPER), bench.models)
        return partial(cost_of, *_PEER, "whisper", size, bench.models)
    if system == "pocketsphinx":
        return partial(cost_of, *_PEER, system, adapted_sphinx(bench), bench.arpa())
    bench.enrol("learned")
    tangora.renew_voice("learned", quality=system)
    options = ("--speaker", "learned", "--quality", system, "--jobs", 1)
    return partial(tangora_cost, "transcribe", *options)


def quickest(run: Callable[[], Cost]) -> Cost:
    return min((run() for _ in range(3)), key=lambda cost: cost.wall_seconds)


def transcribing(bench: Bench, systems: Sequence[str]) -> Rows:
    """On a quarter of `letters`, since Whisper small is slow."""
    corpus = Corpus.copy(quarter_of_letters(bench), bench.work / "audio" / "letters")
    brief = joined_letters(bench, _SHORT_SECONDS)
    yield ["System", "Times real time, after start-up", "A 5-second file", "Peak memory"]
    for system in systems:
        run = transcribing_with(system, bench)
        short, whole = quickest(partial(run, brief)), run(brief, *corpus.audio.values())
        speed = corpus.seconds / (whole.cpu_seconds - short.cpu_seconds)
        megabytes = f"{whole.peak_megabytes:.0f} MB"
        yield [TITLES[system], f"{speed:,.1f}", f"{short.cpu_seconds:.1f} s", megabytes]


def enrolling(bench: Bench, systems: Sequence[str]) -> Rows:
    yield ["System", "Enrolling on `enroll`, by the clock"]
    bench.corpus("enroll")  # copying is not timed
    for system in (each for each in systems if not each.startswith(WHISPER)):
        with tempfile.TemporaryDirectory() as home:
            start = time.perf_counter()
            if system == "pocketsphinx":
                adapt_sphinx(bench, Path(home))
            else:  # where it finds no Whisper, it enrols for `fast` alone
                models = whisper_folder().parent if system == "best" else home
                env = {"TANGORA_HOME": home, "TANGORA_MODELS": str(models)}
                tangora_cost("enroll", "timed", bench.voice / "enroll", env=env)
            yield [TITLES[system], f"{time.perf_counter() - start:.0f} s"]


def long_recordings(bench: Bench, systems: Sequence[str]) -> Rows:
    yield ["System", "18 minutes", "3 hours"]
    files = [joined_letters(bench, seconds) for seconds in (1_080, 10_800)]
    for system in (each for each in systems if each in QUALITIES):
        costs = map(transcribing_with(system, bench), files)
        yield [
            TITLES[system],
            *(f"{c.cpu_seconds:.0f} s, {c.peak_megabytes:.0f} MB" for c in costs),
        ]


def scaling(bench: Bench, _: Sequence[str]) -> Rows:
    """Of `fast` alone."""
    run, files = transcribing_with("fast", bench), list(bench.corpus("letters").audio.values())
    yield ["What", "`fast`"]
    with tempfile.TemporaryDirectory() as empty:
        cold = run(joined_letters(bench, _SHORT_SECONDS), env={"NUMBA_CACHE_DIR": empty})
    yield ["The first run, which compiles", f"{cold.wall_seconds:.0f} s"]

    one, two = (quickest(partial(run, "--jobs", n, *files * 4)).wall_seconds for n in (1, 2))
    yield [f"{4 * len(files)} files on 2 cores, against one", f"{one / two:.1f} times as fast"]

    common, seconds = default_language_model().commonest(60_000), []
    for size in (5_000, 60_000):
        path = bench.work / f"vocabulary-{size}.txt"
        write_atomically(path, "\n".join(common[:size]).encode())
        seconds.append(run("--vocabulary", path, *files).cpu_seconds)
    yield ["60,000 words against 5,000", f"{seconds[1] / seconds[0]:.1f} times as long"]
    yield ["`--help`", f"{quickest(partial(tangora_cost, '--help')).wall_seconds:.2f} s"]


_PARTS = {
    "transcribing": transcribing,
    "enrolling": enrolling,
    "long": long_recordings,
    "scaling": scaling,
}


@bench_command
@click.argument("parts", nargs=-1, type=click.Choice(list(_PARTS)))
@click.option(
    "--system",
    "systems",
    multiple=True,
    type=click.Choice([system for system in TITLES if system != "classic"]),
    default=QUALITIES,
    show_default=True,
    help="May be repeated.",
)
def main(data: Path, work: Path, parts: tuple[str, ...], systems: tuple[str, ...]) -> None:
    for part in parts or ["transcribing"]:
        click.echo(table(_PARTS[part](Bench(data, work), systems)) + "\n")


if __name__ == "__main__":
    main()
