"""N-grams that propose words on behalf of a model that the search cannot read.

That model then rescores what they proposed. So they need not be close to it, but must keep within
the search's beam whatever it may like: half of their probability is spread evenly over its words.
"""

import numpy as np

from tangora.language.counting.estimation import LanguageConfig, train_language_model
from tangora.language.counting.mixing import Mixture, mix
from tangora.language.counting.model import NgramModel
from tangora.language.counting.trie import Trie
from tangora.language.interface import LanguageModel
from tangora.language.tokens import BEGIN, END, MARKERS

_MOST_WORDS_TO_PAIR = 300


def proposer(model: LanguageModel, general: NgramModel) -> NgramModel:
    """The bigrams of `model`, or `general` if they are too many to ask for."""
    words = [word for word in model.words if word not in MARKERS]
    even = train_language_model([words], LanguageConfig(order=1))
    guide = _bigrams(model) if len(words) <= _MOST_WORDS_TO_PAIR else general
    return mix([guide, even], Mixture((0.5, 0.5)))


def _bigrams(model: LanguageModel) -> NgramModel:
    n_words = len(model.words)
    histories = ([BEGIN] if word in (BEGIN, END) else [BEGIN, word] for word in model.words)
    probs = np.exp([model.next_log_probs(history) for history in histories], dtype=np.float64)
    probs /= probs.sum(axis=1, keepdims=True).clip(min=1)
    first, second = np.indices((n_words, n_words), np.int32).reshape(2, -1)
    trie, _ = Trie.of_words(n_words).extended(1 + first, second)
    with np.errstate(divide="ignore"):
        log_probs = np.log([1, *probs.mean(axis=0), *probs.flat])
    return NgramModel(
        model.words, trie.table(log_probs, np.zeros(trie.n_contexts)), model.unigram_log_probs
    )
