import tracemalloc

import numpy as np
import pytest

from tangora.acoustic.graph import START, Slips, text_graph
from tangora.acoustic.hmm import PAUSE, UNKNOWN, PhoneHmms, contexts_of
from tangora.acoustic.trellis import forward_backward, viterbi
from tangora.errors import AlignmentError
from tangora.lexicon.dictionary import cmudict
from tangora.training.baum_welch import expected_counts
from tangora.training.interpolation import relative_frequencies

N_SYMBOLS = 7
MONOPHONES = PhoneHmms.monophones()


def pronounced(text):
    return [cmudict().get(word, ()) for word in text.split()]


def random_problem(seed, text="the tea"):
    rng = np.random.default_rng(seed)
    stay_probs = rng.uniform(0.3, 0.8, MONOPHONES.n_states).astype(np.float32)
    graph = text_graph(pronounced(text), PhoneHmms(MONOPHONES.tying, stay_probs))
    outputs = rng.dirichlet(np.ones(N_SYMBOLS), MONOPHONES.n_states).T
    return graph, outputs, rng.integers(N_SYMBOLS, size=40)


def in_hmmlearn(graph, outputs):
    """The same HMM. hmmlearn may stop anywhere, so one more state emits an end marker."""
    n = len(graph.states)
    moves = np.zeros((n + 2, n + 1))  # START, being -1, indexes the last row
    targets = np.repeat(np.arange(n), np.diff(graph.first_arc))
    np.add.at(moves, (graph.sources, targets), np.exp(graph.log_probs))
    moves[:n, n], moves[n, n] = np.exp(graph.final_log_probs), 1
    model = pytest.importorskip("hmmlearn.hmm").CategoricalHMM(
        n + 1, n_features=N_SYMBOLS + 1, init_params="", params="e", n_iter=1
    )
    model.startprob_, model.transmat_ = moves[START], moves[:START]
    model.emissionprob_ = np.zeros((n + 1, N_SYMBOLS + 1))
    model.emissionprob_[:n, :N_SYMBOLS], model.emissionprob_[n, -1] = outputs.T[graph.states], 1
    return model


def ended(symbols):
    return np.append(symbols, N_SYMBOLS)[:, None]


@pytest.mark.parametrize("seed", range(4))
def test_forward_backward_matches_hmmlearn(seed):
    graph, outputs, symbols = random_problem(seed)
    log_prob, by_node = in_hmmlearn(graph, outputs).score_samples(ended(symbols))
    ours = forward_backward(graph, np.log(outputs[symbols], dtype=np.float32))
    assert ours.log_prob == pytest.approx(log_prob, abs=1e-4)
    by_state = by_node[:-1, :-1] @ np.eye(MONOPHONES.n_states)[graph.states]
    np.testing.assert_allclose(ours.posteriors, by_state, atol=1e-5)


@pytest.mark.parametrize("seed", range(4))
def test_viterbi_matches_hmmlearn_in_any_blocks(seed):
    graph, outputs, symbols = random_problem(seed)
    log_prob, nodes = in_hmmlearn(graph, outputs).decode(ended(symbols))
    ours = viterbi(graph, np.array_split(np.log(outputs[symbols], dtype=np.float32), 1 + seed))
    assert ours.log_prob == pytest.approx(log_prob, abs=1e-4)
    assert graph.states[ours.nodes].tolist() == graph.states[nodes[:-1]].tolist()


@pytest.mark.filterwarnings("ignore")  # hmmlearn doubts so many parameters for so few frames
def test_a_baum_welch_step_matches_hmmlearn():
    graph, outputs, symbols = random_problem(5, "tea")
    theirs = in_hmmlearn(graph, outputs).fit(ended(symbols)).emissionprob_
    counts = expected_counts([graph], [symbols[:, None]], outputs[None]).outputs[0]
    untied = np.flatnonzero(graph.states != PAUSE)
    ours = relative_frequencies(counts[:, graph.states[untied]])
    np.testing.assert_allclose(ours.T, theirs[untied, :N_SYMBOLS], atol=1e-5)


def test_baum_welch_never_lowers_the_likelihood():
    graph, outputs, symbols = random_problem(6)
    history = []
    for _ in range(8):
        counts = expected_counts([graph], [symbols[:, None]], outputs[None])
        outputs = relative_frequencies(counts.outputs[0])
        history.append(counts.log_prob)
    assert np.all(np.diff(history) > -1e-4)
    assert history[-1] > history[0] + 5


def clear_scores(said):
    """Three frames for each state of these words, and pauses around them."""
    states = [PAUSE] * 3
    for baseforms in pronounced(said):
        states += [*MONOPHONES.states(contexts_of(baseforms[0])), *[PAUSE] * 3]
    return (15 * np.eye(MONOPHONES.n_states, dtype=np.float32))[np.repeat(states, 3)]


@pytest.mark.parametrize(
    ("said", "places", "has_stray"),
    [
        ("please send money today", [0, 1, 2, 3], False),
        ("please money today", [0, 2, 3], False),
        ("please send", [0, 1], False),
        ("please send garbage today", [0, 1, 3], True),
        ("please send send money today", [0, 1, 2, 3], True),
    ],
)
def test_a_reader_may_slip(said, places, has_stray):
    graph = text_graph(pronounced("please send money today"), MONOPHONES, Slips(-20, -20))
    alignment = viterbi(graph, [clear_scores(said)])
    assert np.unique(alignment.words[alignment.words >= 0]).tolist() == places
    assert (alignment.contexts == UNKNOWN).any() == has_stray


def test_a_word_with_no_baseform_takes_whatever_is_said():
    graph = text_graph(pronounced("send xqzt today"), MONOPHONES)
    alignment = viterbi(graph, [clear_scores("send money today")])
    assert (alignment.words == 1).sum() == 4 * 9
    assert set(alignment.contexts[alignment.words == 1]) == {UNKNOWN}


@pytest.mark.parametrize("n_frames", [0, 5])
def test_too_short_a_recording_is_refused(n_frames):
    graph = text_graph(pronounced("today"), MONOPHONES)
    with pytest.raises(AlignmentError):
        viterbi(graph, [clear_scores("today")[:n_frames]])


def long_reading(n_sentences):
    """A graph, and noisy blocks of scores for a reading with slips and a long pause."""
    graph = text_graph(pronounced("please send money " * n_sentences), MONOPHONES, Slips(-20, -30))
    said = "please send money " * (n_sentences - 2) + "please garbage please send money"
    scores = np.insert(clear_scores(said), [0] * 1000, clear_scores("")[0], axis=0)
    scores += np.random.default_rng(0).normal(0, 3, scores.shape).astype(np.float32)
    return graph, np.array_split(scores, len(scores) // 20)


def test_blocks_that_are_filled_again_give_the_path_of_the_whole_trellis():
    graph, blocks = long_reading(20)
    whole, in_blocks = viterbi(graph, [np.concatenate(blocks)]), viterbi(graph, blocks)
    assert in_blocks.log_prob == whole.log_prob
    assert in_blocks.contexts.tolist() == whole.contexts.tolist()
    assert in_blocks.words.tolist() == whole.words.tolist()


def test_a_long_reading_is_aligned_without_keeping_its_trellis():
    graph, blocks = long_reading(200)
    viterbi(*long_reading(2))  # compiles
    tracemalloc.start()
    try:
        n_frames = len(viterbi(graph, blocks).nodes)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 1000 * n_frames  # a frame's band takes several times that
