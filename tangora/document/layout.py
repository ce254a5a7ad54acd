"""Setting fragments on the page: spaces, lines, lists, and the capitals that they need."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from tangora.document.fragments import Fragment
from tangora.document.letter import BULLET, Letter, Piece
from tangora.document.locales import Locale
from tangora.document.wordlists import MINOR_WORDS
from tangora.text.commands import is_command
from tangora.text.marks import BREAKS, CLOSERS, ITEMS, MARKS, SENTENCE_ENDS, Mark

_Recase = Callable[[str], str]


def capitalise(text: str) -> str:
    return text[:1].upper() + text[1:]


def _as_in_title(text: str) -> str:
    return text if text in MINOR_WORDS or not text.islower() else capitalise(text)


_NEXT_WORD = {"<cap>": capitalise, "<all-caps>": str.upper, "<no-caps>": str.lower}
_LAST_WORD = {f"{token[:-1]}-that>": recase for token, recase in _NEXT_WORD.items()}
MODES: dict[str, _Recase | None] = {
    "<caps-on>": _as_in_title,
    "<all-caps-on>": str.upper,
    "<no-caps-on>": str.lower,
    **dict.fromkeys(["<caps-off>", "<all-caps-off>", "<no-caps-off>"]),
}
_CONTRACTIONS = {"s", "t", "d", "m", "ll", "re", "ve"}
_LONGEST_LABEL = 3  # such as "Our ref" before a colon


def lay_out(fragments: Sequence[Fragment], locale: Locale) -> list[Piece]:
    """Turn fragments into pieces, obeying the commands that write nothing themselves."""
    page = _Page(MARKS | locale.marks)
    for index, fragment in enumerate(fragments):
        if fragment.token in MARKS:
            page.mark(fragment, fragments[index + 1 : index + 3])
        elif fragment.token in ITEMS:
            page.item(fragment)
        elif is_command(fragment.token):
            page.obey(fragment)
        else:
            page.word(fragment)
        page.previous = fragment.token
    page.flag_last()
    return page.pieces


@dataclass
class _Page:
    """The pieces so far, and what is in force for the next.

    Attributes
    ----------
    unwritten
        Commands that wrote nothing and may have been words. The next piece carries their doubt.
    """

    marks: Mapping[str, Mark]
    pieces: list[Piece] = field(default_factory=list)
    space: str = ""
    previous: str = ""
    opens_sentence: bool = True
    recase: _Recase | None = None
    mode: _Recase | None = None
    line_start: int = 0
    n_items: int = 0
    unwritten: list[str] = field(default_factory=list)

    def obey(self, fragment: Fragment) -> None:
        token = fragment.token
        self.unwritten += fragment.alternatives
        if token in BREAKS:
            self._break(BREAKS[token])
        elif token == "<tab>":
            self.space = self.space.strip(" ") + "\t"
        elif token == "<no-space>":
            self.space = self.space.strip(" ")
        elif token in _NEXT_WORD:
            self.recase = _NEXT_WORD[token]
        elif token in MODES:
            self.mode = MODES[token]
            self.recase = capitalise if token == "<caps-on>" else None
        elif token in _LAST_WORD and self.pieces:
            self.pieces[-1] = replace(self.pieces[-1], text=_LAST_WORD[token](self.pieces[-1].text))
            self.flag_last()

    def item(self, fragment: Fragment) -> None:
        if self.pieces and "\n" not in self.space:
            self._break("\n")
        text = BULLET
        if fragment.token == "<numbered-item>":
            is_given = fragment.text[:-1].isdecimal()
            self.n_items = int(fragment.text[:-1]) if is_given else self.n_items + 1
            text = f"{self.n_items}."
        self._add(text, fragment, self.space)
        self.space, self.opens_sentence = " ", True

    def mark(self, fragment: Fragment, following: Sequence[Fragment]) -> None:
        token, mark, last = fragment.token, self.marks[fragment.token], self.pieces[-1:]
        # The stop of "p.m." ends the sentence as well.
        if token == "<period>" and self.space == " " and last and _is_short_form(last[0].text):
            self.unwritten += fragment.alternatives
            self.flag_last()
        else:
            self._add(mark.text, fragment, self.space.strip(" ") if mark.joins_left else self.space)
        # The apostrophe of "the boys' room" has a space after it; that of "O'Hara" has none.
        is_plural = token == "<apostrophe>" and last and last[0].text.endswith("s")
        stands_alone = is_plural and following and following[0].text.lower() not in _CONTRACTIONS
        self.space = "" if mark.joins_right and not stands_alone else " "

        quotes_speech = token == "<open-quote>" and self.previous in ("<comma>", "<colon>")
        is_label = token == "<colon>" and len(self.pieces) - self.line_start <= _LONGEST_LABEL + 1
        self.opens_sentence |= token in SENTENCE_ENDS or quotes_speech or is_label
        if token in CLOSERS and self.previous in SENTENCE_ENDS - {"<period>"}:  # '"Why?" she said.'
            reporting = ("said", "asked", "replied", "cried")
            self.opens_sentence = not any(each.token in reporting for each in following)

    def word(self, fragment: Fragment) -> None:
        text = fragment.text.strip("\n")  # a template may begin or end with line breaks
        if fragment.text.startswith("\n"):
            self._break(fragment.text[: fragment.text.index(text)])
        if "\n" in self.space or not self.pieces:
            self.n_items = 0
        recase: _Recase = str
        if self.recase:
            recase = self.recase
        elif self.previous == "<apostrophe>" and text.lower() in _CONTRACTIONS:
            recase = self.mode if self.mode is str.upper else str.lower
        elif self.mode in (str.upper, str.lower):
            recase = self.mode
        elif self.opens_sentence and not fragment.keeps_case:
            recase = capitalise
        elif self.mode:
            recase = self.mode
        self._add(recase(text), fragment, self.space)
        is_whole = fragment.words[0].written and " " in text and text.endswith((".", "?", "!"))
        self.space, self.recase = " ", None
        self.opens_sentence = text in ("P.S.", "PS") or bool(is_whole)
        if fragment.text.endswith("\n"):
            self._break(fragment.text[len(fragment.text.rstrip("\n")) :])

    def flag_last(self) -> None:
        """Let the last piece carry the doubt of the commands after it."""
        if self.unwritten and self.pieces:
            last = self.pieces[-1]
            other = " ".join([last.text, *self.unwritten])
            self.pieces[-1] = replace(last, alternatives=(*last.alternatives, other))
        self.unwritten = []

    def _break(self, lines: str) -> None:
        self.space = self.space.strip(" ") + lines
        self.opens_sentence, self.line_start = True, len(self.pieces)

    def _add(self, text: str, fragment: Fragment, space: str) -> None:
        others = fragment.alternatives
        if self.unwritten:
            others, self.unwritten = (*others, " ".join([*self.unwritten, fragment.text])), []
        self.pieces.append(Piece(text, fragment.words, space, others))


def _is_short_form(text: str) -> bool:
    return text.endswith(".") and text.strip(".") != ""


def in_force_since(letter: Letter, seconds: float) -> float:
    """When the earliest word was said that still governs the layout after `seconds`."""
    modes = [w for w in letter.reading if w.token in MODES and w.start_seconds < seconds]
    since = modes[-1].start_seconds if modes and MODES[modes[-1].token] else math.inf
    for place in reversed(range(len(letter.pieces))):
        piece = letter.pieces[place]
        if piece.start_seconds < seconds and (not place or "\n" in piece.space_before):
            if not (piece.text.endswith(".") and piece.text[:-1].isdecimal()):
                break
            since = min(since, piece.start_seconds)
    return since
