"""The back-off n-gram model: a `table` and its vocabulary."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from tangora.arrays import Floats, Ints
from tangora.language.counting.streams import score_stream
from tangora.language.counting.table import ROOT, NgramTable, lookup, trie_levels
from tangora.language.interface import LanguageModel, Settings
from tangora.language.tokens import (
    BEGIN,
    END,
    Sentences,
    Tokens,
    encode,
    number,
    pack_words,
    unpack_words,
    with_markers,
)
from tangora.storage import Arrays


@dataclass(frozen=True, eq=False)
class NgramModel(LanguageModel):
    """P(W), a word at a time.

    Attributes
    ----------
    words
        The token of each id, "<s>", "</s>" and "<unk>" among them.
    unigram_log_probs : (n_words,)
        How common each word is. The table's own unigrams do not say: they serve only
        where longer n-grams are missing.
    """

    KIND, VERSION = "language model", 1

    words: Sequence[str]
    table: NgramTable
    unigram_log_probs: Floats

    @classmethod
    def uniform(cls, words: Iterable[str]) -> Self:
        """All `words`, and "<unk>", equally likely; a sentence may end anywhere for free."""
        tokens = with_markers(words)
        log_probs = np.full(1 + len(tokens), -np.log(len(tokens) - 2), np.float32)
        log_probs[1 + tokens.index(BEGIN)] = -np.inf
        log_probs[1 + tokens.index(END)] = 0
        table = NgramTable(
            words=np.arange(-1, len(tokens), dtype=np.int32).clip(0),
            log_probs=log_probs,
            first_children=np.array([1, len(log_probs)], np.int32),
            backoffs=np.zeros(1, np.float32),
            suffixes=np.zeros(1, np.int32),
        )
        return cls(tokens, table, log_probs[1:])

    @cached_property
    def levels(self) -> list[slice]:
        """The nodes of each length, from the root's 0 to `order`."""
        return trie_levels(self.table.first_children)

    @property
    def order(self) -> int:
        return len(self.levels) - 1

    @cached_property
    def start(self) -> int:
        """The state at the beginning of a sentence."""
        return self.score(ROOT, self.ids[BEGIN])[1]

    def score(self, state: int, word_id: int) -> tuple[float, int]:
        """Natural log of P(word | state), and the state that follows."""
        if not (0 <= word_id < len(self.words) and 0 <= state < len(self.table.backoffs)):
            raise IndexError(f"no state {state} or no word {word_id} in this model")
        log_prob, following = lookup(self.table, int(state), int(word_id))
        return float(log_prob), int(following)

    def finish(self, state: int) -> float:
        """Natural log of the probability that the sentence ends here."""
        return self.score(state, self.ids[END])[0]

    def score_text(self, sentences: Sentences) -> Floats:
        return self.score_stream(encode(sentences, self.ids))

    def score_stream(self, stream: Ints) -> Floats:
        """`score_text` for running text that is ids already."""
        n_lengths = sum(level.start < len(self.table.backoffs) for level in self.levels)
        return score_stream(self.table, n_lengths, stream, self.ids[BEGIN])

    def score_continuations(self, history: Tokens, continuations: Sequence[Tokens]) -> list[Floats]:
        recent = history[-self.order :]
        streams = (number([*recent, *tokens], self.ids) for tokens in continuations)
        return [self.score_stream(stream)[len(recent) :] for stream in streams]

    def next_log_probs(self, history: Tokens) -> Floats:
        return self.distribution_after(number(history[-self.order :], self.ids))

    def distribution_after(self, history: Ints) -> Floats:
        """(n_words,) What `lookup` would give for each word, found a context at a time."""
        table, state = self.table, ROOT
        for word in history.tolist():
            _, state = self.score(state, word)
        contexts = []
        while state != ROOT:
            contexts.append(state)
            state = table.suffixes[state]
        log_probs = table.log_probs[self.levels[1]].copy()
        for context in reversed(contexts):
            children = slice(*table.first_children[context : context + 2])
            log_probs += table.backoffs[context]
            log_probs[table.words[children]] = table.log_probs[children]
        return log_probs

    def pack(self) -> tuple[Arrays, Settings]:
        """The model in half precision: four bytes to most n-grams."""
        table = self.table
        id_type = np.min_scalar_type(len(self.words))
        return {
            "vocabulary": pack_words(self.words),
            "unigram_log_probs": self.unigram_log_probs,
            "words": table.words.astype(id_type),
            "log_probs": table.log_probs.astype(np.float16),
            "n_children": np.diff(table.first_children).astype(id_type),
            "backoffs": table.backoffs.astype(np.float16),
            # Those of shorter contexts follow from their words.
            "long_suffixes": table.suffixes[self.levels[min(2, self.order)].stop :],
        }, {}

    @classmethod
    def unpack(cls, arrays: Arrays, settings: Settings) -> Self:
        tokens = unpack_words(arrays["vocabulary"])
        words = arrays["words"].astype(np.int32)
        first_children = np.ones(len(arrays["n_children"]) + 1, np.int32)
        first_children[1:] = arrays["n_children"]
        np.cumsum(first_children, dtype=np.int32, out=first_children)
        # The kernels check no bounds.
        if first_children[-1] != len(words) or first_children[1] != 1 + len(tokens):
            raise ValueError("the trie does not hold together")
        suffixes = 1 + words[: len(first_children) - 1]
        suffixes[: 1 + len(tokens)] = ROOT
        suffixes[len(suffixes) - len(arrays["long_suffixes"]) :] = arrays["long_suffixes"]
        log_probs, backoffs = (
            arrays[name].astype(np.float32) for name in ("log_probs", "backoffs")
        )
        table = NgramTable(words, log_probs, first_children, backoffs, suffixes)
        return cls(tokens, table, arrays["unigram_log_probs"])
