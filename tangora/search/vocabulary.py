"""What the search can recognise."""

import itertools
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tangora.lexicon.phones import SILENCE, Baseform

_MOST_PHRASE_BASEFORMS = 16


class Entry(NamedTuple):
    """A sound and its meaning. Entries may share either: "period" is a word and a command.

    Attributes
    ----------
    token
        Its name in the language model. One that the model lacks counts as "<unk>".
    log_prob
        Added to that token's log probability.
    written
        The user's own spelling, if any.
    """

    spoken: str
    token: str
    baseforms: Sequence[Baseform]
    log_prob: float = 0.0
    written: str | None = None


def phrase_baseforms(words: Iterable[Sequence[Baseform]]) -> tuple[Baseform, ...]:
    """The ways to say several words in a row, with pauses between them or without."""
    choices = itertools.islice(itertools.product(*words), _MOST_PHRASE_BASEFORMS)
    joints = (bytes([SILENCE]), b"")
    return tuple(dict.fromkeys(joint.join(parts) for parts in choices for joint in joints))
