"""Models of any kinds, kept whole and interpolated."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from tangora.arrays import Floats
from tangora.errors import TangoraError
from tangora.language.interface import LanguageModel, Settings, nest, unnest
from tangora.language.kinds import KINDS, kind_named
from tangora.language.tokens import Sentences, Tokens, encode, number
from tangora.storage import NEWER_FORMAT, Arrays
from tangora.text.tokens import Text


@dataclass(frozen=True, eq=False)
class MixedModel(LanguageModel):
    """The weighted mean of the probabilities that some `models` give.

    A model gives none to a word that only others know, and takes it for "<unk>" in a history.
    """

    KIND, VERSION = "mixed language model", 1

    models: tuple[LanguageModel, ...]
    weights: tuple[float, ...]

    @cached_property
    def words(self) -> Sequence[str]:
        return all_words(self.models)

    @cached_property
    def unigram_log_probs(self) -> Floats:
        return self._mix_distributions([model.unigram_log_probs for model in self.models])

    @property
    def order(self) -> int | None:
        orders = [model.order for model in self.models]
        return None if None in orders else max(filter(None, orders))

    def knows(self, token: str) -> bool:
        return any(model.knows(token) for model in self.models)

    def score_text(self, sentences: Sentences) -> Floats:
        return self._mix(self.score_text_by_each(sentences))

    def score_text_by_each(self, sentences: Sentences) -> Floats:
        """(n_models, n_tokens) The scores before they are weighted."""
        text = Text.of(sentences)
        lacking = self._lacking[:, encode(text, self.ids)]
        return np.array([model.score_text(text) for model in self.models]) + lacking

    def score_continuations(self, history: Tokens, continuations: Sequence[Tokens]) -> list[Floats]:
        by_model = [model.score_continuations(history, continuations) for model in self.models]
        return [
            self._mix(np.array(scores) + self._lacking[:, number(tokens, self.ids)])
            for tokens, *scores in zip(continuations, *by_model, strict=True)
        ]

    def next_log_probs(self, history: Tokens) -> Floats:
        return self._mix_distributions([model.next_log_probs(history) for model in self.models])

    def pack(self) -> tuple[Arrays, Settings]:
        arrays: Arrays = {"weights": np.array(self.weights)}
        parts = []
        for n, model in enumerate(self.models):
            own, settings = model.pack()
            arrays |= nest(n, own)
            parts.append({"kind": model.KIND, "version": model.VERSION, "settings": settings})
        return arrays, {"parts": parts}

    @classmethod
    def unpack(cls, arrays: Arrays, settings: Settings) -> Self:
        models = []
        for n, part in enumerate(settings["parts"]):
            if part["kind"] not in KINDS or part["version"] > kind_named(part["kind"]).VERSION:
                raise TangoraError(NEWER_FORMAT)
            models.append(kind_named(part["kind"]).unpack(unnest(n, arrays), part["settings"]))
        return cls(tuple(models), tuple(arrays["weights"].reshape(len(models)).tolist()))

    @cached_property
    def _lacking(self) -> Floats:
        """(n_models, n_words) Minus infinity where a model does not know a word, and else 0."""
        known = [[model.knows(word) for word in self.words] for model in self.models]
        return np.where(known, 0, -np.inf).astype(np.float32)

    def _mix_distributions(self, distributions: Sequence[Floats]) -> Floats:
        rows = np.full((len(self.models), len(self.words)), -np.inf, np.float32)
        for row, model, log_probs in zip(rows, self.models, distributions, strict=True):
            row[number(model.words, self.ids)] = log_probs
        return self._mix(rows)

    def _mix(self, scores: Floats) -> Floats:
        mixed: Floats = np.logaddexp.reduce(scores + np.log(self.weights)[:, None])
        return mixed.astype(np.float32)


def all_words(models: Sequence[LanguageModel]) -> list[str]:
    return list(dict.fromkeys(word for model in models for word in model.words))
