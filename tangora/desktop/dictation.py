"""`tangora dictate --type`: it stays loaded, listens when asked, and types what it hears."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial

import numpy as np

from tangora.arrays import Floats
from tangora.audio.reading import SAMPLE_RATE
from tangora.audio.sources import Microphone, Pipe
from tangora.desktop.answering import answering
from tangora.desktop.cues import Cues
from tangora.desktop.keyboard import WatchingKeyboard
from tangora.desktop.outputs import Adding, Output, Revising, typable
from tangora.desktop.recorder import Recorder
from tangora.desktop.switch import Switch
from tangora.desktop.systems import open_keyboard
from tangora.editing.editor import Editor
from tangora.editing.voice.scribe import Heard, Scribe
from tangora.errors import TangoraError
from tangora.live.dictation import hold_seconds
from tangora.live.hearing import Hearing
from tangora.live.passage import Passage
from tangora.recognition.preferences import Preferences
from tangora.recognition.recognizer import Recognizer

_SECONDS_BETWEEN_LOOKS = 0.1
_PAUSE_BETWEEN_RECORDINGS = np.zeros(3 * SAMPLE_RATE // 2, np.float32)
_MOST_PASSAGES = 50


class DesktopDictation:
    """Types at the cursor of whichever window has the focus. Call `run`, and then `close`.

    Parameters
    ----------
    load
        Makes the recognizer. It is called again between recordings, if the speaker's words,
        corrections or settings have changed.
    key
        The global key, such as "f9", on the desktops that allow one.
    note, on_passage
        Are given each message for the user, and each passage once it has been typed.
    delay_seconds, style, hints, context
        As for `Dictation`.
    """

    def __init__(
        self,
        load: Callable[[], Recognizer],
        *,
        key: str | None = "f9",
        note: Callable[[str], None] = print,
        on_passage: Callable[[str], None] = lambda text: None,
        delay_seconds: float | None = None,
        style: str = "clean",
        hints: Sequence[str] = (),
        context: str = "",
    ) -> None:
        self._load, self._on_passage = load, on_passage
        self._switch, self._is_stopping = Switch(), False
        self._passages: deque[str] = deque(maxlen=_MOST_PASSAGES)
        self._to_retype: deque[str] = deque()
        self._hear = partial(Hearing, delay_seconds=delay_seconds, hints=hints, context=context)
        with ExitStack() as stack:
            self._keyboard = stack.enter_context(closing(open_keyboard(key, self._switch.move_key)))
            self._cues = stack.enter_context(closing(Cues(note)))
            self._recognizer = recognizer = load()
            recognizer.recognize(_PAUSE_BETWEEN_RECORDINGS)  # or the first words wait for loading
            self._preferences = Preferences.of(recognizer.speaker)
            conventions = replace(  # the scribe and its text outlast a recognizer
                recognizer.conventions,
                format=lambda words, style: self._recognizer.conventions.format(words, style),
            )
            self._output: Output
            write = partial(Scribe, Editor(), conventions, style=style)
            if isinstance(self._keyboard, WatchingKeyboard):
                self.key, self._scribe = key, write()
                self._output = Revising(self._keyboard, self._scribe, self._keep)
            else:
                self.key, self._scribe = None, write(hold_seconds=hold_seconds(delay_seconds))
                self._output = Adding(self._keyboard, self._scribe, self._keep)
            self._passage = Passage(self._scribe, recognizer)
            self._hearing = self._hear(recognizer, self._scribe)
            stack.enter_context(answering(self._answer))
            self.close = stack.pop_all().close

    def run(self, sound: Microphone | Pipe) -> None:
        """Until `stop`. A microphone is open only while listening; a pipe is heard at once."""
        try:
            if isinstance(sound, Pipe):
                self._run_pipe(iter(sound))
            else:
                self._run_microphone(sound)
        finally:
            self.stop()
            self._output.end_passage()

    def stop(self) -> None:
        """From any thread, or a signal handler."""
        self._is_stopping = True

    def _run_microphone(self, microphone: Microphone) -> None:
        recorder = Recorder(microphone, self._switch, self._cues, lambda: self._is_stopping)
        for blocks in recorder.recordings(meanwhile=self._attend):
            self._write(blocks)

    def _run_pipe(self, pipe: Iterator[Floats]) -> None:
        def blocks(first: Floats) -> Iterator[Floats]:
            yield first
            while self._switch.wait():
                if (samples := next(pipe, None)) is None:
                    self.stop()
                    return
                yield samples

        self._switch.turn(on=True)
        for samples in pipe:
            self._attend()
            if self._switch.wait():
                self._cues.announce(is_listening=True)
                self._write(blocks(samples))
                self._cues.announce(is_listening=False)

    def _write(self, blocks: Iterable[Floats]) -> None:
        """One recording."""
        if self._reload_if_changed():
            self._hearing = self._hear(self._recognizer, self._scribe, self._hearing.seconds)
        waiting = []
        for samples in blocks:
            waiting.append(samples)
            if not self._keyboard.is_modified():
                self._push(waiting)
        while self._keyboard.is_modified():  # by the shortcut that ended the recording
            time.sleep(_SECONDS_BETWEEN_LOOKS)
        self._push(waiting)
        self._attend()
        self._tell(self._passage.finish(self._hearing))
        self._output.end_recording(is_last=self._is_stopping)
        self._scribe.is_asleep = False
        if not self._is_stopping:
            self._prepare()

    def _prepare(self) -> None:
        """For the next recording, so that it can begin at once."""
        self._reload_if_changed()
        self._passage.keep(_PAUSE_BETWEEN_RECORDINGS)
        seconds = self._hearing.seconds + len(_PAUSE_BETWEEN_RECORDINGS) / SAMPLE_RATE
        self._hearing = self._hear(self._recognizer, self._scribe, seconds)

    def _reload_if_changed(self) -> bool:
        try:
            preferences = Preferences.of(self._recognizer.speaker)
            if has_changed := preferences != self._preferences:
                self._preferences, self._recognizer = preferences, self._load()
        except TangoraError as problem:  # such as a slip in commands.toml
            self._cues.say(str(problem))
            return False
        return has_changed

    def _push(self, waiting: list[Floats]) -> None:
        while waiting:
            self._attend()
            self._tell(self._passage.push(self._hearing, waiting.pop(0)))
            self._output.update(self._hearing.seconds)

    def _tell(self, heard: Heard) -> None:
        for notice in heard.notices:
            if notice.message:
                self._cues.say(notice.message)

    def _attend(self) -> None:
        self._output.look()
        if self._to_retype and not self._keyboard.is_modified():
            text = self._to_retype.popleft()
            self._output.end_passage()
            self._keyboard.type(typable(text))

    def _keep(self, passage: str) -> None:
        if passage.strip():
            self._passages.append(passage.strip())
            self._on_passage(passage.strip())

    def _answer(self, request: str) -> str:
        """See `ask_dictation`."""
        match request.split():
            case ["toggle" | "on" | "off" as word]:
                self._switch.turn(on=not self._switch.wait() if word == "toggle" else word == "on")
                return "on" if self._switch.wait() else "off"
            case ["recall" | "retype" as word, number] if number.isdecimal():
                passages = list(filter(None, [*self._passages, self._output.passage.strip()]))
                if not (text := "\n".join(passages[max(len(passages) - int(number), 0) :])):
                    raise TangoraError("nothing has been dictated yet")
                if word == "retype":
                    self._to_retype.append(text)
                return text
        raise TangoraError(f"a dictation cannot be asked {request!r}")
