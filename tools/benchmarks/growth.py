"""The cost of commands on a large input and on ten times as much.

python -m tools.benchmarks.growth
"""

import tempfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np
import soundfile

from tangora.audio.reading import SAMPLE_RATE, read_samples
from tangora.audio.recordings import Recording
from tangora.lexicon.dictionary import cmudict
from tangora.profile.words import OwnWord, write_words
from tools.benchmarks.processes import Cost, tangora_cost
from tools.common.tables import table

_CORPORA = Path(__file__).parents[2] / "corpora"
_SAMPLE = _CORPORA / "sample-letter.opus"


def costs(folder: Path, scale: int) -> Iterator[tuple[str, Cost]]:
    env = {"TANGORA_HOME": str(folder / "home"), "OPENBLAS_NUM_THREADS": "1"}
    audio, text = folder / "speech.wav", folder / "speech.txt"
    samples = np.tile(read_samples(Recording(_SAMPLE)), 8 * scale)
    soundfile.write(audio, samples, SAMPLE_RATE)
    text.write_text(_SAMPLE.with_suffix(".txt").read_text() * 8 * scale)
    minutes = f"{len(samples) / SAMPLE_RATE / 60:.0f} minutes"
    yield f"`transcribe`, {minutes}", tangora_cost("transcribe", audio, env=env)
    yield f"`align`, {minutes}", tangora_cost("align", audio, text, env=env)

    words = [OwnWord(*entry) for entry in islice(cmudict().items(), 10_000 * scale)]
    write_words(folder / "words.txt", words)
    cost = tangora_cost("words", "import", folder / "words.txt", env=env)
    yield f"`words import`, {len(words):,} words", cost

    # Words as common as Zipf's law has them, of which a tenth are replaced, dropped or doubled.
    rng, names = np.random.default_rng(0), np.array([*filter(str.isalpha, cmudict())])
    said = names[rng.zipf(1.2, 20_000 * scale) % len(names)]
    heard = np.where(rng.random(len(said)) < 0.05, rng.choice(names, len(said)), said)
    heard = heard.repeat(rng.choice(3, len(said), p=[0.025, 0.95, 0.025]))
    for name, transcript in ("said.txt", said), ("heard.txt", heard):
        (folder / name).write_text(" ".join(transcript))
    cost = tangora_cost("score", folder / "said.txt", folder / "heard.txt", env=env)
    yield f"`score`, {len(said):,} words in one transcript", cost

    letters = "".join(path.read_text() for path in sorted(_CORPORA.glob("letters/*.written.txt")))
    line = " ".join(letters.split() * 50 * scale)
    text.write_text(line)
    cost = tangora_cost("learn", text, env=env)
    yield f"`learn`, {len(line) / 1e6:.1f} MB on one line", cost


def main() -> None:
    rows = []
    for scale in 1, 10:
        with tempfile.TemporaryDirectory() as folder:
            rows += [
                [name, f"{cost.cpu_seconds:.1f}", f"{cost.peak_megabytes:.0f}"]
                for name, cost in costs(Path(folder), scale)
            ]
    rows.sort(key=lambda row: row[0].partition(",")[0])
    print(table([["Command", "CPU seconds", "Peak MB"], *rows]))


if __name__ == "__main__":
    main()
