import numpy as np
import pytest

from tangora.errors import TangoraError
from tangora.language.counting.estimation import LanguageConfig, train_language_model
from tangora.language.counting.model import NgramModel
from tangora.language.files import load_language_model, save_language_model
from tangora.language.perplexity import perplexity


def state_after(model, text):
    state = model.start
    for word in text.split():
        state = model.score(state, model.ids[word])[1]
    return state


def test_histories_merge_once_their_difference_cannot_matter():
    model = train_language_model([s.split() for s in ("a b c d", "e b c f", "g c")])
    assert state_after(model, "a b") != state_after(model, "e b")
    assert state_after(model, "a b c") == state_after(model, "e b c")
    assert state_after(model, "a c") == state_after(model, "d c")  # neither pair was ever seen
    assert state_after(model, "a <unk>") == 0


def test_uniform():
    model = NgramModel.uniform(["yes", "no", "yes", "maybe"])
    assert model.score(model.start, model.ids["no"]) == (pytest.approx(np.log(1 / 4)), model.start)
    assert model.finish(model.start) == 0
    assert model.commonest(9) == ["yes", "no", "maybe"]
    with pytest.raises(IndexError):
        model.score(model.start, len(model.words))


@pytest.mark.parametrize("name", ["model", "model.arpa", "model.arpa.gz", "model.arpa.xz"])
@pytest.mark.parametrize("order", [1, 2, 3, 5])
def test_saved_models_round_trip(tmp_path, babble, name, order):
    model = train_language_model(babble(200, seed=0, prefix="é"), LanguageConfig(order))
    save_language_model(model, tmp_path / name)
    loaded = load_language_model(tmp_path / name)
    assert (loaded.words, loaded.order) == (model.words, order)
    for ours, theirs in zip(model.table, loaded.table, strict=True):
        assert ours.dtype == theirs.dtype
        np.testing.assert_allclose(theirs, ours, rtol=1e-3 * (ours.dtype.kind == "f"), atol=1e-6)


def test_a_damaged_file_is_named(tmp_path):
    NgramModel.uniform("abc").save(tmp_path / "model")
    (tmp_path / "model").write_bytes((tmp_path / "model").read_bytes()[:-5])
    with pytest.raises(TangoraError, match="model: damaged"):
        load_language_model(tmp_path / "model")


def test_perplexity_counts_unknown_words_and_does_not_score_them():
    model, text = NgramModel.uniform("abc"), [["a", "stranger", "b", "<comma>", "c"]]
    result = perplexity(model, text, punctuation=False)
    assert (result.vocabulary_size, result.n_tokens, result.n_unknown) == (3, 4, 1)
    assert result.perplexity == pytest.approx(4 ** (3 / 4))  # the sentence end is free
    assert perplexity(model, text, vocabulary=["a"]).n_unknown == 4
