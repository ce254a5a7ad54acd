from functools import cache

import numpy as np
import pytest

import tangora
from tangora.acoustic.graph import text_graph
from tangora.acoustic.hmm import PAUSE, PhoneHmms, contexts_of
from tangora.acoustic.trellis import forward_backward
from tangora.audio.reading import read_samples
from tangora.frontend.ear import critical_bands
from tangora.frontend.spectrum import band_power
from tangora.lexicon.dictionary import cmudict
from tangora.profile.words import OwnWord
from tangora.training.baseforms import fenonic_models
from tangora.training.baum_welch import LabelledSpeech
from tangora.training.classic import ClassicRecipe, train_classic
from tangora.training.corpus import Utterance

DIGITS = "zero one two three four five six seven eight nine".split()


@cache
def takes(data, part):
    found = tangora.find_recordings([data / "digits" / f"theo-{part}.tsv"])
    return [(read_samples(take), take.text) for take in found]


@cache
def trained(data, recipe, said_once=()):
    chosen = [take for take in takes(data, "train")[::2] if take[1] not in said_once]
    chosen += [take for take in takes(data, "train")[::20] if take[1] in said_once]
    utterances = [
        Utterance(band_power(samples, critical_bands()), [cmudict()[text]])
        for samples, text in chosen
    ]
    return train_classic(utterances, recipe)


def of_digits(model, **options):
    vocabulary = {digit: OwnWord(digit) for digit in DIGITS}
    return tangora.Recognizer(
        model=model, language_model="uniform", vocabulary=vocabulary, **options
    )


def n_errors(recognizer, data):
    """Of 50."""
    heard = [(recognizer.recognize(samples), text) for samples, text in takes(data, "test")]
    return sum([word.spoken for word in words] != [text] for words, text in heard)


@pytest.mark.parametrize(
    "recipe",
    [
        ClassicRecipe(),
        ClassicRecipe(baseforms="fenonic"),
        ClassicRecipe(baseforms="whole-word"),
        ClassicRecipe(n_prototypes=32, n_codebooks=3, ear=False),
    ],
)
def test_each_recipe_learns_a_real_speakers_digits_and_is_stored(data, tmp_path, recipe):
    trained(data, recipe).save(tmp_path / "model")
    model = tangora.AcousticModel.load(tmp_path / "model")
    assert ClassicRecipe.of(model) == recipe
    np.testing.assert_allclose(np.exp(model.tables.factors).sum(axis=1), 1, atol=1e-4)
    assert n_errors(of_digits(model), data) <= 3
    assert n_errors(of_digits(model, search="stack"), data) <= 3


def test_one_take_of_a_word_makes_its_fenonic_baseform(data):
    rare = tuple(DIGITS[::3])
    recognizer = of_digits(trained(data, ClassicRecipe(baseforms="fenonic"), said_once=rare))
    assert all(recognizer.model.hmms.heard.keys() & cmudict()[word] for word in rare)
    heard = [(recognizer.recognize(sound), text) for sound, text in takes(data, "test")]
    n_right = sum(text in rare and [w.spoken for w in words] == [text] for words, text in heard)
    assert n_right >= 16  # of 20, where guessing gives 2


def test_an_unheard_word_is_spelled_with_the_fenones_of_its_phones():
    """Here a phone's symbol is known, and always the same."""
    rng, hmms = np.random.default_rng(0), PhoneHmms.monophones()

    def sounds(word):
        return hmms.states(contexts_of(cmudict()[word][0]))

    words = ["cat", "tab", "bat"] * 8
    strings = [
        np.repeat([PAUSE] * 3 + [*sounds(word)] + [PAUSE] * 3, rng.integers(5, 8, 15))
        for word in words
    ]
    speech = LabelledSpeech(
        [[cmudict()[word]] for word in words], [s.astype("u1")[:, None] for s in strings], 118
    )
    alignments = speech.aligned(hmms, speech.counted(strings, hmms.n_states))
    fenonic, outputs = fenonic_models(speech, hmms, alignments)
    assert cmudict()["cat"][0] in fenonic.heard
    assert cmudict()["back"][0] not in fenonic.heard
    for word in ("cat", "back"):
        likeliest = outputs[0].argmax(axis=0)[fenonic.chain(cmudict()[word][0]).states]
        assert list(dict.fromkeys(likeliest)) == sounds(word).tolist()


@pytest.mark.parametrize("baseforms", ["phonetic", "fenonic"])
def test_hmmlearn_scores_an_exported_word_as_we_do(data, baseforms):
    pytest.importorskip("hmmlearn")
    recognizer = of_digits(trained(data, ClassicRecipe(baseforms=baseforms)))
    symbols = recognizer.symbols(takes(data, "test")[0][0])
    graph = text_graph([cmudict()["zero"]], recognizer.model.hmms)
    ours = forward_backward(graph, recognizer.model.tables.table[0][symbols[:, 0]]).log_prob
    hmm = tangora.to_hmmlearn(recognizer, "Zero")
    assert hmm.score(np.vstack([symbols, [hmm.n_features - 1]])) == pytest.approx(ours, abs=1e-3)


def test_only_a_model_with_one_symbol_a_frame_is_exported():
    pytest.importorskip("hmmlearn")
    with pytest.raises(tangora.TangoraError, match="one codebook"):
        tangora.to_hmmlearn(tangora.Recognizer(), "zero")


def test_enrolling_again_keeps_the_parts_that_were_chosen(run, sample):
    parts = "--baseforms", "fenonic", "--codebooks", 2, "--prototypes", 16
    run("enroll", "anna", sample, "--recipe", "classic", *parts)
    run("enroll", "anna")
    assert ClassicRecipe.of(tangora.Recognizer("anna").model) == ClassicRecipe(16, 2, "fenonic")


def test_a_damaged_model_is_made_again(run, sample, home):
    run("enroll", "anna", sample, "--recipe", "classic")
    next(home.rglob("acoustic*.safetensors")).write_bytes(b"damaged")
    run("enroll", "anna")
    assert tangora.Recognizer("anna").model.recipe == "classic"


def test_parts_that_cannot_be_had_are_refused(run, sample):
    assert "need --recipe classic" in run("enroll", "a", sample, "--codebooks", 2, status=2).stderr
    too_many = "--recipe", "classic", "--prototypes", 257
    assert "2 to 256 prototypes" in run("enroll", "a", sample, *too_many, status=1).stderr
