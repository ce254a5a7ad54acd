import random

import numpy as np
import pytest

from tangora.errors import TangoraError
from tangora.language.counting.estimation import train_language_model
from tangora.language.perplexity import perplexity
from tangora.language.personal import personalise
from tangora.text.normalise import sentences

GENERAL = "We thank you for the letter. The results of the test are good. Please send the report. "


@pytest.fixture(scope="module")
def base():
    return train_language_model(list(sentences(GENERAL * 3)))


def notes(n, seed):
    pick = random.Random(seed).choice
    return [
        f"Please test the {pick(['stent', 'graft'])} for Okonkwo. "
        f"We send you {pick(['good', 'the'])} results."
        for _ in range(n)
    ]


@pytest.mark.parametrize("n_documents", [2, 20])
def test_learning_helps_on_text_it_has_not_seen(base, total_probabilities, n_documents):
    learned = personalise(base, notes(n_documents, seed=0))
    assert "okonkwo" in learned.new_words
    assert set(learned.model.words) == {*base.words, *learned.new_words}
    assert learned.after.perplexity < learned.before.perplexity
    assert learned.after.n_unknown == learned.before.n_unknown
    np.testing.assert_allclose(total_probabilities(learned.model), 1, rtol=1e-4)

    unseen = list(sentences(" ".join(notes(10, seed=1))))
    after = perplexity(learned.model, unseen, vocabulary=base.words)
    assert after.perplexity < 0.8 * perplexity(base, unseen).perplexity


def test_the_report_counts_words_that_only_the_held_back_part_has(base):
    learned = personalise(base, ["The stent."] * 4 + ["The stent, the graft."])
    assert (learned.before.n_unknown, learned.n_unknown_after) == (3, 2)
    assert learned.new_words == ("stent", "graft")


def test_too_little_text(base):
    with pytest.raises(TangoraError, match="too little text"):
        personalise(base, ["Hello.", "***"])
