"""Pronunciations guessed from spelling, for words that no dictionary has."""

from tangora.spelling.letter_to_sound import (
    LetterToSound,
    default_letter_to_sound,
    train_letter_to_sound,
)

__all__ = ["LetterToSound", "default_letter_to_sound", "train_letter_to_sound"]
