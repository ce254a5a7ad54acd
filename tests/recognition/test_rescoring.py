import pickle
import subprocess
import sys
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pytest

import tangora
from tangora.language.interface import LanguageModel
from tangora.language.mixed import MixedModel
from tangora.language.tokens import BEGIN, END, MARKERS
from tangora.recognition.rescoring.rescorer import Rescorer


@dataclass(eq=False)
class Opinion(LanguageModel):
    """Scores each token by `judge(the tokens before it, the token)`."""

    judge: object
    unknown: tuple = ()

    @cached_property
    def words(self):
        return [*MARKERS, "anything"]

    def knows(self, token):
        return token not in self.unknown

    def score_continuations(self, history, continuations):
        return [
            np.array(
                [
                    0 if token == BEGIN else self.judge([*history, *tokens[:n]], token)
                    for n, token in enumerate(tokens)
                ]
            )
            for tokens in continuations
        ]

    score_text = next_log_probs = pack = unpack = None


def liking(*words):
    return Opinion(lambda _, token: 0.0 if token in words else -12.0)


def spoken(words):
    return [word.spoken for word in words]


def assert_alike(words, others):
    assert [replace(w, confidence=0, alternatives=()) for w in words] == [
        replace(w, confidence=0, alternatives=()) for w in others
    ]
    for word, other in zip(words, others, strict=True):
        assert word.confidence == pytest.approx(other.confidence, abs=1e-3)
        assert spoken(word.alternatives[:1]) == spoken(other.alternatives[:1])


@pytest.fixture(scope="module")
def plain():
    return tangora.Recognizer()


@pytest.fixture(scope="module")
def heard(plain, sample_samples):
    return plain.decode(sample_samples)


@pytest.fixture(scope="module")
def rescoring(plain):
    """A recognizer with another rescorer, which spares building the search again."""

    def recognizer(model, weight=0.5):
        other = object.__new__(tangora.Recognizer)
        vars(other).update(vars(plain), rescorer=Rescorer((model,), (weight,)))
        return other

    plain.stream()
    return recognizer


@pytest.fixture(scope="module")
def doubted(heard):
    """The place of the word that has the closest rival, and that rival."""
    rivals = [
        (rival.confidence, n, rival.spoken)
        for n, word in enumerate(heard.words)
        for rival in word.alternatives
        if rival.spoken not in spoken(heard.words) and " " not in rival.spoken
    ]
    return max(rivals)[1:]


def test_the_first_model_again_changes_nothing(rescoring, plain, sample_samples):
    samples, extras = np.tile(sample_samples, 2), {"hints": ["Jonson"], "context": "Dear Mary,"}
    again = rescoring(tangora.default_language_model(), 1.0).decode(samples, **extras)
    first = plain.decode(samples, **extras)
    assert_alike(again.words, first.words)
    assert again.lattice.log_prob == pytest.approx(first.lattice.log_prob)
    assert [score for _, score in again.n_best(5)] == pytest.approx([s for _, s in first.n_best(5)])


def test_a_rival_that_wins_takes_the_words_place(heard, doubted):
    place, rival = doubted
    trigram, loser = tangora.default_language_model(), heard.words[place]

    def judge(before, token):
        return 0 if token == rival else trigram.score_continuations(before, [[token]])[0][0]

    words = Rescorer((Opinion(judge),), (0.5,)).rescore(heard).words
    middle = (loser.start_seconds + loser.end_seconds) / 2
    (winner,) = (word for word in words if word.start_seconds <= middle < word.end_seconds)
    assert winner.spoken == rival
    assert winner.confidence > loser.alternatives[0].confidence
    assert winner.confidence + sum(other.confidence for other in winner.alternatives) <= 1
    times = [time for word in words for time in (word.start_seconds, word.end_seconds)]
    assert times == sorted(times)


@pytest.mark.parametrize(
    "judge",
    [
        lambda _, token: 1e6 if token == "zebra" else -np.inf,
        lambda _, token: np.nan,
        lambda before, token: -((len(before) * 7 + len(token) * 13) % 40),
    ],
)
def test_no_model_can_add_a_word(heard, judge):
    rescored = Rescorer((Opinion(judge),), (1.0,)).rescore(heard).lattice
    reached = {0}
    arcs = heard.lattice.arcs[["source", "target", "entry", "start", "end"]].tolist()
    for word in [*rescored.arcs[rescored.best_words][["entry", "start", "end"]].tolist(), None]:
        for source, target, entry, *_ in arcs:
            if entry < 0 and source in reached:
                reached.add(target)
        if word:
            reached = {arc[1] for arc in arcs if arc[0] in reached and arc[2:] == word}
    assert arcs[-1][1] in reached
    assert np.isfinite(rescored.log_prob)


def test_a_word_that_the_rescorer_lacks_keeps_its_score(heard):
    trigram = tangora.default_language_model()

    def judge(before, token):
        return -30 if token == "johnson" else trigram.score_continuations(before, [[token]])[0][0]

    assert "johnson" in spoken(heard.words)
    knowing, lacking = Opinion(judge), Opinion(judge, unknown=("johnson",))
    assert Rescorer((knowing,), (1.0,)).rescore(heard).lattice.log_prob < heard.lattice.log_prob - 1
    assert_alike(Rescorer((lacking,), (1.0,)).rescore(heard).words, heard.words)


