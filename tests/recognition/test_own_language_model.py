import math
import pickle
import re
from pathlib import Path

import numpy as np
import pytest
import soundfile

import tangora

PAGE = Path(__file__).parents[2] / "docs" / "language-model.md"


class Speller:
    """Tells apart words that sound alike, by looking further back than the search's stand-in."""

    def __init__(self, after_happy_to, more_words=()):
        self.wanted = after_happy_to
        self.words = ["happy", "to", "meet", "meat", "mete", "you", *more_words]

    def log_prob(self, history, word):
        is_decided = history[-2:] == ["happy", "to"] and word in ("meet", "meat", "mete")
        return -math.inf if is_decided and word != self.wanted else -math.log(len(self.words))


def spoken(recognizer, samples):
    return " ".join(word.spoken for word in recognizer.recognize(samples))


@pytest.fixture(params=["fast", "best"])
def quality(request):
    if request.param == "best":
        request.getfixturevalue("whisper")
    return request.param


@pytest.fixture(scope="module")
def phrase(said):
    return np.concatenate([said(word) for word in ("happy", "to", "meet", "you")])


def test_the_manuals_example(quality, said, tmp_path, monkeypatch, capsys):
    section = PAGE.read_text("utf-8").partition("## Your own model")[2]
    monkeypatch.chdir(tmp_path)
    samples = np.concatenate([said(word) for word in ("meet", "tuesday", "morning")])
    soundfile.write("note.wav", samples, 16_000)
    exec(re.search(r"```python\n(.*?)```", section, re.DOTALL)[1], names := {})
    assert capsys.readouterr().out.strip() == "Meet Tuesday morning."
    assert names["recognizer"].quality == quality


@pytest.mark.parametrize("wanted", ["meat", "mete"])
def test_the_model_decides(quality, phrase, wanted):
    recognizer = tangora.Recognizer(language_model=Speller(wanted), quality=quality)
    assert spoken(pickle.loads(pickle.dumps(recognizer)), phrase) == f"happy to {wanted} you"


def test_a_rare_word_of_a_large_model_is_proposed(phrase):
    more = tangora.default_language_model().commonest(2000)[1500:]
    recognizer = tangora.Recognizer(language_model=Speller("mete", more))
    assert spoken(recognizer, phrase) == "happy to mete you"


def test_with_the_stack_search_and_another_rescorer(phrase):
    own = Speller("meat")
    assert "meat" in spoken(tangora.Recognizer(language_model=own, search="stack"), phrase)
    both = tangora.Recognizer(language_model=own, rescore=Speller("mete"), rescore_weight=0.9)
    assert "mete" in spoken(both, phrase)


@pytest.mark.parametrize("role", ["language_model", "rescore"])
def test_an_object_that_lacks_something_is_refused_at_once(role):
    with pytest.raises(tangora.TangoraError, match="dict is not a language model: it needs"):
        tangora.Recognizer(**{role: {"a": 0.5}})
