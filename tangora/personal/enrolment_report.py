"""What an enrolment did, and how it is told."""

import shlex
from collections.abc import Iterator
from dataclasses import dataclass

from tangora.scoring.counts import ErrorCounts

_MOST_NAMED = 10


@dataclass(frozen=True)
class EnrolmentReport:
    """`before` and `after` are the starter's and the trial model's errors on held-back speech.

    Attributes
    ----------
    voice
        The name of the voice that was made.
    rival, rival_rate
        The voice that was in use, if that was another, and its own held-back error.
    is_in_use
        Whether the new voice is now the one that listens.
    doubtful
        The recordings that sound like another person.
    """

    speaker: str
    recipe: str
    n_recordings: int
    seconds: float
    rejected: tuple[str, ...]
    before: ErrorCounts
    after: ErrorCounts
    kept_starter: bool
    voice: str
    rival: str | None
    rival_rate: float | None
    is_in_use: bool
    doubtful: tuple[str, ...]

    def __str__(self) -> str:
        lines = [f"Not used: {reason}" for reason in self.rejected]
        lines.append(
            f"Enrolled {self.speaker} ({self.voice}) on {self.n_recordings} "
            f"recording{'s' * (self.n_recordings != 1)}, "
            f"{self.seconds / 60:.1f} minutes."
        )
        if self.before.n_words:
            lines.append(
                f"Word error on {self.before.n_words} held-back words: "
                f"{self.before.rate:.1%} before, {self.after.rate:.1%} after."
            )
        return "\n".join([*lines, *self._verdict(), *self._doubts()])

    def _verdict(self) -> Iterator[str]:
        use = f"tangora speakers use {shlex.quote(self.speaker)}"
        if self.kept_starter:
            yield "Adapting made that clearly worse, so the starter model is kept."
        elif self.rival_rate is None:
            if clearly_worse(self.after, self.before.rate):
                yield (
                    "Warning: this voice is clearly worse than not enrolling. "
                    "Give it more recordings, or try --recipe learned."
                )
        elif self.is_in_use:
            yield f"It is now in use. The earlier voice is kept: `{use} {self.rival}` goes back."
        else:
            verdict = "clearly worse" if clearly_worse(self.after, self.rival_rate) else "no better"
            yield (
                f"That is {verdict} than the {self.rival} voice ({self.rival_rate:.1%}), which "
                f"stays in use. Both are kept: `{use} {self.voice}` switches."
            )

    def _doubts(self) -> Iterator[str]:
        if not self.doubtful:
            return
        yield (
            f"Warning: {len(self.doubtful)} of the recordings sound like another person, "
            "or another microphone:"
        )
        yield from (f"  {recording}" for recording in self.doubtful[:_MOST_NAMED])
        name = shlex.quote(self.speaker)
        yield (
            f"`tangora speakers recordings {name}` lists them all, and "
            f"`tangora speakers drop {name} --doubtful` takes them out."
        )


def clearly_worse(counts: ErrorCounts, other_rate: float) -> bool:
    """By two standard deviations. The counts are small, and a false alarm doubles the errors."""
    n_other = other_rate * counts.n_words if counts.n_words else 0
    return bool(counts.n_errors - n_other > 2 * (counts.n_errors + n_other) ** 0.5)
