"""Written text as examples for the slot model: each figure or mark is labelled by its form."""

import random
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from tangora.document.slots import BREAK, MONTH, NUMBER, ORDINAL, Slot, stand_in
from tangora.document.wordlists import FUNCTION_WORDS
from tangora.text.abbreviations import TITLES
from tangora.text.british import american
from tangora.text.commands import is_command
from tangora.text.figures import MONTHS

PATTERNS = Path(__file__).with_name("slot-patterns.txt")
_BREAKS_A_SENTENCE = 0.2

# A slot, if it is an example of one, and the words that stand for it beside other slots.
Item = tuple[Slot | None, Sequence[str]]

_SMALL = "two|three|four|five|six|seven|eight|nine"
_LARGE = r"ten|eleven|twelve|\w{3,5}teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty"
_SCALES = r"(?:[ ](?:hundred|thousand|[mb]illion))*"
_FIGURE = rf"\d+(?:,\d{{3}})*(?:\.\d+)?{_SCALES}"
_AMOUNT = rf"(?:{_FIGURE}|(?i:(?:{_LARGE})(?:-(?:one|{_SMALL}))?|one|{_SMALL})\b{_SCALES})"
_TO = r"(?:[ ]?[-–][ ]?|[ ](?:to|or|through)[ ])"
_AMOUNTS = rf"{_AMOUNT}(?:{_TO}{_AMOUNT})?"
_MONTH = "(?:" + "|".join(MONTHS) + ")"
_DAY = r"[0-3]?\d(?:st|nd|rd|th)?\b"
_YEAR = r"(?:1[1-9]|20)\d\d\b"
_HALF = r"[ ]?(?i:[ap]\.m\.|[ap]m\b|o.clock)"
_TIME = rf"\d\d?(?::\d\d(?:{_HALF})?|(?:\.\d\d)?{_HALF})"
_STREET = "Street|St|Road|Rd|Avenue|Ave|Boulevard|Drive|Lane|Way|Court|Place|Square|Broadway"
_SINGULARS = "second|minute|hour|day|night|week|month|year|inch|foot|mile|page|ounce|pound|ton"
_SINGULARS += "|acre|gallon|met(?:er|re)|lit(?:er|re)|kilomet(?:er|re)|dollar|point|bedroom|yard"
_UNITS = r"[kcm]?m|mg|ml|mph|ft|feet|inches|degrees|(?:kilo|centi|milli)?(?:met|lit)(?:er|re)s"

