"""How to search with a model, and how far to trust what is found. A model's file carries it."""

from dataclasses import asdict, dataclass
from typing import Any, Self

from tangora.search.settings import SearchSettings


@dataclass(frozen=True)
class Tuning:
    """`confidence` holds the weights of `recognition.confidence.features`."""

    search: SearchSettings
    confidence: tuple[float, ...]

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Self:
        return cls(SearchSettings(**fields["search"]), tuple(fields["confidence"]))


# What a newly trained model starts with, and what files of format 1 were searched with.
FIRST_TUNINGS = {
    "learned": Tuning(SearchSettings(), (-1.51, 0.71, -0.84, 0.0)),
    "classic": Tuning(
        SearchSettings(acoustic_scale=0.11, beam=12.0, word_beam=8.0, tempo_exponent=0.0),
        (-0.83, 0.67, -0.65, 0.0),
    ),
}
