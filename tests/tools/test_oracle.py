import numpy as np
import pytest

import tangora
from tangora.scoring import score_texts
from tools.replication.oracle import oracle_errors


@pytest.fixture(scope="module")
def heard(sample_samples):
    """In noise, or the lattice would hold only the right words."""
    noise = np.random.default_rng(0).normal(0, 0.03, 4 * 16_000).astype(np.float32)
    return tangora.Recognizer().decode(sample_samples[: len(noise)] + noise)


@pytest.mark.parametrize("text", ["dear mister wilson", "here mr wilton come on in", "wilson", ""])
def test_the_oracle_is_the_best_of_all_the_strings(heard, text):
    strings = heard.lattice.n_best(10**4)
    assert 1 < len(strings) < 10**4
    hypotheses = (" ".join(heard.space.entries[n].spoken for n in found) for found, _ in strings)
    errors = [score_texts({"": text}, {"": each}).counts.n_errors for each in hypotheses]
    assert oracle_errors(heard, text) == min(errors)
