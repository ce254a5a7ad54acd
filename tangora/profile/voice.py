"""What profile.json says of an enrolled voice."""

import re
from dataclasses import dataclass
from typing import Any

# Enrolments use them in turn, so that one change of profile.json brings in a model with its takes.
MODEL_NAMES = ("acoustic.safetensors", "acoustic-2.safetensors")

TAKE_NAME = re.compile(r"[0-9a-f]{16}")


@dataclass(frozen=True)
class Voice:
    """The last enrolment.

    Attributes
    ----------
    takes
        The stems of its recordings.
    starter
        The fingerprint of the shipped starter, if the model was adapted from that.
    model
        Which of `MODEL_NAMES` is in use.
    kept_starter
        Whether that is the starter itself, because adapting made it worse.
    failed_starter
        The fingerprint of another starter, from which the model could not be made again.
    """

    recipe: str = "learned"
    takes: tuple[str, ...] = ()
    seconds: float = 0.0
    held_back_words: int = 0
    errors_before: int = 0
    errors_after: int = 0
    starter: str | None = None
    model: str = MODEL_NAMES[0]
    kept_starter: bool = False
    failed_starter: str | None = None

    @classmethod
    def parse(cls, record: dict[str, Any]) -> "Voice":
        voice = cls(
            str(record["recipe"]),
            tuple(record["takes"]),
            float(record["seconds"]),
            int(record["held_back_words"]),
            int(record["errors_before"]),
            int(record["errors_after"]),
            record.get("starter"),
            record.get("model", cls.model),
            bool(record.get("kept_starter")),
            record.get("failed_starter"),
        )
        if voice.model not in MODEL_NAMES or not all(map(TAKE_NAME.fullmatch, voice.takes)):
            raise ValueError("a name could lead out of the profile")
        return voice
