"""What every language model does, whether it counts, parses or is a network."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Protocol, Self

import numpy as np

from tangora.arrays import Flags, Floats
from tangora.errors import TangoraError
from tangora.language.tokens import BEGIN, END, UNKNOWN, Sentences, Tokens
from tangora.storage import Arrays, load_arrays, save_arrays

Settings = dict[str, Any]


class LanguageModel(Protocol):
    """P(token | the tokens before it), in natural logs.

    A history or a continuation is running text, such as ``<s> dear sir </s> <s> thank you``.
    "<s>" is never predicted, and scores 0. A token that the model does not know is "<unk>".
    A model looks back as far as it can, which for some is beyond the sentence.

    A model that inherits from this class gets the methods that are not abstract. A user's own
    needs far less: see `tangora.language.own`.
    """

    KIND: ClassVar[str]
    """What its file says that it holds. `tangora.language.kinds` lists them."""
    VERSION: ClassVar[int]

    if TYPE_CHECKING:  # so that a model may have these as fields or as properties

        @property
        def words(self) -> Sequence[str]:
            """The token of each id, "<s>", "</s>" and "<unk>" among them."""

        @property
        def unigram_log_probs(self) -> Floats:
            """(n_words,) How common each word is."""

    @property
    def order(self) -> int | None:
        """One more than the tokens that it looks back, if that is a fixed number."""
        return None

    @abstractmethod
    def score_text(self, sentences: Sentences) -> Floats:
        """(n_tokens,) A score for each token of `running_text(sentences)`."""

    @abstractmethod
    def score_continuations(self, history: Tokens, continuations: Sequence[Tokens]) -> list[Floats]:
        """A score for each token of each of some rival continuations of one `history`.

        A costly model reads the history once, and once each beginning that rivals share.
        """

    @abstractmethod
    def next_log_probs(self, history: Tokens) -> Floats:
        """(n_words,) The score of each word as the next."""

    def pack(self) -> tuple[Arrays, Settings]:
        """What its file holds."""
        raise TangoraError("a language model of your own cannot be saved in tangora's files")

    @classmethod
    def unpack(cls, arrays: Arrays, settings: Settings) -> Self:
        """Undo `pack`. It need not catch its own errors on a damaged file."""
        raise TangoraError("a language model of your own cannot be read from tangora's files")

    @cached_property
    def ids(self) -> dict[str, int]:
        return dict(zip(self.words, range(len(self.words)), strict=True))

    def knows(self, token: str) -> bool:
        """Whether `token` has a probability of its own, and not that of "<unk>"."""
        return token in self.ids

    @property
    def sayable(self) -> list[str]:
        """Its words, in its own order. Markers and commands, such as "<comma>", are not words."""
        return _sayable(self.words)

    def commonest(self, n: int) -> list[str]:
        """The `n` most frequent of the `sayable` words."""
        ranks = np.argsort(-self.unigram_log_probs, kind="stable").tolist()
        return _sayable(map(self.words.__getitem__, ranks))[:n]

    def save(self, path: Path) -> None:
        arrays, settings = self.pack()
        save_arrays(path, self.KIND, self.VERSION, arrays, **settings)

    @classmethod
    def load(cls, path: Path) -> Self:
        arrays, settings = load_arrays(path, cls.KIND, cls.VERSION)
        try:
            return cls.unpack(arrays, settings)
        except TangoraError as error:
            raise TangoraError(f"{path}: {error}") from None
        except (ValueError, KeyError, IndexError, TypeError):
            raise TangoraError(f"{path}: damaged, or not a tangora {cls.KIND}") from None


def scored_tokens(model: LanguageModel, score_unknown: bool) -> Flags:
    """(n_words,) The tokens that count in a perplexity. A model may have no sentence ends."""
    scored = np.ones(len(model.words), np.bool_)
    scored[model.ids[BEGIN]] = False
    scored[model.ids[END]] = model.unigram_log_probs[model.ids[END]] > -np.inf
    scored[model.ids[UNKNOWN]] = score_unknown
    return scored


def nest(name: object, arrays: Arrays) -> Arrays:
    """Rename a part's `arrays`, so that they can share a file with other parts'."""
    return {f"{name}/{key}": array for key, array in arrays.items()}


def unnest(name: object, arrays: Arrays) -> Arrays:
    prefix = f"{name}/"
    return {key.removeprefix(prefix): arrays[key] for key in arrays if key.startswith(prefix)}


def _sayable(tokens: Iterable[str]) -> list[str]:
    return [token for token in tokens if token[:1] != "<" or token == "<"]
