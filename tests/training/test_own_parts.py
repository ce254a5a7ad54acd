"""A toy language whose phones are tones, so that it trains in a moment."""

import lzma
import pickle
import re
from pathlib import Path

import numpy as np
import pytest
import soundfile

import tangora
from tangora.acoustic.hmm import CONTEXT_SHAPE, PAUSE
from tangora.errors import TangoraError
from tangora.training.gaussians import Moments
from tangora.training.questions import learned_questions

HERTZ = {"α": 300, "β": 700, "γ": 1400, "δ": 2800}
LEXICON = {"süß": "αβγ", "да": "γβα", "comma": "δαδ", "undo": "βδβ"}
FORMAT_3 = Path(__file__).parents[1] / "profile" / "formats-3" / "acoustic.safetensors.xz"
QUICK = {"n_prototypes": 24, "passes": (3, 2, 1), "least_frames": 10}


def loudest_band(vectors):
    return vectors.argmax(axis=1)


def say(text):
    rng, pause, time = np.random.default_rng(0), np.zeros(4_000), np.arange(1_600) / 16_000
    parts = [pause]
    for word in text.split():
        parts += [*(np.sin(2 * np.pi * HERTZ[phone] * time) for phone in LEXICON[word]), pause]
    samples = 0.3 * np.concatenate(parts)
    return (samples + rng.normal(0, 0.002, len(samples))).astype("f4")


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("tones"), np.random.default_rng(0)
    for number in range(12):
        text = " ".join(rng.permutation(list(LEXICON)))
        soundfile.write(folder / f"{number}.wav", say(text), 16_000)
        (folder / f"{number}.txt").write_text(text.title() + ".", "utf-8")
    lines = (f"{word} {' '.join(phones)}\n" for word, phones in LEXICON.items())
    (folder / "lexicon.txt").write_text("".join(lines), "utf-8")
    return folder


def train(corpus, *more, **parts):
    recipe = tangora.ClassicRecipe(**QUICK | parts)
    return tangora.train([corpus, *more], recipe=recipe, lexicon=corpus / "lexicon.txt")


@pytest.fixture(scope="module")
def model(corpus):
    train(corpus).save(corpus.with_name("tones.safetensors"))
    return corpus.with_name("tones.safetensors")


@pytest.mark.parametrize("search", ["beam", "stack"])
def test_english_commands_are_plain_words_in_another_language(model, search):
    recognizer = pickle.loads(pickle.dumps(tangora.Recognizer(model=model, search=search)))
    assert recognizer.transcribe(say("да comma süß süß undo")).text == "да comma süß süß undo"


def test_a_model_of_format_3_means_what_it_did(tmp_path):
    (tmp_path / "model").write_bytes(lzma.decompress(FORMAT_3.read_bytes()))
    model = tangora.AcousticModel.load(tmp_path / "model", quantizer=loudest_band)
    assert (model.lexicon.phones, model.lexicon["да"]) == (("SIL", *"αβγδ"), (bytes([3, 2, 1]),))
    assert tangora.Recognizer(model=model).transcribe(say("да süß undo")).text == "да süß undo"


def test_going_back_to_an_english_model_brings_back_the_trigram(model):
    english = tangora.Recognizer()
    back = english.with_model(tangora.AcousticModel.load(model)).with_model(english.model)
    assert back.expecting()[0].language is tangora.default_language_model()


def test_another_language_is_dictated_live(model):
    dictation = tangora.Dictation(tangora.Recognizer(model=model))
    updates = [*map(dictation.push, np.array_split(say("да comma süß"), 20)), dictation.finish()]
    assert "".join(update.text for update in updates) == "да comma süß"


@pytest.mark.parametrize("baseforms", ["fenonic", "whole-word"])
def test_other_baseforms_take_a_lexicon_too(corpus, tmp_path, baseforms):
    train(corpus, baseforms=baseforms).save(tmp_path / "model")
    assert tangora.Recognizer(model=tmp_path / "model").transcribe(say("да süß")).text == "да süß"


