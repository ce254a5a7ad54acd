"""The figures of live dictation, on David's spliced letters. Linux only."""

import json
import os
import re
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path
from typing import Any

import click
import numpy as np
import soxr
from websockets.sync.client import connect

import tangora
from tangora.arrays import Floats
from tangora.audio.reading import SAMPLE_RATE, read_samples
from tangora.scoring import score_texts
from tools.common.bench import Bench, bench_command
from tools.common.tables import table, with_interval

DELAYS = (0.3, 0.5, 1.0, 2.0, None)
PARTS = ("delay", "latency", "memory")
SPEAKER = "learned"
LISTENER = ("--speaker", SPEAKER, "--quality", "fast")
TANGORA = str(Path(sys.executable).with_name("tangora"))
# As the page sends it.
BROWSER_RATE, BLOCK_SECONDS = 48_000, 0.03
# Three such blocks at a time, which makes the table of delays three times as quick.
DELAY_BLOCK = round(3 * BLOCK_SECONDS * SAMPLE_RATE)


@dataclass(frozen=True)
class Speech:
    """`times` has each word's true start and end."""

    samples: Floats
    text: str
    times: list[tuple[float, float]]

    @classmethod
    def read(cls, path: Path) -> "Speech":
        rows = map(str.split, path.with_suffix(".times").read_text().splitlines())
        times = [(float(start), float(end)) for start, end, _ in rows]
        text = path.with_suffix(".txt").read_text()
        return cls(read_samples(tangora.Recording(path)), text, times)


def pcm(samples: Floats) -> bytes:
    return np.asarray(samples.clip(-1, 1) * 32_767, "<i2").tobytes()


def percentiles(seconds: Sequence[float]) -> str:
    return " / ".join(f"{1000 * each:,.0f}" for each in np.percentile(seconds, [50, 95]))


def error_against_delay(letters: Sequence[Speech]) -> Iterator[list[str]]:
    yield ["`--delay`", "Word error, % (95% interval)", "Final after, ms (median / 95th)"]
    recognizer = tangora.Recognizer(SPEAKER, quality="fast")
    references = {str(number): letter.text for number, letter in enumerate(letters)}
    for delay in DELAYS:
        heard, waits = {}, []
        for name, letter in zip(references, letters, strict=True):
            stream, words = recognizer.stream(delay_seconds=delay), []
            for first in range(0, len(letter.samples), DELAY_BLOCK):
                stream.push(letter.samples[first : first + DELAY_BLOCK])
                words += (final := stream.commit())
                waits += [(first + DELAY_BLOCK) / SAMPLE_RATE - word.end_seconds for word in final]
            heard[name] = " ".join(word.spoken for word in words + stream.finish().words)
            if delay is None:
                whole = " ".join(word.spoken for word in recognizer.recognize(letter.samples))
                if heard[name] != whole:
                    raise click.ClickException(f"letter {name} differs from its file")
        scores = score_texts(references, heard)
        yield [f"{delay or 'none'}", with_interval(scores), percentiles(waits)]
    click.echo(f"{scores.counts.n_words} words; with no bound, each letter equals its file's.")


@dataclass(frozen=True)
class Lags:
    """Seconds from the end of a word, or of the sound, until the client is told.

    Attributes
    ----------
    any_word
        From each true end, until some word that reaches past its middle shows.
    last_word
        From the recognised end of each word of the finished letter, until that word shows.
    """

    any_word: list[float]
    last_word: list[float]
    done: float


def speak(url: str, letter: Speech, seconds: float) -> Lags:
    """Dictate into a new draft, at real speed."""
    times = [span for span in letter.times if span[1] < seconds]
    samples = letter.samples[: round(SAMPLE_RATE * (times[-1][1] + 0.1))]
    content = pcm(soxr.resample(samples, SAMPLE_RATE, BROWSER_RATE))
    size = 2 * round(BROWSER_RATE * BLOCK_SECONDS)
    id, key = tangora.Draft.new(SPEAKER).id, f"Bearer {tangora.workstation_token()}"
    address = f"ws{url[4:]}api/drafts/{id}/speech?speaker={SPEAKER}&rate={BROWSER_RATE}"
    with connect(address, proxy=None, additional_headers={"authorization": key}) as socket:
        while "send_from" not in socket.recv():
            pass
        start = time.perf_counter()

        def send() -> None:
            for number, first in enumerate(range(0, len(content), size), 1):
                time.sleep(max(start + number * BLOCK_SECONDS - time.perf_counter(), 0))
                socket.send(content[first : first + size])
            socket.send("stop")

        threading.Thread(target=send).start()
        messages = [(time.perf_counter() - start, message) for message in socket]
    tangora.Draft(id, SPEAKER).remove()
    told = [(when, json.loads(message)) for when, message in messages]
    updates = [(when, message["pieces"]) for when, message in told if "pieces" in message]
    return Lags(*_word_lags(updates, times), updates[-1][0] - len(samples) / SAMPLE_RATE)


