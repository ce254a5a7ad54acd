"""From what one part of the parser did in training to its table."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tangora.arrays import Doubles, Flags, Ints, Longs
from tangora.language.counting.smoothing import kneser_ney_discounts
from tangora.language.counting.trie import ABSENT, Trie
from tangora.language.structured.tables import Table


class Events(NamedTuple):
    """What one part did in the training text.

    Attributes
    ----------
    stacks : (n, stack_size)
    outcomes : (n,)
    occasions : (n,)
        Events of one occasion count once in a chain that cannot tell them apart.
    """

    stacks: Ints
    outcomes: Ints
    occasions: Longs


def estimate(events: Events, chains: Sequence[Sequence[int]], n_outcomes: int) -> Table:
    """`n_outcomes` is how many are possible; they need not be numbered from 0."""
    places = np.full((len(chains), max(map(len, chains))), ABSENT, np.int32)
    for row, chain in zip(places, chains, strict=True):
        row[: len(chain)] = chain
    trie, longest = _histories(events.stacks, places)
    span = int(events.outcomes.max(initial=0)) + 1
    keys, discounted, counts, n_seen = [], [], [], np.zeros(len(trie.words))
    for chain, histories in zip(chains, longest, strict=True):
        found, times = _count(histories.astype(np.int64) * span + events.outcomes, events.occasions)
        n_seen += np.bincount(found // span, times, len(n_seen))
        for _ in range(len(chain) + 1):
            keys.append(found)
            counts.append(times)
            discounted.append(times - kneser_ney_discounts(times)[times.clip(0, 3)])
            # A shorter history counts the distinct longer ones in which an outcome was seen.
            shorter = trie.parents[found // span].astype(np.int64) * span + found % span
            found, times = np.unique(shorter, return_counts=True)
    order = np.argsort(np.concatenate(keys))
    histories, outcomes = np.divmod(np.concatenate(keys)[order], span)
    totals = np.bincount(histories, np.concatenate(counts)[order], len(trie.words))
    kept = np.concatenate(discounted)[order] / totals[histories]

    useful = _useful(trie, n_seen)
    trie, stays = trie.subset(useful), useful[histories]
    histories, outcomes, kept = (
        (np.cumsum(useful) - 1)[histories[stays]],
        outcomes[stays],
        kept[stays],
    )
    return Table(
        places,
        trie.words,
        trie.first_children,
        np.searchsorted(histories, np.arange(len(trie.words) + 1)).astype(np.int32),
        outcomes.astype(np.int32),
        kept.astype(np.float32),
        (1 - np.bincount(histories, kept, len(trie.words))).astype(np.float32),
        n_outcomes,
    )


def _useful(trie: Trie, n_seen: Doubles) -> Flags:
    """What only lengthens a history that was seen once takes much room, and tells little.

    `n_seen` counts the longest history of each event.
    """
    n_seen = n_seen.copy()
    for level in reversed(trie.levels[1:]):
        n_seen += np.bincount(trie.parents[level], n_seen[level], len(n_seen))
    useful: Flags = n_seen[trie.parents] > 1
    useful[: trie.levels[1].stop] = True
    return useful


def _histories(stacks: Ints, places: Ints) -> tuple[Trie, Ints]:
    """The trie, and (n_chains, n_events) each event's longest history in it."""
    trie = Trie.of_words(len(places))
    nodes = np.repeat(1 + np.arange(len(places), dtype=np.int32)[:, None], len(stacks), axis=1)
    for column in places.T:
        going = column != ABSENT
        trie, longer = trie.extended(nodes[going].ravel(), stacks.T[column[going]].ravel())
        nodes[going] = longer.reshape(going.sum(), -1)
    return trie, nodes


def _count(keys: Longs, occasions: Longs) -> tuple[Longs, Longs]:
    """The distinct keys, and on how many occasions each was seen."""
    distinct, numbers = np.unique(keys, return_inverse=True)
    pairs = np.sort(occasions * len(distinct) + numbers)
    once = pairs[np.diff(pairs, prepend=-1) > 0]
    return distinct, np.bincount(once % max(len(distinct), 1), minlength=len(distinct))
