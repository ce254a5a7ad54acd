"""Command or word? "The trial period ends in May period" has one of each.

This is the one place that decides: to the search the two are the same sound, and what it took them
for is not used. The language model lists the likely readings of each cluster of phrases. The slot
model, which sees further, and the speaker's habits then rank them, and a close call is reported.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from tangora.document.casing import Casing
from tangora.document.context import Context
from tangora.document.cues import command_log_odds
from tangora.document.fragments import padded
from tangora.document.habits import Habits, observe_habits, says_punctuation
from tangora.document.locales import Locale
from tangora.document.pauses import relative_pauses
from tangora.document.slots import Slot, SlotModel, WrittenContext
from tangora.language.counting.table import ROOT
from tangora.text.commands import Commands
from tangora.text.marks import BREAKS, CLAUSE_ENDS, CLOSERS, ITEMS, MARKS, SENTENCE_ENDS
from tangora.transcript import Word

# Written text shows where these go. It says nothing of "cap" or "scratch that".
_MODELLED = {*CLAUSE_ENDS, *BREAKS, "<hyphen>", "<slash>"} | {
    f"<{side}-{mark}>" for side in ("open", "close") for mark in ("quote", "parenthesis")
}
_UNMODELLED_LOG_PROB = -8.0
_UNSAID_END_LOG_ODDS = -4.0  # for one who says the others
_LONG_PAUSE = math.log(1.6)
_MOST_PATHS, _LOG_BEAM = 8, 25.0
# A call is close within these log odds. A lost word is worse than a stray one, which shows.
_CLOSE_FOR_COMMAND, _CLOSE_FOR_WORD = 6.0, 3.5
# The trigram has seen few of the nouns that come before these, and overrates the mark.
_SLOT_WEIGHTS = {"period": 1.5, "colon": 1.5}

_MARK_SLOTS = {
    **dict.fromkeys(SENTENCE_ENDS, Slot.PERIOD_MARK),
    "<comma>": Slot.COMMA_MARK,
    "<colon>": Slot.COLON_MARK,
    "<dash>": Slot.DASH_MARK,
    "<slash>": Slot.SLASH_MARK,
    "<open-quote>": Slot.QUOTE_MARK,
    "<cap>": Slot.CAPITAL,
}
_WORD_SLOTS = {
    word: Slot[f"{word.upper()}_WORD"] for word in "period colon dash slash quote cap".split()
}


class _Phrase(NamedTuple):
    """Words `start:end`, which are `said`, may be the command `token`."""

    start: int
    end: int
    token: str
    said: str
    log_odds: float


class _Parse(NamedTuple):
    log_prob: float
    commands: tuple[_Phrase, ...] = ()


class Understood(NamedTuple):
    """The same speech, with each command as one word that bears its token.

    Attributes
    ----------
    rivals
        For each close call, the token that the word nearly had.
    """

    words: list[Word]
    rivals: dict[Word, str]


class CommandReader:
    """Finds the commands among spoken words."""

    def __init__(
        self, context: Context, slots: SlotModel, commands: Commands, casing: Casing, locale: Locale
    ) -> None:
        self._context, self._slots, self._casing, self._locale = context, slots, casing, locale
        self._log_rates: list[float] = slots.log_rates.tolist()
        self._phrases: dict[str, list[tuple[list[str], str]]] = {}
        for token, phrases in commands.items():
            for phrase in phrases:
                meaning = locale.meanings.get((phrase, token), token)
                # A vocabulary may hold "semi colon" as "semicolon" or "semi-colon" too.
                for form in {phrase, phrase.replace(" ", ""), phrase.replace(" ", "-")}:
                    self._phrases.setdefault(form.split()[0], []).append((form.split(), meaning))
        for alike in self._phrases.values():
            alike.sort(key=lambda entry: -len(entry[0]))

    def __contains__(self, word: str) -> bool:
        """Whether it is a word of some command."""
        return any(word in said for alike in self._phrases.values() for said, _ in alike)

    def read(self, words: Sequence[Word]) -> Understood:
        """`words` must be single words, of which none bears a command's token."""
        tokens = [word.token for word in words]
        phrases = list(self._find_phrases(words))
        clusters = list(_clusters(phrases, self._context.model.order))
        # A last word is no evidence for itself: "it was a difficult period".
        earlier = [p for p in phrases if p.end < len(tokens) or p.said != "period"]
        has_ends = any(phrase.token in SENTENCE_ENDS for phrase in earlier)
        says_marks = has_ends and says_punctuation(_marked(tokens, phrases))
        choices, marked = self._list_choices(tokens, clusters, says_marks)
        if says_marks and not says_punctuation(marked):
            choices, marked = self._list_choices(tokens, clusters, False)

        long_pauses = [pause > _LONG_PAUSE for pause in relative_pauses(words)]
        likely = [(c.token, c.said, c.end) for paths in choices for c in paths[0].commands]
        habits = observe_habits(marked, likely, long_pauses, self._locale)
        evidence = self._weigh(phrases, marked, habits)
        understood = Understood([], {})
        position = 0
        for paths in choices:
            for phrase, is_taken, is_close in _decide(paths, evidence):
                word = _joined(words[phrase.start : phrase.end], phrase.token if is_taken else "")
                understood.words.extend([*words[position : phrase.start], word])
                if is_close:
                    understood.rivals[word] = word.spoken if is_taken else phrase.token
                position = phrase.end
        understood.words.extend(words[position:])
        return understood

    def _find_phrases(self, words: Sequence[Word]) -> Iterator[_Phrase]:
        # A word of the user's own is never part of a command.
        spoken = [word.spoken if word.written is None else "<own>" for word in words]
        found: list[_Phrase] = []
        for start, first in enumerate(spoken):
            for phrase, token in self._phrases.get(first, ()):  # the longest first
                is_free = not found or found[-1].end <= start
                if is_free and spoken[start : start + len(phrase)] == phrase:
                    found.append(_Phrase(start, start + len(phrase), token, " ".join(phrase), 0.0))
        # The cues see a neighbour that may be a command as that command.
        marked = padded(_marked(spoken, found))
        for start, end, token, said, _ in found:
            is_shielded = marked[start - 1] == "<literal>" and marked[start - 2] != "<literal>"
            log_odds = command_log_odds(marked, start, end, token, said, self._casing)
            if log_odds > -math.inf and not is_shielded:
                yield _Phrase(start, end, token, said, log_odds)

    def _list_choices(
        self, tokens: list[str], clusters: list[list[_Phrase]], says_marks: bool
    ) -> tuple[list[list[_Parse]], list[str]]:
        """Each cluster's paths, and the tokens as the best of them read."""
        silent_end = _UNSAID_END_LOG_ODDS * says_marks
        choices = [self._best_paths(tokens, cluster, silent_end) for cluster in clusters]
        return choices, _marked(tokens, [c for paths in choices for c in paths[0].commands])

    def _best_paths(
        self, tokens: list[str], cluster: list[_Phrase], silent_end: float
    ) -> list[_Parse]:
        context, model = self._context, self._context.model
        start = cluster[0].start
        stop = min(max(phrase.end for phrase in cluster) + model.order - 1, len(tokens))
        starting: dict[int, list[_Phrase]] = {}
        for phrase in cluster:
            starting.setdefault(phrase.start, []).append(phrase)
        ends = {phrase.end for phrase in cluster} | {len(tokens)}
        # At each position, the best score of each reading in each state of the model.
        scores: dict[int, dict[tuple[int, tuple[_Phrase, ...]], float]] = {
            start: {(context.state_before(tokens, start), ()): 0.0}
        }

        def arrive(position: int, state: int, path: _Parse, end_log_odds: float | None) -> None:
            """Go on in the same sentence, or end it here. The last one has to end."""
            options = [] if position == len(tokens) else [(state, path.log_prob)]
            if end_log_odds is not None:
                options.append((model.start, path.log_prob + end_log_odds + context.finish(state)))
            best = scores.setdefault(position, {})
            for following, log_prob in options:
                key = following, path.commands
                best[key] = max(log_prob, best.get(key, -math.inf))

        for position in range(start, stop):
            here = sorted(scores.pop(position).items(), key=lambda item: -item[1])
            for (state, commands), so_far in here[: 2 * _MOST_PATHS]:
                if so_far < here[0][1] - _LOG_BEAM:
                    break
                log_prob, following = context.step(state, tokens[position])
                # Only the words of a phrase need a silent end to compete fairly with a command.
                end_log_odds = silent_end if position + 1 in ends else None
                arrive(position + 1, following, _Parse(so_far + log_prob, commands), end_log_odds)
                for phrase in starting.get(position, ()):
                    log_prob, following = self._score_command(state, phrase.token)
                    closes = phrase.token in SENTENCE_ENDS | CLOSERS or phrase.token in BREAKS
                    path = _Parse(so_far + log_prob + phrase.log_odds, (*commands, phrase))
                    arrive(phrase.end, following, path, 0 if closes else silent_end)
        ranked = sorted(scores[stop].items(), key=lambda item: -item[1])
        best = {commands: log_prob for (_, commands), log_prob in reversed(ranked)}
        paths = [_Parse(log_prob, commands) for commands, log_prob in best.items()]
        return sorted(paths, key=lambda path: -path.log_prob)[:_MOST_PATHS]

    def _score_command(self, state: int, token: str) -> tuple[float, int]:
        model = self._context.model
        if token in _MODELLED and token in model.ids:
            return self._context.step(state, token)
        if token in SENTENCE_ENDS:  # a model of unpunctuated text still knows where sentences end
            return self._context.finish(state), model.start
        if token == "<scratch-that>" or token in BREAKS or token in ITEMS:
            return _UNMODELLED_LOG_PROB, model.start
        # The sentence goes on as if a command such as "cap" had not been said.
        return _UNMODELLED_LOG_PROB, ROOT if token in MARKS or token == "<spell>" else state

    def _weigh(
        self, phrases: list[_Phrase], marked: list[str], habits: Habits
    ) -> dict[_Phrase, float]:
        """What the slot model and the speaker's habits add to each phrase's odds as a command."""
        if not phrases:
            return {}
        seen = WrittenContext(marked, self._slots.ids).around([(p.start, p.end) for p in phrases])
        rows = self._slots.log_probs(seen).tolist()
        evidence = {}
        for phrase, log_probs in zip(phrases, rows, strict=True):
            as_word = _WORD_SLOTS.get(phrase.said, Slot.NOUN_PHRASE)
            log_odds = self._log_rates[as_word] - log_probs[as_word]
            if as_mark := _MARK_SLOTS.get(phrase.token):
                log_odds += log_probs[as_mark] - self._log_rates[as_mark]
            elif phrase.token not in MARKS and phrase.token not in BREAKS:
                log_odds = min(log_odds, 0.0) / 2  # the cues have spoken for these
            log_odds *= _SLOT_WEIGHTS.get(phrase.said, 1.0)
            evidence[phrase] = log_odds + habits.log_odds(phrase.token, phrase.said, phrase.end)
        return evidence


