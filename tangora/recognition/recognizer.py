"""The recognizer: a voice, a language model and a vocabulary, ready for recordings."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np

from tangora.arrays import Floats, Symbols
from tangora.audio.reading import (
    BLOCK_SECONDS,
    LONGEST_HOURS,
    LONGEST_IN_MEMORY_HOURS,
    SAMPLE_RATE,
    stream_samples,
)
from tangora.audio.recordings import Recording
from tangora.best import BestModel
from tangora.document.formatter import Formatter
from tangora.document.letter import Letter
from tangora.editing.voice.conventions import Conventions
from tangora.editing.voice.recorded import write_letter
from tangora.errors import TangoraError
from tangora.frontend.labeler import LabelStream
from tangora.language.cache import Cache
from tangora.language.counting.model import NgramModel
from tangora.language.files import (
    default_language_model,
    load_any_language_model,
    load_language_model,
)
from tangora.language.interface import LanguageModel
from tangora.lexicon.dictionary import cmudict, generated_lexicon, without_misspellings
from tangora.lexicon.phones import Baseform
from tangora.lexicon.pronouncing import pronounce
from tangora.model import AcousticModel, starter_model
from tangora.paths import AnyPath
from tangora.profile.words import OwnWord, checked_spelling, read_vocabulary
from tangora.progress import Progress, silent
from tangora.recognition.alignment import align_text
from tangora.recognition.entries import (
    expect_edits,
    primed_cache,
    vocabulary_entries,
    with_context,
    with_hints,
    with_own_words,
)
from tangora.recognition.preferences import Preferences
from tangora.recognition.quality import best_model
from tangora.recognition.stream import BeamStream, Recognition, Stream
from tangora.recognition.windowed import WindowedLabels
from tangora.search.decoder import SearchSpace
from tangora.search.settings import SearchSettings
from tangora.search.stack.search import StackSearch, StackSettings
from tangora.search.vocabulary import Vocabulary
from tangora.text.normalise import spoken_words
from tangora.transcript import Word

if TYPE_CHECKING:
    from tangora.recognition.rescoring.rescorer import Rescorer

# A file, part of one, or 16 kHz mono samples.
Audio = AnyPath | Recording | Floats

UNIFORM = "uniform"
_BLOCKS_BETWEEN_COMMITS = 6
_HIDDEN_SECONDS = {"fast": 0.08, "best": 0.12}  # of a pause, in speech spliced at known times


class Recognizer:
    """Threads may share one.

    Parameters
    ----------
    speaker
        Someone who has enrolled. With none, the starter model listens.
    quality
        "fast" is the built-in labeler, and "best" adds Whisper's ear. The default is "best" once
        that has been downloaded, unless the model has states of its own, as a classic one has.
    locale
        "en-GB" or "en-US". The default is the speaker's, or else the system's.
    language_model
        A file in our format or ARPA, or "uniform" to make all words equally likely.
    vocabulary
        A word list, or how many of the commonest words to keep. The user's own are always added.
    model
        An acoustic model to use in place of the speaker's, such as one that `train` made.
    settings
        The search's weights and beams. The default is in the model's file.
    search
        "beam"; or "stack" or its settings, for whole recordings with a pause after every word.
    rescore
        A language model of any kind, or its file, to choose among the word strings that came close.
    rescore_weight
        Its share in the mixture with the search's own model. The default is what was fitted, if it
        is such a mixture already, and otherwise a half.

    Examples
    --------
    >>> print(Recognizer("anna").transcribe("letter.wav"))  # doctest: +SKIP
    """

    def __init__(
        self,
        speaker: str | None = None,
        *,
        quality: str | None = None,
        locale: str | None = None,
        language_model: NgramModel | Path | str | None = None,
        vocabulary: int | Path | str | dict[str, OwnWord] | None = None,
        model: AcousticModel | Path | str | None = None,
        settings: SearchSettings | None = None,
        search: str | StackSettings = "beam",
        rescore: LanguageModel | Path | str | None = None,
        rescore_weight: float | None = None,
    ) -> None:
        if isinstance(search, str) and search not in ("beam", "stack"):
            raise TangoraError(f"no search is called {search!r}; there are beam and stack")
        self._search = StackSettings() if search == "stack" else search
        self.speaker, self._preferences = speaker, Preferences.of(speaker, locale)
        is_own = model is None
        model = model or self._preferences.acoustic_model or starter_model()
        self.model = model if isinstance(model, AcousticModel) else AcousticModel.load(model)
        self._best = best_model(self.model, speaker if is_own else None, quality)
        self._settings = settings or self.listener.tuning.search
        self._language_choice, self._vocabulary_choice = language_model, vocabulary
        self._stack: StackSearch | None = None
        if rescore is None and rescore_weight is not None:
            raise TangoraError("a weight for rescoring needs a model to rescore with")
        self.rescorer = None if rescore is None else self._make_rescorer(rescore, rescore_weight)

    @property
    def quality(self) -> str:
        return "best" if self._best else "fast"

    @property
    def listener(self) -> AcousticModel | BestModel:
        """The model whose tables score `symbols`. `model` is its built-in part."""
        return self._best or self.model

    def __getstate__(self) -> dict[str, object]:
        """A pickle holds what the user's files say, so that it works on a machine without them."""
        language, vocabulary = self._language_choice, self._vocabulary_choice
        if isinstance(language, Path | str) and language != UNIFORM:
            language = load_language_model(language)
        if isinstance(vocabulary, Path | str):
            vocabulary = read_vocabulary(vocabulary)
        kept = ["speaker", "model", "_best", "_settings", "_search", "_preferences", "rescorer"]
        kept += ["_text_model"] if self._preferences.language_model else []
        choices = {"_language_choice": language, "_vocabulary_choice": vocabulary}
        return {name: getattr(self, name) for name in kept} | choices

    def __setstate__(self, state: dict[str, object]) -> None:
        vars(self).update(state, _stack=None)

    def transcribe(
        self,
        audio: Audio,
        *,
        style: str = "clean",
        hints: Sequence[str] = (),
        context: str = "",
        progress: Progress = silent,
    ) -> Letter:
        """Write down a recording. `style` is "clean" or "verbatim"; see `stream` for the rest."""
        words = self.recognize(audio, hints=hints, context=context, progress=progress)
        return self.format(words, style)

    def format(self, words: Sequence[Word], style: str = "clean") -> Letter:
        """Make a letter of spoken words, such as those that a stream has committed."""
        return write_letter(words, self.conventions, style)

    @property
    def conventions(self) -> Conventions:
        """What a `Scribe` needs to know of this user."""
        each = self._preferences
        return Conventions(
            self._formatter.format,
            self._baseforms,
            each.commands,
            each.edits,
            self._own_spellings,
            each.replacements,
            _HIDDEN_SECONDS[self.quality],
        )

    def recognize(
        self,
        audio: Audio,
        *,
        hints: Sequence[str] = (),
        context: str = "",
        progress: Progress = silent,
    ) -> list[Word]:
        """The spoken words, unformatted. It keeps no lattice, so memory does not grow."""
        if isinstance(self._search, StackSettings):
            return self.decode(audio, hints=hints, context=context).words
        stream, words = self.stream(hints=hints, context=context), []
        for number, block in enumerate(progress(_blocks(audio), "Listening", None), 1):
            stream.push(block)
            if number % _BLOCKS_BETWEEN_COMMITS == 0:
                words += stream.commit()
        return words + stream.finish().words

    def decode(
        self,
        audio: Audio,
        *,
        hints: Sequence[str] = (),
        context: str = "",
        progress: Progress = silent,
    ) -> Recognition:
        """The words with their lattice and N-best list."""
        if isinstance(self._search, StackSettings):
            space, cache = self.expecting(hints, context)
            if not (stack := self._stack) or stack.space is not space:
                stack = self._stack = StackSearch(space, self._search)
            symbols, tables = self.symbols(audio), self.listener.tables
            lattice = stack(
                lambda start, end: tables.score(symbols[start:end]),
                len(symbols),
                cache,
                follow=self.follows,
            )
            heard = Recognition(lattice, space, self.listener.tuning.confidence)
            return self.rescorer.rescore(heard, context) if self.rescorer else heard
        stream = self.stream(hints=hints, context=context)
        for block in progress(_blocks(audio), "Listening", None):
            stream.push(block)
        return stream.finish()

    def stream(
        self, *, hints: Sequence[str] = (), context: str = "", delay_seconds: float | None = None
    ) -> Stream:
        """Begin a recording.

        Parameters
        ----------
        hints
            Names to expect, as they are to be written.
        context
            The text being answered. Its words, new ones too, become likelier.
        delay_seconds
            The longest that a word may stay tentative after its end. With none, `commit` gives
            exactly the words of the whole recording. At "best" it is at least two seconds. At
            "fast", a recognizer that rescores takes none.
        """
        space, cache = self.expecting(hints, context)
        delay = math.inf if delay_seconds is None else delay_seconds
        second = self.rescorer.second_pass(space, context) if self.rescorer else None
        if self._best:
            from tangora.recognition.best_stream import BestStream  # `fast` starts sooner without

            return BestStream(
                self._best,
                space,
                cache,
                second,
                hints={name.lower() for name in self._names(hints)},
                follow=self.follows,
                delay_seconds=delay,
            )
        if not second:
            return BeamStream(self.model, space, cache, follow=self.follows, delay_seconds=delay)
        if delay_seconds is not None:
            raise TangoraError("rescoring waits for the words that follow, so it cannot be live")
        from tangora.recognition.rescoring.stream import RescoredStream

        return RescoredStream(self.model, space, cache, second, follow=self.follows)

    @property
    def follows(self) -> bool:
        """Whether the words of a recording, once recognised, become likelier in the rest of it."""
        return self._language_choice != UNIFORM

    def expecting(self, hints: Sequence[str] = (), context: str = "") -> tuple[SearchSpace, Cache]:
        """What a search starts from; see `stream`."""
        names = self._names(hints)
        space = self._space_with(names, context)
        texts = [text for text in (*self._preferences.corrected_phrases, context) if text]
        cache = primed_cache(space.entries, texts, names)
        if self.follows:
            expect_edits(cache, space.entries, self._preferences.edits)
        return space, cache

    def align(self, audio: Audio, text: str) -> Letter:
        """Find when each word of a known text is said."""
        return align_text(self.listener, self.symbols(audio), text, self.pronounce)

    def symbols(self, audio: Audio) -> Symbols:
        """All that the search is told of a recording, of shape (frames, codebooks)."""
        blocks, nothing = _blocks(audio, LONGEST_IN_MEMORY_HOURS), np.empty(0, np.float32)
        if self._best:
            windows = WindowedLabels(self._best)
            heard = chain(*map(windows.push, blocks), windows.push(nothing, last=True))
            return np.concatenate([window.symbols for window in heard])
        labels = LabelStream(self.model.labeler)
        return np.concatenate([*map(labels.push, blocks), labels.push(nothing, last=True)])

    def with_model(self, model: AcousticModel) -> Self:
        """The same words and language model, heard through another acoustic model."""
        language, vocabulary = self._language_choice, self._vocabulary_choice
        other = type(self)(
            self.speaker,
            quality=self.quality,
            locale=self._preferences.locale,
            language_model=language,
            vocabulary=vocabulary,
            model=model,
        )
        other.rescorer = self.rescorer
        return other

    def pronounce(self, word: str) -> Sequence[Baseform]:
        """The baseforms of a spoken word, the user's own first."""
        return self._own_sounds.get(word) or pronounce(word)

    def _baseforms(self, word: str) -> Sequence[Baseform]:
        """As the search knows them, which seldom needs the dictionary to be loaded again."""
        entries = Vocabulary.of(self._space.entries)
        number = entries.numbers.get(word)
        return self.pronounce(word) if number is None else entries[number].baseforms

    @cached_property
    def _own_spellings(self) -> dict[str, str]:
        words = self._preferences.own_words
        return {" ".join(spoken_words(word.written)): word.written for word in words}

    @cached_property
    def _own_sounds(self) -> dict[str, Sequence[Baseform]]:
        words = self._preferences.learned_words + self._preferences.own_words
        return {" ".join(spoken_words(word.written)): word.baseforms for word in words}

    @cached_property
    def _text_model(self) -> NgramModel:
        """The user's model of running text, which also formats whatever the search used."""
        learned = self._preferences.language_model
        return load_language_model(learned) if learned else default_language_model()

    @cached_property
    def _formatter(self) -> Formatter:
        return self._preferences.formatter(self._text_model)

    @cached_property
    def _space(self) -> SearchSpace:
        choice, size = self._language_choice, self._vocabulary_choice
        if choice is None or choice == UNIFORM:
            language = self._text_model
        else:
            language = choice if isinstance(choice, NgramModel) else load_language_model(choice)
        given = {word.written: word.baseforms for word in self._preferences.learned_words}
        own_words = self._preferences.own_words
        if isinstance(size, Path | str | dict):
            listed = size if isinstance(size, dict) else read_vocabulary(size)
            words = list(listed)
            given |= {token: word.baseforms for token, word in listed.items() if word.baseforms}
            own_words = [word for word in listed.values() if word.has_own_case] + own_words
        else:
            words = language.commonest(len(language.words) if size is None else size)
            words = without_misspellings(words) if choice in (None, UNIFORM) else words
        if choice == UNIFORM:
            language = NgramModel.uniform(words)
        entries = vocabulary_entries(words, given, self._preferences.commands, language)
        entries = with_own_words(entries, own_words, language)
        for lexicon in (cmudict, generated_lexicon):
            lexicon.cache_clear()  # they are large, quick to load, and seldom needed again
        return SearchSpace(entries, self.model.hmms, language, self._settings)

    def _names(self, hints: Sequence[str]) -> tuple[str, ...]:
        names = map(checked_spelling, [hints] if isinstance(hints, str) else hints)
        return (*names, *self._preferences.corrected_names)

    def _make_rescorer(self, model: LanguageModel | Path | str, weight: float | None) -> "Rescorer":
        from tangora.recognition.rescoring.rescorer import Rescorer  # most runs never need it

        loaded = load_any_language_model(model) if isinstance(model, Path | str) else model
        return Rescorer.of(loaded, weight, [self._space.language, default_language_model()])

    @cached_property
    def _space_with(self) -> Callable[[tuple[str, ...], str], SearchSpace]:
        # Nothing that is kept may refer back to `self`: a cycle would outlive its last user.
        return lru_cache(maxsize=2)(partial(_widened, self._space))


def _widened(space: SearchSpace, hints: Sequence[str], context: str) -> SearchSpace:
    """The usual space, or a larger one if this recording brings words of its own."""
    if not hints and not context:
        return space
    entries = with_context(space.entries, context, space.language)
    return replace(space, entries=with_hints(entries, hints, space.language))


def _blocks(audio: Audio, most_hours: int = LONGEST_HOURS) -> Iterator[Floats]:
    if isinstance(audio, np.ndarray):
        if audio.ndim != 1 or audio.dtype.kind != "f" or not np.isfinite(audio).all():
            raise TangoraError("samples must be one channel of finite floats, at 16 kHz")
        size = BLOCK_SECONDS * SAMPLE_RATE
        return (audio[first : first + size] for first in range(0, len(audio), size))
    recording = audio if isinstance(audio, Recording) else Recording(Path(audio))
    return stream_samples(recording, most_hours)
