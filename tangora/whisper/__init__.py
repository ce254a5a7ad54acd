"""The borrowed part: OpenAI's Whisper base.en, frozen, as the user downloaded it."""
