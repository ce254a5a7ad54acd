"""Dependency trees from CoNLL-U, the format of Universal Dependencies."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from tangora.errors import TangoraError
from tangora.text.commands import is_command
from tangora.text.normalise import sentences
from tangora.textfiles import read_text, unpacked_name

NO_HEAD = -1

_N_COLUMNS = 10
_ID = re.compile(r"([0-9]{1,9})(?:([-.])([0-9]{1,9}))?")
_BLANK = "_"
# Some treebanks' own tags spell out the morphology, and are too many to count.
_MOST_OWN_TAGS = 100


class Tree(NamedTuple):
    """A parsed sentence. `heads` holds the index of the word on which each word depends."""

    words: Sequence[str]
    tags: Sequence[str]
    heads: Sequence[int]

    def respelled(self, spell: Callable[[str], Sequence[str]]) -> "Tree":
        """With any number of words in each one's place. The last of them heads the others.

        What depended on a word that is gone depends on that word's head.
        """
        spellings = [spell(word) for word in self.words]
        ends = list(accumulate(map(len, spellings)))
        tags, heads = [], []
        for spelling, tag, head, end in zip(spellings, self.tags, self.heads, ends, strict=True):
            if spelling:
                while head != NO_HEAD and not spellings[head]:
                    head = self.heads[head]
                tags += [tag] * len(spelling)
                heads += [end - 1] * (len(spelling) - 1)
                heads.append(NO_HEAD if head == NO_HEAD else ends[head] - 1)
        return Tree([word for spelling in spellings for word in spelling], tags, heads)

    def without(self, is_dropped: Callable[[str], bool]) -> "Tree":
        return self.respelled(lambda word: [] if is_dropped(word) else [word])


class _Row(NamedTuple):
    line: int
    form: str
    universal_tag: str
    own_tag: str
    head: int


class _Sentence(NamedTuple):
    """`contractions` gives the end and the form of each written word that spans several rows."""

    rows: list[_Row]
    contractions: dict[int, tuple[int, str]]


def is_treebank(path: Path) -> bool:
    return unpacked_name(path).suffix.lower() == ".conllu"


def read_trees(path: Path | str, *, tokenised: bool = False) -> list[Tree]:
    """The trees of a CoNLL-U file, plain or compressed, over spoken tokens.

    The tags are the treebank's own (XPOS) if it has a small set, and otherwise the universal ones.

    Parameters
    ----------
    tokenised
        Keep the treebank's words as they are, such as "Do" and "n't".
    """
    parsed = list(_sentences(Path(path)))
    own_tags = {row.own_tag for sentence in parsed for row in sentence.rows}
    is_own = _BLANK not in own_tags and len(own_tags) <= _MOST_OWN_TAGS
    trees = []
    for rows, contractions in parsed:
        tags = [row.own_tag if is_own else row.universal_tag for row in rows]
        tree = Tree([row.form for row in rows], tags, [row.head for row in rows])
        if tokenised:  # a model's token has no spaces
            trees.append(tree.respelled(str.split))
        else:
            trees.append(_with_quotes_paired(_contracted(tree, contractions).respelled(_spoken)))
    if not (trees := [tree for tree in trees if tree.words]):
        raise TangoraError(f"{path}: no sentence found")
    return trees


def _sentences(path: Path) -> Iterator[_Sentence]:
    rows: list[_Row] = []
    contractions: dict[int, tuple[int, str]] = {}
    # Files that were joined have their byte order marks inside.
    lines = unicodedata.normalize("NFC", read_text(path)).replace("\ufeff", "").split("\n")
    for number, line in enumerate([*lines, ""], 1):
        try:
            if line.strip() and not line.lstrip().startswith("#"):
                _read_row(line, number, rows, contractions)
        except ValueError as error:
            raise TangoraError(f"{path}, line {number}: {error}") from None
        if not line.strip() and (rows or contractions):
            if any(end > len(rows) for end, _ in contractions.values()):
                raise TangoraError(f"{path}, line {number - 1}: the sentence ends inside a range")
            _check_heads(rows, path)
            yield _Sentence(rows, contractions)
            rows, contractions = [], {}


def _read_row(
    line: str, number: int, rows: list[_Row], contractions: dict[int, tuple[int, str]]
) -> None:
    cells = [cell.strip() for cell in line.strip().split("\t")]
    if len(cells) != _N_COLUMNS:
        raise ValueError(
            f"CoNLL-U has {_N_COLUMNS} columns between tabs, but this has {len(cells)}"
        )
    name, form, _, universal_tag, own_tag, _, head, *_ = cells
    if not (found := _ID.fullmatch(name)):
        raise ValueError(f"{name!r} is not a word's number")
    if found[2] == ".":  # an empty node stands for a word that was left unsaid
        return
    if int(found[1]) != len(rows) + 1:
        hint = "; a blank line must end each sentence" if found[1] == "1" else ""
        raise ValueError(f"expected word {len(rows) + 1}, not {name}{hint}")
    if not form:
        raise ValueError("the word is missing")
    if found[2]:
        if int(found[3]) <= len(rows) or any(end > len(rows) for end, _ in contractions.values()):
            raise ValueError(f"the range {name} runs backwards, or overlaps another")
        contractions[len(rows)] = int(found[3]), form
    elif head.isdecimal():
        rows.append(_Row(number, form, universal_tag or _BLANK, own_tag or _BLANK, int(head) - 1))
    else:
        raise ValueError(f"the head is {head!r}, not a word's number; the text must be parsed")


def _check_heads(rows: list[_Row], path: Path) -> None:
    for row in rows:
        if row.head >= len(rows):
            raise TangoraError(
                f"{path}, line {row.line}: the head is word {row.head + 1}, "
                f"but the sentence ends at word {len(rows)}"
            )
    reached_from = {NO_HEAD: NO_HEAD}
    for first in range(len(rows)):
        word = first
        while word not in reached_from:
            reached_from[word], word = first, rows[word].head
        if reached_from[word] == first:
            raise TangoraError(f"{path}, line {rows[word].line}: the word depends on itself")


def _contracted(tree: Tree, contractions: dict[int, tuple[int, str]]) -> Tree:
    """Make one word of "do" and "n't", with both tags, in the place of the one nearer the root."""
    words, tags, heads = list(tree.words), list(tree.tags), list(tree.heads)
    for first, (end, form) in contractions.items():
        kept = min(range(first, end), key=lambda word: _depth(word, heads))
        words[first:end], tags[kept] = [""] * (end - first), "+".join(tags[first:end])
        heads[first:end] = [heads[kept] if word == kept else kept for word in range(first, end)]
        words[kept] = form
    return Tree(words, tags, heads)


def _depth(word: int, heads: list[int]) -> int:
    depth = 0
    while (word := heads[word]) != NO_HEAD:
        depth += 1
    return depth


@lru_cache(maxsize=1 << 16)
def _spoken(form: str) -> list[str]:
    """By itself "Mr." would end a sentence."""
    tokens = [token for sentence in sentences(form) for token in sentence]
    is_short_form = tokens[-1:] == ["<period>"] and not all(map(is_command, tokens))
    return tokens[:-1] if is_short_form else tokens


def _with_quotes_paired(tree: Tree) -> Tree:
    """By itself a straight quotation mark always opens."""
    words, is_open = [], False
    for word in tree.words:
        if word in ("<open-quote>", "<close-quote>"):
            is_open = word == "<open-quote>" and not is_open
            word = "<open-quote>" if is_open else "<close-quote>"
        words.append(word)
    return tree._replace(words=words)
