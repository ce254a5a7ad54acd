"""Which models rescore, and how much say each has."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from tangora.errors import TangoraError
from tangora.language.counting.model import NgramModel
from tangora.language.interface import LanguageModel
from tangora.language.mixed import MixedModel
from tangora.recognition.rescoring.by_language import ByLanguage
from tangora.recognition.rescoring.second_pass import SecondPass
from tangora.recognition.stream import Recognition
from tangora.search.space import SearchSpace
from tangora.text.normalise import sentences

USUAL_WEIGHT = 0.5


@dataclass(frozen=True, eq=False)
class Rescorer:
    """Models and their weights. What these leave of 1 goes to the search's own model."""

    models: tuple[LanguageModel, ...]
    weights: tuple[float, ...]

    @classmethod
    def of(
        cls, model: LanguageModel, weight: float | None = None, searched: Sequence[NgramModel] = ()
    ) -> Self:
        """Give `model` half of the say, unless a `weight` is given or it was fitted.

        A mixture with one of the `searched` models in it brings a fitted weight. The search's
        model takes that part's place, for it may have learned the user's writing since.
        """
        if weight is not None and not 0 <= weight <= 1:
            raise TangoraError(f"the rescorer's weight must be from 0 to 1, not {weight}")
        parts = list(_parts(model, 1.0))
        others = [part for part in parts if not any(_same(part[0], each) for each in searched)]
        others = others or parts  # alone, the shipped trigram is a rescorer like any other
        total = sum(share for _, share in others)
        if weight is None:
            weight = total if len(others) < len(parts) else USUAL_WEIGHT
        return cls(tuple(m for m, _ in others), tuple(weight * w / total for _, w in others))

    def over(self, base: LanguageModel) -> Self:
        """Give `base` all the say that the search's own model had."""
        return type(self)((*self.models, base), (*self.weights, max(1 - sum(self.weights), 0)))

    def rescore(self, heard: Recognition, context: str = "") -> Recognition:
        """A whole recording, as if `context` had been said before it."""
        return self.second_pass(heard.space, context).finish(heard)

    def second_pass(self, space: SearchSpace, context: str) -> SecondPass:
        opinion = ByLanguage(space, self.models, self.weights)
        return SecondPass(space, [opinion], list(sentences(context)))


def _parts(model: LanguageModel, weight: float) -> Iterator[tuple[LanguageModel, float]]:
    if isinstance(model, MixedModel):
        for part, share in zip(model.models, model.weights, strict=True):
            yield from _parts(part, weight * share)
    else:
        yield model, weight


def _same(model: LanguageModel, other: NgramModel) -> bool:
    """Storing a model rounds its probabilities."""
    return (
        isinstance(model, NgramModel)
        and list(model.words) == list(other.words)
        and np.array_equal(model.table.words, other.table.words)
        and np.allclose(model.table.log_probs, other.table.log_probs, rtol=1e-3)
    )