def test_a_language_models_capitals_and_a_word_list_are_matched_with_the_lexicon(model, tmp_path):
    language = tangora.train_language_model([["Да", "süß.", "comma", "other"]] * 2)
    (tmp_path / "words.txt").write_text("ДА\nsüß\n", "utf-8")
    recognizer = tangora.Recognizer(
        model=model, language_model=language, vocabulary=tmp_path / "words.txt"
    )
    assert {entry.token for entry in recognizer.expecting()[0].entries} == {"Да", "süß."}
    assert recognizer.transcribe(say("да süß")).text == "да süß"


def test_a_text_is_aligned_by_the_models_lexicon(model):
    recognizer = tangora.Recognizer().with_model(tangora.AcousticModel.load(model))
    letter = recognizer.align(say("süß да"), "Süß, да!")
    assert [word.spoken for word in letter.words] == ["süß", "да"]
    starts = [piece.start_seconds for piece in letter.pieces]
    assert (letter.text, starts) == ("Süß, да!", pytest.approx([0.25, 0.8], abs=0.06))


def test_an_explanation_has_the_models_own_phones_and_words(model, tmp_path):
    soundfile.write(audio := tmp_path / "a.wav", say("süß"), 16_000)
    explanation = tangora.explain(tangora.Recognizer(model=model), audio, "Süß.")
    tangora.save_explanation(explanation, tmp_path / "a.html")
    assert explanation.mistakes == []
    assert re.findall(">([αβγδ])<", (tmp_path / "a.html").read_text("utf-8")) == list("αβγ")


def test_what_cannot_be_trained_on_is_named(corpus, caplog):
    hurried = tangora.Recording(corpus / "0.wav", 0, 0.1, "да да да")
    train(corpus, hurried, tangora.Recording(corpus / "0.wav", text="да nein"))
    assert "as the lexicon lacks them: nein" in caplog.text
    assert f"too long for them: {corpus / '0.wav'}" in caplog.text


def test_what_needs_english_says_so(corpus, model, run, tmp_path):
    def refusal(*arguments):
        return run(*arguments, status=1).stderr

    train = "train", corpus, "-o", tmp_path / "model"
    assert "for another language, give --lexicon" in refusal(*train)
    learned = "--recipe", "learned", "--lexicon", corpus / "lexicon.txt"
    assert "only the classic recipe" in refusal(*train, *learned)
    own = corpus / "0.wav", "--model", model
    assert "takes no hints" in refusal("transcribe", *own, "--hint", "Anna")
    assert "enrolment is for English" in refusal("enroll", "ann", *own, "--recipe", "classic")
    with pytest.raises(TangoraError, match="a profile keeps only the built-in parts"):
        tangora.enroll("ann", corpus, recipe=tangora.ClassicRecipe(filterbank=np.eye(257)))


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"filterbank": np.ones((20, 257))}, "for 257 FFT bins"),
        ({"encoder": lambda features: features[1:]}, "a row of finite numbers for each frame"),
        ({"fit_quantizer": lambda *_: lambda v: np.full(len(v), 24)}, "from 0 to 23"),
        ({"fit_quantizer": lambda *_: lambda v: v[:, 0] * 0}, "whole numbers"),
        (
            {"fit_quantizer": lambda *_: tangora.Quantizer(np.eye(20), np.ones((24, 20)))},
            r"the shape \(1, 24, D\)",
        ),
    ],
)
def test_a_faulty_part_is_refused(corpus, parts, message):
    with pytest.raises(TangoraError, match=message):
        train(corpus, **parts)


def test_phones_that_sound_alike_are_asked_about_together():
    means = {1: 0.0, 2: 5.0, 3: 0.1, 4: 5.1}
    contexts = [np.ravel_multi_index((0, phone, 0, 1), CONTEXT_SHAPE) for phone in means]
    moments = Moments.of(np.array([[9.0], *zip(means.values())]), np.array([PAUSE, *contexts]))
    sets = [np.flatnonzero(row).tolist() for row in learned_questions(moments) if row.sum() > 1]
    assert sorted(sets) == [[1, 2, 3, 4], [1, 3], [2, 4]]
