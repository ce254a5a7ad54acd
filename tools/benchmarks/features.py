"""What each feature costs through each interface, on a small input and on a large one.

It needs GNU time, the extra `workstation` and `tangora models download`. The speech is synthetic.
"""

import os
import threading
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice, permutations
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import numpy as np
import requests
import soundfile

import tangora
from tangora.audio.reading import SAMPLE_RATE, read_samples
from tangora.whisper.files import whisper_folder
from tools.benchmarks.processes import call_seconds, tangora_cost
from tools.common.tables import table

Timer = Callable[[Path], float]  # CPU seconds for an input

_CORPORA = Path(__file__).parents[2] / "corpora"
_N_COPIES, _N_REPLACEMENTS = 10, 200
_COLOURS = "red green blue amber violet silver golden"


def _command(*arguments: str) -> Timer:
    return lambda path: tangora_cost(*arguments, path).cpu_seconds


def _upload(station: tangora.Workstation, path: Path) -> None:
    requests.post(
        f"{station.url}/v1/audio/transcriptions",
        headers={"authorization": f"Bearer {tangora.workstation_token()}"},
        data={"model": "starter"},
        files={"file": path.read_bytes()},
    ).raise_for_status()


def _repeated(sample: str, folder: Path) -> list[Path]:
    samples = read_samples(tangora.Recording(_CORPORA / f"{sample}.opus"))
    paths = {n: folder / f"{sample}-{n}.wav" for n in (1, _N_COPIES)}
    for n_copies, path in paths.items():
        soundfile.write(path, np.tile(samples, n_copies), SAMPLE_RATE)
    return list(paths.values())


def _row(feature: str, interface: str, timer: Timer, inputs: list[Path]) -> list[str]:
    timer(inputs[0])  # loads and compiles
    return [feature, interface, *(f"{timer(path):.2f}" for path in inputs)]


def _hearing(feature: str, quality: str, inputs: list[Path]) -> Iterator[list[str]]:
    station = tangora.Workstation(port=0, quality=quality)
    threading.Thread(target=station.run, daemon=True).start()
    timers: dict[str, Timer] = {
        "Command": _command("transcribe", "--jobs", "1", "--quality", quality),
        "Python": partial(call_seconds, tangora.Recognizer(quality=quality).transcribe),
        "Workstation": partial(call_seconds, _upload, station),
    }
    for interface, timer in timers.items():
        yield _row(feature, interface, timer, inputs)


def _formatting(feature: str, inputs: list[Path]) -> Iterator[list[str]]:
    in_python = partial(call_seconds, lambda path: tangora.format_text(path.read_text("utf-8")))
    yield _row(feature, "Command", _command("format"), inputs)
    yield _row(feature, "Python", in_python, inputs)


def rows(folder: Path) -> Iterator[list[str]]:
    letters, edits = (_repeated(name, folder) for name in ("sample-letter", "sample-edits"))
    spoken = sorted(_CORPORA.glob("correspondence/*.spoken.txt"))
    texts = [spoken[0], folder / "all.txt"]
    texts[1].write_text("\n".join(path.read_text("utf-8") for path in spoken), "utf-8")
    yield ["What", "Through", "Small", "Large"]
    yield from _hearing("A letter at `best`", "best", letters)
    yield from _hearing("A letter at `fast`", "fast", letters)
    yield from _hearing("One with spoken edits", "fast", edits)
    yield from _formatting("`format`", texts)
    for words in islice(permutations(_COLOURS.split(), 3), _N_REPLACEMENTS):
        tangora.add_replacement(f"insert {' '.join(words)}", "A paragraph. " * 50)
    yield from _hearing(f"A letter, with {_N_REPLACEMENTS} replacements", "fast", letters)
    yield from _formatting(f"`format`, with {_N_REPLACEMENTS} replacements", texts)


@click.command(help=__doc__)
def main() -> None:
    with TemporaryDirectory() as home:
        os.environ |= {"TANGORA_MODELS": str(whisper_folder().parent), "TANGORA_HOME": home}
        click.echo(table(rows(Path(home))))
    click.echo(f"\nCPU seconds. Large is {_N_COPIES} times the speech, or 30 letters to format.")


if __name__ == "__main__":
    main()
