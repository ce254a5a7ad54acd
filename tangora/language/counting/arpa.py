"""The ARPA text format, which other n-gram toolkits read and write."""

import bz2
import gzip
import lzma
import re
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from tangora.arrays import Doubles, Flags, Floats, Ints
from tangora.errors import TangoraError
from tangora.language.counting.arpa_lines import IMPOSSIBLE, LN_10, pages_of, spellings_of
from tangora.language.counting.model import NgramModel
from tangora.language.counting.table import lookup
from tangora.language.counting.trie import Trie
from tangora.language.tokens import BEGIN, END, UNKNOWN
from tangora.storage import replacing
from tangora.textfiles import read_text

_ROUNDING = 1e-3  # some toolkits write a certainty as just over 0
_LARGEST_BACKOFF = 30.0
_PACKERS: dict[str, Callable[[BinaryIO], Any]] = {
    ".gz": partial(gzip.open, mode="wb", compresslevel=3),
    ".xz": partial(lzma.LZMAFile, mode="wb", preset=1),
    ".bz2": partial(bz2.BZ2File, mode="wb"),
}
# A closed vocabulary has no "<unk>", yet words added later need a probability.
_MISSING_MARKERS = {BEGIN: IMPOSSIBLE, END: -1.0, UNKNOWN: -7.0}
_HEADING = re.compile(r"^[^\S\n]*\\(?:(\d+)-grams:|end\\)[^\S\n]*$", re.MULTILINE)
_DATA = re.compile(r"\\data\\(?=\s+ngram\s+1\s*=\s*\d{1,18}\s)")
_FIELD = re.compile(r"[^ \t]+")  # a no-break space is part of a word
_DECLARED_COUNT = re.compile(r"ngram\s+\d+\s*=\s*(\d{1,18})")


@dataclass(frozen=True)
class _Section:
    """The n-grams of one length: (n, length) word ids, and (n,) natural logs and line numbers."""

    ngrams: Ints
    log_probs: Doubles
    backoffs: Doubles
    lines: Ints

    def refuse(self, faulty: Flags, path: Path, cause: str) -> None:
        if faulty.any():
            raise TangoraError(f"{path}, line {self.lines[faulty.argmax()]}: {cause}")


def write_arpa(model: NgramModel, path: Path | str) -> None:
    """Write `model` as ARPA text, compressed if `path` ends in .gz, .xz or .bz2."""
    path = Path(path)
    table, levels = model.table, list(enumerate(model.levels))[1:]
    if np.isnan(table.log_probs).any() or np.isnan(table.backoffs).any():
        raise TangoraError(f"{path}: some of this model's probabilities are not numbers")
    parents, spellings = Trie.of_table(table).parents, spellings_of(model.words)
    pack = _PACKERS.get(path.suffix.lower(), nullcontext)
    with replacing(path) as packed, pack(packed) as file:
        file.write(b"\\data\\\n")
        file.writelines(b"ngram %d=%d\n" % (n, level.stop - level.start) for n, level in levels)
        for length, level in levels:
            file.write(b"\n\\%d-grams:\n" % length)
            file.writelines(pages_of(table, parents, spellings, level, length))
        file.write(b"\n\\end\\\n")


def read_arpa(path: Path) -> NgramModel:
    """Read an ARPA file, plain or compressed."""
    text = read_text(path)
    # Some toolkits begin by explaining the format, with its very marks.
    if not (mark := _DATA.search(text)):
        raise TangoraError(f"{path}: not a language model: it has no ARPA \\data\\ header")
    if "\xa0" in text[mark.end() : mark.end() + 10]:  # as a web page gives every space
        text = text.replace("\xa0", " ")
    header, *parts = _HEADING.split(text[mark.end() :].replace("<UNK>", UNKNOWN))  # as in KenLM
    declared = list(map(int, _DECLARED_COUNT.findall(header)))
    if parts[::2] != [*map(str, range(1, len(declared) + 1)), None]:
        last_line = text.count("\n", 0, -1) + 1
        raise TangoraError(f"{path}, line {last_line}: the ARPA file is cut off or lacks a section")

    ids: dict[str, int] = {}
    sections = []
    line_number = text.count("\n", 0, mark.end()) + header.count("\n") + 1
    for length, (count, body) in enumerate(zip(declared, parts[1::2], strict=False), 1):
        lines = body.split("\n")
        if (found := sum(1 for line in lines if line.strip())) != count:
            raise TangoraError(
                f"{path}, line {line_number}: declares {count} {length}-grams but holds {found}"
            )
        sections.append(_read_section(lines, length, ids, path, line_number))
        line_number += len(lines) - 1
    while not len(sections[-1].lines):  # pruning may leave nothing of the longest
        sections.pop()
    return _assemble(list(ids), sections, path)


