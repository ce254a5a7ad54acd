"""The speeds in docs/language-model.md, in CPU time and beside the peers.

    python -m tools.benchmarks.language_speed DATA WORK

It needs Debian's irstlm and time, and the extra `kenlm`. KenLM's `lmplz` is timed too, if it is
on the PATH.
"""

import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import click
import kenlm  # type: ignore[import-not-found]

import tangora
from corpora.text import read_documents
from tangora.language.counting.arpa import write_arpa
from tangora.language.counting.counts import without_commands
from tools.benchmarks.processes import Cost, call_seconds, cost_of, tangora_cost
from tools.common.bench import bench_command
from tools.common.tables import table

_TLM = Path("/usr/lib/irstlm/bin/tlm")
_N_REPEATS = 3


def _write_texts(data: Path, work: Path) -> None:
    sets = (read_documents(data, source, "train") for source in ("letters", "memos"))
    (work / "written.txt").write_text("\n\n".join(each.text for found in sets for each in found))
    # With punctuation tangora counts each sentence twice, which the peers do not.
    sentences = [s for s in without_commands(tangora.read_sentences(work / "written.txt")) if s]
    click.echo(f"{sum(map(len, sentences)):,} words in {len(sentences):,} sentences", err=True)
    lines = list(map(" ".join, sentences))
    (work / "lines.txt").write_text("\n".join([*lines, ""]))
    (work / "marked.txt").write_text("".join(f"<s> {line} </s>\n" for line in lines))
    (work / "small.txt").write_text("\n".join(lines[:100]))


def _training(work: Path) -> Iterator[tuple[str, Cost]]:
    """Each writes a trigram as ARPA: interpolated modified Kneser-Ney, with no n-gram dropped."""
    model, lines = work / "model.arpa", work / "lines.txt"
    train = partial(tangora_cost, "lm", "train", "--force", "-o", model)
    train(work / "small.txt", "--tokenised")  # compiles
    yield "`lm train --tokenised`", train(lines, "--tokenised")
    options = f"-tr={work / 'marked.txt'}", "-n=3", "-lm=ikn", "-ps=no", f"-o={model}"
    yield "IRSTLM", cost_of(_TLM, *options)
    if lmplz := shutil.which("lmplz"):
        yield "KenLM", cost_of(lmplz, "-o", 3, "-S", "1G", "--text", lines, "--arpa", model)
    yield "`lm train` on the documents as written", train(work / "written.txt")


def _perplexity(work: Path) -> Iterator[tuple[str, float]]:
    model = tangora.default_language_model()
    write_arpa(model, work / "shipped.arpa")
    peer = kenlm.Model(str(work / "shipped.arpa"))

    def by_kenlm(path: Path) -> float:
        with path.open("rb") as lines:
            return float(sum(map(peer.score, lines)))

    def by_tangora(path: Path) -> float:
        return tangora.perplexity(model, tangora.read_sentences(path, tokenised=True)).perplexity

    calls = [partial(call, work / "lines.txt") for call in (by_kenlm, by_tangora)]
    rounds = [list(map(call_seconds, calls)) for _ in range(_N_REPEATS)]
    theirs, ours = map(min, zip(*rounds, strict=True))
    yield "kenlm's `score` of each line", theirs
    yield "`read_sentences` and `perplexity`", ours


@bench_command
def main(data: Path, work: Path) -> None:
    """Time training and perplexity on the training text in DATA."""
    if not _TLM.exists():
        raise click.ClickException(f"{_TLM} is missing: sudo apt install irstlm")
    work.mkdir(parents=True, exist_ok=True)
    _write_texts(data, work)
    costs = [[n, f"{c.cpu_seconds:.1f}", f"{c.peak_megabytes:.0f}"] for n, c in _training(work)]
    click.echo(table([["Training a trigram", "CPU seconds", "Peak memory, MB"], *costs]) + "\n")
    times = [[name, f"{seconds:.2f}"] for name, seconds in _perplexity(work)]
    click.echo(table([["Scoring the text", "CPU seconds"], *times]))


if __name__ == "__main__":
    main()
