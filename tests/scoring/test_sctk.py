"""Seeded random cases, scored here and by NIST's own programs."""

import random
import shutil

import pytest

from tangora.scoring import score
from tangora.scoring.significance import compare
from tools.replication import sctk

pytestmark = pytest.mark.skipif(
    not shutil.which("sctk"), reason="NIST's scorer is absent: install Debian's sctk"
)


def write_trials(folder, seed, n_words, n_speakers, n_each, lengths=range(20)):
    """A reference, and the output of two poor recognizers."""
    rng = random.Random(seed)
    vocabulary = [f"w{n}" for n in range(n_words)]
    said = [rng.choices(vocabulary, k=rng.choice(lengths)) for _ in range(n_speakers * n_each)]
    paths = [folder / f"{name}.trn" for name in ("said", "one", "other")]
    for path, odds in zip(paths, [0, *rng.sample([0.1, 0.15, 0.25], 2)], strict=True):
        with path.open("w") as file:
            for n, words in enumerate(said):
                for word in words:
                    wrong = rng.choices(vocabulary, k=rng.randrange(3))
                    print(*(wrong if rng.random() < odds else [word]), end=" ", file=file)
                print(f"(s{n // n_each}-{n})", file=file)
    return paths


@pytest.mark.parametrize("n_words", [2, 4, 200])  # few words make many ties
def test_alignments_and_speakers_counts_are_sclites(tmp_path, n_words):
    said, heard, _ = write_trials(tmp_path, 0, n_words, n_speakers=6, n_each=50)
    report = score(said, heard)
    assert report.alignments == sctk.alignments(said, heard)
    by_speaker = {speaker: own.counts for speaker, own in report.by_speaker().items()}
    assert by_speaker == sctk.counts_by_speaker(said, heard)


@pytest.mark.parametrize("n_words", [2, 200])
def test_a_long_transcripts_counts_are_sclites(tmp_path, n_words):
    said, heard, _ = write_trials(tmp_path, 0, n_words, n_speakers=1, n_each=1, lengths=[2500])
    assert {"s0": score(said, heard).counts} == sctk.counts_by_speaker(said, heard)


@pytest.mark.parametrize("seed", range(12))
def test_the_four_tests_are_sc_stats(tmp_path, seed):
    # Its binomial is wrong beyond 20 cases, and its rounding splits ties unless rates are exact.
    said, *systems = write_trials(tmp_path, seed, 50, n_speakers=8 + seed, n_each=2, lengths=[8])
    ours = compare(*(score(said, system) for system in systems))
    # It cuts z to two places, to look it up in a table.
    assert {test.test: (test.better, pytest.approx(test.p_value, abs=0.009)) for test in ours} == (
        sctk.significance(said, systems)
    )
