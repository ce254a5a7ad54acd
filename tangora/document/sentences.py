"""Sentence ends for a speaker who does not say them: from pauses and the language model."""

from collections.abc import Sequence

from tangora.document.context import Context
from tangora.document.pauses import relative_pauses
from tangora.document.wordlists import (
    AUXILIARIES,
    CLOSINGS,
    DETERMINERS,
    FILLERS,
    GREETINGS,
    QUESTION_WORDS,
    SUBJECTS,
)
from tangora.text.commands import is_command
from tangora.text.marks import BREAKS, CLAUSE_ENDS, CLOSERS, ITEMS, MARKS, SENTENCE_ENDS
from tangora.transcript import Word

# The log odds of an end are the language model's, plus _PAUSE_WEIGHT times the amount by which
# the relative pause exceeds _NEUTRAL_PAUSE. The cap is for a speaker who stops to think.
_PAUSE_WEIGHT = 14.0
_NEUTRAL_PAUSE = 0.4
_MOST_PAUSE_LOG_ODDS = 6.0
# Below this no context could make up for the lack of a pause, so the model is not asked.
_HOPELESS_LOG_ODDS = -3.5
_LONGEST_HEADING = 4


def add_sentence_ends(words: Sequence[Word], context: Context) -> list[Word]:
    """Insert a silent word for each mark that the speaker left to be understood."""
    tokens = [word.token for word in words]
    pauses = relative_pauses(words)
    result: list[Word] = []
    sentence: list[str] = []
    has_lines = any(token in BREAKS for token in tokens)
    starts_line = True
    for position, word in enumerate(words):
        result.append(word)
        token = word.token
        is_whole = "\n" in (word.written or "") or (word.written or "").endswith((".", "?", "!"))
        if token in SENTENCE_ENDS or token in BREAKS or token == "<scratch-that>" or is_whole:
            sentence, starts_line = [], token in BREAKS
            continue
        if not is_command(token) and token not in FILLERS:
            sentence.append(token)
        if not sentence or (is_command(token) and token not in CLOSERS):
            continue

        following = tokens[position + 1] if position + 1 < len(tokens) else ""
        if following in BREAKS or following in ITEMS or not following:
            is_line = starts_line and has_lines
            mark = _line_end(sentence) if is_line else _sentence_end(sentence)
        elif following in CLAUSE_ENDS or (following in MARKS and MARKS[following].joins_left):
            continue
        elif _ends_here(context, tokens, position + 1, pauses[position]):
            greets = sentence[0] in GREETINGS and len(sentence) <= _LONGEST_HEADING
            mark = "<comma>" if greets else _sentence_end(sentence)
        else:
            continue
        if mark:
            result.append(Word("", mark, word.end_seconds, word.end_seconds))
        sentence, starts_line = [], False
    return result


def _ends_here(context: Context, tokens: list[str], position: int, pause: float) -> bool:
    log_odds = min(_PAUSE_WEIGHT * (pause - _NEUTRAL_PAUSE), _MOST_PAUSE_LOG_ODDS)
    if log_odds < _HOPELESS_LOG_ODDS:
        return False
    model = context.model
    state = context.state_before(tokens, position)
    following = [t for t in tokens[position : position + model.order - 1] if not is_command(t)]
    ended = context.finish(state) + context.score(model.start, following)[0]
    return log_odds + ended > context.score(state, following)[0]


def _line_end(line: Sequence[str]) -> str | None:
    """A greeting or a closing takes a comma; a name or a heading takes nothing."""
    if len(line) > _LONGEST_HEADING or SUBJECTS.intersection(line):
        return _sentence_end(line)
    return "<comma>" if line[0] in GREETINGS or line[-1] in CLOSINGS else None


def _sentence_end(sentence: Sequence[str]) -> str:
    """A question puts its verb before its subject: "can you", "how much does it"."""
    first, second, third, fourth = (*sentence[:4], "", "", "")[:4]
    if first in AUXILIARIES:
        commands = first in ("do", "don't", "have", "may") and second not in SUBJECTS - {"it"}
        asks = not commands and second in SUBJECTS | DETERMINERS | {"anyone", "someone"}
    elif first in QUESTION_WORDS:
        inverts = third in AUXILIARIES or (first == "how" and fourth in AUXILIARIES)
        asks = second in AUXILIARIES or (inverts and not {second, third} & (SUBJECTS | DETERMINERS))
    else:
        asks = first.removesuffix("'s") in QUESTION_WORDS
    return "<question-mark>" if asks else "<period>"
