"""Debian's sctk, NIST's scoring toolkit, as the reference for `tangora score`."""

import re
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from tangora.scoring import ErrorCounts, WordPair

_TESTS = {"MP": "Matched pairs", "MN": "McNemar", "SI": "Sign", "WI": "Wilcoxon"}


def alignments(reference: Path, hypothesis: Path) -> dict[str, list[WordPair]]:
    """sclite's alignment of each line of two trn files."""
    paths = re.findall(r'<PATH id="\((.*?)\)".*\n(.*)', _sclite(reference, hypothesis, "sgml"))
    return {
        name: [
            WordPair(said or None, heard or None, kind == "C")
            for kind, said, heard in re.findall(r'([CSDI]),(?:"(.*?)")?,(?:"(.*?)")?(?::|$)', line)
        ]
        for name, line in paths
    }


def counts_by_speaker(reference: Path, hypothesis: Path) -> dict[str, ErrorCounts]:
    table = _sclite(reference, hypothesis, "rsum").partition("| Sum")[0]
    rows = re.findall(r"\| *(\S+) *\| *\d+ +\d+ *\| *(\d+) +(\d+) +(\d+) +(\d+)", table)
    return {speaker: ErrorCounts(*map(int, numbers)) for speaker, *numbers in rows}


def significance(reference: Path, systems: Sequence[Path]) -> dict[str, tuple[int | None, float]]:
    """By test, the better of two systems and the p value, as sc_stats prints it."""
    aligned = "".join(_sclite(reference, path, "sgml", f"s{n}") for n, path in enumerate(systems))
    command = "sctk sc_stats -p -t std4 -u -n -".split()
    with tempfile.TemporaryDirectory() as litter:
        report = subprocess.check_output(command, input=aligned, text=True, cwd=litter)
    rows = re.findall(r"\| +(MP|MN|SI|WI) .*\| +(?:~|s(\d)) +<?([\d.]+)", report)
    return {_TESTS[test]: (int(better) if better else None, float(p)) for test, better, p in rows}


def _sclite(reference: Path, hypothesis: Path, output: str, title: str = "system") -> str:
    files = ["-r", str(reference), "trn", "-h", str(hypothesis), "trn", title]
    command = ["sctk", "sclite", *files, "-i", "spu_id", "-f", "0", "-o", output, "stdout"]
    return subprocess.check_output(command, text=True)
