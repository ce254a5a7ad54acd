"""An offline, personal dictation recognizer."""
