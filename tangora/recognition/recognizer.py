"""The recognizer: a voice, a language model and a vocabulary, ready for recordings."""

import math
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np

from tangora.arrays import Symbols
from tangora.audio.reading import (
    LONGEST_IN_MEMORY_HOURS,
)
from tangora.audio.samples import Audio, sample_blocks
from tangora.best import BestModel
from tangora.document.letter import Letter
from tangora.editing.voice.conventions import Conventions
from tangora.editing.voice.recorded import write_letter
from tangora.errors import TangoraError
from tangora.frontend.labeler import LabelStream
from tangora.language.cache import Cache
from tangora.language.files import (
    default_language_model,
    load_any_language_model,
)
from tangora.language.own import AnyModel, as_language_model
from tangora.lexicon.phones import Baseform
from tangora.model import AcousticModel, starter_model
from tangora.profile.words import OwnWord
from tangora.progress import Progress, silent
from tangora.recognition.alignment import align_text
from tangora.recognition.entries import (
    with_context,
    with_hints,
)
from tangora.recognition.margins import Margins
from tangora.recognition.own_language import suited
from tangora.recognition.preferences import Preferences
from tangora.recognition.quality import best_model
from tangora.recognition.repertoire import Repertoire
from tangora.recognition.stream import BeamStream, Recognition, Stream
from tangora.recognition.windowed import WindowedLabels
from tangora.search.settings import SearchSettings
from tangora.search.space import SearchSpace
from tangora.search.stack.search import StackSearch, StackSettings
from tangora.transcript import Word

if TYPE_CHECKING:
    from tangora.recognition.rescoring.rescorer import Rescorer

_BLOCKS_BETWEEN_COMMITS = 6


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
        A file in our format or ARPA, or "uniform" to make all words equally likely. Or a
        model of any kind, such as your own with `words` and `log_prob(history, word)`.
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

    _stack: StackSearch | None = None

    def __init__(
        self,
        speaker: str | None = None,
        *,
        quality: str | None = None,
        locale: str | None = None,
        language_model: AnyModel | Path | str | None = None,
        vocabulary: int | Path | str | dict[str, OwnWord] | None = None,
        model: AcousticModel | Path | str | None = None,
        settings: SearchSettings | None = None,
        search: str | StackSettings = "beam",
        rescore: AnyModel | Path | str | None = None,
        rescore_weight: float | None = None,
    ) -> None:
        if isinstance(search, str) and search not in ("beam", "stack"):
            raise TangoraError(f"no search is called {search!r}; there are beam and stack")
        self._search = StackSettings() if search == "stack" else search
        self.speaker, preferences = speaker, Preferences.of(speaker, locale)
        is_own = model is None
        model = model or preferences.acoustic_model or starter_model()
        self.model = model if isinstance(model, AcousticModel) else AcousticModel.load(model)
        self._best = best_model(self.model, speaker if is_own else None, quality)
        if not isinstance(language_model, Path | str | None):
            language_model = as_language_model(language_model)
        repertoire = Repertoire(preferences, language_model, vocabulary)
        self._repertoire = suited(repertoire, self.model.lexicon)
        self._quality, self._settings = quality, settings
        if rescore is None and rescore_weight is not None:
            raise TangoraError("a weight for rescoring needs a model to rescore with")
        self.rescorer = self._make_rescorer(rescore, rescore_weight)

    @property
    def quality(self) -> str:
        return "best" if self._best else "fast"

    @property
    def listener(self) -> AcousticModel | BestModel:
        """The model whose tables score `symbols`. `model` is its built-in part."""
        return self._best or self.model

    def __getstate__(self) -> dict[str, object]:
        """A copy or a pickle leaves out the search's tables, which are built again on use."""
        kept = ["speaker", "model", "rescorer", "_best", "_repertoire"]
        kept += ["_quality", "_settings", "_search"]
        return {name: getattr(self, name) for name in kept}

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
        return self._repertoire.conventions()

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
        stream, margins, words = self.stream(hints=hints, context=context), Margins(), []
        for number, block in enumerate(progress(sample_blocks(audio), "Listening", None), 1):
            stream.push(block)
            margins.push(block)
            if number % _BLOCKS_BETWEEN_COMMITS == 0:
                words += margins.measured(stream.commit())
        return words + margins.measured(stream.finish().words)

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
        for block in progress(sample_blocks(audio), "Listening", None):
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
                hints={name.lower() for name in self._repertoire.names(hints)},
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
        return self._repertoire.follows

    def expecting(self, hints: Sequence[str] = (), context: str = "") -> tuple[SearchSpace, Cache]:
        """What a search starts from; see `stream`."""
        names = self._repertoire.names(hints)
        space = self._space_with(names, context)
        return space, self._repertoire.cache(space.entries, names, context)

    def align(self, audio: Audio, text: str) -> Letter:
        """Find when each word of a known text is said."""
        return align_text(self.listener, self.symbols(audio), text, self.pronounce, self.words_of)

    def symbols(self, audio: Audio) -> Symbols:
        """All that the search is told of a recording, of shape (frames, codebooks)."""
        blocks, nothing = sample_blocks(audio, LONGEST_IN_MEMORY_HOURS), np.empty(0, np.float32)
        if self._best:
            windows = WindowedLabels(self._best)
            heard = chain(*map(windows.push, blocks), windows.push(nothing, last=True))
            return np.concatenate([window.symbols for window in heard])
        labels = LabelStream(self.model.labeler)
        return np.concatenate([*map(labels.push, blocks), labels.push(nothing, last=True)])

    def with_model(self, model: AcousticModel) -> Self:
        """This recognizer, with every choice that it was given, but another acoustic model."""
        other = copy(self)
        other.model, other._best = model, best_model(model, None, self._quality)
        other._repertoire = suited(self._repertoire, model.lexicon)
        return other

    def words_of(self, text: str) -> list[str]:
        """The words that are said in reading a text aloud."""
        return self._repertoire.words_of(text)

    def pronounce(self, word: str) -> Sequence[Baseform]:
        """The baseforms of a spoken word, the user's own first."""
        return self._repertoire.pronounce(word)

    @cached_property
    def _space(self) -> SearchSpace:
        words, settings = self._repertoire, self._settings or self.listener.tuning.search
        return SearchSpace(words.entries, self.model.hmms, words.language, settings)

    def _make_rescorer(
        self, model: AnyModel | Path | str | None, weight: float | None
    ) -> "Rescorer | None":
        base = self._repertoire.unsearchable
        if model is None and base is None:
            return None
        from tangora.recognition.rescoring.rescorer import Rescorer  # most runs never need it

        rescorer = Rescorer((), ())
        if model is not None:
            loaded = load_any_language_model(model) if isinstance(model, Path | str) else model
            searched = [self._space.language, default_language_model()]
            rescorer = Rescorer.of(as_language_model(loaded), weight, searched)
        return rescorer if base is None else rescorer.over(base)

    @cached_property
    def _space_with(self) -> Callable[[tuple[str, ...], str], SearchSpace]:
        # Nothing that is kept may refer back to `self`: a cycle would outlive its last user.
        return lru_cache(maxsize=2)(partial(_widened, self._space))


def _widened(space: SearchSpace, hints: Sequence[str], context: str) -> SearchSpace:
    """The usual space, or a larger one if this recording brings words of its own."""
    if not hints and not context:
        return space
    entries = with_hints(
        with_context(space.entries, context, space.language), hints, space.language
    )
    return space if entries is space.entries else replace(space, entries=entries)
