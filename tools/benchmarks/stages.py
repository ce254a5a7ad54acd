"""Where the time of a transcription goes, and what the other calls cost."""

import time
import timeit
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import ParamSpec, TypeVar

import click
import numpy as np
import soundfile
import soxr
from threadpoolctl import threadpool_limits

import tangora
from tangora.audio.reading import BLOCK_SECONDS, SAMPLE_RATE, read_samples
from tangora.document.writers import FORMATS
from tangora.frontend.adaptation import Adaptation
from tangora.frontend.network import Network
from tangora.frontend.spectrum import FRAMES_PER_SECOND, band_power
from tangora.recognition.stream import Recognition
from tangora.search.decoder import Decoder
from tangora.storage import write_atomically
from tools.benchmarks.processes import tangora_cost
from tools.common.bench import Bench, bench_command
from tools.common.tables import table

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")
Row = list[str]

_SAMPLE = Path(__file__).parents[2] / "corpora" / "sample-letter.opus"
_ENCODINGS = {"wav": 16_000, "flac": 44_100, "mp3": 44_100, "ogg": 44_100, "aiff": 48_000}


class Stopwatch(Counter[str]):
    """CPU microseconds by name."""

    def time(
        self,
        name: str,
        call: Callable[Parameters, Result],
        *arguments: Parameters.args,
        **options: Parameters.kwargs,
    ) -> Result:
        start = time.process_time_ns()
        result = call(*arguments, **options)
        self[name] += (time.process_time_ns() - start) // 1000
        return result


def time_stages(recognizer: tangora.Recognizer, audio: Path, watch: Stopwatch) -> int:
    """Transcribe a stage at a time, and return the number of frames."""
    model, labeler = recognizer.model, recognizer.model.labeler
    samples = watch.time("Reading", read_samples, tangora.Recording(audio))
    power = watch.time("Spectrum", band_power, samples, labeler.filterbank)
    features = watch.time("Spectrum", Adaptation(labeler.mean).push, power)
    for block in np.array_split(features, 1 + len(power) // (BLOCK_SECONDS * FRAMES_PER_SECOND)):
        watch.time("Quantizer", labeler.quantizer, watch.time("Network", labeler.encoder, block))
    space, cache = recognizer.expecting()
    decoder, blocks = Decoder(space, cache, follow=True), model.tables.blocks(labeler(power))
    while (scores := watch.time("Output tables", next, blocks, None)) is not None:
        watch.time("Search", decoder.advance, scores)
    result = Recognition(watch.time("Search", decoder.finish), space, model.tuning.confidence)
    watch.time("Formatting", recognizer.format, watch.time("Confidences", lambda: result.words))
    return len(power)


def stages(bench: Bench, recognizer: tangora.Recognizer) -> str:
    time_stages(recognizer, _SAMPLE, Stopwatch())  # loads the kernels
    watch = Stopwatch()
    n_frames = sum(
        time_stages(recognizer, f, watch) for f in bench.corpus("letters").audio.values()
    )
    rows = [[n, f"{t / n_frames:.1f}", f"{t / watch.total():.0%}"] for n, t in watch.items()]

    network = recognizer.model.labeler.encoder
    assert isinstance(network, Network)
    sizes = (w.size for name, w in network.weights.items() if w.ndim == 2 and name != "states")
    rate = sum(sizes) / network.frames_per_step * n_frames / watch["Network"]
    square = np.ones((1024, 1024), np.float32)
    seconds = timeit.repeat(lambda: square @ square, timer=time.process_time, repeat=20, number=1)
    peak = len(square) ** 3 / min(seconds) / 1e6
    return (
        table([["Stage", "Microseconds a frame", "Share"], *rows])
        + f"\n\nThe network does {rate / 1000:.0f} G multiply-adds a second: {rate / peak:.0%} of"
        + f" the {peak / 1000:.0f} G of a large matrix product."
    )


def calls(recognizer: tangora.Recognizer, work: Path, n_copies: int) -> Stopwatch:
    """On so many copies of the sample letter, which no setting was chosen on."""
    watch, samples = Stopwatch(), np.tile(read_samples(tangora.Recording(_SAMPLE)), n_copies)
    for extension, rate in _ENCODINGS.items():
        path = work / f"sample.{extension}"
        with soundfile.SoundFile(path, "w", rate, 1) as file:
            # libsndfile's Vorbis encoder overflows the stack on a long block.
            for block in np.array_split(soxr.resample(samples, SAMPLE_RATE, rate), 10 * n_copies):
                file.write(block)
        name = f"Reading {extension}, {rate / 1000:g} kHz"
        watch.time(name, read_samples, tangora.Recording(path))
    letter = watch.time("`transcribe`", recognizer.transcribe, samples)
    text = _SAMPLE.with_suffix(".txt").read_text() * n_copies
    watch.time("`align`", recognizer.align, samples, text)
    for format in FORMATS:
        watch.time(f"Writing {format}", tangora.render, letter, format, "sample")
    write_atomically(work / "said.txt", text.encode())
    write_atomically(work / "heard.txt", tangora.render(letter, "words", "sample"))
    watch.time("`score`", tangora.score, work / "said.txt", work / "heard.txt")
    return watch


def call_rows(recognizer: tangora.Recognizer, work: Path) -> Iterator[Row]:
    _, small, large = map(partial(calls, recognizer, work), (1, 1, 50))  # the first loads libraries
    yield ["CPU milliseconds", "One letter", "Fifty in one file"]
    for name in small:
        yield [name, f"{small[name] / 1000:,.1f}", f"{large[name] / 1000:,.0f}"]


@bench_command
def main(data: Path, work: Path) -> None:
    """Print the tables as Markdown."""
    bench = Bench(data, work)
    bench.enrol("learned")
    with threadpool_limits(1):
        click.echo(stages(bench, tangora.Recognizer("learned", quality="fast")) + "\n")
        click.echo(table(call_rows(tangora.Recognizer(quality="fast"), work)) + "\n")
    for _ in range(2):  # the first may compile
        cost = tangora_cost(
            "words", "add", "Blorvington", env={"TANGORA_HOME": str(work / "words")}
        )
    click.echo(f"`words add` takes {cost.wall_seconds:.1f} s, start-up included.")


if __name__ == "__main__":
    main()
