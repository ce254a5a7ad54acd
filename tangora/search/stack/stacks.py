"""The stack search's books: the strings that wait at each cut, and the lattice that they leave."""

from collections import defaultdict

import numpy as np

from tangora.arrays import Record, Records
from tangora.language.cache import NO_WORD
from tangora.search.lattice import ARC, FIRST_NODE, PAUSE_ARC, SENTENCE_END_ARC, Lattice
from tangora.search.pacing import FRAMES_UNTIL_TRUSTED
from tangora.search.space import SearchSpace

# A string of words, known by its last step, from the cut `start` to the cut `end`.
STRING = np.dtype([
    ("score", np.float64),
    ("node", np.int64),  # the lattice node that it last passed
    ("history", np.int32),  # the language model's state
    ("last", np.int32),  # its last two entries, for the cache
    ("before_last", np.int32),
    ("entry", np.int32),  # this and the rest are as in a lattice's arc
    ("start", np.int32),
    ("end", np.int32),
    ("language", np.float32),
], align=True)  # fmt: skip


class Stacks:
    def __init__(self, space: SearchSpace, beam: float, depth: int) -> None:
        self._language, self._lattice_beam = space.language, space.settings.lattice_beam
        self._beam, self._depth = beam, depth
        first = np.zeros(1, STRING)
        first[0] = 0, FIRST_NODE, space.language.start, NO_WORD, NO_WORD, PAUSE_ARC, 0, 0, 0
        self._waiting: dict[int, list[Records]] = defaultdict(list, {0: [first]})
        self._arcs: list[Records] = []
        # For each lattice node, the source, entry and end of the best arc into it.
        self._ways_in = [(FIRST_NODE, PAUSE_ARC, 0)]
        self._trusted_frame = 0

    def push(self, strings: Records) -> None:
        """Strings that all end at one cut."""
        near = strings[strings["score"] > strings["score"].max() - self._beam]
        if len(near):
            self._waiting[int(near["end"][0])].append(near)

    def pop(self, cut: int) -> Records:
        """The strings worth extending from this cut, best first. A sentence may end here.

        Scores fall as time passes, so a string that is far behind a longer one is given up too.
        """
        if cut not in self._waiting:
            return np.empty(0, STRING)
        envelope = max(part["score"].max() for parts in self._waiting.values() for part in parts)
        strings = np.concatenate(self._waiting.pop(cut))
        strings = strings[strings["score"] > envelope - self._beam]
        is_fresh = strings["history"] == self._language.start
        unfinished = self._merged(strings[~is_fresh])
        fresh = self._merged(np.concatenate([strings[is_fresh], self._ended(unfinished)]))
        stack = np.concatenate([unfinished, fresh])
        return stack[np.argsort(-stack["score"], kind="stable")]

    def finish(self, cut: int) -> Lattice:
        """The last node that `pop` makes is the one at which the sentence has ended."""
        self.pop(cut)
        return Lattice.pruned(np.concatenate(self._arcs), self._lattice_beam)

    def newly_trusted(self, string: Record) -> list[int]:
        """The string's entries that are now too old to be likely to change, each given once."""
        entries, node = [], int(string["node"])
        since, until = self._trusted_frame, int(string["end"]) - FRAMES_UNTIL_TRUSTED
        while self._ways_in[node][2] > since:
            node, entry, end = self._ways_in[node]
            if entry >= 0 and end <= until:
                entries.append(entry)
                self._trusted_frame = max(self._trusted_frame, end)
        return entries[::-1]

    def _ended(self, strings: Records) -> Records:
        ended = strings.copy()
        ended["language"] = np.maximum(list(map(self._language.finish, strings["history"])), -1e3)
        ended["score"] += ended["language"]
        ended["history"], ended["entry"] = self._language.start, SENTENCE_END_ARC
        ended["last"], ended["before_last"], ended["start"] = NO_WORD, NO_WORD, ended["end"]
        return ended

    def _merged(self, strings: Records) -> Records:
        """Strings with one history have one future, so the best goes on and the rest are arcs."""
        strings = strings[np.argsort(-strings["score"], kind="stable")]
        _, leaders, groups = np.unique(strings["history"], return_index=True, return_inverse=True)
        kept = np.sort(leaders)[: self._depth]
        places = np.searchsorted(kept, leaders[groups])  # of each string's leader, among those kept
        strings, places = strings[places < len(kept)], places[places < len(kept)]
        winners = strings[np.unique(places, return_index=True)[1]]

        arcs = np.zeros(len(strings), ARC)
        for name in ("entry", "start", "end", "language"):
            arcs[name] = strings[name]
        arcs["source"], arcs["target"] = strings["node"], len(self._ways_in) + places
        arcs["forward"] = strings["score"]
        arcs["loss"] = winners["score"][places] - strings["score"]
        # Of equals the later arc wins, and that must be the leader's.
        self._arcs.append(arcs[arcs["loss"] <= self._lattice_beam][::-1])

        nodes = len(self._ways_in) + np.arange(len(winners))
        self._ways_in += winners[["node", "entry", "end"]].tolist()
        winners["node"] = nodes
        return winners
