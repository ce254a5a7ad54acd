import itertools
import math
from collections import Counter

import pytest

from tangora.errors import TangoraError
from tangora.lexicon.graphones import Graphone
from tangora.lexicon.letter_to_sound import (
    LetterToSound,
    default_letter_to_sound,
    train_letter_to_sound,
)
from tangora.lexicon.phones import format_baseform, parse_baseform
from tools.recipes.letter_to_sound import held_out_words, word_errors

# A language in which "c" is S before "i" and K elsewhere.
SYLLABLES = {"ca": "K AA0", "ci": "S IY0", "ta": "T AA0", "ti": "T IY0", "xa": "K S AA0"}
TOY = {
    "".join(parts): (parse_baseform(" ".join(map(SYLLABLES.get, parts))),)
    for parts in itertools.product(SYLLABLES, repeat=3)
}


@pytest.fixture(scope="module")
def toy(tmp_path_factory):
    path = tmp_path_factory.mktemp("spelling") / "toy.safetensors"
    train_letter_to_sound(TOY, order=3).save(path)
    return LetterToSound.load(path)


def test_a_rule_carries_over_to_a_longer_word(toy):
    [(baseform, _)] = toy.pronounce("cixacaci")
    assert format_baseform(baseform) == "S IY0 K S AA0 K AA0 S IY0"


def test_the_search_agrees_with_scoring_every_reading(toy):
    model, exact = toy.model, Counter()
    readings = [[t for t in model.words if t.startswith(f"{letter}:")] for letter in "cica"]
    for tokens in itertools.product(*readings):
        state, total = model.start, 0.0
        for token in reversed(tokens):
            log_prob, state = model.score(state, model.ids[token])
            total += log_prob
        baseform = b"".join(Graphone.of_token(token).phones for token in tokens)
        exact[baseform] += math.exp(total + model.finish(state))

    guesses = toy.pronounce("cica", n=100)
    assert len(guesses) > 1
    assert guesses == sorted(guesses, key=lambda guess: -guess[1])
    expected = {baseform: math.log(prob / exact.total()) for baseform, prob in exact.items()}
    assert dict(guesses) == pytest.approx(expected, abs=1e-4)


def test_the_shipped_model_gets_most_unseen_words_right():
    assert word_errors(default_letter_to_sound(), held_out_words()[::20]).without_stress <= 0.3


@pytest.mark.parametrize(
    ("written", "plain"),
    [("Zoë", "zoe"), ("O’Neill", "o'neill"), ("Jean-Luc", "jeanluc"), ("Søren", "soren")],
)
def test_case_accents_and_hyphens_are_ignored(written, plain):
    model = default_letter_to_sound()
    assert model.pronounce(written, n=3) == model.pronounce(plain, n=3)


@pytest.mark.parametrize(
    ("word", "cause"),
    [
        ("", "no letters"),
        ("'-", "no letters"),
        ("東京", "cannot guess the sound of '東'"),
        ("Q3", "cannot guess the sound of '3'"),
        ("la" * 51, "at most 100 letters"),
    ],
)
def test_what_cannot_be_pronounced_is_refused(word, cause):
    with pytest.raises(TangoraError, match=cause):
        default_letter_to_sound().pronounce(word)
