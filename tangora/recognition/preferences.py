"""What a speaker's profile and the shared one, taken together, ask of the recognizer."""

from dataclasses import dataclass
from pathlib import Path

from tangora.profile.corrections import expectations
from tangora.profile.lessons import lessons
from tangora.profile.store import Profile
from tangora.profile.words import OwnWord, stored_words
from tangora.storage import read_text
from tangora.text.commands import COMMANDS, EDITS, Commands, read_commands


@dataclass(frozen=True)
class Preferences:
    """Own words add up. For commands and learned writing, the speaker's replace the shared."""

    acoustic_model: Path | None
    own_words: list[OwnWord]
    commands: Commands
    edits: Commands
    language_model: Path | None
    learned_words: list[OwnWord]
    spellings: list[str]
    corrected_names: list[str]
    corrected_phrases: list[str]

    @classmethod
    def of(cls, speaker: str | None) -> "Preferences":
        profiles = [Profile.open(name) for name in dict.fromkeys([None, speaker])]
        own = {word.written: word for each in profiles for word in stored_words(each.words)}
        renamings = [each.commands for each in profiles if each.commands.exists()]
        learned = [lesson for each in profiles for lesson in lessons(each)]
        return cls(
            profiles[-1].acoustic_model if speaker is not None and profiles[-1].exists else None,
            list(own.values()),
            read_commands(renamings[-1]) if renamings else COMMANDS,
            read_commands(renamings[-1], EDITS) if renamings else EDITS,
            learned[-1].language_model if learned else None,
            stored_words(learned[-1].words) if learned else [],
            read_text(learned[-1].spellings).split() if learned else [],
            *expectations(profiles[-1]),
        )
