"""What may be said to a model that has a lexicon of its own: those words, and nothing English."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from tangora.document.context import Context
from tangora.document.letter import Letter, Piece
from tangora.editing.voice.conventions import Conventions
from tangora.errors import TangoraError
from tangora.language.cache import Cache
from tangora.language.counting.model import NgramModel
from tangora.language.files import load_language_model
from tangora.lexicon.own import OwnLexicon
from tangora.lexicon.phones import Baseform
from tangora.profile.words import OwnWord
from tangora.recognition.repertoire import UNIFORM, Repertoire
from tangora.search.vocabulary import Entry, Vocabulary
from tangora.textfiles import read_text
from tangora.transcript import Word


def suited(repertoire: Repertoire, lexicon: OwnLexicon | None) -> Repertoire:
    """The same choices, for a model with this lexicon or with the English one."""
    preferences, language = repertoire.preferences, repertoire.language_choice
    vocabulary = repertoire.vocabulary_choice
    if lexicon is None:
        is_english = type(repertoire) is Repertoire
        return repertoire if is_english else Repertoire(preferences, language, vocabulary)
    if isinstance(vocabulary, Path | str):
        vocabulary = {word: OwnWord(word) for word in lexicon.words_of(read_text(Path(vocabulary)))}
    return OwnLanguage(preferences, language, vocabulary, lexicon)


@dataclass(frozen=True)
class OwnLanguage(Repertoire):
    """The user's own words, commands and formatting are English, so they have no part in it."""

    lexicon: OwnLexicon

    def __getstate__(self) -> dict[str, object]:
        return super().__getstate__() | {"lexicon": self.lexicon}

    @property
    def follows(self) -> bool:
        return self.language_choice is not None and super().follows

    def names(self, hints: Sequence[str]) -> tuple[str, ...]:
        if hints:
            raise TangoraError("a model with a lexicon of its own takes no hints")
        return ()

    def cache(self, entries: Sequence[Entry], names: Sequence[str], context: str) -> Cache:
        if context:
            raise TangoraError("a model with a lexicon of its own takes no context")
        return Cache(len(entries))

    def conventions(self) -> Conventions:
        context = Context(self.language)
        return Conventions(_as_said, self.pronounce, {}, {}, {}, (), context, lambda sound: [])

    def words_of(self, text: str) -> list[str]:
        return self.lexicon.words_of(text)

    def pronounce(self, word: str) -> Sequence[Baseform]:
        return self.lexicon.get(word, ())

    @cached_property
    def _language_and_entries(self) -> tuple[NgramModel, Vocabulary]:
        choice, size = self.language_choice, self.vocabulary_choice
        if choice is None or choice == UNIFORM:
            if isinstance(size, int):
                raise TangoraError("with no language model, no word is commoner than another")
            language = NgramModel.uniform(size if isinstance(size, dict) else self.lexicon)
        elif isinstance(choice, Path | str):
            language = load_language_model(choice)
        elif isinstance(choice, NgramModel):
            language = choice
        else:
            from tangora.language.counting.proposing import proposer  # slow to import

            language = proposer(choice, NgramModel.uniform(choice.commonest(len(choice.words))))
        # A model's tokens may have capitals or marks, which cannot be heard.
        tokens = language.commonest(size if isinstance(size, int) else len(language.words))
        entries = [
            Entry(said[0], token, self.lexicon[said[0]])
            for token in tokens
            if len(said := self.words_of(token)) == 1 and said[0] in self.lexicon
        ]
        if isinstance(size, dict):
            entries = [entry for entry in entries if entry.spoken in size]
        if not entries:
            raise TangoraError("the acoustic model's lexicon has no word of the vocabulary")
        return language, Vocabulary.of(entries)


def _as_said(words: Sequence[Word], style: str) -> Letter:
    pieces = (Piece(word.spoken, (word,), " " * (n > 0)) for n, word in enumerate(words))
    return Letter(tuple(words), tuple(words), tuple(pieces))
