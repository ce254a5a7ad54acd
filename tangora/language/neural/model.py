"""A trained network as a language model. It needs only NumPy."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from itertools import islice
from typing import Self

import numpy as np

from tangora.arrays import Floats, Longs
from tangora.errors import TangoraError
from tangora.language.interface import LanguageModel, Settings, nest, unnest
from tangora.language.neural.networks import Architecture, FeedForward, State, network_named
from tangora.language.neural.operations import NUMPY, Weights
from tangora.language.neural.output import output_shapes, score_all_rows, score_rows
from tangora.language.prefixes import RivalTree
from tangora.language.tokens import (
    BEGIN,
    END,
    MARKERS,
    Sentences,
    Tokens,
    encode,
    number,
    pack_words,
    unpack_words,
)
from tangora.storage import Arrays

# A recurrent network has all but forgotten what lies further back in a history.
_LONGEST_HISTORY = 200
_STRETCH = 256


@dataclass(frozen=True, eq=False)
class NeuralModel(LanguageModel):
    """A network and its weights.

    Attributes
    ----------
    words
        "<s>", and then by falling frequency. Each has a row of the weights' "vectors", but for the
        rare ones: they share the last row, and split its probability by their frequencies.
    """

    KIND, VERSION = "neural language model", 1

    words: Sequence[str]
    unigram_log_probs: Floats
    network: Architecture
    weights: Weights

    @property
    def order(self) -> int | None:
        return self.network.order if isinstance(self.network, FeedForward) else None

    @cached_property
    def rows(self) -> Longs:
        """(n_words,)"""
        return np.arange(len(self.words)).clip(max=len(self.weights["vectors"]) - 1)

    def score_text(self, sentences: Sentences) -> Floats:
        ids = np.append(self.ids[END], encode(sentences, self.ids))
        log_probs, state = np.zeros(len(ids) - 1, np.float32), self.network.start(1)
        for first in range(0, len(log_probs), _STRETCH):
            stretch = ids[first : first + _STRETCH + 1]
            summaries, state = self._read(stretch[None, :-1], state)
            log_probs[first : first + _STRETCH] = self._score(summaries[0], stretch[1:])
        return log_probs

    def score_continuations(self, history: Tokens, continuations: Sequence[Tokens]) -> list[Floats]:
        tree = RivalTree.of(continuations)
        ids = number(tree.tokens, self.ids).astype(np.int64)
        # The history stands last in both arrays, which is where `NO_PARENT` points.
        summaries = np.empty((len(ids) + 1, self.network.width), np.float32)
        lanes = np.zeros(len(ids) + 1, np.int64)
        summaries[-1], state = self._after(history)
        for level in tree.levels()[:-1]:
            inherited = [part[lanes[tree.parents[level]]] for part in state]
            found, state = self._read(ids[level, None], inherited)
            summaries[level], lanes[level] = found[:, 0], range(len(level))
        return tree.along_paths(self._score(summaries[tree.parents], ids))

    def next_log_probs(self, history: Tokens) -> Floats:
        return score_all_rows(self.weights, self._after(history)[0])[self.rows] + self.log_shares

    @property
    def words_with_vectors(self) -> list[str]:
        """Commonest first."""
        return [word for word in self.words[: self.rows[-1]] if word not in MARKERS]

    def neighbours(self, word: str, n: int = 10) -> dict[str, float]:
        """The `n` words whose vectors are nearest that of `word`, with their cosines."""
        if not 0 < self.ids.get(word, 0) < len(self._directions):
            raise TangoraError(f"{word!r} is unknown, or too rare to have a vector of its own")
        cosines = self._directions @ self._directions[self.ids[word]]
        ranked = (row for row in np.argsort(-cosines) if self.words[row] not in (word, *MARKERS))
        return {self.words[row]: float(cosines[row]) for row in islice(ranked, n)}

    def pack(self) -> tuple[Arrays, Settings]:
        halved = {name: array.astype(np.float16) for name, array in self.weights.items()}
        arrays: Arrays = {"words": pack_words(self.words), "unigrams": self.unigram_log_probs}
        settings = {"network": self.network.NAME, "sizes": asdict(self.network)}
        return arrays | nest("weights", halved), settings

    @classmethod
    def unpack(cls, arrays: Arrays, settings: Settings) -> Self:
        words = unpack_words(arrays["words"])
        network = network_named(settings["network"], **settings["sizes"])
        weights = {
            name: half.astype(np.float32) for name, half in unnest("weights", arrays).items()
        }
        shapes = network.shapes() | output_shapes(len(weights["vectors"]), network.width)
        if shapes != {name: array.shape for name, array in weights.items()}:
            raise ValueError("the weights are not those of this network")
        if words[0] != BEGIN or {*MARKERS} - {*words} or len(words) != len(arrays["unigrams"]):
            raise ValueError("the vocabulary is not whole")
        return cls(words, arrays["unigrams"], network, weights)

    @cached_property
    def log_shares(self) -> Floats:
        """(n_words,) Log P(word | its row)."""
        log_shares = np.zeros(len(self.words), np.float32)
        rare = self.unigram_log_probs[self.rows[-1] :]
        log_shares[self.rows[-1] :] = rare - np.log(np.exp(rare, dtype=np.float64).sum())
        return log_shares

    @cached_property
    def _directions(self) -> Floats:
        """Less what all the vectors have in common, which says nothing of any one word."""
        centred = self.weights["vectors"][:-1] - self.weights["vectors"].mean(axis=0)
        return np.asarray(centred / np.linalg.norm(centred, axis=1, keepdims=True))

    def _after(self, history: Tokens) -> tuple[Floats, State]:
        """Any text is read as if a sentence had just ended, so even an empty one has a summary."""
        ids = number([END, *history][-_LONGEST_HISTORY:], self.ids).astype(np.int64)
        summaries, state = self._read(ids[None], self.network.start(1))
        return summaries[0, -1], state

    def _read(self, ids: Longs, state: State) -> tuple[Floats, State]:
        vectors = self.weights["vectors"][self.rows[ids]]
        return self.network.read(NUMPY, self.weights, vectors, state)

    def _score(self, summaries: Floats, ids: Longs) -> Floats:
        log_probs, predicted = self.log_shares[ids], ids != self.ids[BEGIN]
        rows = self.rows[ids[predicted]]
        log_probs[predicted] += score_rows(NUMPY, self.weights, summaries[predicted], rows)
        return log_probs
