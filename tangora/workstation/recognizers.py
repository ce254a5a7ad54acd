"""One recognizer for each speaker, shared by their streams until their profile changes."""

import threading
from contextlib import suppress

import numpy as np

from tangora.audio.reading import SAMPLE_RATE
from tangora.errors import TangoraError
from tangora.live.dictation import Dictation
from tangora.personal.from_documents import renew_learning
from tangora.personal.renewal import renew_voice
from tangora.profile.heads import head_file
from tangora.profile.store import Profile, speaker_names
from tangora.recognition.preferences import Preferences
from tangora.recognition.recognizer import Recognizer
from tangora.whisper.files import has_best

_MOST_KEPT = 8


class Recognizers:
    """Changes are noticed in the files, so those made by the command line count too."""

    def __init__(self, default_speaker: str | None = None, quality: str | None = None) -> None:
        self.default_speaker, self.quality = Profile.open(default_speaker).name, quality
        Recognizer(quality=quality)  # which refuses one that cannot be had
        self._kept: dict[str | None, tuple[object, Recognizer]] = {}
        self._lock = threading.Lock()

    def of(self, speaker: str | None) -> Recognizer:
        if speaker is not None:
            renew_voice(speaker, quality=self.quality)
        renew_learning(speaker)
        profile, preferences = Profile.at(speaker), Preferences.of(speaker)
        head = head_file(profile) if has_best() else None
        models = preferences.acoustic_model, preferences.language_model, head
        times = [path.stat().st_mtime_ns for path in models if path and path.exists()]
        name, state = profile.name, (preferences, times, head)
        with self._lock:
            kept = self._kept.pop(name, None)
            if not kept or kept[0] != state:
                kept = state, Recognizer(name, quality=self.quality)
            self._kept[name] = kept
            if len(self._kept) > _MOST_KEPT:
                del self._kept[next(iter(self._kept))]
        return kept[1]

    def warm_up(self) -> None:
        """Load the models and kernels now, and not at someone's first word."""
        for name in speaker_names():
            with suppress(TangoraError):  # one damaged profile must not stop the server
                renew_voice(name, quality=self.quality)
                renew_learning(name)
        dictation = Dictation(self.of(self.default_speaker))
        dictation.push(np.zeros(SAMPLE_RATE, np.float32))
        dictation.finish()
