"""The argmax with nothing pruned: slow, plain, and the beam search's judge."""

from collections import defaultdict

import numpy as np

from tangora.arrays import Doubles, Floats, Records
from tangora.search.lattice import Hypothesis
from tangora.search.objective import Objective, Past
from tangora.search.space import SearchSpace
from tangora.search.tempo import weighed


class _Best:
    """For each number of frames, the best path that has used so many."""

    def __init__(self, n_frames: int) -> None:
        self.log_probs = np.full(n_frames + 1, -np.inf)
        self.strings: list[tuple[int, ...]] = [()] * (n_frames + 1)

    def offer(self, first: int, log_probs: Doubles, string: tuple[int, ...]) -> None:
        """Paths with one string, which have used `first` frames, one more, and so on."""
        for n in np.flatnonzero(log_probs > self.log_probs[first:][: len(log_probs)]).tolist():
            self.log_probs[first + n], self.strings[first + n] = log_probs[n], string


def exact_search(space: SearchSpace, scores: Floats, heard: Records | None = None) -> Hypothesis:
    """The best string of entries for log-likelihoods of shape (frames, states), with no cache.

    `heard` are the arcs of the words from which the speaker's pacing is learned.
    """
    objective, n_frames = Objective(space, heard), len(scores)
    frames = weighed(lambda start, end: scores[start:end], n_frames, space.settings)(0, n_frames)
    start, silence = objective.fresh.history, objective.silence(frames)
    # By the language model's state: paths whose last word has just ended, or whose next may begin.
    ended: dict[int, _Best] = defaultdict(lambda: _Best(n_frames))
    ready: dict[int, _Best] = defaultdict(lambda: _Best(n_frames))
    ready[start].offer(0, silence, ())

    for t in range(n_frames + 1):
        for history, paths in list(ended.items()):
            closed = paths.log_probs[t : t + 1] + objective.sentence_end(Past(history))
            ended[start].offer(t, closed, paths.strings[t])
        now = np.append(0.0, np.full(n_frames - t, -np.inf))
        pause = objective.paused(frames[t:], now, t)
        for history, paths in ended.items():
            ready[history].offer(t, paths.log_probs[t] + pause, paths.strings[t])
        for entry in range(len(space.entries)):
            sound = objective.said(entry, frames[t:], now)
            for history, paths in ready.items():
                language, past = objective.word(Past(history), entry, t)
                longer = paths.log_probs[t] + language + sound
                ended[past.history].offer(t, longer, (*paths.strings[t], entry))

    totals = ended[start].log_probs + silence[-1] - silence
    best = Hypothesis(ended[start].strings[totals.argmax()], float(totals.max()))
    return best if best.log_prob > silence[-1] else Hypothesis((), float(silence[-1]))
