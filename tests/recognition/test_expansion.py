"""Rescoring against the enumeration of every path, on small random lattices."""

from dataclasses import replace

import numpy as np
import pytest

from tangora.acoustic.hmm import PhoneHmms
from tangora.language.counting.estimation import LanguageConfig, train_language_model
from tangora.language.tokens import BEGIN
from tangora.recognition.rescoring.by_language import ByLanguage
from tangora.recognition.rescoring.pieces import Cutter, joined
from tangora.recognition.rescoring.rescorer import Rescorer
from tangora.recognition.stream import Recognition
from tangora.search.lattice import ARC, PAUSE_ARC, Lattice
from tangora.search.settings import SearchSettings
from tangora.search.space import SearchSpace
from tangora.search.vocabulary import Entry

WORDS = list("abcd")


def random_lattice(rng, n_nodes, language, reach=2, frames=50):
    """Each node has arcs from the last few. Gives each arc's score for its sound too."""
    rows, sounds, best = [], [], [0.0]
    for target in range(1, n_nodes):
        into = []
        for source in rng.integers(max(target - reach, 0), target, 2):
            entry = rng.integers(PAUSE_ARC, len(WORDS))
            log_prob = 0 if entry < 0 else language.score(0, language.ids[WORDS[entry]])[0]
            sounds.append(-3 * rng.random())
            forward = best[source] + log_prob + sounds[-1]
            into.append(
                (source, target, entry, frames * source, frames * target, log_prob, 0, forward)
            )
        best.append(max(row[-1] for row in into))
        rows += [(*row, best[-1] - row[-1]) for row in into]
    return np.array(rows, ARC), sounds


def paths(arcs, node):
    if node == 0:
        yield []
    for arc in np.flatnonzero(arcs["target"] == node):
        yield from ([*path, arc] for path in paths(arcs, arcs["source"][arc]))


@pytest.fixture(scope="module")
def models():
    rng = np.random.default_rng(0)
    text = [list(rng.choice(WORDS, 8)) for _ in range(30)]
    return [train_language_model(text, LanguageConfig(order)) for order in (1, 5)]


@pytest.mark.parametrize("seed", range(5))
def test_with_room_for_every_history_each_string_has_its_exact_score(monkeypatch, models, seed):
    monkeypatch.setattr(ByLanguage, "reach", 1000)
    arcs, sounds = random_lattice(np.random.default_rng(seed), 11, models[0])
    exact = {}
    for path in paths(arcs, 10):
        words = tuple(WORDS[entry] for entry in arcs["entry"][path] if entry >= 0)
        first, second = (np.exp(m.score_continuations([BEGIN], [words])[0]) for m in models)
        score = sum(sounds[arc] for arc in path) + np.log(0.3 * first + 0.7 * second).sum()
        exact[words] = max(score, exact.get(words, -np.inf))

    settings = replace(SearchSettings(), lattice_beam=100)
    space = SearchSpace(
        [Entry(w, w, ()) for w in WORDS], PhoneHmms.monophones(), models[0], settings
    )
    heard = Recognition(Lattice.pruned(arcs, 100), space, (0, 1, 0, 0))
    found = Rescorer((models[1],), (0.7,)).rescore(heard).n_best(10**4)
    assert {tuple(words): score for words, score in found} == pytest.approx(exact, abs=1e-4)


def test_pieces_keep_every_path_where_paths_meet(models):
    arcs, _ = random_lattice(np.random.default_rng(0), 400, models[0])
    whole = Lattice.pruned(arcs, 3.0)
    pieces = list(Cutter(3.0).push(whole))
    assert len(pieces) >= 10
    np.testing.assert_array_equal(joined(pieces).arcs, whole.arcs)


def test_where_paths_never_meet_the_best_survives_the_cuts(models):
    arcs, _ = random_lattice(np.random.default_rng(0), 400, models[0], reach=6)
    whole = Lattice.pruned(arcs, 100.0)
    pieces = list(Cutter(100.0).push(whole))
    assert max(piece.arcs["end"][-1] - piece.arcs["end"][0] for piece in pieces) <= 2000
    assert len(joined(pieces).arcs) < len(whole.arcs)
    assert joined(pieces).n_best(1) == whole.n_best(1)
