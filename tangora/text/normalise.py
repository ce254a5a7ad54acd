"""Written text to the tokens that someone dictating it would say.

A token is a word, or a command such as "<comma>". Text that is already in this form passes
through unchanged.
"""

import re
import unicodedata
from collections.abc import Iterator
from itertools import chain

from tangora.text import abbreviations
from tangora.text.commands import is_command
from tangora.text.figures import FIGURE_START, read_figure
from tangora.text.number_names import digits

_PLAIN_CHARACTERS = str.maketrans(
    dict.fromkeys("‘’ʼ´", "'")
    | dict.fromkeys("“”„«»″", '"')
    | dict.fromkeys("‐‑−", "-")
    | dict.fromkeys("\u00ad\u200b\ufeff", "")
    | {"½": " 1/2", "¼": " 1/4", "¾": " 3/4", "™": "", "ß": "ss", "æ": "ae", "œ": "oe"}
    | dict(zip("øØłŁđĐı", "oOlLdDi", strict=True))
)
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
# These two look behind only after their first character, so that a search can skip ahead to it.
_ACCENTS = re.compile(r"[\u0300-\u036f](?<=[A-Za-z].)[\u0300-\u036f]*")
_SINGLE_QUOTES = re.compile(r"'(?<![\w']')(?!(?:em|til|tis|twas)\b)(\w.{0,300}?)(?<=\S)'(?!\w)")
_PARAGRAPH_BREAK = re.compile(r"\n\s*\n")
_PROSE = re.compile(r"[A-Z?!]|\w\w\.")
_SHORTEST_WRAPPED_LINE = 50

_LETTER = r"[^\W\d_]"
_PIECE = re.compile(
    rf"""
    (?![ ])(?:
      (?P<plain>(?:(?![Vv]iet[ ]|Ok\b)[A-Za-z][a-z]*+,?[ ])++)  # most of any text, in one step
    | (?P<compound>(?i:{abbreviations.CLOSED_COMPOUNDS})\b)
    | (?P<command><[a-z][a-z-]*>)
    | (?P<address>(?:https?://|(?=www\.)|[\w.+-]{{1,64}}@)[\w-]+(?:\.[\w-]+)+(?:/[\w/-]*)?
        | [\w-]{{1,64}}\.(?:com|org|net|gov|edu)\b)
    | (?P<figure>{FIGURE_START})
    | (?P<initials>(?:Ph\.D|(?:[A-Za-z]\.)+[A-Za-z])(?!\w)\.?(?:'s\b)?)
    | (?P<word>(?:(?<!\w)')?{_LETTER}+(?:'{_LETTER}+)*'?)
    | (?P<possessive>(?<=\S)'s\b)
    | (?P<sign>(?<![^ ("=<>≤≥$£€])[-–](?=[$£€]?\.?\d) | (?<=[ ])=(?=[ ])
        | (?<![-=<>])(?:[<>]=?|[≤≥])(?=[ ]?[-–]?[$£€]?\.?\d)
        | (?<=\b[A-G])\#(?!\w) | (?<![^ ("])\.(?=[a-z]{{2,4}}\b) | (?<!\.)\.(?=NET\b))
    | (?P<range>(?<=\d)[-–](?=[$£€]?\d))
    | (?P<hyphen>(?<=[\w.])[-–](?=\w))
    | (?P<dash>[-–—]+)
    | (?P<ellipsis>\.(?:[ ]?\.){{2,}})
    | (?P<mark>[.?!]+|\S)
    )
    """,
    re.VERBOSE,
)
_MARKS = {
    ".": "<period>",
    "?": "<question-mark>",
    "!": "<exclamation-point>",
    ",": "<comma>",
    ":": "<colon>",
    ";": "<semicolon>",
    "(": "<open-parenthesis>",
    ")": "<close-parenthesis>",
    "[": "<open-bracket>",
    "]": "<close-bracket>",
    "/": "<slash>",
    "&": "and",
    "@": "at",
    "%": "percent",
    "+": "plus",
    "°": "degrees",
    "¢": "cents",
    "§": "section",
    "±": "plus or minus",
    "×": "times",
    "÷": "divided by",
}
# Where these change the sense, as in "-5", "C#" and ".NET", they are said.
_SIGNS = {
    "-": "minus",
    "–": "minus",
    "<": "less than",
    ">": "greater than",
    **dict.fromkeys(("<=", "≤"), "less than or equal to"),
    **dict.fromkeys((">=", "≥"), "greater than or equal to"),
    "=": "equals",
    "#": "sharp",
    ".": "dot",
}
_ADDRESS_MARKS = {".": "dot", "@": "<at-sign>", "-": "<hyphen>", "_": "<underscore>"}
# No address can be read out without these.
_ALWAYS_SAID = {"<at-sign>": "at", "<underscore>": "underscore"}
_NEXT_WORD = re.compile(r"[\")]*\s*[\"(]?(\w*)")
_SENTENCE_ENDS = {"<period>", "<question-mark>", "<exclamation-point>"}
_BREAKS = {"<new-line>", "<new-paragraph>"}
_ENDINGS = _SENTENCE_ENDS | _BREAKS
_CLOSERS = {"<close-quote>", "<close-parenthesis>", "<close-bracket>"} | _BREAKS


