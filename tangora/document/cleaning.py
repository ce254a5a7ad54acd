"""Leaving out what the speaker did not mean to be written."""

from collections.abc import Sequence

from tangora.document.cardinals import is_number_word
from tangora.document.wordlists import FILLERS
from tangora.text.marks import BREAKS, CLAUSE_ENDS, CLOSERS, SENTENCE_ENDS
from tangora.transcript import Word

_COMMA_UNQUOTE = ["<comma>", "<close-quote>"]


def clean(words: Sequence[Word]) -> list[Word]:
    """Drop fillers, and obey "scratch that"."""
    kept: list[Word] = []
    dropped = False
    for word in words:
        last = kept[-1].token if kept else "<new-line>"
        if word.token == "<scratch-that>":
            _scratch(kept)
        elif _is_filler(word, last) or (last, word.token) == ("<open-quote>", "<comma>"):
            pass
        elif dropped and word.token in CLAUSE_ENDS and (last in CLAUSE_ENDS or last in BREAKS):
            # The mark belonged to what was dropped, unless it ends the sentence before.
            if last == "<comma>":
                kept[-1] = word
        else:
            # "He said, quote, no, unquote, and left" has commas around its spoken marks.
            if word.token in CLAUSE_ENDS and [w.token for w in kept[-2:]] == _COMMA_UNQUOTE:
                del kept[-2]
            kept.append(word)
            dropped = False
            continue
        dropped = True
    return kept


def _is_filler(word: Word, last: str) -> bool:
    is_unit = word.token == "mm" and (is_number_word(last) or last == "per")
    return word.token in FILLERS and word.written is None and last != "<literal>" and not is_unit


def _scratch(words: list[Word]) -> None:
    """Take back the last line break, or else the last sentence, finished or not."""
    if words and words[-1].token in BREAKS:
        words.pop()
        return
    while words and words[-1].token in SENTENCE_ENDS | CLOSERS:
        words.pop()
    start = len(words)
    while start and words[start - 1].token not in SENTENCE_ENDS | BREAKS.keys():
        start -= 1
    while start < len(words) and words[start].token in CLOSERS:  # they close the one before
        start += 1
    del words[start:]
