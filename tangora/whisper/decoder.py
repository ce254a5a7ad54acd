"""Whisper's decoder as a judge: how likely are these strings, given the sound? It never writes."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from tangora.arrays import Floats
from tangora.whisper.encoder import Memory
from tangora.whisper.files import DECODER, LOGITS, TOKENIZER
from tangora.whisper.runtime import session

# Whisper writes in the style of the text before, and our strings are words as they were spoken.
_STYLE = " well I think it was twenty five dollars comma"
_WORD_PIECE = re.compile("Ġ?[A-Za-z']+")  # Ġ is a space
_LAST_POSITION = 447
_ROWS_AT_A_TIME = 32
_LEAST_PROB = np.float32(1e-20)


class TokenTree:
    """Strings of tokens that share their beginnings. Node 0 is the empty string."""

    def __init__(self) -> None:
        self.nodes: dict[tuple[int, int], int] = {}  # (parent, token) -> node

    def __len__(self) -> int:
        return len(self.nodes) + 1

    def extend(self, node: int, tokens: Sequence[int]) -> int:
        for token in tokens:
            node = self.nodes.setdefault((node, token), len(self))
        return node


class Judge:
    def __init__(self, folder: Path) -> None:
        self._layers, self._logits = session(folder / DECODER), session(folder / LOGITS)
        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        ids = self._tokenizer.get_vocab()
        self.tokens = lru_cache(maxsize=4096)(self._tokens)
        style = self._tokenizer.encode(_STYLE, add_special_tokens=False).ids
        start = [ids["<|startoftranscript|>"], ids["<|notimestamps|>"]]
        self._opening = [ids["<|startofprev|>"], *style, *start]
        self._end = ids["<|endoftext|>"]
        # Marks and figures are ruled out, and a word counts with a capital or without.
        self._exclusions = np.full(len(ids), -np.inf, np.float32)
        self._exclusions[self._end] = 0
        self._twins = np.full(len(ids), start[-1])  # with no twin, one that is ruled out
        for piece, number in ids.items():
            if _WORD_PIECE.fullmatch(piece):
                self._exclusions[number], twin = 0, piece[:1] + piece[1:2].swapcase() + piece[2:]
                if piece[0] == "Ġ" and twin != piece and twin in ids:
                    self._twins[number] = ids[twin]

    def score(self, tree: TokenTree, memory: Memory) -> tuple[Floats, Floats]:
        """For each node: the log probability of its string, and that of ending there."""
        parents, tokens = np.array([*tree.nodes], np.int64).reshape(-1, 2).T
        root = len(self._opening) - 1
        sees = np.eye(root + len(tree), dtype=np.bool_)
        for row, parent in enumerate([*range(root), *(root + parents)], 1):
            sees[row] |= sees[parent]
        given = {
            "tokens": np.concatenate([self._opening, tokens]),
            "positions": (sees.sum(axis=1) - 1).clip(max=_LAST_POSITION),
            "mask": np.where(sees, np.float32(0), np.float32(-np.inf)),
            "rows": np.arange(root, len(sees)),
            "memory": memory.rows,
            "log_weights": memory.log_weights,
        }
        (hidden,) = self._layers.run(None, given)
        steps, ends = np.empty(len(tokens), np.float32), np.empty(len(tree), np.float32)
        for first in range(0, len(tree), _ROWS_AT_A_TIME):
            block = slice(first, first + _ROWS_AT_A_TIME)
            probs = self._next_tokens(hidden[block])
            own = np.flatnonzero((block.start <= parents) & (parents < block.stop))
            rows, said = parents[own] - first, tokens[own]
            steps[own] = probs[rows, said] + probs[rows, self._twins[said]]
            ends[block] = probs[:, self._end]
        totals = np.zeros(len(tree), np.float32)
        for node, step in enumerate(np.log(steps + _LEAST_PROB), 1):
            totals[node] = totals[parents[node - 1]] + step
        return totals, np.log(ends + _LEAST_PROB)

    def _next_tokens(self, hidden: Floats) -> Floats:
        """Probabilities of shape (rows, tokens)."""
        logits: Floats = self._logits.run(None, {"hidden": hidden})[0]
        logits += self._exclusions
        logits -= logits.max(axis=1, keepdims=True)
        probs = np.exp(logits, out=logits)
        probs /= probs.sum(axis=1, keepdims=True)
        return probs

    def _tokens(self, words: str) -> list[int]:
        ids = self._tokenizer.encode(f" {words}", add_special_tokens=False).ids
        return [number for number in ids if self._exclusions[number] == 0]


judge_in = cache(Judge)