def _read_section(
    lines: list[str], length: int, ids: dict[str, int], path: Path, first_line: int
) -> _Section:
    """Parse one section. The unigrams also fill `ids`."""
    words: list[int] = []
    logs: list[float] = []
    numbers = []
    for number, line in enumerate(lines, first_line):
        fields = line.split() if line.isascii() else _FIELD.findall(line)
        if not fields or line.isspace():
            continue
        numbers.append(number)
        try:
            if not length < len(fields) <= length + 2:
                raise ValueError
            logs += float(fields[0]), float(fields[-1]) if len(fields) > length + 1 else 0.0
            if length == 1:
                ids.setdefault(fields[1], len(ids))
            words += [ids[word] for word in fields[1 : length + 1]]
        except ValueError:
            raise TangoraError(f"{path}, line {number}: not an ARPA {length}-gram") from None
        except KeyError as word:
            raise TangoraError(f"{path}, line {number}: {word} is not among the 1-grams") from None
    for marker, log_prob in _MISSING_MARKERS.items():
        if marker not in ids:
            words.append(ids.setdefault(marker, len(ids)))
            logs += log_prob, 0.0
            numbers.append(first_line)
    pairs = np.array(logs).reshape(-1, 2)
    possible = (pairs[:, 0] < _ROUNDING) & (pairs[:, 1] < _LARGEST_BACKOFF)  # and NaN is not
    pairs = np.where(pairs <= IMPOSSIBLE, -np.inf, pairs.clip(IMPOSSIBLE, -IMPOSSIBLE) * LN_10)
    ngrams = np.array(words, np.int32).reshape(-1, length)
    section = _Section(ngrams, pairs[:, 0], pairs[:, 1], np.array(numbers, np.int32))
    section.refuse(~possible, path, "not the logarithm of a probability")
    return section


def _assemble(words: list[str], sections: list[_Section], path: Path) -> NgramModel:
    trie = Trie.of_words(len(words))
    nodes = [1 + section.ngrams[:, 0] for section in sections]
    for done in range(1, len(sections)):
        # Longer n-grams take part as well, for pruning may have removed their prefixes.
        last_words = np.concatenate([section.ngrams[:, done] for section in sections[done:]])
        trie, found = trie.extended(np.concatenate(nodes[done:]), last_words)
        nodes[done:] = np.split(found, np.cumsum([len(part) for part in nodes[done:-1]], dtype=int))

    log_probs, backoffs = np.full(len(trie.words), np.nan), np.zeros(len(trie.words))
    log_probs[0] = 0
    for section, section_nodes in zip(sections, nodes, strict=True):
        section.refuse(
            np.bincount(section_nodes)[section_nodes] > 1, path, "this n-gram is listed twice"
        )
        log_probs[section_nodes] = section.log_probs
        backoffs[section_nodes] = section.backoffs
    table = trie.table(log_probs, backoffs[: trie.n_contexts])
    for node in np.flatnonzero(np.isnan(log_probs)):
        parent = trie.parents[node]
        below, _ = lookup(table, table.suffixes[parent], table.words[node])
        table.log_probs[node] = table.backoffs[parent] + below
    return NgramModel(words, table, _word_frequencies(trie, table.log_probs, table.backoffs, words))


def _word_frequencies(trie: Trie, log_probs: Floats, backoffs: Floats, words: list[str]) -> Floats:
    """ARPA does not record how common words are: take the bigram chain's stationary state."""
    unigrams = np.exp(log_probs[trie.levels[1]], dtype=np.float64)
    begin, end = words.index(BEGIN), words.index(END)
    unigrams[begin] = 0
    frequencies = unigrams
    if len(trie.levels) > 2:
        level = trie.levels[2]
        before, after = trie.parents[level] - 1, trie.words[level]
        weights = np.exp(backoffs[trie.levels[1]])
        excess = (np.exp(log_probs[level]) - weights[before] * unigrams[after]) * (after != begin)
        for _ in range(10):
            histories = frequencies / frequencies.sum()
            histories[[begin, end]] = histories[end], 0
            frequencies = np.bincount(after, excess * histories[before], len(words))
            frequencies = (frequencies + unigrams * (histories @ weights)).clip(0)
    with np.errstate(divide="ignore"):
        return np.log(frequencies, dtype=np.float32)
