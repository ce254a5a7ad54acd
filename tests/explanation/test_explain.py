import math
from dataclasses import replace

import lxml.html
import numpy as np
import pytest
import soundfile

import tangora
from tangora.explanation import account
from tangora.explanation.mistakes import Cause, _runs_of_errors
from tangora.explanation.orders import shares_by_order
from tangora.explanation.rescoring import Substituter
from tangora.model import starter_model

TEXT = "thank you for your letter"


@pytest.fixture(scope="module")
def recording(tmp_path_factory, said):
    path = tmp_path_factory.mktemp("explain") / "<b>thanks.wav"
    # Silence at each end, since only the search looks beyond the recording.
    speech = np.pad(np.concatenate([said(word) for word in TEXT.split()]), 4_800)
    soundfile.write(path, speech, 16_000)
    return path


@pytest.fixture(scope="module")
def recognizer():
    return tangora.Recognizer(vocabulary=3000)


def test_the_shares_of_the_orders_are_the_terms_of_the_interpolation():
    sentences = [text.split() for text in ("a b c", "a b d", "e b c", "c c c")]
    weights = (0.5, 0.3, 0.2)
    config = tangora.LanguageConfig(smoothing="jelinek-mercer", weights=weights, markers=False)
    language = tangora.train_language_model(sentences, config)
    state = 0
    for word in "ab":
        state = language.score(state, language.ids[word])[1]
    terms = np.array([0.2 * 5 / 12, 0.3 * 2 / 3, 0.5 * 1 / 2])
    shares = shares_by_order(language, state, language.ids["c"])
    np.testing.assert_allclose(shares, terms / terms.sum(), atol=1e-5)


@pytest.mark.parametrize(
    ("reference", "right", "cause"),
    [
        ("thank you for your ledger", ("ledger",), Cause.VOCABULARY),
        ("thank you for your support", ("support",), Cause.SOUND),
        ("thank you four your letter", ("four",), Cause.LANGUAGE),
        ("thank you for letter", (), Cause.SOUND),
        ("thank you very much for your letter", ("very", "much"), Cause.SOUND),
    ],
)
def test_why_the_reference_lost(recognizer, recording, reference, right, cause):
    (mistake,) = tangora.explain(recognizer, recording, reference).mistakes
    assert (mistake.said, mistake.cause) == (right, cause)


def test_errors_that_a_wider_beam_mends_are_blamed_on_pruning(recognizer, recording):
    assert tangora.explain(recognizer, recording, TEXT).mistakes == []
    narrow = replace(starter_model().tuning.search, beam=1.5, foresight=0.0)
    hasty = tangora.Recognizer(vocabulary=3000, settings=narrow)
    assert {each.cause for each in tangora.explain(hasty, recording, TEXT).mistakes} == {"pruned"}


def test_rescoring_agrees_with_the_search(recording):
    wide = replace(
        starter_model().tuning.search, beam=25, word_beam=25, lattice_beam=15, longest_step=1
    )
    recognizer = tangora.Recognizer(vocabulary=1000, settings=wide)
    result = recognizer.decode(recording)
    substituter = Substituter(recognizer, result, recognizer.symbols(recording))
    for place, entry in enumerate(substituter.heard):
        log_prob, shares = substituter.language(place, entry)
        assert log_prob == pytest.approx(substituter.arcs["language"][place], abs=1e-3)
        assert math.fsum(shares) == pytest.approx(1)
    best, *others = result.lattice.n_best(4)
    for entries, log_prob in others:
        margin = substituter.margin(0, len(best.entries), [[entry] for entry in entries])
        assert sum(margin) == pytest.approx(log_prob - best.log_prob, abs=0.05)


def test_a_phrase_is_right_only_as_a_whole():
    heard = ["dear", "new paragraph", "sir", "new line"]
    runs = _runs_of_errors(heard, "oh dear new paragraph sir new wine".split())
    assert list(runs) == [(range(0), ("oh",)), (range(3, 4), ("new", "wine"))]


