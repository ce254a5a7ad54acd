"""Deciding what can be recognised: the model's words, the commands and the user's own."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from tangora.document.casing import Kind, default_casing
from tangora.errors import TangoraError
from tangora.language.ngram import UNKNOWN, NgramModel
from tangora.lexicon.phones import Baseform
from tangora.profile.words import OwnWord, read_words
from tangora.search.vocabulary import Entry, phrase_baseforms
from tangora.spelling.pronouncing import pronounce
from tangora.text.commands import Commands
from tangora.text.normalise import spoken_words

# Someone who adds a word means to say it: it is made as likely as the 2,000th commonest.
_OWN_WORD_LOG_PROB = -10.0
_MARKUP = re.compile(r"<.*>|\[.*\]")


def listed_words(path: Path) -> dict[str, Sequence[Baseform]]:
    """A word list in lower case, with any phones that it gives."""
    words = {word.written.lower().replace("’", "'"): word.baseforms for word in read_words(path)}
    if not words:
        raise TangoraError(f"{path}: no words in this list")
    return dict(words)


def sounds_of(text: str) -> tuple[Baseform, ...]:
    """The ways to say a written word or phrase, such as "Q3" or "New York"."""
    return phrase_baseforms(map(pronounce, spoken_words(text) or [""]))


def vocabulary_entries(
    words: Iterable[str],
    given: Mapping[str, Sequence[Baseform]],
    commands: Commands,
    language: NgramModel,
) -> list[Entry]:
    """Entries for the words, whose baseforms may be `given`, and for the model's commands."""
    entries = []
    for word in words:
        if not _MARKUP.fullmatch(word):
            spoken = word.lower()
            baseforms = given.get(word) or pronounce(spoken) or sounds_of(word)
            log_prob = 0.0 if word in language.ids else _own_log_prob(word, language)
            entries.append(Entry(spoken, word, baseforms, log_prob))
    entries += [
        Entry(phrase, token, sounds_of(phrase))
        for token, phrases in commands.items()
        if token in language.ids
        for phrase in phrases
    ]
    return [entry for entry in entries if entry.baseforms]


def with_own_words(
    entries: Sequence[Entry], words: Iterable[OwnWord], language: NgramModel
) -> list[Entry]:
    """Add a user's words. Each takes the place of a plain entry that is the same word."""
    own = []
    for word in words:
        spoken = " ".join(spoken_words(word.written))
        # The name "Will" must not capitalise every "will": it becomes a word of its own.
        token = word.written if _is_everyday(spoken, language) else spoken
        if baseforms := word.baseforms or sounds_of(word.written):
            written = None if word.written == spoken else word.written
            own.append(Entry(spoken, token, baseforms, _own_log_prob(token, language), written))
    replaced = {entry.token for entry in own}
    usual = {entry.token: entry.baseforms for entry in entries if entry.token in replaced}
    return [entry for entry in entries if entry.token not in replaced] + [
        entry._replace(baseforms=[*dict.fromkeys([*entry.baseforms, *usual.get(entry.token, ())])])
        for entry in own
    ]


def with_expected(
    entries: Sequence[Entry], hints: Sequence[str], context: Iterable[str], language: NgramModel
) -> list[Entry]:
    """Add the hinted words, and those of the context that are new."""
    known = {entry.spoken for entry in entries}
    owned = {entry.written or entry.spoken for entry in entries}
    new = {word.lower(): word for word in context if word.lower() not in known}
    extra = sorted({*new.values(), *hints} - owned)
    entries = with_own_words(entries, map(OwnWord, extra), language)
    # No sound can tell "Catherine" from "Katherine", so the hint settles which name it is.
    hinted = [entry for entry in entries if entry.written in hints]
    sounds = {baseform for entry in hinted for baseform in entry.baseforms}
    return [
        entry
        for entry in entries
        if entry.written or not sounds.issuperset(entry.baseforms) or not _is_name(entry.spoken)
    ]


def _is_name(spoken: str) -> bool:
    return default_casing().look_up(spoken)[1] is Kind.NAME


def _is_everyday(spoken: str, language: NgramModel) -> bool:
    return (
        spoken in language.ids
        and language.unigram_log_probs[language.ids[spoken]] > _OWN_WORD_LOG_PROB - 2
        and not _is_name(spoken)
    )


def _own_log_prob(token: str, language: NgramModel) -> float:
    """What to add to the model's probability. "<unk>" stands for many words, so it gives less."""
    known = token in language.ids
    unigram = float(language.unigram_log_probs[language.ids[token if known else UNKNOWN]])
    lift = _OWN_WORD_LOG_PROB - max(unigram, -30.0)
    return max(lift, 0.0) if known else lift
