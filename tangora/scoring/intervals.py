"""How far an error rate could be from the rate on other words."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from tangora.scoring.alignment import WordPair


def error_interval(
    alignment: Sequence[WordPair], *, n_resamples: int = 2000, seed: int = 0
) -> tuple[float, float] | None:
    """A 95% percentile bootstrap interval of the error rate, or None if no word was said.

    The unit that is resampled is the distinct word with all of its occurrences. A recognizer
    that mistakes one speaker's "of" does so again and again, so treating occurrences or
    sentences as independent would make the interval too narrow. An insertion is charged to
    the word before it, or at the start to the first word.
    """
    occurrences = Counter(pair.reference for pair in alignment if pair.reference is not None)
    if not occurrences:
        return None
    errors = dict.fromkeys(occurrences, 0)
    word = next(iter(occurrences))
    for pair in alignment:
        word = word if pair.reference is None else pair.reference
        errors[word] += not pair.correct

    # Most words are alike in their counts, so it is enough to draw how many of each sort come up.
    sorts = Counter(zip(errors.values(), occurrences.values(), strict=True))
    shares = np.array(list(sorts.values())) / len(occurrences)
    draws = np.random.default_rng(seed).multinomial(len(occurrences), shares, n_resamples)
    n_errors, n_words = (draws @ np.array(list(sorts))).T
    rates = n_errors / n_words
    low, high = np.percentile(rates, [2.5, 97.5])
    return float(low), float(high)
