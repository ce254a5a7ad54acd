"""Timing a known text, read by someone who may slip."""

import re
from collections.abc import Callable, Sequence

import numpy as np

from tangora.acoustic.graph import Pronunciations, Slips, text_graph
from tangora.acoustic.trellis import Alignment, in_blocks, viterbi
from tangora.arrays import Symbols
from tangora.best import BestModel
from tangora.document.letter import Letter, Piece
from tangora.errors import AlignmentError
from tangora.lexicon.phones import Baseform
from tangora.model import AcousticModel
from tangora.recognition.confidence import timed_word
from tangora.scoring.alignment import align_words
from tangora.search.vocabulary import Entry
from tangora.transcript import Word

READER = Slips(skip=-20.0, stray=-30.0, unknown_shortfall=3.5)
LEAST_SHARE_FOUND = 0.5


def align_reading(
    model: AcousticModel | BestModel, symbols: Symbols, text: Pronunciations
) -> Alignment:
    """Align a text, or raise `AlignmentError` if the recording seems to say something else."""
    if not text:
        raise AlignmentError("its text has no words")
    graph = text_graph(text, model.hmms, READER)
    alignment = viterbi(graph, in_blocks(symbols), score=model.tables.score)
    n_found = len(np.unique(alignment.words[alignment.words >= 0]))
    if n_found < LEAST_SHARE_FOUND * len(text):
        raise AlignmentError(
            f"the recording does not say its text: {n_found} of the {len(text)} words were heard"
        )
    return alignment


def align_text(
    model: AcousticModel | BestModel,
    symbols: Symbols,
    text: str,
    pronounce: Callable[[str], Sequence[Baseform]],
    words_of: Callable[[str], list[str]],
) -> Letter:
    """The text as it was written. A word that was not heard has no length and no confidence."""
    spoken = words_of(text)
    places = align_reading(model, symbols, [pronounce(word) for word in spoken]).words
    frames = np.flatnonzero(places >= 0)
    bounds = np.searchsorted(places[frames], np.arange(len(spoken) + 1))
    words, end = [], 0
    for word, first, last in zip(spoken, bounds, bounds[1:], strict=False):
        start, end = (int(frames[first]), int(frames[last - 1]) + 1) if first < last else (end, end)
        words.append(timed_word(Entry(word, word, ()), start, end, float(first < last)))
    return Letter(tuple(words), tuple(words), _pieces(text, words, words_of))


def _pieces(
    text: str, words: Sequence[Word], words_of: Callable[[str], list[str]]
) -> tuple[Piece, ...]:
    """Give each run of the text between spaces the words that were said for it."""
    runs = re.findall(r"(\s*)(\S+)", text.strip())
    # Said alone, a run may differ a little from the same run in its sentence, as "5" after "May".
    alone = [(number, word) for number, (_, run) in enumerate(runs) for word in words_of(run)]
    owners, remaining = iter(alone), iter(words)
    said: list[list[Word]] = [[] for _ in runs]
    number = 0
    for pair in align_words([word for _, word in alone], [word.spoken for word in words]):
        if pair.reference is not None:
            number = next(owners)[0]
        if pair.hypothesis is not None:
            said[number].append(next(remaining))
    pieces, end = [], 0.0
    for (space, run), own in zip(runs, said, strict=True):
        own = own or [Word("", "", end, end)]
        pieces.append(Piece(run, tuple(own), "\n" * space.count("\n") or (space[:1] and " ")))
        end = own[-1].end_seconds
    return tuple(pieces)
