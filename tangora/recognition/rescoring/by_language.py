"""The opinion of language models that see more than the search's could."""

from collections.abc import Sequence

import numpy as np

from tangora.arrays import Doubles
from tangora.language.interface import LanguageModel
from tangora.language.tokens import BEGIN, END, UNKNOWN
from tangora.recognition.rescoring.expansion import NO_STRING, Expansion
from tangora.recognition.rescoring.second_pass import SENTENCE_END, entry_of
from tangora.search.space import SearchSpace
from tangora.search.vocabulary import Entry
from tangora.text.commands import is_command

_GREATEST_FALL = 50.0  # nats; a model that rules out every path must leave one standing
_ROUNDING = 1e-5


class ByLanguage:
    """The models are mixed with the search's own, which gets what `weights` leave of 1."""

    reach = 4

    def __init__(
        self, space: SearchSpace, models: Sequence[LanguageModel], weights: Sequence[float]
    ) -> None:
        self._space, self._models = space, models
        with np.errstate(divide="ignore"):
            self._log_weights = np.log([max(1 - sum(weights), 0), *weights])[:, None]

    def gains(self, expansion: Expansion, history: list[Entry]) -> Doubles:
        is_said = expansion.string_of_arc != NO_STRING
        scores = self._scores(expansion.strings, history)[:, expansion.string_of_arc[is_said]]
        gains = np.zeros(len(is_said))
        gains[is_said] = _gains(expansion.arcs["language"][is_said].astype(np.float64), *scores)
        return gains

    def _scores(self, strings: list[tuple[int, int]], history: list[Entry]) -> Doubles:
        """(2, n_strings) Each one's last entry, under the search's model and under the mixture.

        Where either model lacks a word, the rescorer has no opinion, and repeats the search's.
        """
        steps = [(earlier, entry_of(self._space, entry)) for earlier, entry in strings[1:]]
        static = score_strings(self._space.language, history, steps, is_searched=True)
        is_known = ~np.isnan(static)
        static[~is_known] = 0
        rows = [static]
        for model in self._models:
            own = score_strings(model, history, steps, is_searched=False)
            rows.append(np.where(is_known & ~np.isnan(own), own.clip(max=0), static))
        return np.array([static, np.logaddexp.reduce(rows + self._log_weights)])


def _gains(heard: Doubles, static: Doubles, mixed: Doubles) -> Doubles:
    """What to add to the log probabilities that the search gave, to put `mixed` for `static`.

    What it gave beyond the static model came from the cache, a hint or the user's word list, and
    stays. Where it gave less, the cache took a share, which it now takes from the mixture.
    """
    with np.errstate(divide="ignore", invalid="ignore"):
        beyond = np.log1p(-np.exp(np.minimum(static - heard, 0)))
        gains = np.logaddexp(beyond, mixed - np.maximum(static, heard))
    is_unchanged = np.isclose(mixed, static, rtol=0, atol=_ROUNDING)
    return np.where(is_unchanged, 0, gains.clip(-_GREATEST_FALL))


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
