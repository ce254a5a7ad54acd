"""What profile.json says of a speaker: their recordings, and the voices trained on them."""

import re
from dataclasses import dataclass, field
from itertools import count
from typing import Any

MODEL_FILE = re.compile(r"acoustic(-[0-9]{1,4})?\.safetensors")
TAKE_NAME = re.compile(r"[0-9a-f]{16}")

_FIRST_MODEL_FILE = "acoustic.safetensors"


@dataclass(frozen=True)
class Voice:
    """One trained model of a speaker.

    Attributes
    ----------
    name
        Its recipe, and any parts of that which are not the usual ones.
    takes
        The stems of the recordings that it was trained on.
    starter
        The fingerprint of the shipped starter, if the model was adapted from that.
    model
        Its file in the profile.
    kept_starter
        Whether that is the starter itself, because adapting made it worse.
    failed_starter
        The fingerprint of another starter, from which the model could not be made again.
    """

    name: str = "learned"
    recipe: str = "learned"
    takes: tuple[str, ...] = ()
    seconds: float = 0.0
    held_back_words: int = 0
    errors_before: int = 0
    errors_after: int = 0
    starter: str | None = None
    model: str = _FIRST_MODEL_FILE
    kept_starter: bool = False
    failed_starter: str | None = None

    @property
    def held_back_errors(self) -> int:
        """Those of the model that was kept."""
        return self.errors_before if self.kept_starter else self.errors_after

    @classmethod
    def parse(cls, record: dict[str, Any]) -> "Voice":
        return cls(
            str(record["name"]),
            str(record["recipe"]),
            tuple(map(str, record["takes"])),
            float(record["seconds"]),
            int(record["held_back_words"]),
            int(record["errors_before"]),
            int(record["errors_after"]),
            record.get("starter"),
            _file_name(record.get("model", cls.model), MODEL_FILE),
            bool(record.get("kept_starter")),
            record.get("failed_starter"),
        )


@dataclass(frozen=True)
class Origin:
    """Where a stored recording came from, and when: an ISO time, the same for a whole enrolment.

    `is_doubtful` says that it sounded like someone else.
    """

    source: str = ""
    added: str = ""
    is_doubtful: bool = False

    @classmethod
    def parse(cls, record: dict[str, Any]) -> "Origin":
        return cls(str(record["source"]), str(record["added"]), bool(record["is_doubtful"]))


@dataclass(frozen=True)
class Summary:
    """`takes` are the stored recordings by their stems, oldest first. Blank before enrolment."""

    takes: dict[str, Origin] = field(default_factory=dict)
    voices: tuple[Voice, ...] = ()
    in_use: str = Voice.name

    def voice(self, name: str | None = None) -> Voice | None:
        """By default, the one in use."""
        return next((each for each in self.voices if each.name == (name or self.in_use)), None)

    def with_voice(self, voice: Voice) -> "Summary":
        """In place of any other of its name."""
        by_name = {each.name: each for each in (*self.voices, voice)}
        return Summary(self.takes, tuple(by_name.values()), self.in_use)

    def free_model_file(self) -> str:
        """One that no voice has, so that one change of profile.json brings in a model whole."""
        taken = {voice.model for voice in self.voices}
        files = (f"acoustic-{n}.safetensors" if n > 1 else _FIRST_MODEL_FILE for n in count(1))
        return next(file for file in files if file not in taken)

    @classmethod
    def parse(cls, record: dict[str, Any]) -> "Summary":
        if record["version"] == 1:  # a single voice, which also listed the recordings
            voice = Voice.parse(record | {"name": record["recipe"]})
            summary = cls(dict.fromkeys(voice.takes, Origin()), (voice,), voice.name)
        else:
            summary = cls(
                {stem: Origin.parse(origin) for stem, origin in dict(record["takes"]).items()},
                tuple(map(Voice.parse, record["voices"])),
                str(record["in_use"]),
            )
        for stem in summary.takes:
            _file_name(stem, TAKE_NAME)
        if not summary.voice():
            raise ValueError("the voice in use is not listed")
        return summary


def _file_name(name: str, pattern: re.Pattern[str]) -> str:
    if not pattern.fullmatch(name):
        raise ValueError("a name could lead out of the profile")
    return name