def test_a_spelling_that_sounds_the_same_is_no_error():
    heard = ["mr", "lee", "at", "p", "m", "dr", "who"]
    runs = _runs_of_errors(heard, "mister lee at p.m. doctor no mrs".split())
    assert list(runs) == [(range(6, 7), ("no", "mrs"))]
    assert not list(_runs_of_errors(["dear", "dr patel"], ["dear", "dr", "patel"]))


def test_an_obscene_word_is_offered_only_if_it_was_said(recording, tmp_path):
    words = [*TEXT.split(), "ledger\tL EH1 T ER0", "shit\tL EH1 T ER0"]
    (tmp_path / "words.txt").write_text("\n".join(words))
    wide = replace(starter_model().tuning.search, beam=40, word_beam=40, lattice_beam=30)
    recognizer = tangora.Recognizer(vocabulary=tmp_path / "words.txt", settings=wide)
    last = tangora.explain(recognizer, recording).words[-1]
    for offered in last.candidates, last.word.alternatives:
        assert {"ledger", "shit"} & {each.spoken for each in offered} == {"ledger"}
    last = tangora.explain(recognizer, recording, "thank you for your shit").words[-1]
    assert "shit" in [each.spoken for each in last.candidates]


def test_an_empty_reference_makes_every_word_an_error(run, recording, tmp_path):
    (tmp_path / "said.txt").write_text("\r\n")
    options = "--reference", tmp_path / "said.txt", "-o", tmp_path / "a.html", "--vocabulary", 3000
    run("explain", recording, *options)
    errors = lxml.html.parse(tmp_path / "a.html").getroot().get_element_by_id("errors")
    assert TEXT in " ".join(errors.text_content().split())


def test_the_page_stands_alone_and_keeps_text_as_text(run, recording, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "said.txt").write_text("Thank you four your letter.")
    run("explain", recording, "--reference", "said.txt", "--vocabulary", 3000)
    page = lxml.html.parse(tmp_path / "<b>thanks.html").getroot()
    assert page.findtext(".//h1") == "<b>thanks.wav"
    assert [heading.text.strip() for heading in page.iter("h3")] == TEXT.split()
    assert "outscored on language" in page.get_element_by_id("errors").text_content()
    assert "four ✓" in page.get_element_by_id("word-2").text_content()
    assert not page.xpath("//script | //link | //*[@src]")
    assert all(link.startswith(("#", "data:image/png")) for link in page.xpath("//@href"))


@pytest.mark.parametrize("n_samples", [1, 16_000])
def test_silence_has_a_page_too(recognizer, tmp_path, n_samples):
    soundfile.write(tmp_path / "quiet.wav", np.zeros(n_samples), 16_000)
    explanation = tangora.explain(recognizer, tmp_path / "quiet.wav", "hello there")
    tangora.save_explanation(explanation, tmp_path / "page.html")
    assert "No words were heard" in (tmp_path / "page.html").read_text("utf-8")


def test_a_word_with_fewer_frames_than_states_has_a_page(said, tmp_path):
    soundfile.write(tmp_path / "cut.wav", said("thank")[2400:4000], 16_000)
    (tmp_path / "words.txt").write_text("thank")
    eager = replace(starter_model().tuning.search, word_log_prob=50.0, beam=100.0)
    recognizer = tangora.Recognizer(vocabulary=tmp_path / "words.txt", settings=eager)
    explanation = tangora.explain(recognizer, tmp_path / "cut.wav", "thank")
    assert -math.inf in [word.path.log_prob for word in explanation.words]
    tangora.save_explanation(explanation, tmp_path / "page.html")


def test_bad_input_is_named(run, recording, monkeypatch):
    assert "gone.wav" in run("explain", "gone.wav", status=1).stderr
    assert "is an input" in run("explain", recording, "-o", recording, status=1).stderr
    monkeypatch.setattr(account, "_LONGEST_MINUTES", 0)
    assert "thanks.wav: one page explains at most" in run("explain", recording, status=1).stderr
