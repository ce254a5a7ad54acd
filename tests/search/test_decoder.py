from dataclasses import replace

import numpy as np
import pytest

from tangora.acoustic.hmm import PAUSE, PhoneHmms, contexts_of
from tangora.errors import TangoraError
from tangora.language.cache import Cache
from tangora.language.counting.arpa import read_arpa
from tangora.language.counting.counts import count_ngrams
from tangora.language.counting.model import NgramModel
from tangora.language.counting.smoothing import kneser_ney
from tangora.language.tokens import with_markers
from tangora.lexicon.dictionary import cmudict
from tangora.recognition.confidence import confident_words
from tangora.search.decoder import Decoder
from tangora.search.exact import exact_search
from tangora.search.objective import Objective
from tangora.search.settings import SearchSettings
from tangora.search.space import SearchSpace
from tangora.search.steps import Stepper
from tangora.search.tempo import weighed
from tangora.search.vocabulary import Entry, phrase_baseforms

WORDS = ["a", "an", "and", "ant", "to", "two", "tea"]
HMMS = PhoneHmms.monophones()
UNPRUNED = SearchSettings(
    acoustic_scale=0.5,
    word_log_prob=-0.3,
    pause_frames=3,
    beam=1e4,
    word_beam=1e4,
    lattice_beam=12.0,
    most_tokens=10**9,
    longest_step=1,
    tempo_exponent=0,
)


def word_entries(words):
    return [Entry(word, word, cmudict()[word]) for word in words]


def language_model(order, rng):
    if order == 0:
        return NgramModel.uniform(WORDS)
    sentences = [list(rng.choice(WORDS, rng.integers(1, 6))) for _ in range(40)]
    return kneser_ney(count_ngrams(sentences, with_markers(WORDS), order))


def spoken(words, rng, clarity, pause=5):
    """Noisy scores that favour these words, with or without a pause after each."""
    states = []
    for word in words:
        chain = HMMS.states(contexts_of(cmudict()[word][0]))
        states += [*np.repeat(chain, rng.integers(1, 3, len(chain))), *[PAUSE] * pause]
    scores = rng.normal(0, 2, (len(states), HMMS.n_states)).astype(np.float32)
    scores[np.arange(len(states)), states] += clarity
    return scores


def decode(space, scores, chunk=None, **options):
    decoder = Decoder(space, **options)
    for first in range(0, len(scores), chunk or len(scores)):
        decoder.advance(scores[first : first + (chunk or len(scores))])
    return decoder.finish()


def best(space, lattice):
    return [space.entries[entry].spoken for entry in lattice.arcs["entry"][lattice.best_words]]


def make_space(order=3, settings=UNPRUNED, extra=()):
    entries = [*word_entries(WORDS), *extra]
    return SearchSpace(entries, HMMS, language_model(order, np.random.default_rng(1)), settings)


@pytest.mark.parametrize("order", [0, 1, 2, 3, 4])
@pytest.mark.parametrize("pause", [0, 5])
def test_an_unpruned_beam_equals_the_exact_search(order, pause):
    rng = np.random.default_rng([order, pause])
    phrase = phrase_baseforms([cmudict()["a"], cmudict()["tea"]])
    space = make_space(order, extra=[Entry("a tea", "a tea", phrase, log_prob=-1.0)])
    scores = spoken(rng.choice(WORDS, 4), rng, clarity=2, pause=pause)
    found, exact = decode(space, scores).n_best(1)[0], exact_search(space, scores)
    assert found.log_prob == pytest.approx(exact.log_prob, abs=1e-3)
    if order:  # with none, homophones tie
        assert found.entries == exact.entries


