"""Deciding what can be recognised: the model's words, the commands and the user's own."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence

from tangora.document.casing import Kind, default_casing, written_forms
from tangora.errors import TangoraError
from tangora.language.ngram import NgramModel
from tangora.language.tokens import UNKNOWN
from tangora.lexicon.phones import Baseform, possessive
from tangora.profile.words import OwnWord
from tangora.search.vocabulary import Entry, phrase_baseforms
from tangora.spelling.pronouncing import pronounce
from tangora.text.commands import Commands
from tangora.text.normalise import spoken_words

# Someone who adds a word means to say it: it is made as likely as the 2,000th commonest.
_OWN_WORD_LOG_PROB = -10.0
# A stranger in the context may be a misprint, and the cache will raise it anyway.
_CONTEXT_LOG_PROB = -14.0
_POSSESSIVE_LOG_SHARE = -2.0
_STRANGERS_SHARE = (
    0.01  # of all words said, the most that a list's words outside the model may take
)
_MARKUP = re.compile(r"<.*>|\[.*\]")


def sounds_of(text: str) -> tuple[Baseform, ...]:
    """The ways to say a written word or phrase, such as "Q3" or "New York"."""
    return phrase_baseforms(map(pronounce, spoken_words(text) or [""]))


def spelled_sounds(text: str) -> tuple[Baseform, ...]:
    """Like `sounds_of`, for a word that the user must be told about if it cannot be said."""
    if not (baseforms := sounds_of(text)):
        raise TangoraError(
            f"cannot tell how {text!r} is said; add it with --sounds-like or --phones"
        )
    return baseforms


def vocabulary_entries(
    words: Iterable[str],
    given: Mapping[str, Sequence[Baseform]],
    commands: Commands,
    language: NgramModel,
) -> list[Entry]:
    """Entries for the words, whose baseforms may be `given`, and for the model's commands."""
    words = [word for word in words if word[0] not in "<[" or not _MARKUP.fullmatch(word)]
    strangers = {word for word in words if word not in language.ids}
    share = math.log(_STRANGERS_SHARE / (len(strangers) + 1))
    lift = min(share, _OWN_WORD_LOG_PROB) - _unigram(UNKNOWN, language)
    entries = [
        Entry(spoken, word, baseforms, lift if word in strangers else 0.0)
        for word in words
        for spoken in [word if word.islower() else word.lower()]  # not a copy of every word
        if (baseforms := given.get(word) or pronounce(spoken) or sounds_of(word))
    ]
    if not entries:
        raise TangoraError("the vocabulary has no word that can be pronounced")
    return entries + [
        Entry(phrase, token, spelled_sounds(phrase))
        for token, phrases in commands.items()
        if token in language.ids
        for phrase in phrases
    ]


def with_own_words(
    entries: Sequence[Entry],
    words: Iterable[OwnWord],
    language: NgramModel,
    log_prob: float = _OWN_WORD_LOG_PROB,
) -> list[Entry]:
    """Add words, and the possessives of names. Each replaces an entry that is the same word."""
    own = []
    for word in words:
        baseforms = word.baseforms or sounds_of(word.written)
        own.append(_own_entry(word.written, baseforms, language, log_prob))
        if not word.written.islower() and word.written[-1].isalpha() and "'s" not in own[-1].spoken:
            forms = [possessive(baseform) for baseform in baseforms]
            own.append(
                _own_entry(f"{word.written}'s", forms, language, log_prob + _POSSESSIVE_LOG_SHARE)
            )
    if not own:
        return list(entries)
    replaced = {entry.token for entry in own}
    usual = {entry.token: entry.baseforms for entry in entries if entry.token in replaced}
    return [entry for entry in entries if entry.token not in replaced] + [
        entry._replace(baseforms=[*dict.fromkeys([*entry.baseforms, *usual.get(entry.token, ())])])
        for entry in own
        if entry.baseforms
    ]


def with_context(entries: Sequence[Entry], context: str, language: NgramModel) -> list[Entry]:
    """Add the words of a text that are new, spelled as it mostly spells them."""
    new = set(spoken_words(context)) - {entry.spoken for entry in entries}
    forms = written_forms([context])
    words = (forms[word].most_common(1)[0][0] if forms.get(word) else word for word in sorted(new))
    return with_own_words(entries, map(OwnWord, words), language, _CONTEXT_LOG_PROB)


def with_hints(entries: Sequence[Entry], hints: Sequence[str], language: NgramModel) -> list[Entry]:
    """Add the hinted words that are new, and drop the other names that sound just like them."""
    new = sorted(set(hints) - {entry.written or entry.spoken for entry in entries})
    entries = with_own_words(
        entries, (OwnWord(hint, spelled_sounds(hint)) for hint in new), language
    )
    sounds = {form for entry in entries if entry.written in hints for form in entry.baseforms}
    return [
        entry
        for entry in entries
        if entry.written or not sounds.issuperset(entry.baseforms) or not _is_name(entry.spoken)
    ]


def _own_entry(
    written: str, baseforms: Sequence[Baseform], language: NgramModel, log_prob: float
) -> Entry:
    spoken = " ".join(spoken_words(written)) or written.lower()
    # The name "Will" must not capitalise every "will": it becomes a token of its own.
    is_everyday = spoken in language.ids and not _is_name(spoken)
    token = written if is_everyday and written in (spoken.capitalize(), spoken.upper()) else spoken
    lift = _lift(token, language, log_prob)
    return Entry(spoken, token, baseforms, lift, None if written == spoken else written)


def _is_name(spoken: str) -> bool:
    return default_casing().look_up(spoken)[1] is Kind.NAME


def _lift(token: str, language: NgramModel, log_prob: float) -> float:
    """What to add to make a token this common. "<unk>" stands for many words, so it gives less."""
    known = token in language.ids
    lift = log_prob - _unigram(token if known else UNKNOWN, language)
    return max(lift, 0.0) if known else lift


def _unigram(token: str, language: NgramModel) -> float:
    return max(float(language.unigram_log_probs[language.ids[token]]), -30.0)
