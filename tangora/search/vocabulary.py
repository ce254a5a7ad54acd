"""What the search can recognise."""

import itertools
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, overload

from tangora.lexicon.dictionary import NEXT_BASEFORM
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


@dataclass(frozen=True, eq=False)
class Vocabulary(Sequence[Entry]):
    """Entries, most of which are made only when asked for: making all would double start-up.

    Attributes
    ----------
    words
        The first entries. Each is its own token, and has nothing special about it.
    sounds
        For each of `words`, its baseforms joined by NEXT_BASEFORM.
    others
        The rest.
    """

    words: Sequence[str]
    sounds: Sequence[bytes]
    others: Sequence[Entry]

    @classmethod
    def of(cls, entries: Sequence[Entry]) -> "Vocabulary":
        return entries if isinstance(entries, Vocabulary) else cls((), (), entries)

    @property
    def tokens(self) -> list[str]:
        return [*self.words, *(entry.token for entry in self.others)]

    @property
    def all_sounds(self) -> list[bytes]:
        """Like `sounds`, for every entry."""
        return [*self.sounds, *(NEXT_BASEFORM.join(entry.baseforms) for entry in self.others)]

    @cached_property
    def numbers(self) -> dict[str, int]:
        """The last entry for each token."""
        return dict(zip(self.tokens, itertools.count()))

    def having(self, tokens: Collection[str]) -> Iterator[Entry]:
        """The entries of these tokens."""
        is_wanted = map(tokens.__contains__, self.tokens)
        return map(self.__getitem__, itertools.compress(itertools.count(), is_wanted))

    def said_only_as(self, baseforms: set[Baseform]) -> Iterator[Entry]:
        """The entries that have no other baseforms than these."""
        beginnings = tuple(baseforms)
        near = (n for n, sounds in enumerate(self.sounds) if sounds.startswith(beginnings))
        entries = itertools.chain(map(self.__getitem__, near), self.others)
        return (entry for entry in entries if baseforms.issuperset(entry.baseforms))

    def replaced(self, tokens: Collection[str], entries: Iterable[Entry] = ()) -> "Vocabulary":
        """Without the entries of these tokens, and with other entries at the end."""
        kept = [word not in tokens for word in self.words]
        words, sounds = itertools.compress(self.words, kept), itertools.compress(self.sounds, kept)
        others = [entry for entry in self.others if entry.token not in tokens]
        return Vocabulary([*words], [*sounds], [*others, *entries])

    def __len__(self) -> int:
        return len(self.words) + len(self.others)

    def __iter__(self) -> Iterator[Entry]:
        return itertools.chain(map(_plain_entry, self.words, self.sounds), self.others)

    @overload
    def __getitem__(self, index: int) -> Entry: ...
    @overload
    def __getitem__(self, index: slice) -> list[Entry]: ...
    def __getitem__(self, index: int | slice) -> Entry | list[Entry]:
        chosen = range(len(self))[index]
        if isinstance(chosen, range):
            return [self[number] for number in chosen]
        if chosen < len(self.words):
            return _plain_entry(self.words[chosen], self.sounds[chosen])
        return self.others[chosen - len(self.words)]


def _plain_entry(word: str, sounds: bytes) -> Entry:
    return Entry(word, word, tuple(sounds.split(NEXT_BASEFORM)))


def phrase_baseforms(words: Iterable[Sequence[Baseform]]) -> tuple[Baseform, ...]:
    """The ways to say several words in a row, with pauses between them or without."""
    choices = itertools.islice(itertools.product(*words), _MOST_PHRASE_BASEFORMS)
    joints = (bytes([SILENCE]), b"")
    return tuple(dict.fromkeys(joint.join(parts) for parts in choices for joint in joints))
