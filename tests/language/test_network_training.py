import itertools
import random
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from tangora.errors import TangoraError
from tangora.language.counting.estimation import train_language_model
from tangora.language.files import load_any_language_model, load_language_model
from tangora.language.mixed import MixedModel
from tangora.language.neural import training
from tangora.language.neural.batches import Batches
from tangora.language.neural.model import NeuralModel
from tangora.language.neural.networks import FeedForward, Lstm, Rnn, Transformer
from tangora.language.neural.training import TrainingConfig, train_network
from tangora.language.prediction import predict_next
from tangora.storage import save_arrays

pytest.importorskip("torch", reason="install the extra `neural`")

SMALL, BRIEFLY = Lstm(8, 8), TrainingConfig(epochs=2)


@pytest.fixture(scope="module")
def text(babble):
    return babble(60, seed=0, n_words=20)


@pytest.fixture(scope="module")
def model(text):
    return train_network(text, SMALL, BRIEFLY)


@pytest.mark.parametrize("kind", [FeedForward, Rnn, Lstm, Transformer])
def test_it_learns_what_no_trigram_can(kind):
    pairs = [["he", "who", "always", "runs"], ["they", "who", "always", "run"]]
    text = random.Random(0).choices(pairs, k=300)
    model = train_network(text, kind(32, 32), TrainingConfig(3, dropout=0))
    for *history, verb in pairs:
        assert predict_next(model, ["<s>", *history])[verb] > 0.8


def stopping_after(n_batches):
    counted = itertools.count()

    def progress(batches, *_):
        for batch in batches:
            if next(counted) == n_batches:
                raise KeyboardInterrupt
            yield batch

    return progress


def test_a_broken_run_ends_on_the_weights_of_an_unbroken_one(tmp_path, monkeypatch, text, model):
    monkeypatch.setattr(training, "_CHECKPOINT_SECONDS", 0)
    options = {"checkpoint": tmp_path / "checkpoint"}
    for n_batches in (1, 5, 12):
        with pytest.raises(KeyboardInterrupt):
            train_network(text, SMALL, BRIEFLY, progress=stopping_after(n_batches), **options)
    epochs = []
    # Too few to start afresh.
    options |= {"progress": stopping_after(14), "report": epochs.append}
    resumed = train_network(text, SMALL, BRIEFLY, **options)
    np.testing.assert_equal(resumed.weights, model.weights)
    assert [epoch.number for epoch in epochs] == [1, 2]


def test_another_seed_gives_another_network(text, model):
    other = train_network(text, SMALL, replace(BRIEFLY, seed=1))
    assert not np.allclose(other.weights["exit"], model.weights["exit"], atol=0.01)


def test_a_checkpoint_is_only_for_its_own_run(tmp_path, text):
    path = tmp_path / "checkpoint"
    train_network(text, SMALL, BRIEFLY, checkpoint=path)
    for other in [(text[1:], SMALL, BRIEFLY), (text, Rnn(8, 8), BRIEFLY), (text, SMALL)]:
        with pytest.raises(TangoraError, match="other text or settings"):
            train_network(*other, checkpoint=path)
    path.write_bytes(path.read_bytes()[:-1] + b"\1")
    with pytest.raises(TangoraError, match="damaged"):
        train_network(text, SMALL, BRIEFLY, checkpoint=path)


def test_the_epoch_that_predicts_held_out_text_best_is_kept():
    epochs, held_out = [], [["b", "a"]]
    model = train_network([["a", "b"]] * 99, SMALL, held_out=held_out, report=epochs.append)
    figures = [epoch.held_out_perplexity for epoch in epochs]
    assert np.exp(-model.score_text(held_out)[1:].mean()) == pytest.approx(min(figures))
    assert min(figures) < figures[-1]


@pytest.mark.parametrize("shortlist", [1, 100])
def test_perplexity_in_training_is_of_words_even_if_they_share_a_vector(babble, shortlist):
    text, epochs = babble(300, seed=0, n_words=20), []
    unmoved = TrainingConfig(1, dropout=0, learning_rate=1e-6, shortlist=shortlist)
    train_network(text, SMALL, unmoved, held_out=text, report=epochs.append)
    assert epochs[0].training_perplexity == pytest.approx(epochs[0].held_out_perplexity, rel=0.05)


@pytest.mark.parametrize("size", ["width", "hidden", "layers", "window"])
def test_a_size_that_no_memory_holds_is_refused(size):
    with pytest.raises(TangoraError, match=f"{size} must be .* to 16,384"):
        Transformer(**{size: 10**8})


def test_half_the_text_loses_its_punctuation():
    rows = np.tile([0, 1, 2, 3], 20_000)
    batches = Batches(rows, rows == 2, seed=0)
    counts = np.bincount(np.ravel([batch[:, 1:] for batch in batches.of_epoch(0)]))
    assert counts / 20_000 == pytest.approx([1, 1, 0.5, 1], abs=0.06)


def test_one_word_is_enough_text():
    model = train_network([["hello"]], SMALL, BRIEFLY)
    assert sum(predict_next(model, []).values()) == pytest.approx(1)


def test_a_damaged_or_newer_file_is_refused(tmp_path, monkeypatch, text, model):
    path, (arrays, settings) = tmp_path / "model", model.pack()
    save_arrays(path, model.KIND, 1, arrays, **settings | {"network": "rnn"})
    with pytest.raises(TangoraError, match="model: damaged"):
        load_any_language_model(path)
    for whole in (model, MixedModel((train_language_model(text), model), (0.5, 0.5))):
        with monkeypatch.context() as patch:
            patch.setattr(NeuralModel, "VERSION", 2)
            whole.save(path)
        with pytest.raises(TangoraError, match="model: written by a newer release"):
            load_any_language_model(path)
    model.save(path)
    with pytest.raises(TangoraError, match="give this to --rescore"):
        load_language_model(path)


def test_without_pytorch_it_scores_and_says_how_to_train(tmp_path, text, model):
    model.save(tmp_path / "model")
    script = f"""
import sys
sys.modules["torch"] = None
import tangora
model = tangora.load_any_language_model(sys.argv[1])
print(model.score_continuations(["<s>"], [{text[0]}])[0].sum())
for needy in (
    lambda: tangora.train_network([["a"]], tangora.Rnn()),
    lambda: tangora.load_any_language_model("hf:distilbert/distilgpt2"),
):
    try:
        needy()
    except tangora.TangoraError as error:
        print(error)
"""
    printed = subprocess.check_output([sys.executable, "-c", script, tmp_path / "model"], text=True)
    score, training_error, loading_error = printed.splitlines()
    assert float(score) == pytest.approx(model.score_text(text[:1])[:-1].sum(), abs=0.02)
    assert "pip install '.[neural]'" in training_error
    assert "pip install '.[pretrained]'" in loading_error
