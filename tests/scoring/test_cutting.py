import random

import pytest

from tangora.scoring import align_words, cutting


@pytest.mark.parametrize("n_words", [2, 5, 100])  # few words make many ties
@pytest.mark.parametrize("error_rate", [0, 0.1, 0.9])
def test_pieces_align_as_the_whole_does(monkeypatch, n_words, error_rate):
    rng = random.Random(0)
    monkeypatch.setattr(cutting, "_PIECE", 7)
    monkeypatch.setattr(cutting, "_FIRST_REACH", 2)
    n_cuts = 0
    for _ in range(20):
        said = rng.choices(range(n_words), k=rng.randint(60, 90))
        heard = []
        for word in said:
            wrong = rng.random() < error_rate
            heard += rng.choices(range(n_words), k=rng.randint(0, 2)) if wrong else [word]
        rng.choice([said, heard])[: rng.randint(0, 20)] = []
        words = [list(map(str, text)) for text in (said, heard)]
        monkeypatch.setattr(cutting, "_SHORT", 1000)
        whole = align_words(*words)
        monkeypatch.setattr(cutting, "_SHORT", 0)
        assert align_words(*words) == whole
        n_cuts += len(cutting.pieces(said, heard)) - 1
    assert n_cuts > 20
