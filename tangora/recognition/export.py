"""A word's HMM, in hmmlearn's form."""

from typing import TYPE_CHECKING

import numpy as np

from tangora.acoustic.graph import START, text_graph
from tangora.errors import TangoraError
from tangora.recognition.recognizer import Recognizer

if TYPE_CHECKING:
    from hmmlearn.hmm import CategoricalHMM


def to_hmmlearn(recognizer: Recognizer, word: str) -> "CategoricalHMM":
    """The HMM of a word in all its pronunciations, with an optional pause on each side.

    hmmlearn lets a path stop anywhere. So there is one more state, which is reached only from the
    word's end and gives only one more symbol. Put that after a string to have its P(A|W).
    """
    try:
        from hmmlearn.hmm import CategoricalHMM
    except ImportError:
        raise TangoraError("exporting a word needs hmmlearn: pip install hmmlearn") from None
    model = recognizer.model
    if model.recipe != "classic" or len(model.tables.factors) != 1:
        raise TangoraError("hmmlearn takes one symbol a frame: a classic model with one codebook")
    if not (baseforms := recognizer.pronounce(word.lower())):
        raise TangoraError(f"cannot tell how {word!r} is said")
    graph, outputs = text_graph([baseforms], model.hmms), np.exp(model.tables.table[0], dtype=float)
    n_nodes, n_symbols = len(graph.states), len(outputs)

    moves = np.zeros((n_nodes + 2, n_nodes + 1))  # START, being -1, indexes the last row
    targets = np.repeat(np.arange(n_nodes), np.diff(graph.first_arc))
    np.add.at(moves, (graph.sources, targets), np.exp(graph.log_probs))
    moves[:n_nodes, -1], moves[n_nodes, -1] = np.exp(graph.final_log_probs), 1
    emissions = np.zeros((n_nodes + 1, n_symbols + 1))
    emissions[:-1, :-1], emissions[-1, -1] = outputs.T[graph.states], 1

    hmm = CategoricalHMM(n_nodes + 1, n_features=n_symbols + 1, init_params="")
    hmm.startprob_, hmm.transmat_, hmm.emissionprob_ = moves[START], moves[:START], emissions
    return hmm
