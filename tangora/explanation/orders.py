"""Which order of an interpolated n-gram model a word's probability came from."""

import math

from tangora.language.counting.model import NgramModel
from tangora.language.counting.table import ROOT


def shares_by_order(language: NgramModel, history: int, word: int) -> list[float]:
    """Shares that add up to 1, the unigram's first.

    An interpolated model gives a context's own estimate, plus its back-off weight times what the
    next shorter context gives. A pruned or backed-off model may give less than the second term,
    and the shorter contexts are then credited with it all.
    """
    shares, left = [0.0] * language.order, 1.0
    while history != ROOT:
        shorter = int(language.table.suffixes[history])
        own, passed_on = language.score(history, word)[0], language.score(shorter, word)[0]
        passed_on += language.table.backoffs[history]
        inherited = math.exp(passed_on - own) if passed_on < own else 1.0
        length = next(n for n, level in enumerate(language.levels) if history < level.stop)
        shares[length], left, history = left * (1 - inherited), left * inherited, shorter
    shares[0] = left
    return shares
