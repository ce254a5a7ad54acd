"""A model of written text as a language model of spoken tokens."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from tangora.arrays import Floats
from tangora.errors import TangoraError
from tangora.language.interface import LanguageModel, Settings
from tangora.language.prefixes import RivalTree
from tangora.language.pretrained.writing import Pen, Written
from tangora.language.tokens import BEGIN, Sentences, Tokens, pack_words, running_text, unpack_words
from tangora.storage import Arrays

if TYPE_CHECKING:
    from tangora.language.pretrained.pieces import PieceModel, Pieces

_LONGEST_HISTORY = 200


class _Spelled(NamedTuple):
    pieces: "Pieces"
    written: Written


@dataclass(frozen=True, eq=False)
class PretrainedModel(LanguageModel):
    """Any causal model that Hugging Face's `transformers` can load. Its file holds only its name.

    A word's probability is that of its pieces and then of a break, so that "walk" does not take
    the share of "walker" (Pimentel and Meister, 2024). Whatever the model gives to text that nobody
    dictated, such as an unspoken comma, is lost: the probabilities add up to less than 1.

    Attributes
    ----------
    source
        A folder, or a name on the hub.
    words
        It can spell any word. These are the ones that it offers as the next, and that count in
        a perplexity.
    """

    KIND, VERSION = "Hugging Face model", 1

    source: Path | str
    words: Sequence[str]
    unigram_log_probs: Floats

    def __post_init__(self) -> None:
        _load(self.source)  # so that a bad name fails now

    def knows(self, token: str) -> bool:
        return True

    def score_text(self, sentences: Sentences) -> Floats:
        return self.score_continuations([], [running_text(sentences)])[0]

    def score_continuations(self, history: Tokens, continuations: Sequence[Tokens]) -> list[Floats]:
        before, pen = self._spell(history[-_LONGEST_HISTORY:], Pen())
        return self._score(before, [self._spell(tokens, pen)[0] for tokens in continuations])

    def next_log_probs(self, history: Tokens) -> Floats:
        """An estimate, in one pass: words that begin with one piece share it by frequency."""
        before, pen = self._spell(history[-_LONGEST_HISTORY:], Pen())
        spelled = self._choose([pen.write(word)[0] for word in self.words])
        shares = np.exp([written.log_share for _, written in spelled])
        firsts = np.array([pieces[0] if pieces else -1 for pieces, _ in spelled])
        has_text = firsts >= 0
        firsts = firsts[has_text]
        claims = (shares * np.exp(self.unigram_log_probs, dtype=np.float64))[has_text] + 1e-30
        log_probs = np.log(shares)
        log_probs[has_text] = np.log(claims / np.bincount(firsts, claims)[firsts])
        log_probs[has_text] += _load(self.source).next_log_probs(self._lead(before))[firsts]
        log_probs[has_text] += pen.log_goes_on
        log_probs[self.ids[BEGIN]] = -np.inf
        return np.asarray(log_probs, np.float32)

    def pack(self) -> tuple[Arrays, Settings]:
        arrays: Arrays = {"words": pack_words(self.words), "unigrams": self.unigram_log_probs}
        if isinstance(self.source, Path):
            return arrays, {"folder": str(self.source.resolve())}
        return arrays, {"name": self.source}

    @classmethod
    def unpack(cls, arrays: Arrays, settings: Settings) -> Self:
        source = Path(settings["folder"]) if "folder" in settings else settings["name"]
        return cls(source, unpack_words(arrays["words"]), arrays["unigrams"])

    @cached_property
    def _spellings(self) -> dict[tuple[str, ...], "Pieces"]:
        return {}

    def _spell(self, tokens: Tokens, pen: Pen) -> tuple[list[_Spelled], Pen]:
        text = []
        for token in tokens:
            written, pen = pen.write(token)
            text.append(written)
        return self._choose(text), pen

    def _choose(self, text: Sequence[Written]) -> list[_Spelled]:
        """Speech has no capitals, but a tokenizer knows which form is usual.

        That is the one of fewest pieces; and in a tie of lowest numbers, for the commoner pieces
        come first. So it is " John" and " NATO", but " may".
        """
        model, known = _load(self.source), self._spellings
        new = list({written.forms for written in text if written.forms not in known})
        cut = iter(model.cut(list(chain.from_iterable(new))))
        for forms in new:
            usual = min((next(cut) for _ in forms), key=lambda pieces: (len(pieces), pieces))
            known[forms] = usual[: model.window // 2]
        return [_Spelled(known[written.forms], written) for written in text]

    def _lead(self, before: Sequence[_Spelled]) -> list[int]:
        """The end of a history, which leaves most of the window for what follows."""
        model = _load(self.source)
        return [model.opening, *_pieces(before[-_LONGEST_HISTORY:])[-(model.window // 4) :]]

    def _score(self, before: list[_Spelled], rivals: Sequence[list[_Spelled]]) -> list[Floats]:
        if not rivals:
            return []
        model, lead = _load(self.source), self._lead(before)
        tree = RivalTree.of(lead + _pieces(rival) for rival in rivals)
        if len(tree.tokens) > model.window:
            if half := len(rivals) // 2:
                return self._score(before, rivals[:half]) + self._score(before, rivals[half:])
            first, second = rivals[0][: len(rivals[0]) // 2], rivals[0][len(rivals[0]) // 2 :]
            halves = self._score(before, [first]) + self._score(before + first, [second])
            return [np.concatenate(halves)]

        log_probs, log_breaks = model.score(tree)
        after_word = next((text.is_word for pieces, text in reversed(before) if pieces), False)
        scores = []
        for rival, path in zip(rivals, tree.paths, strict=True):
            found, n_read = [], len(lead)
            # A word pays for the break after it, so what follows must not pay for it again.
            paid = log_breaks[path[n_read - 1]] if after_word else 0
            for pieces, written in rival:
                found.append(written.log_share)
                if nodes := path[n_read : n_read + len(pieces)]:
                    owed = log_breaks[nodes[-1]] if written.is_word else 0
                    found[-1] += log_probs[nodes].sum() + owed - paid
                    n_read, paid = n_read + len(pieces), owed
            scores.append(np.array(found, np.float32))
        return scores


def _pieces(text: Sequence[_Spelled]) -> list[int]:
    return [piece for pieces, _ in text for piece in pieces]


def _load(source: Path | str) -> "PieceModel":
    if isinstance(source, Path) and not (source / "config.json").is_file():
        raise TangoraError(f"{source}: not the folder of a Hugging Face model: no config.json")
    try:
        from tangora.language.pretrained.pieces import load_pieces
    except ImportError:
        raise TangoraError(
            "a Hugging Face model needs PyTorch and transformers; in tangora's folder, run: "
            "pip install '.[pretrained]'"
        ) from None
    return load_pieces(source)
