"""A lexicon with phones of its own, for any language."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from tangora.errors import TangoraError
from tangora.lexicon.dictionary import Dictionary, lexicon_arrays
from tangora.lexicon.phones import PHONES, SILENCE, Baseform
from tangora.storage import Arrays
from tangora.text.plain_words import folded, plain_words
from tangora.textfiles import read_text

# Contexts are numbered for the English phones, and any smaller set fits the same numbers.
MOST_PHONES = len(PHONES) - 1

_LARGEST_MEGABYTES = 64
_LONGEST_BASEFORM = 200
_REMARK = re.compile(r"^\s*(?:;;;|#\s).*|\s#\s.*")
_NO_WORD = re.compile(r"<.*>|\[.*\]|\{.*\}|!sil")
_CELLS = re.compile(r'^"|.[,;]')  # as a spreadsheet would save them
_VARIANT_NUMBER = re.compile(r"(?<=.)\(\d+\)$")
# Kaldi and the Montreal aligner may give these. A bare digit is a phone in SAMPA, so a whole number
# counts only before a fraction or a tab.
_PROBABILITIES = re.compile(r"^(?:(?:[01]\s+)*(?:\d*\.\d+|\d*\.?\d+e-\d+)\s+|[01]\t)+")
_OUTER_MARKS = ',;:!?()[]"“”„«»'


class OwnLexicon(Dictionary):
    """Its baseforms index `phones`, the first of which is silence."""

    def __init__(self, arrays: Arrays, phones: Sequence[str]) -> None:
        super().__init__(arrays)
        self.phones = tuple(phones)

    def words_of(self, text: str) -> list[str]:
        """A word keeps its marks where the lexicon has them, as in "z.b." or "e-mail"."""
        words: list[str] = []
        for run in folded(text).split():
            bare = run.strip(_OUTER_MARKS)
            whole = [each for each in (run, bare) if each in self]
            for word in whole[:1] or plain_words(run):
                words += self._parts(word)
        return words

    def _parts(self, word: str) -> list[str]:
        if word in self:
            return [word]
        if "-" in word:
            return [part for each in word.split("-") if each for part in self._parts(each)]
        head, apostrophe, rest = word.partition("'")  # as in "l'homme"
        return [head + apostrophe, rest] if head + apostrophe in self and rest else [word]


def read_lexicon(path: Path) -> OwnLexicon:
    """Each line has a word and its phones. The phone set is whichever phones they use."""
    entries = list(_entries(path))
    if not entries:
        raise TangoraError(f"{path}: no words in this lexicon")
    if 2 * sum(bool(_CELLS.search(word)) for word, _ in entries) > len(entries):
        raise TangoraError(f"{path}: put a space or a tab after each word, and no quotes around it")
    used = sorted({phone for _, phones in entries for phone in phones})
    if len(used) > MOST_PHONES:
        raise TangoraError(
            f"{path}: {len(used)} different phones, and a model may have {MOST_PHONES}; "
            "put spaces between phones, and drop marks of stress or tone"
        )
    numbers = {phone: number for number, phone in enumerate(used, SILENCE + 1)}
    baseforms: dict[str, dict[Baseform, None]] = {}
    for word, phones in entries:
        baseforms.setdefault(word, {})[bytes(map(numbers.__getitem__, phones))] = None
    arrays = lexicon_arrays({word: list(forms) for word, forms in baseforms.items()})
    return OwnLexicon(arrays, [PHONES[SILENCE], *used])


def _entries(path: Path) -> Iterator[tuple[str, list[str]]]:
    for number, line in enumerate(read_text(path, _LARGEST_MEGABYTES).split("\n"), 1):
        entry = _REMARK.sub("", line).strip()
        if not (fields := entry.split(maxsplit=1)):
            continue
        word = _VARIANT_NUMBER.sub("", folded(fields[0]))
        phones = _PROBABILITIES.sub("", "".join(fields[1:])).split()
        if _NO_WORD.fullmatch(word):
            continue
        if not 0 < len(phones) <= _LONGEST_BASEFORM:
            raise TangoraError(
                f"{path}, line {number}: a word must be followed by 1 to {_LONGEST_BASEFORM} "
                "phones, with spaces between them"
            )
        if "\t" in entry and " " in entry.partition("\t")[0].strip():
            raise TangoraError(f"{path}, line {number}: a word may not have a space in it")
        yield word, phones