# The first form that matches gives the label.
_FORMS = {
    "slot": r"\{[A-Z_]+\}",
    "plain": r"(?:the|of|and|in|to|a|is|was|for|that|with|as|by|on|I|you)(?=[ ])",
    "WEB": r"(?:https?://|www\.)\S*\w|\w+\.(?:com|org|net|gov|edu)\b",
    "FILE": r"\w+\.(?:docx?|xlsx?|pdf|txt|exe|jpg|zip|html)\b",
    "DATE": rf"""(?:{_MONTH}[ ]{_DAY}|(?:the[ ](?=\d+[a-z]))?{_DAY}[ ](?:of[ ])?{_MONTH})
        (?:,?[ ]{_YEAR})? | \d\d?/\d\d?/\d{{2,4}}""",
    "TELEPHONE": r"(?:\+?1[- ])?(?:\(\d{3}\)[ ]?|\d{3}-)\d{3}-\d{4}|\+\d[\d -]{8,}\d",
    "HOURS": rf"(?:{_TIME}|\d\d?){_TO}{_TIME}",
    "TIME": _TIME,
    "MONEY": rf"""[$£€]{_FIGURE}(?:[mk]|bn)?(?:{_TO}[$£€]?{_FIGURE})?
        | {_AMOUNTS}[ ](?:dollars|euros|bucks|cents|pence|pounds[ ]sterling)\b""",
    "PERCENT": rf"{_AMOUNT}(?:%?{_TO}{_AMOUNT})?(?:%|[ ]per[ ]?cent\b)",
    "SIZE": rf"(?!one[ ]){_AMOUNT}[- ](?:{_SINGULARS})(?:[- ]old)?(?=[ ][a-z])",
    "WEIGHT": rf"{_AMOUNTS}[ ]?(?:pounds|lbs?|kg|kilo(?:gram)?s|ounces|oz|grams)\b",
    "MEASURE": rf"{_AMOUNTS}[ ]?(?:{_UNITS}|°[CF]?)\b",
    "HOUSE": rf"\d+[A-D]?(?=(?:[ ](?:[A-Z]\w+|\d+[a-z]{{2}})){{1,3}}[ ](?:{_STREET})\b)",
    "YEAR": rf"{_YEAR}(?![,.]\d)|(?:1[1-9]|20)\d0s",
    "ORDINAL": r"""\d+(?:st|nd|rd|th)\b
        | (?i:first|second|third|(?:four|fif|six|seven|eigh|nin|ten)th)\b""",
    "RATIO": r"\d{2,3}/\d{2,3}\b",
    "MIXED": r"(?:[A-Z]+[-/]?\d+|\d+[A-Z])[A-Z\d]*\b",
    "CODE": r"(?!\d+00\b)\d{4,}\b(?!\.\d)|\d+(?:\.\d+){2,}",
    "RANGE": rf"{_AMOUNT}{_TO}{_AMOUNT}",
    "ONE": r"[Oo]ne\b(?![ ](?:hundred|thousand|[mb]illion))",
    "SMALL": rf"(?i:{_SMALL})\b(?![ ](?:hundred|thousand|[mb]illion))",
    "DIGIT": r"\d\b(?![.,]\d|[ ][mb]illion)",
    "NUMBER": _AMOUNT,
    "NOUN_PHRASE": r"""(?:new|next|full|question|exclamation|section|no|bullet|tab)[ ]
        (?:line|paragraph|stop|mark|point|number|space|sign|key|page|chapter|item|product)\b""",
    "LETTERS": r"[A-Z]{2,5}s?\b|(?:[A-Z]\.){2,}|[B-HJ-Z]\b(?:\.(?=[ ]))?",
    "title": rf"(?:{'|'.join(TITLES)}|St|No)\.",
    "word": r"[^\W\d_]+(?:['’][a-z]+)?",
    "dash": r"—|--|[ ][-–][ ]",
    "opening": r"(?<![^ (\n])[\"“]",
    "mark": r"[^ ]",
}
_ITEM = re.compile("|".join(f"(?P<{name}>{form})" for name, form in _FORMS.items()), re.VERBOSE)
_PLAIN = re.compile(r" ?([a-z]+)(?= |[,.]\s)")
_MAY_OPEN_FORM = re.compile(
    rf"{_SMALL}|{_LARGE}|one|the|first|second|third|\w+th|new|next|full|question|no|bullet|section"
)
_MARKS: dict[str, Item] = {
    ".": (Slot.PERIOD_MARK, ["<period>"]),
    ",": (Slot.COMMA_MARK, ["<comma>"]),
    ":": (Slot.COLON_MARK, ["<colon>"]),
    "/": (Slot.SLASH_MARK, ["<slash>"]),
    "\n": (None, [BREAK]),
    "?": (None, ["<question-mark>"]),
    "!": (None, ["<exclamation-point>"]),
    ";": (None, ["<semicolon>"]),
    "(": (None, ["<open-parenthesis>"]),
    ")": (None, ["<close-parenthesis>"]),
    '"': (None, ["<close-quote>"]),
    "”": (None, ["<close-quote>"]),
    "#": (None, ["number"]),
    "&": (None, ["and"]),
}
# Text has too few of the words that are also marks, so each borrows the places of its likes.
_LIKES = {
    Slot.PERIOD_WORD: """
        period time phase stage term session interval window cycle deadline week month year
        process semester lesson duration schedule fee date
    """,
    Slot.COLON_WORD: "colon stomach liver kidney lung bowel bladder intestine pancreas spleen",
    Slot.DASH_WORD: "dash rush hurry sprint pinch drive walk",
    Slot.SLASH_WORD: "slash cut reduce trim",
    Slot.QUOTE_WORD: "quote estimate quotation cite bid",
    Slot.CAP_WORD: "cap limit hat lid ceiling helmet",
    Slot.NOUN_PHRASE: "comma hyphen sentence paragraph product clause heading halt doubt item",
}
_LITERALS = {word: slot for slot, words in _LIKES.items() for word in words.split()}
_SAID: dict[Slot, Sequence[Sequence[str]]] = {
    Slot.MONEY: [(NUMBER, "dollars"), (NUMBER, "pounds")],
    Slot.PERCENT: [(NUMBER, "percent")],
    Slot.WEIGHT: [(NUMBER, "pounds"), (NUMBER, "kilograms")],
    Slot.MEASURE: [(NUMBER, "mg"), (NUMBER, "milligrams"), (NUMBER, "meters")],
    Slot.SIZE: [(NUMBER, "year"), (NUMBER, "day"), (NUMBER, "ounce")],
    Slot.DATE: [(MONTH, ORDINAL), (MONTH, ORDINAL, NUMBER), ("the", ORDINAL, "of", MONTH)],
    Slot.TIME: [(NUMBER,), (NUMBER, "pm")],
    Slot.HOURS: [(NUMBER, "to", NUMBER)],
    Slot.RANGE: [(NUMBER, "to", NUMBER)],
    Slot.RATIO: [(NUMBER, "over", NUMBER)],
    Slot.ORDINAL: [(ORDINAL,)],
    Slot.MIXED: [("<letter>", NUMBER)],
    Slot.LETTERS: [("<letter>",)],
    **{slot: [("<unknown>", "dot", "com")] for slot in (Slot.EMAIL, Slot.WEB, Slot.FILE)},
}
_SPOKEN_MARKS = {item[1][0]: item for item in _MARKS.values() if is_command(item[1][0])}
_CHOICE = re.compile(r"\[([^][]*)\]")