@pytest.mark.parametrize(("n_words", "pause"), [(30, 0), (17, 8)])
def test_the_default_objective_equals_the_exact_searchs(n_words, pause):
    """Long enough for the tempo to move, and for the speaker's pacing to be learned and used."""
    rng = np.random.default_rng([15, pause])
    habit = spoken(rng.choice(WORDS, n_words), rng, clarity=12, pause=pause)
    scores = np.concatenate([habit, spoken(rng.choice(WORDS, 6), rng, clarity=12, pause=0)])
    space = make_space(2, SearchSettings(beam=1e4, word_beam=1e4, longest_step=1))
    lattice = decode(space, scores)
    (found,), heard = lattice.n_best(1), lattice.arcs[lattice.best_words]
    exact = exact_search(space, scores, heard)
    assert found == (exact.entries, pytest.approx(exact.log_prob, abs=1e-3))

    frames = weighed(lambda start, end: scores[start:end], len(scores), space.settings)(0, None)
    with_pacing, without = (
        Objective(space, each).sound(exact.entries, frames) for each in (heard, None)
    )
    assert abs(with_pacing - without) > 0.1
    assert abs(frames.min() / (scores - scores.max(axis=1, keepdims=True)).min() - 1) > 0.1
    assert decode(make_space(2, SearchSettings()), scores).n_best(1)[0].entries == exact.entries


def test_chunks_change_nothing():
    rng = np.random.default_rng(2)
    space = make_space(settings=SearchSettings(acoustic_scale=0.5))
    scores = spoken(rng.choice(WORDS, 200), rng, clarity=3, pause=8)
    whole = decode(space, scores, follow=True)
    for chunk in (1, 37):
        assert decode(space, scores, chunk, follow=True).arcs.tolist() == whole.arcs.tolist()


def committed_words(space, scores, chunk, patience=np.inf):
    """Each word's entry and end, and the frame at which it was committed."""
    decoder, words = Decoder(space, follow=True), []
    for first in range(0, len(scores), chunk):
        decoder.advance(scores[first : first + chunk])
        if committed := decoder.commit(patience):
            lattice, n_words = committed
            arcs = lattice.arcs[lattice.best_words[:n_words]]
            words += [(*arc, decoder.n_frames) for arc in arcs[["entry", "end"]].tolist()]
    lattice = decoder.finish()
    assert len(lattice.n_best(1)[0].entries) == len(lattice.best_words) < 10
    rest = lattice.arcs[lattice.best_words][["entry", "end"]].tolist()
    return words + [(*arc, decoder.n_frames) for arc in rest]


@pytest.mark.parametrize("order", [0, 3])
@pytest.mark.parametrize("chunk", [1, 37, 2000])
def test_committed_words_are_those_of_the_whole(order, chunk):
    rng = np.random.default_rng(9)
    space = make_space(order, SearchSettings(acoustic_scale=0.5))
    speech = [spoken(rng.choice(WORDS, 100), rng, clarity=3, pause=8) for _ in range(2)]
    silence = 20 * np.eye(HMMS.n_states, dtype=np.float32)[[PAUSE] * 3000]
    scores = np.concatenate([speech[0], silence, speech[1]])
    whole = decode(space, scores, follow=True)
    expected = whole.arcs[whole.best_words][["entry", "end"]].tolist()
    assert [word[:2] for word in committed_words(space, scores, chunk)] == expected


def test_patience_bounds_the_wait_for_a_word():
    rng = np.random.default_rng(10)
    space = make_space(settings=SearchSettings(acoustic_scale=0.5))
    scores = spoken(rng.choice(WORDS, 60), rng, clarity=8, pause=40)
    patient, hasty = (committed_words(space, scores, 1, frames) for frames in (np.inf, 10))
    assert max(when - end for _, end, when in patient) > 40
    assert max(when - end for _, end, when in hasty) < 10 + space.settings.longest_step
    assert len(hasty) == len(patient) == 60


def test_the_paths_that_impatience_spares_go_on():
    """They may be far from the most promising, which it has dropped."""
    rng = np.random.default_rng(12)
    space = make_space(settings=SearchSettings(acoustic_scale=1.0, beam=4.0, foresight=8.0))
    scores = spoken(rng.choice(WORDS, 150), rng, clarity=3, pause=0)
    assert committed_words(space, scores, 1, patience=1)[-1][1] > len(scores) - 50


