import numpy as np
import pytest

import tangora
from tangora.profile.corrections import stored_corrections
from tangora.profile.store import Profile


@pytest.fixture(scope="module")
def recognizer():
    return tangora.Recognizer()


def chunks(samples, size):
    return np.split(samples, range(size, len(samples), size))


def timed(words):
    return [(word.spoken, word.start_seconds, word.end_seconds) for word in words]


@pytest.mark.parametrize("size", [479, 16_001, 10**7])
def test_with_no_bound_the_words_are_the_files(recognizer, sample_samples, size):
    dictation, letter = tangora.Dictation(recognizer), recognizer.transcribe(sample_samples)
    updates = [*map(dictation.push, chunks(sample_samples, size)), dictation.finish()]
    assert timed(word for update in updates for word in update.words) == timed(letter.words)
    assert "".join(update.text for update in updates) == letter.text
    assert len(updates[-1].words) < len(letter.words) / 4


def test_no_word_stays_tentative_beyond_the_delay(recognizer, sample_samples):
    dictation, ages = tangora.Dictation(recognizer, delay_seconds=0.5), []
    for chunk in chunks(sample_samples, 1_600):
        tentative = dictation.push(chunk).tentative
        ages += [dictation.seconds - word.end_seconds for word in tentative]
    assert 0 < max(ages) <= 0.6


def test_silence_and_nothing_give_no_words(recognizer):
    dictation = tangora.Dictation(recognizer)
    updates = [dictation.push(np.zeros(n, np.float32)) for n in (0, 48_000)]
    assert not any(update.words or update.text for update in [*updates, dictation.finish()])


@pytest.mark.parametrize("delay", [-1, float("nan")])
def test_a_delay_must_be_a_time(recognizer, delay):
    with pytest.raises(tangora.TangoraError, match="0 seconds or more"):
        tangora.Dictation(recognizer, delay_seconds=delay)


@pytest.mark.parametrize("samples", [np.zeros((9, 2)), np.zeros(9, "i2"), np.full(9, np.nan)])
def test_samples_must_be_mono_floats(recognizer, samples):
    with pytest.raises(tangora.TangoraError, match="finite floats"):
        tangora.Dictation(recognizer).push(samples)


def test_a_spoken_correction_teaches_until_it_is_undone(anna, spoken_edits):
    dictation, profile = tangora.Dictation(tangora.Recognizer(anna)), Profile.open(anna)

    def say(*lines):
        sound = np.concatenate([*map(spoken_edits.get, lines), np.zeros(24_000, np.float32)])
        return [dictation.push(chunk) for chunk in chunks(sound, 4_000)][-1].pending_text

    said = say("we will write on monday period", "correct write", "choose one")
    assert said == "We will right on Monday."
    assert [each.heard for each in stored_corrections(profile)] == ["write"]
    assert say("undo that") == "We will write on Monday."
    assert stored_corrections(profile) == []
