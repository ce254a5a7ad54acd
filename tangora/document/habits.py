"""How someone dictates, as a recording shows it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from tangora.document.cardinals import DIGITS, VALUES
from tangora.document.locales import Locale
from tangora.document.wordlists import ALPHABET
from tangora.text.commands import is_command
from tangora.text.marks import BREAKS, CLAUSE_ENDS, SENTENCE_ENDS

_MOST_WORDS_A_SENTENCE, _LONGEST_HEADING = 50, 8
_FIGURE, _IN_FIGURES = "<figure>", {*VALUES, *DIGITS, *ALPHABET}
# A speaker says either "period" or "full stop". Each that is heard is this much evidence of which,
# and the other still slips out this often.
_LOG_ODDS_A_STOP, _LAPSES = 3.0, 0.0005
_BRITISH_LOG_ODDS, _AMERICAN_LOG_ODDS = -3.0, 3.0


@dataclass(frozen=True)
class Habits:
    """Log odds to add to a phrase's reading as a command.

    Attributes
    ----------
    says_period
        That this speaker ends sentences with "period", and not with "full stop".
    periods
        Where those that were counted for it end. None is evidence for itself.
    """

    spoken_mark: float
    says_period: float
    periods: frozenset[int]
    long_pauses: Sequence[bool]
    long_pause_after_end: float = 0.0
    short_pause_after_end: float = 0.0

    def log_odds(self, token: str, said: str, end: int) -> float:
        log_odds = self.spoken_mark if token in CLAUSE_ENDS else 0.0
        if (token, said) == ("<period>", "period"):
            habit = self.says_period - _LOG_ODDS_A_STOP * (end in self.periods)
            log_odds += math.log(0.5 + 0.5 * math.tanh(habit / 2) + _LAPSES)
        if token not in SENTENCE_ENDS or end == len(self.long_pauses):
            return log_odds
        is_long = self.long_pauses[end - 1]
        return log_odds + (self.long_pause_after_end if is_long else self.short_pause_after_end)


def says_punctuation(tokens: Sequence[str]) -> bool:
    """Whether enough sentence ends were spoken to trust that all of them were.

    The short lines of an address or a list need none, and a figure or a command is one word.
    """
    words = [word for word, _ in groupby(_FIGURE if t in _IN_FIGURES else t for t in tokens)]
    lines = [list(line) for _, line in groupby(words, BREAKS.__contains__)]
    n_words = sum(len(line) for line in lines if len(line) > _LONGEST_HEADING)
    n_ends = sum(word in SENTENCE_ENDS for word in words)
    left_open = bool(words) and not is_command(words[-1]) and len(lines) == 1
    return n_ends > left_open and (n_ends - left_open) * _MOST_WORDS_A_SENTENCE >= n_words


def observe_habits(
    tokens: Sequence[str],
    commands: Sequence[tuple[str, str, int]],
    long_pauses: Sequence[bool],
    locale: Locale,
) -> Habits:
    """From a first reading: its tokens, and each command's token, words and end."""
    periods = frozenset(end for token, said, end in commands if said == "period")
    n_others = sum(token == "<period>" for token, _, _ in commands) - len(periods)
    usual = _BRITISH_LOG_ODDS if locale.is_british else _AMERICAN_LOG_ODDS
    says_period = usual + _LOG_ODDS_A_STOP * (len(periods) - n_others)
    if not says_punctuation(tokens):
        says_some = sum(token in CLAUSE_ENDS for token, _, _ in commands) > 2
        # The longer someone goes without a mark, the less likely the next one is.
        spoken_mark = 0 if says_some else -math.log(1 + len(tokens))
        return Habits(spoken_mark, says_period, periods, long_pauses)

    # Some speakers rest after "period", and then a "period" with no rest after it is a word.
    ends = [end for token, _, end in commands if token in SENTENCE_ENDS and end < len(tokens)]
    anywhere = (sum(long_pauses) + 0.5) / (len(long_pauses) + 1)
    after_end = (sum(long_pauses[end - 1] for end in ends) + anywhere) / (len(ends) + 1)
    return Habits(
        0.0,
        says_period,
        periods,
        long_pauses,
        math.log(after_end / anywhere),
        math.log((1 - after_end) / (1 - anywhere)),
    )
