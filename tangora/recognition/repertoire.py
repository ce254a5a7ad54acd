"""What one user may say: the words, how each sounds, how likely it is and how it is written."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from tangora.document.context import Context
from tangora.document.formatter import Formatter
from tangora.editing.voice.alikes import Alikes
from tangora.editing.voice.conventions import Conventions
from tangora.language.cache import Cache
from tangora.language.counting.model import NgramModel
from tangora.language.files import default_language_model, load_language_model
from tangora.language.interface import LanguageModel
from tangora.lexicon.dictionary import cmudict, generated_lexicon, without_misspellings
from tangora.lexicon.phones import Baseform
from tangora.lexicon.pronouncing import pronounce
from tangora.profile.words import OwnWord, checked_spelling, read_vocabulary
from tangora.recognition.entries import (
    expect_edits,
    primed_cache,
    vocabulary_entries,
    with_own_words,
)
from tangora.recognition.preferences import Preferences
from tangora.search.vocabulary import Entry, Vocabulary
from tangora.text.normalise import spoken_words

UNIFORM = "uniform"


@dataclass(frozen=True)
class Repertoire:
    """The choices are `Recognizer`'s `language_model` and `vocabulary`. Files load when needed."""

    preferences: Preferences
    language_choice: LanguageModel | Path | str | None
    vocabulary_choice: int | Path | str | dict[str, OwnWord] | None

    def __getstate__(self) -> dict[str, object]:
        """A pickle holds what the user's files say, so that it works on a machine without them."""
        language, vocabulary = self.language_choice, self.vocabulary_choice
        if isinstance(language, Path | str) and language != UNIFORM:
            language = load_language_model(language)
        if isinstance(vocabulary, Path | str):
            vocabulary = read_vocabulary(vocabulary)
        state: dict[str, object] = {"language_choice": language, "vocabulary_choice": vocabulary}
        if self.preferences.language_model:
            state["_text_model"] = self._text_model
        return state | {"preferences": self.preferences}

    @property
    def language(self) -> NgramModel:
        return self._language_and_entries[0]

    @property
    def entries(self) -> Vocabulary:
        return self._language_and_entries[1]

    @property
    def unsearchable(self) -> LanguageModel | None:
        """The model chosen, if it is not word n-grams. It must rescore what `language` proposes."""
        choice = self.language_choice
        return None if isinstance(choice, NgramModel | Path | str | None) else choice

    @property
    def follows(self) -> bool:
        """Whether the words of a recording, once recognised, become likelier in the rest of it."""
        return self.language_choice != UNIFORM and self.unsearchable is None

    def names(self, hints: Sequence[str]) -> tuple[str, ...]:
        """The names to expect: the hints, and those that the user has had to correct."""
        names = map(checked_spelling, [hints] if isinstance(hints, str) else hints)
        return (*names, *self.preferences.corrected_names)

    def cache(self, entries: Sequence[Entry], names: Sequence[str], context: str) -> Cache:
        """What is likelier than usual at the start of a recording."""
        texts = [text for text in (*self.preferences.corrected_phrases, context) if text]
        cache = primed_cache(entries, texts, names)
        if self.follows:
            expect_edits(cache, entries, self.preferences.edits)
        return cache

    def conventions(self) -> Conventions:
        each = self.preferences
        return Conventions(
            self._formatter.format,
            self._baseforms,
            each.commands,
            each.edits,
            self._own_spellings,
            each.replacements,
            self._context,
            lambda sound: self._alikes.of(sound),
        )

    def words_of(self, text: str) -> list[str]:
        return spoken_words(text)

    def pronounce(self, word: str) -> Sequence[Baseform]:
        """The baseforms of a spoken word, the user's own first."""
        return self._own_sounds.get(word) or pronounce(word)

    def _baseforms(self, word: str) -> Sequence[Baseform]:
        """As the search knows them, which seldom needs the dictionary to be loaded again."""
        number = self.entries.numbers.get(word)
        return self.pronounce(word) if number is None else self.entries[number].baseforms

    @cached_property
    def _own_spellings(self) -> dict[str, str]:
        words = self.preferences.own_words
        return {" ".join(spoken_words(word.written)): word.written for word in words}

    @cached_property
    def _own_sounds(self) -> dict[str, Sequence[Baseform]]:
        words = self.preferences.learned_words + self.preferences.own_words
        return {" ".join(spoken_words(word.written)): word.baseforms for word in words}

    @cached_property
    def _text_model(self) -> NgramModel:
        """The user's model of running text, which also formats whatever the search used."""
        learned = self.preferences.language_model
        return load_language_model(learned) if learned else default_language_model()

    @cached_property
    def _context(self) -> Context:
        return Context(self._text_model)

    @cached_property
    def _alikes(self) -> Alikes:
        return Alikes(self.entries)

    @cached_property
    def _formatter(self) -> Formatter:
        return self.preferences.formatter(self._text_model)

    @cached_property
    def _language_and_entries(self) -> tuple[NgramModel, Vocabulary]:
        choice, size = self.language_choice, self.vocabulary_choice
        language: LanguageModel
        if choice is None or choice == UNIFORM:
            language = self._text_model
        else:
            language = load_language_model(choice) if isinstance(choice, Path | str) else choice
        given = {word.written: word.baseforms for word in self.preferences.learned_words}
        own_words = self.preferences.own_words
        if isinstance(size, Path | str | dict):
            listed = size if isinstance(size, dict) else read_vocabulary(size)
            words = list(listed)
            given |= {token: word.baseforms for token, word in listed.items() if word.baseforms}
            own_words = [word for word in listed.values() if word.has_own_case] + own_words
        elif choice is None and size is None:
            # That order is near enough to the commonest's, and follows memory, so is far quicker.
            words = without_misspellings(language.sayable)
        else:
            words = language.commonest(len(language.words) if size is None else size)
            words = without_misspellings(words) if choice in (None, UNIFORM) else words
        if choice == UNIFORM:
            language = NgramModel.uniform(words)
        if not isinstance(language, NgramModel):
            from tangora.language.counting.proposing import proposer  # slow to import

            language = proposer(language, self._text_model)
        entries = vocabulary_entries(words, given, self.preferences.commands, language)
        entries = with_own_words(entries, own_words, language)
        for lexicon in (cmudict, generated_lexicon):
            lexicon.cache_clear()  # they are large, quick to load, and seldom needed again
        return language, entries
