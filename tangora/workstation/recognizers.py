"""One recognizer for each speaker, shared by their streams until their profile changes."""

import threading
from contextlib import suppress

import numpy as np

from tangora.audio.reading import SAMPLE_RATE
from tangora.errors import TangoraError
from tangora.live.dictation import Dictation
from tangora.personal.renewal import renew_voice
from tangora.profile.store import Profile, speaker_names
from tangora.recognition.preferences import Preferences
from tangora.recognition.recognizer import Recognizer

_MOST_KEPT = 8


class Recognizers:
    """Changes are noticed in the files, so those made by the command line count too."""

    def __init__(self, default_speaker: str | None = None) -> None:
        self.default_speaker = Profile.open(default_speaker).name
        self._kept: dict[str | None, tuple[object, Recognizer]] = {}
        self._lock = threading.Lock()

    def of(self, speaker: str | None) -> Recognizer:
        if speaker is not None:
            renew_voice(speaker)
        name, preferences = Profile.at(speaker).name, Preferences.of(speaker)
        models = filter(None, [preferences.acoustic_model, preferences.language_model])
        state = preferences, [path.stat().st_mtime_ns for path in models]
        with self._lock:
            kept = self._kept.pop(name, None)
            recognizer = kept[1] if kept and kept[0] == state else Recognizer(name)
            self._kept[name] = state, recognizer
            if len(self._kept) > _MOST_KEPT:
                del self._kept[next(iter(self._kept))]
        return recognizer

    def warm_up(self) -> None:
        """Load the models and kernels now, and not at someone's first word."""
        for name in speaker_names():
            with suppress(TangoraError):  # one damaged profile must not stop the server
                renew_voice(name)
        dictation = Dictation(self.of(self.default_speaker))
        dictation.push(np.zeros(SAMPLE_RATE, np.float32))
        dictation.finish()
