"""`tangora score` beside NIST's own programs, on what two real recognizers heard."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import tangora
from tangora.scoring import ErrorCounts
from tangora.storage import write_atomically
from tangora.text.normalise import spoken_words
from tools.common.bench import Bench
from tools.replication import sctk

_VOCABULARIES = 5000, 20_000


def beside_sctk(bench: Bench) -> Iterator[list[str]]:
    said, *systems = _write_trials(bench)
    reports = [tangora.score(said, system) for system in systems]
    yield ["", "`tangora score`", "sctk"]
    for size, system, report in zip(_VOCABULARIES, systems, reports, strict=True):
        theirs = sum(sctk.counts_by_speaker(said, system).values(), ErrorCounts())
        yield [f"{size:,} words: correct, sub, del, ins", _counts(report.counts), _counts(theirs)]
        aligned = sctk.alignments(said, system)
        n_same = sum(pairs == report.alignments[name] for name, pairs in aligned.items())
        yield [f"{size:,} words: alignments that are sclite's", str(n_same), str(len(aligned))]
    p_values = {test: p for test, (_, p) in sctk.significance(said, systems).items()}
    for test in tangora.compare(*reports):
        yield [f"{test.test}, p", _p(test.p_value), _p(p_values[test.test])]


def _write_trials(bench: Bench) -> list[Path]:
    """The reference, and the starter model's words under each vocabulary, as trn files."""
    manifests = [
        *sorted(bench.data.glob("digits/*-test.tsv")),
        bench.data / "sentences-bdl/test.tsv",
    ]
    found = enumerate(tangora.find_recordings(manifests))
    takes = {f"{take.speaker}-{number}": take for number, take in found}

    def write(stem: str, texts: Mapping[str, list[str]]) -> Path:
        lines = (f"{' '.join(words)} ({name})\n" for name, words in texts.items())
        write_atomically(path := bench.work / "trn" / f"{stem}.trn", "".join(lines).encode())
        return path

    paths = [write("said", {name: spoken_words(take.text or "") for name, take in takes.items()})]
    for size in _VOCABULARIES:
        recognize = tangora.Recognizer(quality="fast", vocabulary=size).recognize
        heard = {name: [word.spoken for word in recognize(take)] for name, take in takes.items()}
        paths.append(write(f"heard-{size}", heard))
    return paths


def _counts(counts: ErrorCounts) -> str:
    return f"{counts.n_correct}, {counts.n_substituted}, {counts.n_deleted}, {counts.n_inserted}"


def _p(p_value: float) -> str:
    return "≤0.001" if p_value <= 0.001 else f"{p_value:.3f}"
