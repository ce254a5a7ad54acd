"""What grammar says about a phrase that may be a command, where no written text could teach it."""

import math
from collections.abc import Sequence

from tangora.document.cardinals import is_number_word
from tangora.document.casing import Casing
from tangora.document.wordlists import (
    ARTICLES,
    AUXILIARIES,
    BEFORE_VERB,
    DETERMINERS,
    FILLERS,
    FUNCTION_WORDS,
    LETTERS,
    PREPOSITIONS,
    SUBJECTS,
)
from tangora.text.commands import is_command
from tangora.text.marks import BREAKS, CLAUSE_ENDS, CLOSERS, ITEMS, SENTENCE_ENDS

_CERTAIN, _DECISIVE, _STRONG, _SOME = 30.0, 14.0, 7.0, 3.0
_CASE_COMMANDS = {"<cap>", "<all-caps>", "<no-caps>"}
_MODIFIERS = _CASE_COMMANDS | {"<no-space>"}
_MODES_ON = {"<caps-on>", "<all-caps-on>", "<no-caps-on>"}
_MODES_OFF = {"<caps-off>", "<all-caps-off>", "<no-caps-off>"}
_STOPS = {"", "<tab>", *CLAUSE_ENDS, *BREAKS}
_FURTHEST_PARTNER, _LONGEST_FRAGMENT = 80, 7
# These have an everyday sense, and people dictate the marks less often than they type them.
_EVERYDAY = {"period": 0.0, "colon": -2.0, "slash": -1.0, "dash": -2.5, "underscore": -_STRONG}


def command_log_odds(
    marked: Sequence[str], start: int, end: int, token: str, phrase: str, casing: Casing
) -> float:
    """The evidence that `phrase`, said at `start:end`, is the command `token` and not words.

    Parameters
    ----------
    marked
        The padded words, with a command's token wherever one may be part of that command.
    """
    previous, following = marked[start - 1], marked[end]
    if token == "<literal>":
        return _only_if(is_command(following) or is_number_word(following) or following in FILLERS)
    if token == "<numeral>":
        return _only_if(is_number_word(following))
    if token == "<spell>":
        first, second, *_ = [w for w in marked[end : end + 4] if w not in _CASE_COMMANDS] + ["", ""]
        is_word = first in ("a", "i") and second not in LETTERS and following == first
        return _only_if(first in LETTERS and not is_word)
    if token == "<scratch-that>":
        has_object = previous in BEFORE_VERB and following not in FUNCTION_WORDS
        return -_DECISIVE if has_object else _STRONG
    if token in _MODIFIERS:
        return _modifier_log_odds(marked, start, end, token, casing)
    if token.endswith("-that>"):
        if not previous or is_command(previous) or previous in DETERMINERS | BEFORE_VERB:
            return -_DECISIVE
        return _STRONG if following in _STOPS else -_SOME
    if token in _MODES_ON:
        if _comes_first(marked, end, _MODES_OFF, _MODES_ON):
            return _CERTAIN
        return _SOME if previous in _STOPS else -_DECISIVE
    if token in _MODES_OFF:
        return _CERTAIN if _MODES_ON.intersection(marked[:start]) else 0.0
    if phrase == "quote":
        if following == "<close-quote>":  # "a quote unquote friend"
            return -math.inf
        return _STRONG if _comes_first(marked, end, {"<close-quote>"}, {token}) else -_DECISIVE
    if phrase == "unquote":
        return -math.inf if previous == "<open-quote>" else _STRONG
    if token.startswith("<open-"):
        return -_DECISIVE if not following or following in CLAUSE_ENDS else _STRONG
    if token.endswith("-sign>") and (is_number_word(following) or is_number_word(previous)):
        return _STRONG
    if previous in ARTICLES and not _is_letter(marked, start - 1):  # a noun must follow
        return -_STRONG if previous == "a" else -_DECISIVE
    if token in ITEMS or token == "<tab>":
        if previous in _STOPS:
            return _STRONG if following not in ("of", "is", "was") else -_SOME
        is_in_list = token in marked[max(start - _FURTHEST_PARTNER, 0) : start]
        return -math.inf if phrase == "bullet" else _SOME if is_in_list else -_SOME
    if token in BREAKS and previous in _STOPS - {""}:
        return _STRONG
    if token in ("<slash>", "<underscore>") and (previous in BEFORE_VERB or following in ARTICLES):
        return -_DECISIVE  # a verb
    # A recording may well end on a noun, but this one would need its determiner.
    if (
        token in SENTENCE_ENDS
        and not following
        and not _may_be_noun(marked[max(start - 4, 0) : start])
    ):
        return _DECISIVE
    if token in SENTENCE_ENDS and previous == "each" and _is_price(marked[start - 2]):
        return _STRONG
    if phrase == "period" and _is_fragment(marked, start):
        return -_STRONG
    if phrase == "period" and _follows_predicate(marked, start):
        return _SOME
    if token == "<colon>" and (following in BREAKS or following in ITEMS):
        return _SOME
    if token == "<colon>" and marked[start - 2] in ("", *BREAKS):  # a label, such as "To:"
        return _SOME
    return _EVERYDAY.get(phrase, _SOME)


