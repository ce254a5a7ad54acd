"""What a model's tokens are: English words as spoken, words as written, or characters."""

import unicodedata
from collections.abc import Sequence
from enum import Enum
from itertools import chain

from tangora.errors import TangoraError
from tangora.language.tokens import BEGIN
from tangora.paths import Paths, as_paths
from tangora.progress import Progress, silent
from tangora.text.conllu import Tree, is_treebank, read_trees
from tangora.text.documents import read_documents, read_sentences
from tangora.text.normalise import sentences
from tangora.text.tokens import Text

# ARPA parts its tokens with spaces, so a space needs a sign. This is SentencePiece's.
_SPACE = "▁"


class Units(Enum):
    """Only `SPOKEN` is particular to English. The others take each line for a sentence."""

    SPOKEN = "spoken"
    TOKENISED = "tokenised"
    CHARACTERS = "characters"

    def read(self, paths: Paths, *, progress: Progress = silent) -> Text:
        """The sentences of some documents, or of treebanks."""
        paths = as_paths(paths)
        if not (treebanks := list(filter(is_treebank, paths))):
            return self._read_prose(paths, progress)
        prose = [path for path in paths if path not in treebanks]
        parsed = (tree.words for tree in self.read_trees(treebanks))
        return Text.of(chain(parsed, self._read_prose(prose, progress) if prose else ()))

    def read_trees(self, paths: Paths) -> list[Tree]:
        """The trees of some CoNLL-U files."""
        if self is Units.CHARACTERS:
            raise TangoraError("a treebank has words, and cannot be read as characters")
        tokenised = self is Units.TOKENISED
        return [tree for path in as_paths(paths) for tree in read_trees(path, tokenised=tokenised)]

    def _read_prose(self, paths: Paths, progress: Progress) -> Text:
        if self is not Units.CHARACTERS:
            return read_sentences(paths, tokenised=self is Units.TOKENISED, progress=progress)
        lines = (line.strip() for text in read_documents(paths) for line in text.split("\n"))
        return Text.of(_characters(line) for line in lines if line)

    def history(self, text: str) -> list[str]:
        """The tokens of a sentence's beginning, after "<s>"."""
        if self is Units.SPOKEN:
            return [BEGIN, *chain.from_iterable(sentences(text))]
        return [BEGIN, *(text.split() if self is Units.TOKENISED else _characters(text.lstrip()))]

    def join(self, tokens: Sequence[str]) -> str:
        if self is Units.CHARACTERS:
            return "".join(tokens).replace(_SPACE, " ")
        return " ".join(tokens)


def _characters(text: str) -> list[str]:
    """Code points, with each accent joined to its letter where Unicode has one for both."""
    return [_SPACE if c.isspace() else c for c in unicodedata.normalize("NFC", text)]
