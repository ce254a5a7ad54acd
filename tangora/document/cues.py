"""What grammar says about a phrase that may be a command, beyond what a trigram has seen."""

import math
from collections.abc import Sequence

from tangora.document.cardinals import is_number_word
from tangora.document.casing import Casing
from tangora.document.spelling import LETTERS
from tangora.document.wordlists import (
    ARTICLES,
    BEFORE_VERB,
    DETERMINERS,
    FILLERS,
    FUNCTION_WORDS,
    PREPOSITIONS,
)
from tangora.text.commands import is_command
from tangora.text.marks import BREAKS, CLAUSE_ENDS, CLOSERS

_CERTAIN, _DECISIVE, _STRONG, _SOME, _SLIGHT = 30.0, 14.0, 7.0, 3.0, 1.0
_CASE_COMMANDS = {"<cap>", "<all-caps>", "<no-caps>"}
_MODIFIERS = _CASE_COMMANDS | {"<no-space>"}
_SIGNS = {"<dollar-sign>", "<number-sign>", "<plus-sign>"}


def command_log_odds(
    token: str, before: Sequence[str], after: Sequence[str], casing: Casing
) -> float:
    """The evidence that a phrase is the command `token` and not plain words.

    Parameters
    ----------
    before, after
        The two words before it and the three after: "" past either end of the recording, and a
        command's token where a word may be part of that command.
    """
    previous, following = before[-1], after[0]
    if token == "<literal>":
        return _only_if(is_command(following) or is_number_word(following) or following in FILLERS)
    if token == "<numeral>":
        return _only_if(is_number_word(following))
    if token == "<spell>":
        first, second, *_ = [word for word in after if word not in _CASE_COMMANDS] + ["", ""]
        is_word = first in ("a", "i") and second not in LETTERS and following == first
        return _only_if(first in LETTERS and not is_word)
    if token == "<scratch-that>":
        has_object = previous in BEFORE_VERB and following not in FUNCTION_WORDS
        return -_DECISIVE if has_object else _STRONG
    if token in _MODIFIERS:
        return _modifier_log_odds(token, before, after, casing)
    return _mark_log_odds(token, previous, following)


def _only_if(applies: bool) -> float:
    return _CERTAIN if applies else -math.inf


def _modifier_log_odds(
    token: str, before: Sequence[str], after: Sequence[str], casing: Casing
) -> float:
    """For the commands that change the next word."""
    previous, following = before[-1], after[0]
    if not following or following in CLAUSE_ENDS | CLOSERS or following in BREAKS:
        return -math.inf
    if following in LETTERS and (following not in ("a", "i") or after[1] in LETTERS):
        return _STRONG
    if following == "<spell>" or _MODIFIERS.intersection([*before, *after[:2]]):
        return _STRONG  # they come in runs, as in a title
    if token == "<cap>":
        if following in FUNCTION_WORDS:
            return -_DECISIVE
        if casing.may_be_name(following):
            return 0.0
        return -_STRONG if previous in DETERMINERS - {"the"} | BEFORE_VERB else -_SOME
    if token == "<all-caps>":
        return -_SOME if previous in ("in", "use", "using") else _STRONG
    # "There is no space for it", "no caps on spending".
    if following in PREPOSITIONS or (token == "<no-space>" and following in FUNCTION_WORDS):
        return -_DECISIVE
    return -_SOME if previous in ("is", "was", "are", "have", "has", "had", "there's") else _SOME


def _mark_log_odds(token: str, previous: str, following: str) -> float:
    if token.startswith("<open-") or token in _SIGNS:
        if not following or following in CLAUSE_ENDS:
            return -_DECISIVE
        return _STRONG if token not in _SIGNS or is_number_word(following) else 0.0
    if previous in ARTICLES:  # but "a" may be a letter, as in "plan a period"
        return -_STRONG if previous == "a" else -_DECISIVE
    if token in ("<slash>", "<underscore>") and (previous in BEFORE_VERB or following in ARTICLES):
        return -_STRONG
    if token in CLAUSE_ENDS and following in CLAUSE_ENDS - {"<dash>", "<ellipsis>"}:
        return -_STRONG  # one of the two is a word, and it is seldom the last
    if following == "of" or (not previous and token not in BREAKS):
        return -_SOME
    if token in BREAKS and (previous in CLAUSE_ENDS or previous in BREAKS):
        return _STRONG
    if token == "<period>":  # a trigram has seen too few of the words that precede the noun
        return -_SLIGHT if following and not is_command(following) else 0.0
    # These have an everyday sense; "comma" and the rest hardly do.
    return 0.0 if token in ("<dash>", "<slash>", "<underscore>") else _SOME
