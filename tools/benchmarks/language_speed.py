"""The speeds in docs/language-model.md, in CPU time and beside the peers.

    python -m tools.benchmarks.language_speed DATA WORK

It needs Debian's irstlm, the extra `kenlm`, 8 GB of memory and 2 GB in WORK.
"""

import resource
import string
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import click
import kenlm  # type: ignore[import-not-found]

import tangora
from corpora.text import SOURCES, read_documents
from tangora.language.counting.arpa import write_arpa
from tangora.language.counting.counts import without_commands
from tools.common.bench import bench_command

_TLM = Path("/usr/lib/irstlm/bin/tlm")
_N_COPIES = 10
_N_REPEATS = 5

Rows = Iterator[tuple[str, float, str]]


def _process_seconds(*command: object) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(list(map(str, command)), check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def _train(text: Path, output: Path, *options: str) -> float:
    command = Path(sys.executable).with_name("tangora")
    return _process_seconds(command, "lm", "train", text, "-o", output, *options)


def _write_texts(data: Path, work: Path) -> None:
    documents = [each for source in SOURCES for each in read_documents(data, source, "train")]
    (work / "written.txt").write_text("\n\n".join(each.text for each in documents))
    # With punctuation tangora counts each sentence twice, which the peers do not.
    sentences = without_commands(tangora.read_sentences(work / "written.txt"))
    lines = [" ".join(sentence) for sentence in sentences if sentence]
    text = "\n".join([*lines, ""])
    (work / "lines.txt").write_text(text)
    (work / "marked.txt").write_text("".join(f"<s> {line} </s>\n" for line in lines))
    (work / "small.txt").write_text("\n".join(lines[:100]))
    # Plain copies would add no n-grams, so each is in a cipher of its own.
    letters = string.ascii_lowercase
    with (work / "copies.txt").open("w") as file:
        for shift in range(_N_COPIES):
            file.write(text.translate(str.maketrans(letters, letters[shift:] + letters[:shift])))


def _training(work: Path) -> Rows:
    model, marked = work / "model", work / "marked.txt"
    _train(work / "small.txt", model, "--tokenised")  # compiles
    for name, option, output in ("binary", "-obin", model), ("ARPA", "-o", work / "model.arpa"):
        # Interpolated modified Kneser-Ney with no n-gram dropped, as ours is.
        options = (f"-tr={marked}", "-n=3", "-lm=ikn", "-ps=no", f"{option}={work / 'irstlm'}")
        theirs = _process_seconds(_TLM, *options)
        ours = _train(marked, output, "--tokenised")
        yield f"IRSTLM, to {name}", theirs, ""
        yield f"`lm train --tokenised`, to {name}", ours, f"{theirs / ours:.1f} times as fast"
    start, once, many = (
        _train(work / f"{name}.txt", model, "--tokenised") for name in ("small", "lines", "copies")
    )
    yield "`lm train --tokenised`, 100 sentences", start, ""
    growth = (
        f"{many / once:.1f} times the time; {(many - start) / (once - start):.1f} less start-up"
    )
    yield f"`lm train --tokenised`, {_N_COPIES} times the text", many, growth
    yield "`lm train` on the written text", _train(work / "written.txt", model), ""


def _perplexity(work: Path) -> Rows:
    model = tangora.default_language_model()
    write_arpa(model, work / "shipped.arpa")
    peer = kenlm.Model(str(work / "shipped.arpa"))

    def by_kenlm(path: Path) -> float:
        with path.open("rb") as lines:
            return float(sum(map(peer.score, lines)))

    def by_tangora(path: Path) -> float:
        return tangora.perplexity(model, tangora.read_sentences(path, tokenised=True)).perplexity

    calls = [partial(call, work / "lines.txt") for call in (by_kenlm, by_tangora)]
    rounds = [list(map(_call_seconds, calls)) for _ in range(_N_REPEATS)]
    theirs, ours = map(min, zip(*rounds, strict=True))
    yield "kenlm's `score` of each line", theirs, ""
    yield "`read_sentences` and `perplexity`", ours, f"{theirs / ours:.2f} times as fast"


def _call_seconds(call: Callable[[], object]) -> float:
    start = time.process_time()
    call()
    return time.process_time() - start


@bench_command
def main(data: Path, work: Path) -> None:
    """Time training and perplexity on the training text in DATA."""
    if not _TLM.exists():
        raise click.ClickException(f"{_TLM} is missing: sudo apt install irstlm")
    work.mkdir(parents=True, exist_ok=True)
    _write_texts(data, work)
    click.echo("| What | CPU seconds | Ratio |\n|---|---|---|")
    for part in _training, _perplexity:
        for what, seconds, ratio in part(work):
            click.echo(f"| {what} | {seconds:.2f} | {ratio} |")


if __name__ == "__main__":
    main()
