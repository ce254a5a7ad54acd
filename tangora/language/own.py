"""A user's own language model, filled out from the little that it must have."""

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol, cast

import numpy as np

from tangora.arrays import Floats
from tangora.errors import TangoraError
from tangora.language.interface import LanguageModel
from tangora.language.kinds import KINDS
from tangora.language.prefixes import RivalTree
from tangora.language.tokens import (
    BEGIN,
    END,
    UNKNOWN,
    Sentences,
    Tokens,
    running_text,
    with_markers,
)

_HISTORY_TOKENS = 200
_ROUNDING = 1e-3


class WordPredictor(Protocol):
    """All that a user's model needs. `score_continuations` may stand in for `log_prob`."""

    @property
    def words(self) -> Iterable[str]:
        """What it can predict. With "</s>" among them, it is told where sentences end."""

    def log_prob(self, history: list[str], word: str) -> float:
        """Natural log of P(word | history). The history holds "<s>" and `words`, nothing else."""


AnyModel = LanguageModel | WordPredictor


def as_language_model(model: AnyModel) -> LanguageModel:
    """One of our own kinds as it is; any other checked, and given the methods that it lacks."""
    if isinstance(model, OwnModel) or getattr(type(model), "KIND", None) in KINDS:
        return cast(LanguageModel, model)
    if isinstance(model, type):
        raise TangoraError(f"{model.__name__} is a class; give an instance, {model.__name__}()")
    name, words = type(model).__name__, getattr(model, "words", None)
    listed = list(words) if isinstance(words, Iterable) and not isinstance(words, str) else []
    lacking = [] if listed else ["`words`, a list of the words that it knows"]
    if not any(callable(getattr(model, way, None)) for way in ("log_prob", "score_continuations")):
        lacking.append("a method `log_prob(history, word)`")
    if lacking:
        raise TangoraError(f"{name} is not a language model: it needs {', and '.join(lacking)}")
    for word in listed:
        if not isinstance(word, str) or word.split() != [word]:
            raise TangoraError(f"{name}.words holds {word!r}; each must be a string with no spaces")
    return OwnModel(model, dict.fromkeys(listed))


@dataclass(frozen=True, eq=False)
class OwnModel(LanguageModel):
    """`listed` holds the words of `given`, in order. It is never shown one that it lacks."""

    KIND, VERSION = "model of your own", 1

    given: Any
    listed: dict[str, None]

    @cached_property
    def words(self) -> Sequence[str]:
        return with_markers(self.listed)

    @cached_property
    def unigram_log_probs(self) -> Floats:
        """All alike, so that `commonest` goes by the order of the list."""
        is_predicted = np.array([word in self.listed and word != BEGIN for word in self.words])
        return np.where(is_predicted, -np.log(is_predicted.sum()), -np.inf).astype(np.float32)

    def knows(self, token: str) -> bool:
        judge = getattr(self.given, "knows", self.listed.__contains__)
        return token == BEGIN or bool(judge(token))

    def score_text(self, sentences: Sentences) -> Floats:
        tokens = running_text(sentences)
        scores = np.zeros(len(tokens), np.float32)
        scores[1:] = self.score_continuations([BEGIN], [tokens[1:]])[0]
        return scores

    def next_log_probs(self, history: Tokens) -> Floats:
        scores = np.concatenate(self.score_continuations(history, [[word] for word in self.words]))
        scores[self.ids[BEGIN]] = -np.inf
        return scores

    def score_continuations(self, history: Tokens, continuations: Sequence[Tokens]) -> list[Floats]:
        shown = [token for token in map(self._as_shown, history) if token]
        shown = shown if shown and self.knows(END) else [BEGIN, *shown]
        rivals = [list(map(self._as_shown, tokens)) for tokens in continuations]
        answers = self._ask(shown, [list(filter(None, rival)) for rival in rivals])
        scores = []
        for tokens, rival, answer in zip(continuations, rivals, answers, strict=True):
            row = np.full(len(rival), -np.inf, np.float32)
            row[np.array(list(map(bool, rival)), np.bool_)] = answer
            row[np.array([token == BEGIN for token in tokens], np.bool_)] = 0
            scores.append(row)
        return scores

    def _as_shown(self, token: str) -> str:
        """The token as `given` knows it, or "" if it is to be left out."""
        if token in (BEGIN, END):
            return token if self.knows(END) else ""
        return token if self.knows(token) else UNKNOWN if UNKNOWN in self.listed else ""

    def _ask(self, history: list[str], rivals: list[list[str]]) -> list[Floats]:
        is_batched = hasattr(self.given, "score_continuations")
        ask = self.given.score_continuations if is_batched else self._ask_word_by_word
        answers = list(ask(history, rivals))
        name = type(self.given).__name__
        try:
            rows = [np.array(answer, np.float32) for answer in answers]
        except (TypeError, ValueError):
            raise TangoraError(f"{name} gave scores that are not numbers") from None
        if [row.shape for row in rows] != [(len(rival),) for rival in rivals]:
            raise TangoraError(f"{name} must give one score for each token")
        for rival, answer, row in zip(rivals, answers, rows, strict=True):
            for place in np.flatnonzero(~(row < _ROUNDING)):
                raise TangoraError(
                    f"{name} gave {answer[place]} for {rival[place]!r}; "
                    "it must give the natural logarithm of a probability, which is at most 0"
                )
        return rows

    def _ask_word_by_word(self, history: list[str], rivals: list[list[str]]) -> list[list[float]]:
        tree = RivalTree.of(rivals)  # so that what rivals share is asked once
        scores = {node: 0.0 for node, token in enumerate(tree.tokens) if token == BEGIN}
        for rival, path in zip(rivals, tree.paths, strict=True):
            recent = deque(history, _HISTORY_TOKENS)
            for token, node in zip(rival, path, strict=True):
                if node not in scores:
                    scores[node] = self.given.log_prob(list(recent), token)
                recent.append(token)
        return [[scores[node] for node in path] for path in tree.paths]
