"""Deciding what can be recognised: the model's words, the commands and the user's own."""

import math
import operator
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import compress, count

from tangora.document.casing import Kind, default_casing, written_forms
from tangora.errors import TangoraError
from tangora.language.cache import NO_WORD, Cache
from tangora.language.counting.model import NgramModel
from tangora.language.tokens import UNKNOWN
from tangora.lexicon.dictionary import cmudict
from tangora.lexicon.phones import Baseform, possessive
from tangora.lexicon.pronouncing import listed_sounds, pronounce
from tangora.profile.words import OwnWord
from tangora.search.vocabulary import Entry, Vocabulary, phrase_baseforms
from tangora.text.british import american, has_british_form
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
_SIGN = re.compile(r"[#*$£€^=~|\\<>♭♯]|-$|^\.")
_INITIALS = re.compile(r"[b-df-hj-np-tv-xz]{2,6}", re.I | re.ASCII)  # no vowel to say them with


def sounds_of(text: str) -> tuple[Baseform, ...]:
    """The ways to say a written word or phrase, such as "Q3" or "New York"."""
    return phrase_baseforms(map(pronounce, spoken_words(text) or [""]))


def spelled_sounds(text: str) -> tuple[Baseform, ...]:
    """Like `sounds_of`, for a word that the user must be told about if it cannot be said."""
    if _has_unsaid_sign(text) or not (baseforms := sounds_of(text)):
        raise TangoraError(
            f"cannot tell how {text!r} is said; add it with --sounds-like or --phones"
        )
    if _INITIALS.fullmatch(text) and text.lower() not in cmudict():
        return tuple(dict.fromkeys([*sounds_of(" ".join(text))[:1], *baseforms]))
    return baseforms


def _has_unsaid_sign(text: str) -> bool:
    """Without its sign, "A*" would sound like every "a"."""
    without = (f"{text[: sign.start()]} {text[sign.end() :]}" for sign in _SIGN.finditer(text))
    return any(spoken_words(rest) == spoken_words(text) for rest in without)


def vocabulary_entries(
    words: Sequence[str],
    given: Mapping[str, Sequence[Baseform]],
    commands: Commands,
    language: NgramModel,
) -> Vocabulary:
    """Entries for the words, whose baseforms may be `given`, and for the model's commands."""
    ids, sounds = language.ids, listed_sounds(words)
    is_plain = [
        sound is not None and word in ids and word not in given
        for word, sound in zip(words, sounds, strict=True)
    ]
    tokens = {
        word: word if word in ids else _token(word, language)
        for word in compress(words, map(operator.not_, is_plain))
        if not _MARKUP.fullmatch(word)
    }
    share = math.log(_STRANGERS_SHARE / (sum(token not in ids for token in tokens.values()) + 1))
    lift = min(share, _OWN_WORD_LOG_PROB) - _unigram(UNKNOWN, language)
    others = [
        Entry(word.lower(), token, baseforms, 0.0 if token in ids else lift)
        for word, token in tokens.items()
        if (baseforms := given.get(word) or pronounce(word.lower()) or sounds_of(word))
    ]
    if not others and not any(is_plain):
        raise TangoraError("the vocabulary has no word that can be pronounced")
    others += [
        Entry(phrase, token, spelled_sounds(phrase))
        for token, phrases in commands.items()
        if token in ids
        for phrase in phrases
    ]
    return Vocabulary(
        [*compress(words, is_plain)], [*filter(None, compress(sounds, is_plain))], others
    )


def with_own_words(
    entries: Sequence[Entry],
    words: Iterable[OwnWord],
    language: NgramModel,
    log_prob: float = _OWN_WORD_LOG_PROB,
) -> Vocabulary:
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
    vocabulary, replaced = Vocabulary.of(entries), {entry.token for entry in own}
    if not own:
        return vocabulary
    usual = {entry.token: entry.baseforms for entry in vocabulary.having(replaced)}
    added = (
        entry._replace(baseforms=[*dict.fromkeys([*entry.baseforms, *usual.get(entry.token, ())])])
        for entry in own
        if entry.baseforms
    )
    return vocabulary.replaced(replaced, added)


