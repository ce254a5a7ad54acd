"""Every search, and alignment, must weigh an accent's variants alike."""

import math
from dataclasses import replace

import numpy as np
import pytest

from tangora.acoustic.graph import text_graph
from tangora.acoustic.hmm import PAUSE, PhoneHmms
from tangora.acoustic.trellis import viterbi
from tangora.language.counting.model import NgramModel
from tangora.lexicon.accent import Accent
from tangora.lexicon.phones import parse_baseform
from tangora.search.decoder import Decoder
from tangora.search.exact import exact_search
from tangora.search.settings import SearchSettings
from tangora.search.space import SearchSpace
from tangora.search.stack.detailed_match import DetailedMatch, Stretch
from tangora.search.vocabulary import Entry

PLAIN = PhoneHmms.monophones()
ACCENTED = replace(PLAIN, accent=Accent({"R > / AO _ consonant": 1.0, "UW > Y UW / N _": 0.2}))
SCALE = 0.5
SETTINGS = SearchSettings(
    acoustic_scale=SCALE, beam=1e3, word_beam=1e3, longest_step=1, tempo_exponent=0
)


def space(hmms, **words):
    entries = [Entry(word, word, [parse_baseform(phones)]) for word, phones in words.items()]
    return SearchSpace(entries, hmms, NgramModel.uniform([*words]), SETTINGS)


def by_beam(space, scores):
    decoder = Decoder(space)
    decoder.advance(scores)
    return decoder.finish().n_best(1)[0].log_prob


def by_exact_search(space, scores):
    return exact_search(space, scores).log_prob


def by_detailed_match(space, scores):
    return SCALE * DetailedMatch(space)(np.arange(2, dtype=np.int32), Stretch.of(scores)).max()


def by_alignment(space, scores):
    """Less what a text's graph charges for the number of a word's variants."""
    log_probs = []
    for entry in space.entries:
        graph = text_graph([entry.baseforms], space.hmms, acoustic_scale=SCALE)
        n_variants = len(space.hmms.accent.variants(entry.baseforms))
        log_probs.append(viterbi(graph, [scores]).log_prob + math.log(n_variants))
    return SCALE * max(log_probs)


@pytest.mark.parametrize("score", [by_beam, by_exact_search, by_detailed_match, by_alignment])
@pytest.mark.parametrize(
    ("court", "new", "spoken", "weight"),
    [
        ("K AO1 T", "N UW1", "K AO1 T", 1),
        ("K AO1 T", "N UW1", "K AO1 R T", 1),
        ("K AO1 T", "N UW1", "N UW1", 1),
        ("K AO1 T", "N Y UW1", "N Y UW1", 0.25),
    ],
)
def test_a_variant_scores_as_if_it_were_written_out(score, court, new, spoken, weight):
    states = np.repeat([PAUSE, PAUSE, *PLAIN.chain(parse_baseform(spoken)).states, PAUSE, PAUSE], 2)
    scores = np.where(np.arange(PLAIN.n_states) == states[:, None], 0, -20).astype(np.float32)
    by_rule = score(space(ACCENTED, court="K AO1 R T", new="N UW1"), scores)
    written_out = score(space(PLAIN, court=court, new=new), scores)
    assert by_rule == pytest.approx(written_out + math.log(weight), abs=1e-2)
