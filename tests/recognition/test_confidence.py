"""Wrong words are doubted. The errors are forced, so that no particular mistake is relied on."""

from difflib import SequenceMatcher

import numpy as np
import pytest

import tangora
from tangora.document.letter import DOUBTFUL_BELOW, single_words

WITHHELD = {"wilson", "letter", "march", "happy", "office", "tuesday", "morning", "possible"}


@pytest.fixture(params=["fast", "best"])
def quality(request):
    if request.param == "best":
        request.getfixturevalue("whisper")
    return request.param


def confidences(recognitions, sample):
    """Those of the right words, and those of the wrong ones."""
    said, right, wrong = sample.with_suffix(".txt").read_text().split(), [], []
    for heard in recognitions:
        words = [part for word in heard for part in single_words(word)]
        matcher = SequenceMatcher(None, said, [word.spoken for word in words], autojunk=False)
        for kind, _, _, first, end in matcher.get_opcodes():
            (right if kind == "equal" else wrong).extend(w.confidence for w in words[first:end])
    assert min(len(right), len(wrong)) >= 6
    return np.array(right), np.array(wrong)


def share_in_order(right, wrong):
    """Of all pairs of a wrong word and a right one. Chance gives a half."""
    return (wrong[:, None] < right).mean()


def test_what_is_written_for_an_unknown_word_is_less_sure(quality, sample, tmp_path):
    words = {*tangora.default_language_model().commonest(5000), "twelfth", "johnson"} - WITHHELD
    (tmp_path / "words.txt").write_text("\n".join(sorted(filter(str.isalpha, words))))
    recognizer = tangora.Recognizer(quality=quality, vocabulary=tmp_path / "words.txt")
    right, wrong = confidences([recognizer.recognize(sample)], sample)
    assert share_in_order(right, wrong) > 0.8
    assert wrong.mean() < right.mean() - 0.1


def test_what_is_misheard_in_noise_is_doubted(quality, sample, sample_samples):
    recognizer, rng = tangora.Recognizer(quality=quality), np.random.default_rng(0)
    noises = (rng.normal(0, gain * sample_samples.std(), len(sample_samples)) for gain in (1, 2, 3))
    right, wrong = confidences((recognizer.recognize(sample_samples + n) for n in noises), sample)
    assert share_in_order(right, wrong) > 0.75
    assert np.median(wrong) < 0.6
    assert np.median(right) > DOUBTFUL_BELOW