def _word_lags(
    updates: Sequence[tuple[float, list[dict[str, Any]]]], times: Sequence[tuple[float, float]]
) -> tuple[list[float], list[float]]:
    shown = [(when, p["end"], p["spoken"].split()) for when, pieces in updates for p in pieces]
    any_word = [
        next((when for when, until, _ in shown if until > (start + end) / 2), updates[-1][0]) - end
        for start, end in times
    ]
    last_word, since = [], 0.0
    for piece in updates[-1][1]:
        if word := piece["spoken"].split()[-1:]:
            first = next(when for when, until, said in shown if until > since and said[-1:] == word)
            last_word.append(first - piece["end"])
            since = piece["end"]
    return any_word, last_word


@contextmanager
def server() -> Iterator[tuple[str, int]]:
    """The address and the process of a workstation on a free loopback port."""
    command = [TANGORA, "serve", "--port", "0", *LISTENER]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            line = process.stderr.readline() if process.stderr else ""
            if not (address := re.search(r"http://[^#\s]+", line)):
                raise click.ClickException(line)
            yield address[0], process.pid
        finally:
            process.terminate()


def cpu_seconds(pid: int) -> float:
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def latency(letters: Sequence[Speech], seconds: float) -> Iterator[list[str]]:
    yield [
        "Streams",
        "Words",
        "A word shows, ms (median / 95th)",
        "The word that stays, ms",
        "Saved after the end, ms (worst)",
        "Cores used",
    ]
    with server() as (url, pid):
        speak(url, letters[0], 3)
        # One stream hears two letters in turn, so that its 95th percentile rests on more words.
        for n_streams, n_letters in (1, 2), (8, 8):
            cpu, start = cpu_seconds(pid), time.perf_counter()
            with ThreadPoolExecutor(n_streams) as pool:
                lags = list(pool.map(lambda each: speak(url, each, seconds), letters[:n_letters]))
            cores = (cpu_seconds(pid) - cpu) / (time.perf_counter() - start)
            any_word = [lag for each in lags for lag in each.any_word]
            yield [
                str(n_streams),
                str(len(any_word)),
                percentiles(any_word),
                percentiles([lag for each in lags for lag in each.last_word]),
                f"{1000 * max(each.done for each in lags):,.0f}",
                f"{cores:.2f}",
            ]


def memory(letters: Sequence[Speech], hours: float) -> list[list[str]]:
    """Pipe the letters, over and over, to `tangora dictate`. The fifth eighth is room noise."""
    speech = cycle([pcm(letter.samples) for letter in letters])
    noise = cycle([pcm(letters[0].samples[: round(SAMPLE_RATE * letters[0].times[0][0])]) * 25])
    rows, n_bytes = [["Hours of audio"], ["Resident memory, MB"]], 0
    command = [TANGORA, "dictate", "-", *LISTENER]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as process:
        for eighth in range(1, 9):
            while process.stdin and n_bytes < eighth / 8 * hours * 3600 * 2 * SAMPLE_RATE:
                n_bytes += process.stdin.write(next(noise if eighth == 5 else speech))
            n_pages = int(Path(f"/proc/{process.pid}/statm").read_text().split()[1])
            rows[0].append(f"{eighth / 8 * hours:g}")
            rows[1].append(f"{n_pages * os.sysconf('SC_PAGE_SIZE') / 1e6:.1f}")
    return rows


@bench_command
@click.option("--only", type=click.Choice(PARTS), multiple=True)
@click.option("--letters", "n_letters", default=15, help="For the table of delays.")
@click.option("--seconds", default=90.0, help="Of each letter that is spoken at real speed.")
@click.option("--hours", default=8.0, help="Of audio over which memory is watched.")
def main(
    data: Path, work: Path, only: Sequence[str], n_letters: int, seconds: float, hours: float
) -> None:
    """Print error against delay, latency with one stream and eight, and memory over hours.

    The letters are the odd-numbered ones, on which no default was chosen.
    """
    bench = Bench(data, work)
    bench.enrol(SPEAKER)
    letters = [Speech.read(each.path) for each in bench.recordings("letters")[1::2]]
    if "delay" in (only or PARTS):
        click.echo(table(error_against_delay(letters[:n_letters])) + "\n")
    if "latency" in (only or PARTS):
        click.echo(table(latency(letters, seconds)) + "\n")
    if "memory" in (only or PARTS):
        click.echo(table(memory(letters, hours)))


if __name__ == "__main__":
    main()
