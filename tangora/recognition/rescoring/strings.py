"""The strings of a lattice, put to a language model in its own tokens."""

import numpy as np

from tangora.arrays import Doubles
from tangora.language.interface import LanguageModel
from tangora.language.tokens import BEGIN, END, UNKNOWN
from tangora.search.vocabulary import Entry
from tangora.text.commands import is_command

SENTENCE_END = Entry("", END, ())


def score_strings(
    model: LanguageModel, history: list[Entry], steps: list[tuple[int, Entry]], *, is_searched: bool
) -> Doubles:
    """The score of each string's last entry, or NaN. String ``n + 1`` is made by ``steps[n]``."""
    strings: list[tuple[str, ...]] = [()]
    is_known = [False]
    for earlier, entry in steps:
        tokens = _tokens(entry, model, is_searched)
        strings.append(strings[earlier] + tokens)
        is_known.append(bool(tokens) and all(map(model.knows, tokens)) and UNKNOWN not in tokens)
    # Only strings that nothing extends need be sent: the others are their beginnings.
    leaf_of = list(range(len(strings)))
    for string, (earlier, _) in reversed(list(enumerate(steps, 1))):
        leaf_of[earlier] = leaf_of[string]
    scores = np.full(len(strings), np.nan)
    if leaves := sorted({leaf for leaf in leaf_of if strings[leaf]}):
        said = [token for entry in history for token in _tokens(entry, model, is_searched)]
        found = model.score_continuations(said, [strings[leaf] for leaf in leaves])
        along = {leaf: row.tolist() for leaf, row in zip(leaves, found, strict=True)}
        for string, (earlier, _) in enumerate(steps, 1):
            if is_known[string]:
                own = slice(len(strings[earlier]), len(strings[string]))
                scores[string] = sum(along[leaf_of[string]][own])
    return scores


def _tokens(entry: Entry, model: LanguageModel, is_searched: bool) -> tuple[str, ...]:
    """An entry as a model knows it. One that knows no punctuation is not shown any."""
    if entry is SENTENCE_END:
        return END, BEGIN
    if is_searched or (model.knows(entry.token) and " " not in entry.token):
        return (entry.token,)
    return () if is_command(entry.token) else tuple(entry.spoken.split())
