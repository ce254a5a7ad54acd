"""Command or word? "The trial period ends in May period" has one of each.

Wherever a command's phrase occurs, both readings are scored by the language model, and a Viterbi
search picks the likeliest path through them. It runs twice: the first pass shows how this speaker
dictates, and the second takes that into account.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from tangora.document.casing import Casing
from tangora.document.context import Context
from tangora.document.cues import command_log_odds
from tangora.document.letter import single_words
from tangora.document.pauses import relative_pauses
from tangora.language.ngram import ROOT
from tangora.text.commands import Commands, is_command
from tangora.text.marks import BREAKS, CLAUSE_ENDS, CLOSERS, MARKS, SENTENCE_ENDS
from tangora.transcript import Word

# Written text shows where these go. It says nothing of "cap" or "scratch that".
_MODELLED = {*CLAUSE_ENDS, *BREAKS, "<hyphen>", "<slash>"} | {
    f"<{side}-{mark}>" for side in ("open", "close") for mark in ("quote", "parenthesis")
}
_UNMODELLED_LOG_PROB = -8.0
_MOST_WORDS_A_SENTENCE = 50
_OUT_OF_CHARACTER = -4.0
_LONG_PAUSE = math.log(1.6)


class _Phrase(NamedTuple):
    """Words `start:end` may be the command `token`."""

    start: int
    end: int
    token: str
    log_odds: float


class _Path(NamedTuple):
    """A reading up to some word: its score, its last command, and the reading before that."""

    log_prob: float
    command: _Phrase | None = None
    earlier: "_Path | None" = None


@dataclass(frozen=True)
class _Habits:
    """How someone dictates, as log odds to add to a reading."""

    spoken_mark: float = 0.0
    silent_end: float = _OUT_OF_CHARACTER / 2
    long_pause_after_end: float = 0.0
    short_pause_after_end: float = 0.0


def says_punctuation(tokens: Sequence[str]) -> bool:
    """Whether enough sentence ends were spoken to trust that all of them were."""
    n_ends = sum(token in SENTENCE_ENDS for token in tokens)
    left_open = bool(tokens) and not is_command(tokens[-1])
    return (n_ends - left_open) * _MOST_WORDS_A_SENTENCE >= len(tokens)


class CommandReader:
    """Finds the commands among spoken words, whatever the decoder took them for."""

    def __init__(self, context: Context, commands: Commands, casing: Casing) -> None:
        self._context = context
        self._casing = casing
        self._phrases: dict[str, list[tuple[list[str], str]]] = {}
        for token, phrases in commands.items():
            for phrase in phrases:
                # A vocabulary may hold "semi colon" as "semicolon" or "semi-colon" too.
                for form in {phrase, phrase.replace(" ", ""), phrase.replace(" ", "-")}:
                    self._phrases.setdefault(form.split()[0], []).append((form.split(), token))

    def read(self, heard: Sequence[Word]) -> list[Word]:
        """Return the same speech, with each command as one word that bears its token."""
        words = [part for word in heard for part in _plain_words(word)]
        tokens = [word.token for word in words]
        phrases = list(self._find_phrases(words))
        long_pauses = [pause > _LONG_PAUSE for pause in relative_pauses(words)]
        commands = self._search(tokens, phrases, long_pauses, _Habits())
        habits = _observe_habits(tokens, commands, long_pauses)
        commands = self._search(tokens, phrases, long_pauses, habits)

        reading: list[Word] = []
        position = 0
        for start, end, token, _ in commands:
            reading += [*words[position:start], _joined(words[start:end], token)]
            position = end
        return reading + words[position:]

    def _find_phrases(self, words: Sequence[Word]) -> Iterator[_Phrase]:
        # A word of the user's own is never part of a command.
        spoken = [word.spoken if word.written is None else "<own>" for word in words]
        found = [
            (start, start + len(phrase), token)
            for start, first in enumerate(spoken)
            for phrase, token in self._phrases.get(first, ())
            if spoken[start : start + len(phrase)] == phrase
        ]
        # The cues see a neighbour that may be a command as that command.
        marked = spoken.copy()
        for start, end, token in reversed(found):
            marked[start:end] = [token] * (end - start)
        shielded_until = 0
        for start, end, token in found:
            if start < shielded_until:
                continue
            if start and marked[start - 1] == "<literal>":
                shielded_until = end
                continue
            before = ["", "", *marked[max(start - 2, 0) : start]][-2:]
            after = [*marked[end : end + 3], "", "", ""][:3]
            log_odds = command_log_odds(token, before, after, self._casing)
            if log_odds > -math.inf:
                yield _Phrase(start, end, token, log_odds)

    def _search(
        self, tokens: list[str], phrases: list[_Phrase], long_pauses: list[bool], habits: _Habits
    ) -> list[_Phrase]:
        commands = []
        for cluster in _clusters(phrases, self._context.model.order):
            path: _Path | None = self._best_path(tokens, cluster, long_pauses, habits)
            while path and path.command:
                commands.append(path.command)
                path = path.earlier
        return sorted(commands)

    def _best_path(
        self, tokens: list[str], cluster: list[_Phrase], long_pauses: list[bool], habits: _Habits
    ) -> _Path:
        context, model = self._context, self._context.model
        start = cluster[0].start
        stop = min(max(phrase.end for phrase in cluster) + model.order - 1, len(tokens))
        starting: dict[int, list[_Phrase]] = {}
        for phrase in cluster:
            starting.setdefault(phrase.start, []).append(phrase)
        ends = {phrase.end for phrase in cluster} | {len(tokens)}
        # At each position, the best path to each state of the model.
        paths = {start: {context.state_before(tokens, start): _Path(0.0)}}

        def arrive(position: int, state: int, path: _Path, end_log_odds: float | None) -> None:
            """Go on in the same sentence, or end it here. The last one has to end."""
            options = [] if position == len(tokens) else [(state, path.log_prob)]
            if end_log_odds is not None:
                options.append((model.start, path.log_prob + end_log_odds + context.finish(state)))
            best = paths.setdefault(position, {})
            for following, log_prob in options:
                if following not in best or log_prob > best[following].log_prob:
                    best[following] = _Path(log_prob, path.command, path.earlier)

        for position in range(start, stop):
            for state, path in paths.pop(position).items():
                log_prob, following = context.step(state, tokens[position])
                # Only the words of a phrase need a silent end to compete fairly with a command.
                may_end = position + 1 in ends
                as_word = _Path(path.log_prob + log_prob, path.command, path.earlier)
                arrive(position + 1, following, as_word, habits.silent_end if may_end else None)
                for phrase in starting.get(position, ()):
                    log_prob, following = self._score_command(state, phrase.token)
                    log_prob += phrase.log_odds + _habit(phrase, long_pauses, habits)
                    closes = phrase.token in SENTENCE_ENDS | CLOSERS or phrase.token in BREAKS
                    as_command = _Path(path.log_prob + log_prob, phrase, path)
                    arrive(phrase.end, following, as_command, 0 if closes else habits.silent_end)
        return max(paths[stop].values(), key=lambda path: path.log_prob)

    def _score_command(self, state: int, token: str) -> tuple[float, int]:
        model = self._context.model
        if token in _MODELLED and token in model.ids:
            return self._context.step(state, token)
        if token in SENTENCE_ENDS:  # a model of unpunctuated text still knows where sentences end
            return self._context.finish(state), model.start
        if token == "<scratch-that>" or token in BREAKS:
            return _UNMODELLED_LOG_PROB, model.start
        # The sentence goes on as if a command such as "cap" had not been said.
        return _UNMODELLED_LOG_PROB, ROOT if token in MARKS or token == "<spell>" else state


def _habit(phrase: _Phrase, long_pauses: list[bool], habits: _Habits) -> float:
    log_odds = habits.spoken_mark if phrase.token in CLAUSE_ENDS else 0.0
    if phrase.token not in SENTENCE_ENDS or phrase.end == len(long_pauses):
        return log_odds
    if long_pauses[phrase.end - 1]:
        return log_odds + habits.long_pause_after_end
    return log_odds + habits.short_pause_after_end


def _observe_habits(tokens: list[str], commands: list[_Phrase], long_pauses: list[bool]) -> _Habits:
    marked = tokens.copy()
    for command in commands:
        marked[command.end - 1] = command.token
    if not says_punctuation(marked):
        says_some = sum(command.token in CLAUSE_ENDS for command in commands) > 2
        # The longer someone goes without a mark, the less likely the next one is.
        return _Habits(spoken_mark=0 if says_some else -math.log(1 + len(tokens)), silent_end=0)

    # Some speakers rest after "period", and then a "period" with no rest after it is a word.
    ends = [c.end for c in commands if c.token in SENTENCE_ENDS and c.end < len(tokens)]
    anywhere = (sum(long_pauses) + 0.5) / (len(long_pauses) + 1)
    after_end = (sum(long_pauses[end - 1] for end in ends) + anywhere) / (len(ends) + 1)
    return _Habits(
        silent_end=_OUT_OF_CHARACTER,
        long_pause_after_end=math.log(after_end / anywhere),
        short_pause_after_end=math.log((1 - after_end) / (1 - anywhere)),
    )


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


def _plain_words(word: Word) -> list[Word]:
    """Undo the decoder's guess that `word` is a command."""
    if word.written is None and (is_command(word.token) or " " in word.spoken):
        return [replace(part, token=part.spoken) for part in single_words(word)]
    return [word]


def _joined(words: Sequence[Word], token: str) -> Word:
    if len(words) == 1:
        return replace(words[0], token=token)
    spoken = " ".join(word.spoken for word in words)
    confidence = min(word.confidence for word in words)
    return Word(spoken, token, words[0].start_seconds, words[-1].end_seconds, confidence)
