"""The search over one stream: log-likelihoods in, a lattice out."""

import math

import numpy as np

from tangora.arrays import Doubles, Flags, Floats, Ints, Records
from tangora.language.cache import NO_WORD, Cache
from tangora.language.tokens import END
from tangora.search import beam
from tangora.search.lattice import (
    ARC,
    FIRST_NODE,
    PAUSE_ARC,
    SENTENCE_END_ARC,
    Lattice,
    arcs_after,
    best_path,
    last_shared,
    path_deficits,
)
from tangora.search.pacing import FRAMES_BETWEEN_LESSONS, Pacing, learned_by
from tangora.search.space import SearchSpace
from tangora.search.steps import Stepper
from tangora.search.tree import WAITING

_FRAMES_UNTIL_SETTLED = 900
_FIRST_CAPACITY = 1 << 10
_EAGERNESS = 4.0  # nats


class Decoder:
    """`cache` holds numbers of entries. With `follow`, recognised words are added to it.

    The first and last `overhang` frames are searched, but lie outside the recording's times.
    """

    def __init__(
        self,
        space: SearchSpace,
        cache: Cache | None = None,
        *,
        follow: bool = False,
        overhang: int = 0,
    ) -> None:
        settings, self._language, start = space.settings, space.language, space.language.start
        self._cache, self._follow = cache or Cache(len(space.entries)), follow
        self._space = space
        self._task = beam.Task(
            space.tree,
            space.language.table,
            self._cache.table,
            start,
            space.language.ids[END],
            float(settings.acoustic_scale),
            float(settings.word_log_prob),
            float(settings.foresight),
            space.beam,
            float(settings.word_beam),
            float(settings.lattice_beam),
            settings.most_tokens,
        )
        self._work = _workspace(_FIRST_CAPACITY)
        self._work.tokens[0, 0] = (0, FIRST_NODE, WAITING, start, 0, NO_WORD, NO_WORD, 0, 0)
        cursor = self._work.cursor
        cursor["frame"], self._overhang = -overhang, overhang
        cursor["n_tokens"], cursor["n_lattice_nodes"] = 1, FIRST_NODE + 1
        cursor["beam"], cursor["no_pause_log_prob"] = space.beam, settings.no_pause_log_prob
        self._stepper, self._pacing = Stepper(space.hmms.n_states, settings), Pacing(settings)
        self._settled: list[Records] = []  # arcs too old to be worth pruning again
        self._next_lesson = FRAMES_BETWEEN_LESSONS
        self._settled_frame = self._committed_frame = 0

    @property
    def n_frames(self) -> int:
        return int(self._work.cursor["frame"][0])

    def advance(self, scores: Floats) -> None:
        """Take log-likelihoods of shape (frames, states)."""
        self._take(*self._stepper.push(scores))

    def partial(self) -> Records:
        """The arcs of the whole words on a likely path so far, less those committed.

        The best path lingers in a word's last state, so one that has just left a word is favoured.
        """
        return self._best_words(self._open_arcs(), np.where(self._between_words, _EAGERNESS, 0.0))

    def commit(self, patience_frames: float = math.inf) -> tuple[Lattice, int] | None:
        """The lattice so far and how many of its words are final, if any are; they are forgotten.

        A word is final when all live paths take it. One that ended `patience_frames` ago is made
        final, by dropping the paths that do not.
        """
        arcs, tokens = self._open_arcs(), self._tokens
        on_path = best_path(arcs, tokens["origin"][tokens["score"].argmax()])
        shared = last_shared(arcs, on_path, tokens["origin"].copy())
        words = np.flatnonzero(on_path & (arcs["entry"] >= 0))
        overdue = arcs["end"][words] <= self.n_frames - patience_frames
        final = words[overdue | (words <= shared.min())]
        if not len(final):
            return None
        lattice = self._lattice(arcs, tokens, np.zeros(len(tokens)))
        self._keep(tokens[shared >= final[-1]], arcs, int(arcs["end"][final[-1]]))
        return lattice, len(final)

    def cut(self) -> Lattice:
        """The lattice so far, which is then forgotten. It is best asked for in a pause.

        Paths that are within a word are dropped. If one of those is far the best, as in the pause
        inside "question mark", only the words before it are given. All the paths that follow those
        words then go on, since "question" may have been a word alone.
        """
        self._take(*self._stepper.flush())
        arcs, tokens, between = self._open_arcs(), self._tokens, self._between_words
        leader = (tokens["score"] + np.where(between, _EAGERNESS, 0.0)).argmax()
        given = kept = tokens[between]
        final_frame = self.n_frames
        if not between[leader]:
            on_path = best_path(arcs, tokens["origin"][leader])
            shared = last_shared(arcs, on_path, tokens["origin"].copy())
            given, kept = tokens[[leader]], tokens[shared == shared[leader]]
            final_frame = int(arcs["end"][on_path].max(initial=self._committed_frame))
        lattice = self._lattice(arcs, given, np.zeros(len(given)))
        lattice.arcs["entry"][lattice.arcs["target"] == lattice.arcs["target"][-1]] = PAUSE_ARC
        self._keep(kept, arcs, final_frame)
        return lattice

    def finish(self) -> Lattice:
        """End the last sentence. A word that the recording cuts short is left out."""
        self._take(*self._stepper.flush())
        tokens = self._tokens[self._between_words] if self._between_words.any() else self._tokens
        endings = [
            0 if history == self._language.start else self._language.finish(history)
            for history in tokens["history"].tolist()
        ]
        lattice = self._lattice(self._open_arcs(), tokens, np.maximum(endings, -1e3))
        arcs, last_frame = lattice.arcs, self.n_frames - self._overhang
        # A word as short as "a" fits wholly in the overhang, where nothing was said.
        arcs["entry"][(arcs["entry"] >= 0) & (arcs["start"] >= last_frame)] = PAUSE_ARC
        for edge in "start", "end":
            arcs[edge] = arcs[edge].clip(max=last_frame)
        return lattice

    def _keep(self, survivors: Records, arcs: Records, final_frame: int) -> None:
        self._work.cursor["n_tokens"] = len(survivors)
        self._work.cursor["best"] = (survivors["score"] + survivors["outlook"]).max()
        self._tokens[:] = survivors
        self._committed_frame = final_frame
        self._settled = [arcs[arcs["end"] < self._settled_frame]]

    def _take(self, scores: Floats, lengths: Ints) -> None:
        ends = self.n_frames + lengths.cumsum()
        first = 0
        while first < len(scores):
            end = min(int(ends.searchsorted(self._next_lesson)) + 1, len(scores))
            steps = scores[first:end], lengths[first:end]
            with self._space.memo() as memo:
                first += beam.advance(self._task, self._work, memo, *steps)
            if first < end:
                self._enlarge()
            elif self.n_frames >= self._next_lesson:
                self._next_lesson += FRAMES_BETWEEN_LESSONS
                self._prune()

    def _lattice(self, arcs: Records, tokens: Records, endings: Doubles) -> Lattice:
        """Lead the tokens' paths to one last node, at the log probabilities `endings`."""
        last = np.zeros(len(tokens), ARC)
        last["source"], last["target"] = tokens["origin"], self._work.cursor["n_lattice_nodes"]
        last["entry"], last["start"], last["end"] = SENTENCE_END_ARC, self.n_frames, self.n_frames
        last["language"], last["forward"] = endings, tokens["score"] + endings
        last["loss"] = last["forward"].max() - last["forward"]
        # Of equals the later arc wins, and that must be the leader's.
        return Lattice.pruned(np.concatenate([arcs, last[::-1]]), self._task.lattice_beam)

    def _open_arcs(self) -> Records:
        arcs = np.concatenate([*self._settled, self._recent])
        arcs["start"] = arcs["start"].clip(0)
        return arcs_after(arcs, self._committed_frame, self._tokens["origin"])

    @property
    def _tokens(self) -> Records:
        cursor = self._work.cursor[0]
        return self._work.tokens[cursor["side"], : cursor["n_tokens"]]

    @property
    def _between_words(self) -> Flags:
        return self._tokens["node"] < self._task.tree.first_spoken

    @property
    def _recent(self) -> Records:
        return self._work.arcs[: self._work.cursor["n_arcs"][0]]

    def _best_words(self, arcs: Records, favours: Doubles | float = 0.0) -> Records:
        leader = self._tokens[(self._tokens["score"] + favours).argmax()]
        return arcs.compress(best_path(arcs, leader["origin"]) & (arcs["entry"] >= 0))

    def _prune(self) -> None:
        """Drop the arcs that no live path can use, and set the old ones aside."""
        goals = self._tokens["origin"].copy()
        deficits = path_deficits(self._recent, goals, self._task.lattice_beam)
        arcs = self._recent.compress(np.isfinite(deficits))
        self._learn_from(self._best_words(arcs))
        self._settled_frame = self.n_frames - _FRAMES_UNTIL_SETTLED
        n_old = np.searchsorted(arcs["end"], self._settled_frame)
        if n_old:
            self._settled.append(arcs[:n_old].copy())
        self._work.cursor["n_arcs"] = len(arcs) - n_old
        self._recent[:] = arcs[n_old:]

    def _learn_from(self, words: Records) -> None:
        """Let the words that are new, but no longer likely to change, shape what is expected."""
        words = learned_by(self.n_frames, words, self._pacing.last_end)
        if len(words):
            self._pacing.observe(words)
            self._work.cursor["no_pause_log_prob"] = self._pacing.no_pause_log_prob
            if self._follow:
                self._cache.add(words["entry"])

    def _enlarge(self) -> None:
        tokens, arcs, cursor = self._tokens, self._recent, self._work.cursor
        self._work = _workspace(2 * self._work.tokens.shape[1])._replace(cursor=cursor)
        self._tokens[:], self._recent[:] = tokens, arcs


def _workspace(n_tokens: int) -> beam.Workspace:
    return beam.Workspace(
        np.zeros(1, beam.CURSOR),
        np.empty((2, n_tokens), beam.TOKEN),
        np.empty(n_tokens, beam.MOVE),
        np.zeros(4 * n_tokens, beam.SLOT),
        np.zeros(16 * n_tokens, ARC),
        np.empty(1 << 16, np.float32),
    )
