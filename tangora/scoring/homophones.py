"""Words that no listener could tell apart without a context."""

from collections.abc import Sequence

from tangora.lexicon.dictionary import cmudict
from tangora.lexicon.phones import base_phone


def sound_alike(one: str, other: str) -> bool:
    """Whether the words share a CMUdict pronunciation, stress aside."""
    return not _sounds(one).isdisjoint(_sounds(other))


def sound_classes(words: Sequence[str]) -> list[int]:
    """Label distinct words so that those linked by a chain of homophones share a label."""
    parents = list(range(len(words)))

    def root(index: int) -> int:
        while parents[index] != index:
            index = parents[index]
        return index

    first_with: dict[tuple[str, ...], int] = {}
    for index, word in enumerate(words):
        for sound in _sounds(word):
            parents[root(index)] = root(first_with.setdefault(sound, index))
    return [root(index) for index in range(len(words))]


def _sounds(word: str) -> set[tuple[str, ...]]:
    return {tuple(map(base_phone, baseform)) for baseform in cmudict().get(word, ())}
