import itertools
import pickle

import numpy as np
import pytest

import tangora
from tangora.acoustic.hmm import PAUSE, PhoneHmms
from tangora.language.counting.counts import count_ngrams
from tangora.language.counting.model import NgramModel
from tangora.language.counting.smoothing import kneser_ney
from tangora.language.tokens import with_markers
from tangora.lexicon.dictionary import cmudict
from tangora.scoring import count_errors
from tangora.search.settings import SearchSettings
from tangora.search.space import SearchSpace
from tangora.search.stack.detailed_match import DetailedMatch, Stretch
from tangora.search.stack.fast_match import FastMatch
from tangora.search.stack.search import StackSearch, StackSettings
from tangora.search.vocabulary import Entry
from tangora.text.normalise import spoken_words

WORDS = ["a", "an", "and", "ant", "two", "tea"]
HMMS = PhoneHmms(PhoneHmms.monophones().tying, np.linspace(0.3, 0.8, 118, dtype=np.float32))
SETTINGS = SearchSettings(acoustic_scale=0.5, lattice_beam=1e3, tempo_exponent=0)
PAUSE_FRAMES = 12


def make_space(words=WORDS, order=0):
    rng = np.random.default_rng(1)
    sentences = [list(rng.choice(words, rng.integers(1, 5))) for _ in range(40)]
    language = NgramModel.uniform(words)
    if order:
        language = kneser_ney(count_ngrams(sentences, with_markers(words), order))
    return SearchSpace([Entry(w, w, cmudict()[w]) for w in words], HMMS, language, SETTINGS)


def said(word, rng, clarity):
    """Noisy scores of a word, between halves of pauses that nothing else can be mistaken for."""
    chain = HMMS.chain(cmudict()[word][0]).states
    states = np.repeat(chain, rng.integers(2, 4, len(chain)))
    scores = rng.normal(0, 1, (len(states), HMMS.n_states))
    scores[np.arange(len(states)), states] += clarity
    scores[:, PAUSE] = -30
    pause = np.where(np.arange(HMMS.n_states) == PAUSE, 0, np.full((PAUSE_FRAMES // 2, 1), -30))
    scores = np.vstack([pause, scores, pause]).astype(np.float32)
    return scores - scores.max(axis=1, keepdims=True)


def forward(word, scores):
    """The textbook's forward algorithm on a dense matrix: pause, word, pause."""
    log_probs = []
    for baseform in cmudict()[word]:
        states = np.array([PAUSE, *HMMS.chain(baseform).states, PAUSE])
        stays = np.array([1, *HMMS.stay_probs[states[1:-1]], 1])
        moves = np.diag(stays) + np.diag([1, *(1 - stays[1:-1])], 1)
        alpha = np.eye(len(states))[0]
        for frame in scores.astype(float):
            alpha = alpha @ moves * np.exp(frame[states])
        log_probs.append(np.log((alpha @ moves)[-1]))
    return max(log_probs)


def test_the_detailed_match_is_the_forward_probability():
    scores = np.random.default_rng(0).normal(0, 3, (50, HMMS.n_states)).astype(np.float32)
    scores -= scores.max(axis=1, keepdims=True)
    found = DetailedMatch(make_space())(np.arange(len(WORDS), dtype=np.int32), Stretch.of(scores))
    np.testing.assert_allclose(found, [forward(word, scores) for word in WORDS], atol=1e-3)


def language_log_prob(language, words):
    """With sentence ends wherever they suit."""
    best = -np.inf
    for ends in itertools.product([False, True], repeat=len(words) - 1):
        total, state = 0, language.start
        for word, end in zip(words, [*ends, True], strict=True):
            log_prob, state = language.score(state, language.ids[word])
            total += log_prob + end * language.finish(state)
            state = language.start if end else state
        best = max(best, total)
    return best


@pytest.mark.parametrize("order", [0, 2, 3])
def test_an_unpruned_search_ranks_strings_as_trying_them_all_does(order):
    rng, space = np.random.default_rng(order), make_space(order=order)
    parts = [said(word, rng, clarity=1) for word in ("and", "two", "ant")]
    sounds = [{word: forward(word, part) for word in WORDS} for part in parts]
    totals = {
        words: language_log_prob(space.language, words)
        + SETTINGS.acoustic_scale * sum(map(dict.get, sounds, words))
        for words in itertools.product(WORDS, repeat=3)
    }
    scores, search = np.concatenate(parts), StackSearch(space, StackSettings(1e3, 1e3, 99, 999))
    lattice = search(lambda start, end: scores[start:end], len(scores))
    found = {tuple(WORDS[e] for e in entries): total for entries, total in lattice.n_best(10)}
    assert found == pytest.approx({w: totals[w] for w in sorted(totals, key=totals.get)[-10:]})

    spans = lattice.arcs[lattice.best_words][["start", "end"]].tolist()
    edges = itertools.pairwise(np.cumsum([0, *map(len, parts)]))
    assert spans == [(start + PAUSE_FRAMES // 2, end - PAUSE_FRAMES // 2) for start, end in edges]


def test_the_fast_match_keeps_the_right_word_and_few_others():
    rng = np.random.default_rng(3)
    words = tangora.default_language_model().commonest(2000)
    words = [word for word in words if word in cmudict()]
    match = FastMatch(make_space(words), beam=10.0)
    for number in rng.choice(len(words), 20):
        phones = match.phone_scores(said(words[number], rng, clarity=5).clip(-6))
        (candidates,) = match(phones, [len(phones)])
        assert number in candidates.entries[np.argsort(-candidates.scores)[:10]]
        assert len(candidates.entries) < 100


def test_the_sample_letter_is_heard_as_well_as_by_the_beam(run, sample):
    text = spoken_words(sample.with_suffix(".txt").read_text())
    beam, stack = (tangora.Recognizer(search=s, vocabulary=5000) for s in ("beam", "stack"))
    heard = [each.recognize(sample) for each in (beam, pickle.loads(pickle.dumps(stack)))]
    errors = [count_errors(text, " ".join(w.spoken for w in ws).split()).n_errors for ws in heard]
    assert errors[1] <= errors[0] + 2
    assert heard[0] != heard[1]
    assert heard[1][-1].start_seconds == pytest.approx(heard[0][-1].start_seconds, abs=0.05)
    letter = run("transcribe", sample, "--search", "stack", "--vocabulary", 5000).stdout
    assert letter.strip() == stack.format(heard[1]).text.strip()


@pytest.mark.parametrize("n_samples", [0, 100, 500, 160_000])
def test_silence_has_no_words(n_samples):
    recognizer = tangora.Recognizer(search="stack", vocabulary=100)
    assert recognizer.recognize(np.zeros(n_samples, np.float32)) == []