def sentences(text: str) -> Iterator[list[str]]:
    """Split written text into sentences of lower-case spoken tokens.

    Examples
    --------
    >>> list(sentences("Mr. Lee paid $5. Why?"))
    [['mr', 'lee', 'paid', 'five', 'dollars', '<period>'], ['why', '<question-mark>']]
    """
    for sentence in cased_sentences(text):
        yield " ".join(sentence).lower().split()


def spoken_words(text: str) -> list[str]:
    """The words of `text` as read aloud by someone who says no punctuation."""
    tokens = (_ALWAYS_SAID.get(token, token) for sentence in sentences(text) for token in sentence)
    return [token for token in tokens if not is_command(token)]


def cased_sentences(text: str) -> Iterator[list[str]]:
    """Like `sentences`, token for token, but words keep the capitals they were written with."""
    sentence: list[str] = []
    ended = False
    for token in chain.from_iterable(_runs_of_tokens(_plain_characters(text))):
        if ended and token not in _CLOSERS:
            yield sentence
            sentence, ended = [], False
        if token not in _ENDINGS:
            sentence.append(token)
        elif sentence or token not in _BREAKS:
            sentence.append(token)
            ended = True
    if sentence:
        yield sentence


def _plain_characters(text: str) -> str:
    text = text.replace("`", "'")
    if text.isascii():
        return text
    text = _NOT_ASCII.sub(lambda found: found[0].translate(_PLAIN_CHARACTERS), text)
    decomposed = unicodedata.normalize("NFKD", text)
    return unicodedata.normalize("NFC", _ACCENTS.sub("", decomposed))


def _runs_of_tokens(text: str) -> Iterator[list[str]]:
    paragraphs = _PARAGRAPH_BREAK.split("\n".join(text.strip().splitlines()))
    for paragraph_number, paragraph in enumerate(paragraphs):
        for line_number, line in enumerate(_unwrap(paragraph)):
            if line_number or paragraph_number:
                yield ["<new-line>" if line_number else "<new-paragraph>"]
            yield _LineReader(line).read()


def _unwrap(paragraph: str) -> list[str]:
    """Join the lines that were broken only to fit a margin."""
    lines = [" ".join(line.split()) for line in paragraph.split("\n")]
    if not _PROSE.search(paragraph):  # a transcript, with a sentence to a line
        return lines
    runs = [[lines[0]]]
    for line in lines[1:]:
        if len(runs[-1][-1]) >= _SHORTEST_WRAPPED_LINE or line[:1].islower():
            runs[-1].append(line)
        else:
            runs.append([line])
    return [" ".join(run) for run in runs]


