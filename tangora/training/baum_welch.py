"""Forward-backward re-estimation of discrete HMMs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from tangora.acoustic.graph import Graph, Pronunciations, text_graph
from tangora.acoustic.hmm import PhoneHmms
from tangora.acoustic.tables import OutputTables
from tangora.acoustic.trellis import Alignment, forward_backward, viterbi
from tangora.arrays import Doubles, Floats, Ints, Symbols
from tangora.errors import AlignmentError
from tangora.training.gaussians import sum_rows
from tangora.training.interpolation import deleted_interpolation, output_estimators

Hmms = TypeVar("Hmms", bound=PhoneHmms)

_N_BLOCKS = 4
# A state's probability of staying starts from 7 loops in 10 frames.
_PRIOR_STAYS, _PRIOR_FRAMES = 7, 10


@dataclass(frozen=True)
class ExpectedCounts:
    """`outputs` has shape (codebooks, symbols, states), and `stays` counts each state's loops."""

    log_prob: float
    outputs: Doubles
    stays: Doubles


def expected_counts(
    graphs: Sequence[Graph], strings: Sequence[Symbols], output_probs: Floats
) -> ExpectedCounts:
    """The expectation step, for strings of shape (frames, codebooks) and P(symbol | state)."""
    with np.errstate(divide="ignore"):
        tables = np.log(output_probs).astype(np.float32)
    log_prob, outputs, stays = 0.0, np.zeros(tables.shape), np.zeros(tables.shape[2])
    for graph, string in zip(graphs, strings, strict=True):
        try:
            occupancy = forward_backward(graph, tables[np.arange(len(tables)), string].sum(axis=1))
        except AlignmentError:  # said in fewer frames than it has states
            continue
        log_prob += occupancy.log_prob
        for counts, symbols in zip(outputs, string.T, strict=True):
            counts += sum_rows(occupancy.posteriors.astype(np.float64), symbols, len(counts))
        stays += occupancy.stays
    return ExpectedCounts(log_prob, outputs, stays)


@dataclass(frozen=True)
class LabelledSpeech:
    """Texts, and the symbols that were heard for each, of shape (frames, codebooks)."""

    texts: Sequence[Pronunciations]
    strings: Sequence[Symbols]
    n_symbols: int

    def counted(self, states: Sequence[Ints], n_states: int) -> Floats:
        """P(symbol | state), given each frame's state. Those below 0 are passed over."""
        codebooks = np.arange(self.strings[0].shape[1])
        blocks = np.zeros((_N_BLOCKS, len(codebooks), self.n_symbols, n_states))
        for number, (string, own) in enumerate(zip(self.strings, states, strict=True)):
            cells = codebooks, string[own >= 0], own[own >= 0, None]
            np.add.at(blocks[number % _N_BLOCKS], cells, 1)
        return _smoothed(blocks)

    def reestimated(self, hmms: Hmms, output_probs: Floats, n_passes: int) -> tuple[Hmms, Floats]:
        """The HMMs with new probabilities of staying, and new output probabilities."""
        for _ in range(n_passes):
            graphs = [text_graph(text, hmms) for text in self.texts]
            blocks = [
                expected_counts(graphs[n::_N_BLOCKS], self.strings[n::_N_BLOCKS], output_probs)
                for n in range(_N_BLOCKS)
            ]
            outputs = np.array([block.outputs for block in blocks])
            stays, frames = sum(block.stays for block in blocks), outputs[:, 0].sum(axis=(0, 1))
            stay_probs = (stays + _PRIOR_STAYS) / (frames + _PRIOR_FRAMES)
            hmms = replace(hmms, stay_probs=stay_probs.astype(np.float32))
            output_probs = _smoothed(outputs)
        return hmms, output_probs

    def aligned(self, hmms: PhoneHmms, output_probs: Floats) -> list[Alignment]:
        tables = OutputTables.of_distributions(output_probs)
        return [
            viterbi(text_graph(text, hmms), [tables.score(string)])
            for text, string in zip(self.texts, self.strings, strict=True)
        ]


def _smoothed(blocks: Doubles) -> Floats:
    """(blocks, codebooks, symbols, states) -> (codebooks, symbols, states)."""
    by_codebook = blocks.swapaxes(0, 1)
    return np.array([deleted_interpolation(own, output_estimators) for own in by_codebook], "f4")