def _decide(
    paths: Sequence[_Parse], evidence: dict[_Phrase, float]
) -> list[tuple[_Phrase, bool, bool]]:
    """Each phrase that is a command or nearly one: whether it is, and whether that was close."""
    scores = {
        path.commands: path.log_prob + sum(evidence[phrase] for phrase in path.commands)
        for path in paths
    }
    best = max(scores, key=scores.__getitem__)
    close = set()
    for commands, score in scores.items():
        margin = scores[best] - score
        for phrase in set(best).symmetric_difference(commands):
            limit = (
                _CLOSE_FOR_COMMAND if phrase in best else _CLOSE_FOR_WORD * (phrase.token in MARKS)
            )
            if margin < limit:
                close.add(phrase)
    return [(phrase, phrase in best, phrase in close) for phrase in sorted({*best, *close})]


def _marked(tokens: Sequence[str], phrases: Sequence[_Phrase]) -> list[str]:
    """Each word of a phrase bears its token."""
    marked = list(tokens)
    for phrase in phrases:
        marked[phrase.start : phrase.end] = [phrase.token] * (phrase.end - phrase.start)
    return marked


def _clusters(phrases: list[_Phrase], order: int) -> Iterator[list[_Phrase]]:
    """Groups of phrases too far from each other for one's reading to affect another's."""
    cluster: list[_Phrase] = []
    reach = 0
    for phrase in phrases:
        if cluster and phrase.start >= reach:
            yield cluster
            cluster = []
        cluster.append(phrase)
        reach = max(reach, phrase.end + max(order - 1, 1))
    if cluster:
        yield cluster


def _joined(words: Sequence[Word], token: str) -> Word:
    """One word for several, which with no `token` stay plain words."""
    spoken = " ".join(word.spoken for word in words)
    if len(words) == 1:
        return replace(words[0], token=token or spoken)
    confidence = min(word.confidence for word in words)
    return Word(spoken, token or spoken, words[0].start_seconds, words[-1].end_seconds, confidence)
