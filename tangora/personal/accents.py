"""Learning a speaker's accent: which rules take the American dictionary to what they said.

The starter hears each word with a rule and without it, and the better fit is that word's vote.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from tangora.acoustic.graph import text_graph
from tangora.acoustic.hmm import PhoneHmms
from tangora.acoustic.trellis import viterbi
from tangora.arrays import Floats
from tangora.errors import AlignmentError
from tangora.lexicon.accent import LEAST_SHARE, Accent
from tangora.lexicon.phones import Baseform
from tangora.model import AcousticModel
from tangora.parallel import ordered_map
from tangora.personal.takes import AlignedPassage, symbols_of
from tangora.recognition.alignment import align_reading


class Rule(NamedTuple):
    """`british` is its share of the CMUdict words that it fits, as Britfone pronounces them.

    tools/recipes/accent_rules.py counts those shares.
    """

    notation: str
    british: float


# By Wells's keywords. There is no phone for the British vowels of "lot" and "thought", so each
# takes the nearest American sound: those of "cloth" and "north".
RULES = {
    "start": Rule("R > / AA _ consonant|#", 0.99),
    "letter": Rule("ER0 > AH0 / _ consonant|#", 0.98),
    "north": Rule("R > / AO _ consonant|#", 0.99),
    "near": Rule("R > AH0 / IH|IY|EH|UH|AY|AW _ consonant|#", 0.97),
    "bath": Rule("AE > AA / _ F|S|TH consonant|#", 0.63),
    "dance": Rule("AE > AA / _ N S|CH|T", 0.35),
    "lot": Rule("AA > AO / _ B|CH|D|F|G|JH|K|L|M|N|NG|P|S|SH|T|TH|V|Z", 0.91),
    "thought": Rule("AO > AO R / _ D|K|N|T|Z|#", 0.82),
    "yod": Rule("UW > Y UW / T|D|N _", 0.76),
}
# The starter seldom mistakes these two, so they tell whether an accent is non-rhotic.
_TELLING = ("start", "letter")
_TELLING_SHARE_IF_RHOTIC, _TELLING_SHARE_IF_NOT = 0.1, 0.6
_NON_RHOTIC_LOG_ODDS = -3.0  # before any word is heard
_CHANCE = 0.3  # of a vote for a rule that a rhotic speaker did not follow
_PRIOR_WORDS = 6


class Tally(NamedTuple):
    """Of the distinct words that a rule fits, how many followed it."""

    n_followed: float = 0.0
    n_words: int = 0


def learn_accent(
    passages: Sequence[AlignedPassage], model: AcousticModel, *, jobs: int | None = None
) -> Accent:
    """Any accent that `model` has is another speaker's, and counts for nothing."""
    model = model.with_accent(Accent())
    alone = {name: Accent({rule.notation: 1.0}) for name, rule in RULES.items()}
    votes: dict[str, dict[Baseform, list[bool]]] = defaultdict(lambda: defaultdict(list))
    for own in ordered_map(lambda each: [*_votes(each, model, alone)], passages, jobs):
        for name, word, is_followed in own:
            votes[name][word].append(is_followed)
    tallies = {
        name: Tally(sum(sum(takes) / len(takes) for takes in words.values()), len(words))
        for name, words in votes.items()
    }
    return accent_of(tallies)


def accent_of(tallies: Mapping[str, Tally]) -> Accent:
    """A non-rhotic speaker leans toward Britfone. Anyone else needs more votes than chance."""
    non_rhotic, shares = _non_rhotic_prob(tallies), {}
    for name, rule in RULES.items():
        n_followed, n_words = tallies.get(name, Tally())
        heard = max(n_followed - (1 - non_rhotic) * _CHANCE * n_words, 0)
        expected = non_rhotic * rule.british * _PRIOR_WORDS
        shares[rule.notation] = round((heard + expected) / (n_words + _PRIOR_WORDS), 2)
    return Accent({notation: share for notation, share in shares.items() if share >= LEAST_SHARE})


def _non_rhotic_prob(tallies: Mapping[str, Tally]) -> float:
    log_odds, rhotic, other = _NON_RHOTIC_LOG_ODDS, _TELLING_SHARE_IF_RHOTIC, _TELLING_SHARE_IF_NOT
    for name in _TELLING:
        n_followed, n_words = tallies.get(name, Tally())
        log_odds += n_followed * math.log(other / rhotic)
        log_odds += (n_words - n_followed) * math.log((1 - other) / (1 - rhotic))
    return (1 + math.tanh(log_odds / 2)) / 2


def _votes(
    passage: AlignedPassage, model: AcousticModel, rules: Mapping[str, Accent]
) -> Iterator[tuple[str, Baseform, bool]]:
    """A rule's name, a word that it fits, and whether the word sounds more like its variant."""
    symbols = symbols_of(passage.samples, model)
    try:
        places = align_reading(model, symbols, passage.text).words
    except AlignmentError:
        return
    scores = model.tables.score(symbols)
    for place, baseforms in enumerate(passage.text):
        if not baseforms or not len(sound := scores[places == place]):
            continue
        for name, rule in rules.items():
            variants = rule.variants(baseforms)
            if variants.keys().isdisjoint(baseforms):  # else the dictionary allows both already
                plain, changed = (
                    _fit(each, model.hmms, sound) for each in (baseforms, [*variants])
                )
                yield name, baseforms[0], changed > plain


def _fit(baseforms: Sequence[Baseform], hmms: PhoneHmms, scores: Floats) -> float:
    try:
        return viterbi(text_graph([baseforms], hmms), [scores]).log_prob
    except AlignmentError:  # more states than frames
        return -math.inf