class _LineReader:
    """Reads one line from left to right, with a glance at each piece's neighbours."""

    def __init__(self, line: str) -> None:
        self.line = _SINGLE_QUOTES.sub(r'"\1"', line) if "'" in line else line
        self.position = 0
        self.tokens: list[str] = []

    def read(self) -> list[str]:
        while piece := _PIECE.search(self.line, self.position):
            self.position = piece.end()
            self.tokens += self._say(piece)
        return self.tokens

    @property
    def _previous(self) -> str:
        return self.tokens[-1] if self.tokens else ""

    def _say(self, piece: re.Match[str]) -> list[str]:
        written = piece[0]
        match piece.lastgroup:
            case "plain":
                return written.replace(",", " <comma>").split()
            case "word":
                return self._word(written)
            case "mark":
                return self._mark(written[0], piece.start())
            case "figure":
                words, self.position = read_figure(self.line, piece.start(), self._previous)
                return words
            case "initials":
                return self._initials(written)
            case "address":
                return _address(written)
            case "compound":
                return [written[0] + re.sub("[- ]", "", written[1:]).lower()]
            case "command":
                return [written] if is_command(written) else re.findall("[a-z]+", written)
            case "sign":
                return _SIGNS[written].split()
            case "range":
                return ["to"]
            case "possessive":
                if self._previous[-1:].isalpha():
                    self.tokens[-1] += "'s"
                return []
            case kind:
                return [f"<{kind}>"]

    def _mark(self, mark: str, start: int) -> list[str]:
        if mark == '"':
            opens = start == 0 or self.line[start - 1] in " ([—"
            return ["<open-quote>" if opens else "<close-quote>"]
        if mark == "#" and self._next_word().isdecimal():
            return ["number"]
        return _MARKS.get(mark, "").split()

    def _word(self, word: str) -> list[str]:
        if self.line.startswith(".", self.position) and (said := self._abbreviation(word)):
            return said
        if word.isupper() and not self._shouting():
            if word == "US":
                return ["U.S."]
            if word in abbreviations.ROMAN_NUMERALS:
                return [abbreviations.ROMAN_NUMERALS[word]]
        return ["okay" if word in ("OK", "Ok") else word]

    def _abbreviation(self, word: str) -> list[str]:
        """Read `word` and the full stop after it, if they are a short form."""
        if self.line.startswith("..", self.position):
            return []
        self.position += 1
        key, following = word.capitalize(), self._next_word()
        if key in abbreviations.TITLES and following:
            return [abbreviations.TITLES[key]]
        if key == "No" and following.isdecimal():
            return ["number"]
        if key == "St" and following.istitle() and not self._previous.istitle():
            return ["Saint"]
        if key == "St":
            return ["Street", *self._shared_stop()]
        if key in abbreviations.SHORT_FORMS:
            said = abbreviations.SHORT_FORMS[key]
            if key not in ("Jan", "Mar") or following[:1].isdecimal():  # a name, and a verb
                return [said, *self._shared_stop()]
        if len(word) == 1 and word.isupper() and word != "I":
            return [word, *self._shared_stop()]
        self.position -= 1
        return []

    def _initials(self, written: str) -> list[str]:
        letters = written.removesuffix("'s").replace(".", "")
        said = abbreviations.INITIALISMS.get(letters.lower())
        words = [said] if said else list(letters)
        if written.endswith("'s"):
            words[-1] += "'s"
        # In lower case it may be a token already, whose stop is part of its spelling.
        is_token = written == (said or "").lower()
        return words + (self._shared_stop() if written[-1] == "." and not is_token else [])

    def _shared_stop(self) -> list[str]:
        """The period, if an abbreviation's full stop also ends the sentence."""
        at_end = not self.line[self.position : self.position + 4].strip('")')
        opener = self._next_word() in abbreviations.SENTENCE_OPENERS
        return ["<period>"] if at_end or opener else []

    def _next_word(self) -> str:
        found = _NEXT_WORD.match(self.line, self.position)
        return found[1] if found else ""

    def _shouting(self) -> bool:
        """Among capitals, a word's own capitals say nothing about it."""
        neighbours = [word for word in (self._previous, self._next_word()) if word.isalpha()]
        return all(map(str.isupper, neighbours)) if neighbours else self.line.isupper()


def _address(written: str) -> list[str]:
    words = []
    for part in re.findall(rf"{_LETTER}+|.", re.sub("^https?://", "", written).rstrip("/")):
        if part == "www":
            words += list(part)
        elif part.isdecimal():
            words += digits(part)
        else:
            words.append(_ADDRESS_MARKS.get(part) or _MARKS.get(part, part))
    return words