@pytest.mark.parametrize(
    ("rest", "expected"), [([], ["ant"]), (["and"], ["ant", "and"]), (["tea"], ["ant tea"])]
)
def test_a_cut_inside_a_phrase_leaves_its_first_word_open(rest, expected):
    rng, phrase = np.random.default_rng(16), phrase_baseforms([cmudict()["ant"], cmudict()["tea"]])
    entries = [*word_entries(["ant", "and", "tea"]), Entry("ant tea", "a", phrase, log_prob=1.0)]
    entries[0] = entries[0]._replace(log_prob=-4.5)
    settings = replace(UNPRUNED, acoustic_scale=0.1, beam=12.0, word_beam=12.0)
    space = SearchSpace(entries, HMMS, NgramModel.uniform(WORDS), settings)
    decoder = Decoder(space)
    decoder.advance(spoken(["tea", "ant"], rng, clarity=60, pause=10))
    assert best(space, decoder.cut()) == ["tea"]
    if rest:
        decoder.advance(spoken(rest, rng, clarity=60))
    assert best(space, decoder.finish()) == expected


def test_no_word_lies_wholly_beyond_the_recording():
    rng, space = np.random.default_rng(5), make_space(settings=UNPRUNED)
    inside, beyond = (spoken([word], rng, clarity=60, pause=10) for word in ("tea", "ant"))
    decoder = Decoder(space, overhang=len(beyond))
    decoder.advance(np.concatenate([beyond, inside, beyond]))
    words = confident_words(decoder.finish(), space, (0, 1, 0, 0))
    assert [word.spoken for word in words] == ["tea"]


def test_a_step_of_like_frames_scores_as_its_frames_do():
    rng = np.random.default_rng(11)
    scores = np.repeat(spoken(["tea", "ant", "to", "an"], rng, clarity=20, pause=2), 6, axis=0)
    space = make_space(settings=replace(UNPRUNED, longest_step=2))
    assert len(Stepper(HMMS.n_states, space.settings).push(scores)[1]) < 0.7 * len(scores)
    found, exact = decode(space, scores).n_best(1)[0], exact_search(space, scores)
    assert found.entries == exact.entries
    assert found.log_prob == pytest.approx(exact.log_prob, abs=1e-3)


def test_words_are_timed_to_the_frame():
    rng = np.random.default_rng(3)
    parts = [spoken([word], rng, clarity=20) for word in ("tea", "ant", "tea")]
    space = make_space()
    lattice = decode(space, np.concatenate(parts))
    words, ends = lattice.arcs[lattice.best_words], np.cumsum([len(part) for part in parts])
    assert best(space, lattice) == ["tea", "ant", "tea"]
    assert words["start"].tolist() == [0, *ends[:-1]]
    assert words["end"].tolist() == (ends - 5).tolist()


def test_n_best_ranks_lone_words_as_searches_of_each_alone_do():
    scores = spoken(["and"], np.random.default_rng(4), clarity=1.5)
    space = make_space(0, replace(UNPRUNED, word_log_prob=-3.0, lattice_beam=40.0))
    hypotheses = decode(space, scores).n_best(300)
    assert len({each.entries for each in hypotheses}) == len(hypotheses)
    assert [each.log_prob for each in hypotheses] == sorted(
        (each.log_prob for each in hypotheses), reverse=True
    )
    n_compared = 0
    for number, entry in enumerate(space.entries):
        alone = exact_search(replace(space, entries=[entry]), scores)
        if len(alone.entries) == 1:
            assert dict(hypotheses)[(number,)] == pytest.approx(alone.log_prob, abs=1e-3)
            n_compared += 1
    assert n_compared >= 3


def test_the_language_model_chooses_between_two_tokens_with_one_sound():
    sentences = [["a", "period", "ends", "<period>"]] * 9
    language = kneser_ney(count_ngrams(sentences, with_markers(sentences[0]), 3))
    entries = [
        *word_entries(["a", "period", "ends"]),
        Entry("period", "<period>", cmudict()["period"]),
    ]
    scores = spoken(["a", "period", "ends", "period"], np.random.default_rng(5), clarity=20)
    found = decode(SearchSpace(entries, HMMS, language, UNPRUNED), scores).n_best(1)[0]
    assert [entries[number].token for number in found.entries] == sentences[0]