def with_context(entries: Sequence[Entry], context: str, language: NgramModel) -> Vocabulary:
    """Add the words of a text that are new, spelled as it mostly spells them."""
    vocabulary = Vocabulary.of(entries)
    new = {_token(word, language) for word in spoken_words(context)}
    new = new.difference(vocabulary.words, (entry.spoken for entry in vocabulary.others))
    forms = written_forms([context])
    words = (
        forms[word].most_common(1)[0][0] if forms.get(word) else _usual_form(word)
        for word in sorted(new)
    )
    return with_own_words(vocabulary, map(OwnWord, words), language, _CONTEXT_LOG_PROB)


def with_hints(entries: Sequence[Entry], hints: Sequence[str], language: NgramModel) -> Vocabulary:
    """Add the hinted words that are new, and drop the other names that sound just like them."""
    vocabulary = Vocabulary.of(entries)
    written = (entry.written or entry.spoken for entry in vocabulary.others)
    new = sorted(set(hints).difference(vocabulary.words, written))
    vocabulary = with_own_words(
        vocabulary, (OwnWord(hint, spelled_sounds(hint)) for hint in new), language
    )
    others = vocabulary.others
    sounds = {form for entry in others if entry.written in hints for form in entry.baseforms}
    rivals = {
        entry.token
        for entry in vocabulary.said_only_as(sounds)
        if not entry.written and _is_name(entry.spoken)
    }
    return vocabulary.replaced(rivals) if rivals else vocabulary


def primed_cache(entries: Sequence[Entry], texts: Sequence[str], hints: Sequence[str]) -> Cache:
    """A cache of the entries that has read `texts`, and expects the `hints`."""
    vocabulary, cache = Vocabulary.of(entries), Cache(len(entries))
    if texts:
        numbers = vocabulary.numbers
        words = (word for text in texts for word in (*spoken_words(text), ""))
        cache.add([numbers.get(word, numbers.get(american(word), NO_WORD)) for word in words][:-1])
    if hints:
        written = [*vocabulary.words, *(e.written or e.spoken for e in vocabulary.others)]
        for number in compress(count(), map(set(hints).__contains__, written)):
            cache.hint(number)
    return cache


def expect_edits(cache: Cache, entries: Sequence[Entry], edits: Commands) -> None:
    """The language model learned from letters, in which hardly a sentence begins with "undo"."""
    numbers = Vocabulary.of(entries).numbers
    for word in {phrase.split()[0] for phrases in edits.values() for phrase in phrases}:
        if word in numbers:
            cache.hint(numbers[word])


def _own_entry(
    written: str, baseforms: Sequence[Baseform], language: NgramModel, log_prob: float
) -> Entry:
    said = " ".join(spoken_words(written)) or written.lower()
    spoken = _token(said, language)
    # The name "Will" must not capitalise every "will": it becomes a token of its own.
    is_everyday = spoken in language.ids and not _is_name(spoken)
    is_apart = written in (said.capitalize(), said.upper()) or _has_unsaid_sign(written)
    token = written if is_everyday and is_apart else spoken
    lift = _lift(token, language, log_prob)
    # Whoever adds "color" wants it so in Britain too, and whoever adds "mg" does not want "Mg".
    is_usual = written == spoken and not (
        has_british_form(spoken) or default_casing().is_name(spoken)
    )
    return Entry(spoken, token, baseforms, lift, None if is_usual else written)


def _token(word: str, language: NgramModel) -> str:
    """One spoken word is one word to the search, whichever way it is spelled."""
    return american(word) if american(word) in language.ids else word


def _usual_form(word: str) -> str:
    return default_casing().look_up(word)[0] if default_casing().is_name(word) else word


def _is_name(spoken: str) -> bool:
    return default_casing().look_up(spoken)[1] is Kind.NAME


def _lift(token: str, language: NgramModel, log_prob: float) -> float:
    """What to add to make a token this common. "<unk>" stands for many words, so it gives less."""
    known = token in language.ids
    lift = log_prob - _unigram(token if known else UNKNOWN, language)
    return max(lift, 0.0) if known else lift


def _unigram(token: str, language: NgramModel) -> float:
    return max(float(language.unigram_log_probs[language.ids[token]]), -30.0)
