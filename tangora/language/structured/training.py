"""Estimating the structured model from trees, and from text that it parses for itself."""

from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np

from tangora.arrays import Ints, Longs
from tangora.compiled import kernel
from tangora.errors import TangoraError
from tangora.language.counting.estimation import UNSEEN_COUNT, choose_words
from tangora.language.structured.counting import Events, estimate
from tangora.language.structured.joins import joins_of
from tangora.language.structured.model import StructuredModel
from tangora.language.structured.parsing import Parser
from tangora.language.structured.stack import (
    DEPTH,
    EMPTY,
    HEAD_SIZE,
    MARK,
    N_MOVES,
    NO_JOINS,
    PASS,
    TAG,
    WORD,
    can_join,
    join,
    push,
)
from tangora.language.tokens import BEGIN, END, UNKNOWN, Sentences
from tangora.progress import Progress, silent
from tangora.text.commands import is_command
from tangora.text.conllu import Tree
from tangora.text.tokens import Text

# The word, tag and mark of the top three heads. For the tagger, the top one is the new word.
_N_SEEN = 3 * HEAD_SIZE
W0, T0, M0, W1, T1, M1, W2, T2, M2 = (
    head + place for head in range(0, _N_SEEN, HEAD_SIZE) for place in (WORD, TAG, MARK)
)
PREDICTOR = (T0, W0, M0, T1, W1), (T0, M0, T1, W1, T2)
TAGGER = (W0, T1, M1, T2), (W0, T1, W1)
CONSTRUCTOR = (T0, T1, M0, M1, W0, T2), (T1, T0, M0, W1, M1, W0)

_MOST_PARSES = 10_000


@dataclass(frozen=True)
class StructuredConfig:
    """How to train a structured model.

    Attributes
    ----------
    max_words
        Keep only this many of the commonest words; the rest are counted as "<unk>".
    n_parses, beam
        The most partial parses that the model keeps, and how far below the best, in nats. More
        are slower, and predict a little better.
    """

    max_words: int | None = None
    n_parses: int = 16
    beam: float = 6.0

    def __post_init__(self) -> None:
        for name in ("max_words", "n_parses", "beam"):
            if (value := getattr(self, name)) is not None and not value > 0:
                raise TangoraError(f"{name} must be above 0, not {value}")
        if self.n_parses > _MOST_PARSES:
            raise TangoraError(f"n_parses must be at most {_MOST_PARSES:,}, not {self.n_parses}")


class _Derivation(NamedTuple):
    """What the parser does at each word of a text, and at each sentence's end."""

    words: Ints
    tags: Ints
    joins: Ints
    occasions: Longs


def train_structured_model(
    trees: Sequence[Tree],
    config: StructuredConfig | None = None,
    *,
    vocabulary: Iterable[str] | None = None,
    unparsed: Sentences = (),
    progress: Progress = silent,
) -> StructuredModel:
    """Estimate a structured model from trees, such as `read_trees` gives.

    Parameters
    ----------
    vocabulary
        The words to model, in place of those of the text. Its punctuation is always kept.
    unparsed
        More text. A first model, from `trees` alone, parses it; and those parses count too.
    """
    if not trees:
        raise TangoraError("a structured model needs trees to learn from: give a .conllu file")
    config = config or StructuredConfig()
    text = Text.of(chain((tree.words for tree in trees), unparsed))
    words = choose_words(text, vocabulary, config.max_words)
    tags = ["", *sorted({tag for tree in trees for tag in tree.tags})]
    model = _estimate(trees, words, tags, config)
    if not unparsed:
        return model
    parsed = map(model.parse, progress(unparsed, "Parsing", len(unparsed)))
    return _estimate(chain(trees, parsed), words, tags, config)


def _estimate(
    trees: Iterable[Tree], words: list[str], tags: list[str], config: StructuredConfig
) -> StructuredModel:
    whole = _derive(trees, *({name: n for n, name in enumerate(names)} for names in (words, tags)))
    predicted, tagged, constructed = _replay(whole, words.index(END))
    parser = Parser(
        estimate(predicted, PREDICTOR, len(words) - 1),
        estimate(tagged, TAGGER, len(tags) - 1),
        estimate(constructed, CONSTRUCTOR, N_MOVES),
        config.n_parses,
        float(np.exp(-config.beam)),
    )
    once = whole.words[np.unique(whole.occasions, return_index=True)[1]]
    seen = np.bincount(once, minlength=len(words)) + UNSEEN_COUNT
    unigram_log_probs = np.log(seen / seen[1:].sum()).astype(np.float32)
    unigram_log_probs[words.index(BEGIN)] = -np.inf
    return StructuredModel(words, unigram_log_probs, tags, parser)


def _derive(trees: Iterable[Tree], ids: dict[str, int], tag_ids: dict[str, int]) -> _Derivation:
    """A sentence may be said with its punctuation or without. A word is one occasion in both."""
    words, tags, joins, occasions, first = array("i"), array("i"), array("i"), array("q"), 0
    for tree in trees:
        readings = [(tree, list(range(len(tree.words))))]
        places = [place for place, token in enumerate(tree.words) if not is_command(token)]
        if 0 < len(places) < len(tree.words):
            readings.append((tree.without(is_command), places))
        for said, places in readings:
            words.extend(ids.get(token, ids[UNKNOWN]) for token in (*said.words, END))
            tags.extend([*(tag_ids[tag] for tag in said.tags), EMPTY])
            joins.extend([*joins_of(said.heads), NO_JOINS])
            occasions.extend(first + place for place in (*places, len(tree.words)))
        first += len(tree.words) + 1
    return _Derivation(*map(np.array, (words, tags, joins, occasions)))


@kernel
def _replay(derivation: _Derivation, end: int) -> tuple[Events, Events, Events]:
    """What the predictor, the tagger and the constructor saw and did."""
    words, tags, joins, occasions = derivation
    predicted, tagged, constructed = _room(len(words)), _room(len(words)), _room(2 * len(words))
    stack, n_tagged, n_moves = np.full(DEPTH * HEAD_SIZE, EMPTY, np.int32), 0, 0
    for position, word in enumerate(words):
        occasion = occasions[position]
        _note(predicted, position, stack, word, occasion)
        if word == end:
            stack[:] = EMPTY
            continue
        push(stack, word, EMPTY)
        _note(tagged, n_tagged, stack, tags[position], occasion)
        stack[TAG], n_tagged = tags[position], n_tagged + 1
        for digit in range(DEPTH - 1, -1, -1):
            move = joins[position] // N_MOVES**digit % N_MOVES
            if move != PASS:
                _note(constructed, n_moves, stack, move, (DEPTH + 1) * occasion + 1 + digit)
                join(stack, move)
                n_moves += 1
        if can_join(stack):
            _note(constructed, n_moves, stack, PASS, (DEPTH + 1) * occasion)
            n_moves += 1
    return predicted, _first(tagged, n_tagged), _first(constructed, n_moves)


@kernel
def _room(n: int) -> Events:
    return Events(np.empty((n, _N_SEEN), np.int32), np.empty(n, np.int32), np.empty(n, np.int64))


@kernel
def _note(events: Events, row: int, stack: Ints, outcome: int, occasion: int) -> None:
    for place in range(_N_SEEN):
        events.stacks[row, place] = stack[place]
    events.outcomes[row], events.occasions[row] = outcome, occasion


@kernel
def _first(events: Events, n: int) -> Events:
    return Events(events.stacks[:n], events.outcomes[:n], events.occasions[:n])