def labelled(text: str, rng: random.Random, spells_counts: bool = True) -> list[Item]:
    """Each word, figure and mark of `text`.

    Parameters
    ----------
    spells_counts
        False of informal text, whose "2 tickets" a letter would have as "two tickets".
    """
    items: list[Item] = []
    position = 0
    while True:
        if (plain := _PLAIN.match(text, position)) and not _MAY_OPEN_FORM.fullmatch(plain[1]):
            items.append(_word(plain[1]))  # most of any text, without trying every form
            position = plain.end()
            continue
        if not (found := _ITEM.search(text, position)):
            return items
        name, written, position = found.lastgroup or "", found[0], found.end()
        if name in ("word", "plain", "title"):
            follows_word = bool(items) and items[-1][0] is Slot.WORD
            if name == "word" and written.istitle() and follows_word:
                items.append((Slot.CAPITAL, []))
            items.append(_word(written.lower().strip(".").replace("’", "'")))
        elif name == "dash":
            items.append((Slot.DASH_MARK, ["<dash>"]))
        elif name == "opening":
            items.append((Slot.QUOTE_MARK, ["<open-quote>"]))
        elif name == "mark":
            items += [_MARKS[written]] if written in _MARKS else []
        elif name in ("LETTERS", "NOUN_PHRASE"):
            words = written.lower().replace(".", "").split()
            items.append((Slot[name], [stand_in(word) for word in words]))
        else:
            slot = Slot[written.strip("{}") if name == "slot" else name]
            if name == "DIGIT" and not spells_counts and _counts(text, found.start(), position):
                slot = Slot.SMALL
            items.append((slot, rng.choice(_SAID.get(slot, [(NUMBER,)]))))


def labelled_speech(sentences: Iterable[str], rng: random.Random) -> list[Item]:
    """Sentences of spoken tokens. They show where marks go, but not what their figures were."""
    items: list[Item] = []
    for sentence in sentences:
        for token in sentence.lower().split():
            slot, words = _SPOKEN_MARKS.get(token) or _word(token)
            if words[0] == token or slot is not Slot.WORD:
                items.append((slot, words))
            elif not items or items[-1][1] != words:
                items.append((None, words))
        if rng.random() < _BREAKS_A_SENTENCE:
            items.append(_MARKS["\n"])
    return items


def _word(word: str) -> Item:
    return _LITERALS.get(word, Slot.WORD), [stand_in(american(word))]


def _counts(text: str, start: int, end: int) -> bool:
    before, after = text[max(start - 20, 0) : start].split()[-1:], text[end : end + 20].split()[:1]
    is_before_noun = text[end : end + 1] == " " and not FUNCTION_WORDS.intersection(after)
    return is_before_noun or not before or before[0].lower() in FUNCTION_WORDS | {"about", "need"}


def as_dictated(sentences: Iterable[str], rng: random.Random) -> str:
    """Running text with what dictation brings: line breaks, and commas or stops left unsaid."""
    parts = []
    for sentence in sentences:
        if rng.random() < 0.2:
            sentence = sentence.replace(", ", " ")
        if rng.random() < _BREAKS_A_SENTENCE:
            parts.append((sentence.removesuffix(".") if rng.random() < 0.2 else sentence) + "\n")
        else:
            parts.append(sentence + " ")
    return "".join(parts)


def generated(n_each: int, sentences: Sequence[str], rng: random.Random) -> Iterator[list[Item]]:
    """Each of `PATTERNS` several times, set among unlabelled scraps of real `sentences`."""
    lines = [line for line in PATTERNS.read_text("utf-8").splitlines() if line[:1] not in "#"]
    scraps = [[w for _, words in labelled(each + " ", rng) for w in words] for each in sentences]
    for pattern in lines * n_each:
        while _CHOICE.search(pattern):
            pattern = _CHOICE.sub(lambda found: rng.choice(found[1].split("|")), pattern)
        pattern = " ".join(pattern.split())
        before, head, tail, after = rng.choices(scraps, k=4)
        if pattern[0].islower() or pattern[0] == "{":
            before = before + head[: rng.choice([0, rng.randrange(len(head))])]
        if pattern[-1] not in ".?¶":
            rest = tail[rng.choice([n for n, w in enumerate(tail) if w in FUNCTION_WORDS] or [0]) :]
            ends = [["<period>"], ["<period>"], ["<period>", BREAK], [BREAK], ["<comma>", *rest]]
            after = rng.choice([*ends, rest, rest]) + after
        yield [(None, before), *labelled(pattern.replace("¶", "\n") + " ", rng), (None, after)]