def _is_letter(marked: Sequence[str], position: int) -> bool:
    """True of the "a" of "flat two a" and of "d v l a"."""
    before = marked[position - 1]
    return marked[position] == "a" and (before in LETTERS or is_number_word(before))


def _is_fragment(marked: Sequence[str], end: int) -> bool:
    """Whether the sentence so far is only a phrase, as in "over the holiday period we close"."""
    for start in range(end - 1, max(end - _LONGEST_FRAGMENT, -1), -1):
        if (
            marked[start] in SUBJECTS
            or marked[start] in AUXILIARIES
            or marked[start] in CLAUSE_ENDS
        ):
            return False
        if marked[start - 1] in ("", *SENTENCE_ENDS, *BREAKS):
            return marked[start] in PREPOSITIONS and marked[start + 1] in DETERMINERS
    return False


def _follows_predicate(marked: Sequence[str], start: int) -> bool:
    """After "is late" or "are very glad" no determiner is left for the noun "period"."""
    for verb in (start - 2, start - 3):
        if marked[verb] in ("am", "is", "are", "was", "were"):
            return not _may_be_noun(marked[verb + 1 : start])
    return False


def _is_price(word: str) -> bool:
    return is_number_word(word) or word in ("dollars", "cents", "pounds", "pence", "percent")


def _may_be_noun(before: Sequence[str]) -> bool:
    return any(word in DETERMINERS or is_number_word(word) or "'" in word for word in before)


def _only_if(applies: bool) -> float:
    return _CERTAIN if applies else -math.inf


def _comes_first(marked: Sequence[str], start: int, wanted: set[str], others: set[str]) -> bool:
    for token in marked[start : start + _FURTHEST_PARTNER]:
        if token in wanted or token in others:
            return token in wanted
    return False


def _modifier_log_odds(
    marked: Sequence[str], start: int, end: int, token: str, casing: Casing
) -> float:
    """For the commands that change the next word."""
    previous, following = marked[start - 1], marked[end]
    if not following or following in CLAUSE_ENDS | CLOSERS or following in BREAKS:
        return -math.inf
    if following in LETTERS and (following not in ("a", "i") or marked[end + 1] in LETTERS):
        return _STRONG
    nearby = [marked[start - 2], previous, following, marked[end + 1]]
    if following == "<spell>" or _MODIFIERS.intersection(nearby):
        return _STRONG  # they come in runs, as in a title
    if token == "<cap>":
        if following in FUNCTION_WORDS:
            return -_DECISIVE
        if casing.may_be_name(following):
            return _SOME
        return -_STRONG if previous in DETERMINERS - {"the"} | BEFORE_VERB else -_SOME
    # "There is no space for it", "no caps on spending".
    if following in PREPOSITIONS or (token != "<all-caps>" and following in FUNCTION_WORDS):
        return -_DECISIVE
    if token == "<all-caps>":
        return -_SOME if previous in ("in", "use", "using") else _STRONG
    return -_SOME if previous in ("is", "was", "are", "have", "has", "had", "there's") else _SOME
