import random

import pytest

from tangora.scoring import align_words, alignment, costs


@pytest.mark.parametrize("n_words", [2, 5, 100])  # few words make many ties
@pytest.mark.parametrize("error_rate", [0, 0.1, 0.9])
def test_a_few_rows_at_a_time_align_as_the_whole_table_does(monkeypatch, n_words, error_rate):
    rng = random.Random(0)
    monkeypatch.setattr(costs, "ROWS_APART", 7)
    monkeypatch.setattr(costs, "_BEAM", 3)
    for _ in range(40):
        said = rng.choices(range(n_words), k=rng.randint(60, 400))
        heard = []
        for word in said:
            wrong = rng.random() < error_rate
            heard += rng.choices(range(n_words), k=rng.randint(0, 2)) if wrong else [word]
        for text in said, heard:
            start = rng.choice([0, rng.randrange(100)])
            text[start : start + rng.choice([0, 20, 100])] = []
        words = [list(map(str, text)) for text in (said, heard)]
        monkeypatch.setattr(alignment, "ROWS_APART", 1000)
        whole = align_words(*words)
        monkeypatch.setattr(alignment, "ROWS_APART", 7)
        assert align_words(*words) == whole
