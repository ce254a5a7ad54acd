"""An accent: how often one speaker follows each of some rules, and the baseforms that result."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tangora.arrays import Floats, Longs
from tangora.compiled import inline_kernel, kernel
from tangora.lexicon.dictionary import NEXT_BASEFORM
from tangora.lexicon.phones import PHONES, SILENCE, Baseform
from tangora.lexicon.rules import LONGEST_REPLACEMENT, RuleTable

# Rarer variants are left out. So a rule that is followed nine times in ten replaces the
# dictionary's baseforms, and adds none.
LEAST_SHARE = 0.11
_LEAST_LOG_WEIGHT = math.log(LEAST_SHARE / (1 - LEAST_SHARE)) - 1e-9
_N_PHONES, _GAP = len(PHONES), ord(NEXT_BASEFORM)


class Variants(NamedTuple):
    """Baseforms, each followed by NEXT_BASEFORM.

    `sources` has the number of the baseform that each was made from. `log_weights` are relative to
    the likeliest from that source, so that no word pays for having variants.
    """

    phones: NDArray[np.uint8]
    sources: Longs
    log_weights: Floats


@dataclass(frozen=True)
class Accent:
    """`rules` gives the share of the words that a rule fits in which it is followed.

    All rules read the dictionary's baseform, not one another's results. Of those that fit a phone,
    only the first counts. A word follows a rule wherever it fits, or nowhere.
    """

    rules: Mapping[str, float] = field(default_factory=dict)

    def rewrite(self, phones: NDArray[np.uint8]) -> Variants:
        """The variants of many baseforms, each of which is followed by a byte that is no phone."""
        if not self.rules:
            n_baseforms = np.count_nonzero(phones >= _N_PHONES)
            return Variants(phones, np.arange(n_baseforms), np.zeros(n_baseforms, np.float32))
        shares = np.clip([*self.rules.values()], 1e-6, 1 - 1e-6)
        padded = np.pad(phones, (1, 1), constant_values=_GAP)
        return Variants(*_rewrite(padded, *self._table, np.log(shares / (1 - shares))))

    def variants(self, baseforms: Sequence[Baseform]) -> dict[Baseform, float]:
        """The ways in which this speaker says a word, and their log weights."""
        if not self.rules or not baseforms:
            return dict.fromkeys(baseforms, 0.0)
        packed = NEXT_BASEFORM.join([*baseforms, b""])
        phones, _, log_weights = self.rewrite(np.frombuffer(packed, np.uint8))
        weighted = zip(phones.tobytes().split(NEXT_BASEFORM), log_weights.tolist(), strict=False)
        return dict(sorted(weighted, key=lambda pair: pair[1]))  # of two alike, the likelier stays

    @cached_property
    def _table(self) -> RuleTable:
        return RuleTable.of([*self.rules])


@kernel
def _rewrite(
    phones: NDArray[np.uint8],
    fits: Longs,
    replacements: NDArray[np.uint8],
    log_odds: NDArray[np.float64],
) -> tuple[NDArray[np.uint8], Longs, Floats]:
    """`phones` has a gap added at each end. A set of rules is an integer, with a bit for each."""
    usual = doubtful = 0
    for rule in range(len(log_odds)):
        usual |= (log_odds[rule] > 0) << rule
        doubtful |= (-abs(log_odds[rule]) >= _LEAST_LOG_WEIGHT) << rule
    sites = np.empty(len(phones), np.int64)
    written, n_written = np.empty(2 * len(phones), np.uint8), 0
    sources, log_weights = [0][:0], [0.0][:0]
    start, source, present = 1, 0, 0
    for end in range(1, len(phones) - 1):
        if phones[end] < _N_PHONES:
            fitting = fits[0, phones[end - 1]] & fits[1, phones[end]]
            fitting &= fits[2, phones[end + 1]] & fits[3, phones[end + 2]]
            sites[end] = fitting & -fitting  # the first
            present |= sites[end]
            continue
        departures = 0  # from what is usual: each subset of the doubtful rules in turn
        while True:
            log_weight = _log_weight(departures, log_odds)
            if log_weight >= _LEAST_LOG_WEIGHT:
                room = LONGEST_REPLACEMENT * (end - start) + 1
                if n_written + room > len(written):
                    written = np.concatenate((written, np.empty(len(written) + room, np.uint8)))
                n_written = _write(
                    phones, sites, start, end, usual ^ departures, replacements, written, n_written
                )
                sources.append(source)
                log_weights.append(log_weight)
            departures = (departures - (present & doubtful)) & present & doubtful
            if departures == 0:
                break
        start, source, present = end + 1, source + 1, 0
    return written[:n_written], np.array(sources), np.array(log_weights, np.float32)


@inline_kernel
def _write(
    phones: NDArray[np.uint8],
    sites: Longs,
    start: int,
    end: int,
    followed: int,
    replacements: NDArray[np.uint8],
    written: NDArray[np.uint8],
    place: int,
) -> int:
    """Write one variant and its gap at `place`, and return where they end."""
    for i in range(start, end):
        if not sites[i] & followed:
            written[place] = phones[i]
            place += 1
            continue
        for k in range(LONGEST_REPLACEMENT):
            written[place] = replacements[_lowest(sites[i]), phones[i], k]
            place += written[place] != SILENCE
    written[place] = _GAP
    return place + 1


@inline_kernel
def _log_weight(departures: int, log_odds: NDArray[np.float64]) -> float:
    total = 0.0
    while departures:
        total -= abs(log_odds[_lowest(departures)])
        departures &= departures - 1
    return total


@inline_kernel
def _lowest(rules: int) -> int:
    rule = 0
    while not rules >> rule & 1:
        rule += 1
    return rule
