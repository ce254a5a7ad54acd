"""Enrolment a sentence at a time: recording the script, for `enroll` to learn from."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from tangora.arrays import Floats
from tangora.audio.levels import is_clipped, is_too_quiet
from tangora.audio.samples import checked_samples
from tangora.errors import AlignmentError, TangoraError
from tangora.model import starter_model
from tangora.personal.takes import passages_of
from tangora.profile.script import State, stored_states, write_states
from tangora.profile.store import Profile
from tangora.profile.waiting import keep_take, waiting_takes
from tangora.recognition.recognizer import Recognizer
from tangora.shipped import ENROLMENT_SCRIPT
from tangora.storage import read_text

Problem = Literal["quiet", "clipped", "misread"]

_MOST_SHARE_MISSED = 0.25
_ADVICE = {
    "quiet": "Too quiet. Move closer to the microphone, or turn it up.",
    "clipped": "Too loud, and distorted. Move back from the microphone, or turn it down.",
    "misread": "That did not sound like this sentence. Please read it again.",
}


def enrolment_script() -> list[str]:
    """The sentences to read aloud, punctuation words and all."""
    return read_text(ENROLMENT_SCRIPT).splitlines()


@dataclass(frozen=True)
class Verdict:
    """On one take. It is kept unless it has a `problem`; `missed` words were not heard in it."""

    problem: Problem | None = None
    missed: tuple[str, ...] = ()

    def __str__(self) -> str:
        if self.problem:
            return _ADVICE[self.problem]
        return (
            f"Kept, though this was not heard: {' '.join(self.missed)}." if self.missed else "Kept."
        )


class ScriptReading:
    """One speaker's way through the enrolment script. Each step is stored as it is taken.

    Examples
    --------
    >>> reading = ScriptReading("anna")  # doctest: +SKIP
    >>> print(reading.submit(reading.next_number(), samples))  # doctest: +SKIP
    >>> print(enroll("anna"))  # doctest: +SKIP
    """

    def __init__(self, name: str) -> None:
        self._profile = Profile.for_enrolling(name)
        self._profile.summary()
        self.name = self._profile.name or name
        self.sentences = enrolment_script()

    def begin(self) -> None:
        """Store the speaker now, so that they have words and drafts before their first take."""
        with self._profile.locked():
            write_states(self._profile, stored_states(self._profile))

    def states(self) -> list[State]:
        """For each sentence."""
        stored = stored_states(self._profile)
        return [stored.get(_key(sentence), "unread") for sentence in self.sentences]

    def next_number(self, start: int = 0) -> int | None:
        """The first unread sentence from `start` on, or else before it."""
        unread = [number for number, state in enumerate(self.states()) if state == "unread"]
        return min(unread, key=lambda number: number < start, default=None)

    def submit(self, number: int, samples: Floats) -> Verdict:
        """Check a take of one sentence. A good one replaces any earlier take that still waits."""
        sentence, samples = self._sentence(number), checked_samples(samples)
        verdict = self._judge(samples, sentence)
        if not verdict.problem:
            with self._profile.locked():
                stored = stored_states(self._profile)
                keep_take(self._profile, _key(sentence), samples, sentence)
                write_states(self._profile, stored | {_key(sentence): "read"})
        return verdict

    def skip(self, number: int) -> None:
        """Pass over a sentence. One that has been read keeps its take."""
        key = _key(self._sentence(number))
        with self._profile.locked():
            write_states(self._profile, {key: "skipped", **stored_states(self._profile)})

    def _sentence(self, number: int) -> str:
        if not 0 <= number < len(self.sentences):
            raise TangoraError(f"the script has no sentence {number}")
        return self.sentences[number]

    @cached_property
    def _listener(self) -> Recognizer:
        """The one that checks the takes again before training."""
        speaker = self.name if self._profile.is_begun else None
        return Recognizer(speaker, quality="fast", model=starter_model())

    def _judge(self, samples: Floats, sentence: str) -> Verdict:
        if is_too_quiet(samples):
            return Verdict("quiet")
        if is_clipped(samples):
            return Verdict("clipped")
        try:
            passages_of(samples, sentence, self._listener)
            words = self._listener.align(samples, sentence).words
        except AlignmentError:
            return Verdict("misread")
        missed = tuple(word.spoken for word in words if not word.confidence)
        return Verdict("misread" if len(missed) > _MOST_SHARE_MISSED * len(words) else None, missed)


def count_waiting_takes(name: str) -> int:
    """How many recorded sentences and corrections `enroll` would learn from."""
    return len(waiting_takes(Profile.at(name)))


def _key(sentence: str) -> str:
    """By its text, so that a later release may reorder or reword the script."""
    return hashlib.sha256(sentence.encode()).hexdigest()[:16]
