"""The structured model behind the interface of all language models."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from tangora.arrays import Floats, Ints, Longs
from tangora.language.interface import LanguageModel, Settings, nest, unnest
from tangora.language.prefixes import RivalTree
from tangora.language.structured import parsing
from tangora.language.structured.joins import heads_of
from tangora.language.structured.parsing import Beam, Parser
from tangora.language.structured.tables import Table
from tangora.language.tokens import (
    BEGIN,
    END,
    Sentences,
    Tokens,
    encode,
    number,
    pack_words,
    unpack_words,
)
from tangora.storage import Arrays
from tangora.text.conllu import Tree

_PARTS = "predictor", "tagger", "constructor"


@dataclass(frozen=True, eq=False)
class StructuredModel(LanguageModel):
    """It looks back to the beginning of the sentence, and no further.

    Attributes
    ----------
    tags
        The name of each tag, after a blank for the number that none has.
    """

    KIND, VERSION = "structured model", 1

    words: Sequence[str]
    unigram_log_probs: Floats
    tags: Sequence[str]
    parser: Parser

    def score_text(self, sentences: Sentences) -> Floats:
        stream = encode(sentences, self.ids)
        return self._read(parsing.first_beam(), stream, np.arange(len(stream)) - 1)

    def score_continuations(self, history: Tokens, continuations: Sequence[Tokens]) -> list[Floats]:
        # Sorting puts the tree's nodes in depth-first order.
        order = sorted(range(len(continuations)), key=lambda n: list(continuations[n]))
        tree = RivalTree.of(continuations[n] for n in order)
        scores = self._read(self._beam_after(history), number(tree.tokens, self.ids), tree.parents)
        along = tree.along_paths(scores)
        return [along[place] for place in np.argsort(order)]

    def next_log_probs(self, history: Tokens) -> Floats:
        probs = parsing.next_probs(self.parser, self._beam_after(history), len(self.words))
        log_probs = np.log(probs).astype(np.float32)
        log_probs[self.ids[BEGIN]] = -np.inf
        return log_probs

    def parse(self, sentence: Tokens) -> Tree:
        """The likeliest tree, which may have several roots."""
        steps = parsing.best_steps(self.parser, number(sentence, self.ids), self.ids[END])
        tags = [self.tags[tag] for tag in steps["tag"].tolist()]
        return Tree(sentence, tags, heads_of(steps["joins"].tolist()))

    def pack(self) -> tuple[Arrays, Settings]:
        arrays: Arrays = {
            "words": pack_words(self.words),
            "unigram_log_probs": self.unigram_log_probs,
            "tags": pack_words(self.tags),
        }
        for name in _PARTS:
            arrays |= nest(name, getattr(self.parser, name).pack())
        return arrays, {"n_parses": self.parser.n_parses, "least_share": self.parser.least_share}

    @classmethod
    def unpack(cls, arrays: Arrays, settings: Settings) -> Self:
        words, tags = unpack_words(arrays["words"]), unpack_words(arrays["tags"])
        predictor, tagger, constructor = (Table.unpack(unnest(name, arrays)) for name in _PARTS)
        if (predictor.n_outcomes, tagger.n_outcomes) != (len(words) - 1, len(tags) - 1):
            raise ValueError("the tables are for other words or tags")
        beam = int(settings["n_parses"]), float(settings["least_share"])
        parser = Parser(predictor, tagger, constructor, *beam)
        return cls(words, arrays["unigram_log_probs"], tags, parser)

    def _beam_after(self, history: Tokens) -> Beam:
        first = max((n + 1 for n, token in enumerate(history) if token in (BEGIN, END)), default=0)
        return parsing.beams_along(self.parser, number(history[first:], self.ids))[-1]

    def _read(self, beam: Beam, words: Ints, parents: Longs) -> Floats:
        probs = parsing.read_tree(self.parser, beam, words, parents, self.ids[BEGIN], self.ids[END])
        return np.log(probs).astype(np.float32)
