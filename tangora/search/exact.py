"""The argmax with nothing shared and nothing pruned: slow, plain, and the beam search's judge."""

import numpy as np

from tangora.acoustic.hmm import PAUSE, PhoneHmms
from tangora.arrays import Doubles, Floats
from tangora.language.tokens import UNKNOWN
from tangora.lexicon.phones import Baseform
from tangora.search.decoder import SearchSpace
from tangora.search.lattice import Hypothesis

_Best = dict[int, Hypothesis]  # by the language model's state


def exact_search(space: SearchSpace, scores: Floats) -> Hypothesis:
    """The best string of entries for log-likelihoods of shape (frames, states)."""
    settings, language, hmms, n_frames = space.settings, space.language, space.hmms, len(scores)
    scale, scores = settings.acoustic_scale, scores - scores.max(axis=1, keepdims=True)
    silence = scale * np.concatenate([[0], np.cumsum(scores[:, PAUSE], dtype=np.float64)])
    # The best paths whose last word has ended, and whose next may begin, after so many frames.
    ended: list[_Best] = [{} for _ in range(n_frames + 1)]
    ready: list[_Best] = [{language.start: Hypothesis((), quiet)} for quiet in silence]

    for t in range(n_frames + 1):
        for state, path in list(ended[t].items()):
            if state != language.start:
                _offer(ended[t], language.start, path, language.finish(state))
        for state, path in ended[t].items():
            _offer(ready[t], state, path, settings.no_pause_log_prob)
            for later in range(t + settings.pause_frames, n_frames + 1):
                _offer(ready[later], state, path, silence[later] - silence[t])
        for number, entry in enumerate(space.entries):
            word = language.ids.get(entry.token, language.ids[UNKNOWN])
            variants = hmms.accent.variants(entry.baseforms).items()
            matches = [scale * _match(form, hmms, scores[t:]) + weight for form, weight in variants]
            for state, path in ready[t].items():
                log_prob, following = language.score(state, word)
                log_prob += entry.log_prob + settings.word_log_prob
                longer = Hypothesis((*path.entries, number), path.log_prob + log_prob)
                for end, sound in enumerate(np.max(matches, axis=0), t + 1):
                    _offer(ended[end], following, longer, sound)

    final = {language.start: Hypothesis((), silence[-1])}
    for t, paths in enumerate(ended):
        if language.start in paths:
            _offer(final, language.start, paths[language.start], silence[-1] - silence[t])
    return final[language.start]


def _offer(best: _Best, state: int, path: Hypothesis, log_prob: float) -> None:
    total = path.log_prob + log_prob
    if total > (best[state].log_prob if state in best else -np.inf):
        best[state] = Hypothesis(path.entries, total)


def _match(baseform: Baseform, hmms: PhoneHmms, scores: Floats) -> Doubles:
    """log P(the first 1, 2, ... frames | baseform), along the best path."""
    states = hmms.chain(baseform).states
    stay, leave = np.log(hmms.stay_probs[states]), np.log1p(-hmms.stay_probs[states])
    column, matches = np.full(len(states), -np.inf), np.empty(len(scores))
    for t, frame in enumerate(scores):
        entering = np.concatenate([[0 if t == 0 else -np.inf], (column + leave)[:-1]])
        column = np.maximum(column + stay, entering) + frame[states]
        matches[t] = column[-1] + leave[-1]
    return matches