@pytest.mark.parametrize(
    "extras", [{"hints": ["Jonson"]}, {"context": "Write to Mary Jonson. " * 12}]
)
def test_a_hint_or_the_context_keeps_its_word(rescoring, sample_samples, extras):
    trigram = tangora.default_language_model()

    def judge(before, token):
        return -40 if token == "jonson" else trigram.score_continuations(before, [[token]])[0][0]

    assert "Jonson" in rescoring(Opinion(judge), 1.0).transcribe(sample_samples, **extras).text


def test_the_context_and_earlier_sentences_are_the_history(rescoring, sample_samples):
    histories = []

    class Listener(Opinion):
        def score_continuations(self, history, continuations):
            histories.append(list(history))
            return super().score_continuations(history, continuations)

    listener = Listener(lambda *_: -5.0, unknown=("<comma>",))
    words = rescoring(listener).recognize(sample_samples, context="Well, hello.")
    assert histories[0] == [END, BEGIN, "well", "hello", "<period>", END, BEGIN]
    later = [token for token in histories[-1][7:] if token not in MARKERS]
    assert len(later) > 10
    assert later == [word.token for word in words if word.token != "<comma>"][: len(later)]


def test_a_long_stream_forgets_as_it_goes_and_gives_the_words_of_the_file(
    rescoring, sample_samples, doubted
):
    recognizer, samples = rescoring(liking(doubted[1], "the", "a")), np.tile(sample_samples, 3)
    stream, words, sizes = recognizer.stream(), [], []
    for chunk in np.array_split(samples, 40):
        stream.push(chunk)
        words += stream.commit()
        sizes.append(len(stream.partial()))
    rest = stream.finish().words
    assert_alike(words + rest, recognizer.decode(samples).words)
    assert 0 < len(rest) <= max(sizes) + 5 < len(words) / 2


@pytest.mark.parametrize("n_samples", [0, 100, 16_000 * 25])
def test_silence_has_no_words(rescoring, n_samples):
    assert rescoring(liking("the")).recognize(np.zeros(n_samples, np.float32)) == []


def test_a_fitted_mixture_brings_its_weight_and_a_bare_model_gets_half(tmp_path):
    trigram, own = tangora.default_language_model(), tangora.train_language_model([["a", "b"]])
    tangora.save_language_model(MixedModel((trigram, own), (0.8, 0.2)), tmp_path / "mixed")
    mixed = tangora.load_any_language_model(tmp_path / "mixed")
    for model, weight, expected in [(own, None, 0.5), (mixed, None, 0.2), (mixed, 0.7, 0.7)]:
        rescorer = Rescorer.of(model, weight, [trigram])
        assert [list(each.words) for each in rescorer.models] == [own.words]
        assert rescorer.weights == pytest.approx([expected])


def test_the_shipped_trigram_rescores_a_search_that_used_another_model(sample):
    search = {"language_model": "uniform", "vocabulary": 2000}
    rescoring = tangora.Recognizer(**search, rescore="shipped")
    assert rescoring.rescorer.weights == (0.5,)
    heard, rescored = tangora.Recognizer(**search).decode(sample), rescoring.decode(sample)
    assert rescored.lattice.log_prob > heard.lattice.log_prob + 10


def test_the_command_the_stack_search_and_a_worker_all_rescore(
    run, tmp_path, sample, heard, doubted
):
    place, rival = doubted
    text = [rival if n == place else word.token for n, word in enumerate(heard.words)]
    model = tangora.train_language_model([text] * 9, tangora.LanguageConfig(5))
    tangora.save_language_model(model, path := tmp_path / "five.arpa")
    assert rival in run("transcribe", sample, "--rescore", path, "--format", "words").stdout.split()
    sent = pickle.dumps(tangora.Recognizer(rescore=path, search="stack"))
    path.unlink()
    outcomes = tangora.transcribe_all(pickle.loads(sent), [tangora.Recording(sample)] * 2, jobs=2)
    assert [rival in spoken(outcome.result.words) for outcome in outcomes] == [True, True]


def test_what_cannot_be_done_is_refused(run, rescoring, sample):
    assert "no-such" in run("transcribe", sample, "--rescore", "no-such", status=1).stderr
    assert "needs a model" in run("transcribe", sample, "--rescore-weight", 0.3, status=1).stderr
    with pytest.raises(tangora.TangoraError, match="from 0 to 1"):
        Rescorer.of(liking(), np.nan)
    with pytest.raises(tangora.TangoraError, match="cannot be live"):
        rescoring(liking()).stream(delay_seconds=1)
    with pytest.raises(tangora.TangoraError, match="no rescoring"):
        tangora.explain(rescoring(liking()), sample)


def test_a_plain_recognizer_imports_none_of_this():
    code = "import sys, tangora; tangora.Recognizer(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "tangora.search.decoder" in loaded
    assert not any(name in loaded for name in ("rescoring", "language.structured", "torch"))
