"""What a speaker's profile and the shared one, taken together, ask of the recognizer."""

from dataclasses import dataclass
from pathlib import Path

from tangora.document.casing import default_casing
from tangora.document.formatter import Formatter
from tangora.document.locales import locale_named, system_locale
from tangora.language.counting.model import NgramModel
from tangora.profile.corrections import expectations
from tangora.profile.lessons import lesson_in_use
from tangora.profile.store import Profile
from tangora.profile.words import OwnWord, stored_words
from tangora.profile.writing import stored_writing
from tangora.storage import read_text
from tangora.text.commands import COMMANDS, EDITS, Commands, read_commands


@dataclass(frozen=True)
class Preferences:
    """Words, learning and replacements add up. For the rest, the speaker's replace the shared."""

    acoustic_model: Path | None
    own_words: list[OwnWord]
    commands: Commands
    edits: Commands
    language_model: Path | None
    learned_words: list[OwnWord]
    spellings: list[str]
    locale: str
    replacements: dict[str, str]
    corrected_names: list[str]
    corrected_phrases: list[str]

    @classmethod
    def of(cls, speaker: str | None, locale: str | None = None) -> "Preferences":
        """`locale` overrules the one that is stored."""
        profiles = [Profile.open(name) for name in dict.fromkeys([None, speaker])]
        own = {word.written: word for each in profiles for word in stored_words(each.words)}
        renamings = [each.commands for each in profiles if each.commands.exists()]
        learned = lesson_in_use(profiles[-1])
        writings = [stored_writing(each) for each in profiles]
        locales = [system_locale().name, *(each.locale for each in writings), locale]
        texts = {phrase: text for each in writings for phrase, text in each.replacements.items()}
        return cls(
            profiles[-1].acoustic_model if speaker is not None and profiles[-1].exists else None,
            [*own.values(), *(OwnWord(phrase) for phrase in texts if phrase not in own)],
            read_commands(renamings[-1]) if renamings else COMMANDS,
            read_commands(renamings[-1], EDITS) if renamings else EDITS,
            learned.language_model if learned else None,
            stored_words(learned.words) if learned else [],
            read_text(learned.spellings).split() if learned else [],
            locale_named([name for name in locales if name is not None][-1]).name,
            texts,
            *expectations(profiles[-1]),
        )

    def formatter(self, model: NgramModel) -> Formatter:
        casing = default_casing().with_spellings(self.spellings)
        return Formatter(
            model,
            self.commands,
            casing,
            locale=self.locale,
            replacements=self.replacements,
            own_words=[word.written for word in self.own_words],
        )