@pytest.mark.parametrize("word", ["to", "two"])
def test_the_cache_decides_between_homophones(word):
    space, cache = make_space(0), Cache(len(WORDS))
    cache.add([WORDS.index(word)] * 50)
    scores = spoken(["two"], np.random.default_rng(6), clarity=20)
    assert best(space, decode(space, scores, cache=cache)) == [word]


def test_partial_results_grow_and_no_frames_give_no_words():
    space, rng = make_space(), np.random.default_rng(7)
    decoder = Decoder(space)
    assert best(space, decoder.finish()) == []
    for n_words, word in enumerate(["tea", "ant"], 1):
        decoder.advance(spoken([word], rng, clarity=20))
        assert [WORDS[entry] for entry in decoder.partial()["entry"]] == ["tea", "ant"][:n_words]


@pytest.mark.parametrize(("pause", "expected"), [(8, ["ant"]), (0, ["an", "tea"])])
def test_the_speakers_pacing_decides_whether_to_split_a_word(pause, expected):
    rng = np.random.default_rng(8)
    space = make_space(0, SearchSettings(acoustic_scale=0.5))
    space = replace(space, entries=[space.entries[WORDS.index(w)] for w in ("an", "ant", "tea")])
    habit = spoken(["tea"] * 100, rng, clarity=20, pause=pause)
    # "an tea" with no pause, and its last vowel no likelier than silence
    states = HMMS.states(np.concatenate([contexts_of(cmudict()[w][0]) for w in ("an", "tea")]))
    unclear = 20 * np.eye(HMMS.n_states, dtype=np.float32)[[PAUSE] * 9 + [*states] + [PAUSE] * 9]
    unclear[-12:-9, PAUSE] = 18
    assert best(space, decode(space, np.concatenate([habit, unclear])))[100:] == expected


def bigram_space(tmp_path, unigrams, bigrams):
    """Both map to log10 probabilities. A sentence hardly ever ends."""
    entries = word_entries(unigrams)
    unigrams = unigrams | {"<s>": -99, "</s>": -20}
    lines = ["\\data\\", f"ngram 1={len(unigrams)}", f"ngram 2={len(bigrams)}"]
    for length, section in enumerate([unigrams, bigrams], 1):
        lines += [f"\\{length}-grams:", *(f"{log} {ngram}" for ngram, log in section.items())]
    (tmp_path / "model.arpa").write_text("\n".join([*lines, "\\end\\"]))
    language = read_arpa(tmp_path / "model.arpa")
    return SearchSpace(entries, HMMS, language, SearchSettings(acoustic_scale=0.5))


def test_a_word_that_is_common_only_after_another_is_no_dead_end(tmp_path):
    space = bigram_space(tmp_path, {"to": -0.5, "san": -0.5, "jose": -4.5}, {"san jose": -0.1})
    said = ["to", "jose", "to", "san", "jose"]
    assert best(space, decode(space, spoken(said, np.random.default_rng(13), clarity=20))) == said


@pytest.mark.parametrize("pause", [0, 8])
def test_the_search_gets_out_of_a_word_that_its_history_forbids(tmp_path, pause):
    space = bigram_space(tmp_path, {"to": -0.5, "jose": -0.5}, {"to jose": -99})
    said = ["to", "jose", *["to"] * 150]
    scores = spoken(said, np.random.default_rng(14), clarity=20, pause=pause)
    assert best(space, decode(space, scores)) == said


@pytest.mark.parametrize(
    "faulty", [{"pause_frames": 0}, {"beam": 0}, {"word_beam": np.nan}, {"word_log_prob": -7}]
)
def test_settings_that_no_search_could_work_with_are_refused(faulty):
    with pytest.raises(TangoraError, match=next(iter(faulty))):
        SearchSettings(**faulty)
