import gc
import weakref
from dataclasses import replace

import numpy as np
import pytest
import soundfile

import tangora
from tangora.frontend.adaptation import Adaptation
from tangora.frontend.spectrum import band_power
from tangora.language.counting.arpa import write_arpa
from tangora.model import AcousticModel, starter_model
from tangora.scoring import count_errors


@pytest.fixture(scope="module")
def recognizer():
    return tangora.Recognizer()


@pytest.fixture(scope="module")
def whole(recognizer, sample_samples):
    return recognizer.decode(sample_samples)


@pytest.fixture(scope="module")
def noisy(recognizer, sample_samples):
    """A recognition that has rivals, however good the starter is."""
    noise = np.random.default_rng(0).normal(0, sample_samples.std(), len(sample_samples))
    return recognizer.decode(sample_samples + noise)


def spoken(words):
    return [word.spoken for word in words]


def test_a_stream_gives_the_words_of_the_file(recognizer, sample_samples, whole):
    stream, counts = recognizer.stream(), []
    for chunk in np.array_split(sample_samples, 70):
        stream.push(chunk)
        counts.append(len(stream.partial()))
    assert spoken(stream.finish().words) == spoken(whole.words)
    assert 0 < counts[20] < counts[40] < counts[60]


def test_words_are_in_order_and_their_probabilities_add_up(noisy):
    times = [time for word in noisy.words for time in (word.start_seconds, word.end_seconds)]
    assert times == sorted(times)
    assert any(word.alternatives for word in noisy.words)
    for word in noisy.words:
        assert 0 < word.confidence + sum(other.confidence for other in word.alternatives) <= 1


def test_the_n_best_list_begins_with_the_transcript(noisy):
    strings, scores = zip(*noisy.n_best(5), strict=True)
    assert strings[0] == [word.token for word in noisy.words]
    assert len(set(map(tuple, strings))) == 5
    assert list(scores) == sorted(scores, reverse=True)


def test_level_and_dc_offset_change_little(recognizer, sample_samples, whole):
    changed = spoken(recognizer.recognize(sample_samples / 30 + 0.1))
    assert count_errors(spoken(whole.words), changed).n_errors <= 2


def test_word_times_do_not_drift_in_an_hour_of_silence(sample_lines, tmp_path):
    """A long pause changes the front end's running level, which may move the odd boundary."""
    recognizer, speech = tangora.Recognizer(vocabulary=300), sample_lines[1][1]
    times = []
    for seconds in 3, 3600:
        with soundfile.SoundFile(tmp_path / "a.flac", "w", 16_000, 1) as file:
            for part in speech, np.zeros(seconds * 16_000, np.int16), speech:
                file.write(part)
        words = recognizer.recognize(tmp_path / "a.flac")
        spans = np.array([(word.start_seconds, word.end_seconds) for word in words])
        times.append(np.where(spans > seconds + len(speech) / 16_000, spans - seconds, spans))
    assert len(times[0]) > 12
    shifts = (times[1] - times[0])[len(times[0]) // 2 :]
    assert abs(shifts.mean()) < 0.01
    assert (abs(shifts) < 0.031).mean() > 0.9


def test_alignment_agrees_with_recognition_and_keeps_the_text(recognizer, sample, whole):
    text = sample.with_suffix(".txt").read_text().replace("march twelfth", "March 12th")
    letter = recognizer.align(sample, text)
    assert letter.text == text.strip()
    piece = next(piece for piece in letter.pieces if piece.text == "March")
    heard = next(word for word in whole.words if word.spoken == "march")
    assert piece.start_seconds == pytest.approx(heard.start_seconds, abs=0.05)
    assert piece.end_seconds == pytest.approx(heard.end_seconds, abs=0.05)


def test_a_hint_gives_its_spelling_but_a_wrong_one_changes_nothing(recognizer, sample, whole):
    assert "Jonson" in recognizer.transcribe(sample, hints=["Jonson"]).text
    wrong = recognizer.decode(sample, hints=["Watson", "Maria", "Thursday", "Nguyen"])
    assert spoken(wrong.words) == spoken(whole.words)


def test_the_context_brings_its_names(recognizer, sample):
    context = "Please write to Mary Jonsson. Mary Jonsson is our buyer."
    assert "Mary Jonsson" in recognizer.transcribe(sample, context=context).text


def test_a_context_with_no_new_word_shares_the_usual_search(recognizer):
    assert recognizer.expecting(context="Thank you, John.")[0] is recognizer.expecting()[0]


def test_an_arpa_file_of_another_order_decodes(tmp_path, sample):
    text = tangora.read_sentences([sample.with_suffix(".txt")], tokenised=True)
    write_arpa(tangora.train_language_model(text, tangora.LanguageConfig(5)), tmp_path / "a.arpa")
    words = tangora.Recognizer(language_model=tmp_path / "a.arpa").recognize(sample)
    assert spoken(words) == [word for line in text for word in line]


def test_a_saved_model_scores_the_same(tmp_path):
    starter_model().save(tmp_path / "model")
    power = np.random.default_rng(0).random((50, 40), np.float32)
    before, after = (
        model.tables.score(model.labeler(power))
        for model in (starter_model(), AcousticModel.load(tmp_path / "model"))
    )
    np.testing.assert_array_equal(before, after)


def test_the_tables_score_as_the_network_does(sample_samples):
    model = starter_model()
    labeler, weights = model.labeler, model.labeler.encoder.weights
    power = band_power(sample_samples, labeler.filterbank)
    vectors = labeler.encoder(Adaptation(labeler.mean).push(power))
    error = model.tables.score(labeler(power)) - vectors @ weights["states"] - model.tables.bias
    assert error.std(axis=1).mean() < 0.6  # nats; a shift of a whole frame is of no account


def test_a_recognizer_that_is_dropped_is_freed_at_once(recognizer, sample_lines):
    """A server makes one for each correction, and the command line seldom collects cycles."""

    def use(recognizer):
        recognizer.transcribe(sample_lines[0][1], hints=["Okafor"])
        dictation = tangora.Dictation(recognizer)
        dictation.push(sample_lines[0][1])
        dictation.finish()
        return [weakref.ref(each) for each in (recognizer, recognizer.expecting()[0])]

    use(recognizer)  # compiling a kernel leaves cycles that hold its callers
    gc.disable()
    try:
        assert [each() for each in use(tangora.Recognizer())] == [None, None]
    finally:
        gc.enable()


@pytest.mark.parametrize(
    "samples",
    [np.zeros(1600, np.int16), np.zeros((1600, 2), np.float32), np.full(1600, np.nan, np.float32)],
)
def test_samples_are_refused_alike_wherever_they_come_in(recognizer, samples):
    doors = recognizer.transcribe, recognizer.symbols, recognizer.stream().push
    for door in (*doors, tangora.Dictation(recognizer).push):
        with pytest.raises(tangora.TangoraError, match="one channel of finite floats"):
            door(samples)


def test_another_model_is_searched_as_the_first_was(recognizer, sample_lines):
    settings = replace(recognizer.model.tuning.search, beam=11.0)
    choices = {"vocabulary": 300, "language_model": "uniform", "settings": settings}
    other = replace(recognizer.model)
    moved = tangora.Recognizer(search="stack", **choices).with_model(other)
    space, _ = moved.expecting()
    assert moved.model is other
    assert space.settings == settings
    sound = sample_lines[0][1][:48_000]
    direct = tangora.Recognizer(search="stack", model=other, **choices)
    assert moved.recognize(sound) == direct.recognize(sound)
    assert moved._stack
