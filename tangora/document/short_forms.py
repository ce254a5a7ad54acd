"""Short forms whose stops, hyphens and capitals follow no rule."""

from tangora.document.cardinals import is_number_word
from tangora.document.drafts import Match, Tokens
from tangora.text.commands import is_command

_FORMS = {
    "u s a": "USA",
    "u s": "U.S.",
    "e g": "e.g.",
    "i e": "i.e.",
    "i d": "ID",
    "i t": "IT",
    "p s": "P.S.",
    "p h d": "PhD",
    "p o box": "P.O. Box",
    "q and a": "Q&A",
    "r and d": "R&D",
    "p and l": "P&L",
    "m and a": "M&A",
    "b two b": "B2B",
    "w two": "W-2",
    "w four": "W-4",
    "w nine": "W-9",
    "i nine": "I-9",
    "three d": "3D",
    "five g": "5G",
    "four oh one k": "401(k)",
    "four o one k": "401(k)",
    "twenty four seven": "24/7",
    "fifty fifty": "50-50",
}
_BY_FIRST_WORD = {
    first: [(said.split(), form) for said, form in _FORMS.items() if said.split()[0] == first]
    for first in {said.split()[0] for said in _FORMS}
}


def write_short_form(tokens: Tokens, start: int) -> Match | None:
    for said, form in _BY_FIRST_WORD.get(tokens[start], ()):
        if all(tokens[start + n] == word for n, word in enumerate(said)):
            end = start + len(said)
            return Match(form, end) if _stops_at(tokens, start, end) else None
    return None


def _stops_at(tokens: Tokens, start: int, end: int) -> bool:
    """False of the "u s" of "u s b", and of the "fifty fifty" of "fifty fifty one"."""
    last, after = tokens[end - 1], tokens[end]
    if len(last) > 1:
        return last == "box" or not (is_number_word(after) or is_number_word(tokens[start - 1]))
    if after in ("a", "i"):  # words, in "p s i will call"
        return not tokens[start - 1] or is_command(tokens[start - 1]) or last != "s"
    return len(after.removesuffix("'s")) != 1
