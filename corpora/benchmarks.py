"""The Penn Treebank and the Brown corpus, split as in the papers that report on them.

They are for replication alone: their licences do not let a model trained on them ship.
"""

import re
import tarfile
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, chain
from pathlib import Path

from tangora.errors import TangoraError
from tangora.language.tokens import UNKNOWN, Sentences
from tangora.text.documents import read_sentences

_BROWN_TEXT = re.compile(r"c[a-r]\d\d")
_BROWN_CUTS = 800_000, 1_000_000
_LARGEST_RARE_COUNT = 3


@dataclass(frozen=True)
class Benchmark:
    """A text for counts, one for weights and one for the result, all within `vocabulary`."""

    train: Sentences
    valid: Sentences
    test: Sentences
    vocabulary: list[str]


def treebank(data: Path, part: str) -> Path:
    """The file of UD English-EWT's "train", "dev" or "test"."""
    return data / "benchmarks" / f"en_ewt-ud-{part}.conllu.xz"


def penn_treebank(data: Path) -> Benchmark:
    """Mikolov's split, in which the rare words are "<unk>" already."""
    train, valid, test = (
        read_sentences(data / "benchmarks" / f"ptb.{part}.txt.xz", tokenised=True)
        for part in ("train", "valid", "test")
    )
    return Benchmark(train, valid, test, list(train.words))


def brown(data: Path) -> Benchmark:
    """The split of Bengio and others (2003), as near as the tagged edition allows.

    Their text marks paragraphs and not sentences, so each paragraph is one "sentence" here, and
    its end counts as a token. Words seen three times or fewer in the whole corpus are "<unk>".
    """
    paragraphs = list(_brown_paragraphs(data / "benchmarks" / "brown.tar.xz"))
    counts = Counter(chain.from_iterable(paragraphs))
    text = [[w if counts[w] > _LARGEST_RARE_COUNT else UNKNOWN for w in p] for p in paragraphs]
    starts = [0, *accumulate(len(paragraph) + 1 for paragraph in text)]
    first, second = (bisect_left(starts, cut) for cut in _BROWN_CUTS)
    vocabulary = sorted(word for word, count in counts.items() if count > _LARGEST_RARE_COUNT)
    return Benchmark(text[:first], text[first:second], text[second:], vocabulary)


def _brown_paragraphs(path: Path) -> Iterator[list[str]]:
    try:
        with tarfile.open(path) as archive:
            texts = {
                member.name: file.read().decode()
                for member in archive
                if _BROWN_TEXT.fullmatch(member.name) and (file := archive.extractfile(member))
            }
    except (OSError, EOFError, tarfile.TarError):
        raise TangoraError(f"{path}: missing, or not a tar archive") from None
    for name in sorted(texts):
        for paragraph in re.split(r"\n\s*\n", texts[name]):
            if tagged := paragraph.split():
                yield [token.rpartition("/")[0] for token in tagged]
