"""The words of a text in any language that puts spaces between them."""

import unicodedata

_WITHIN_A_WORD = "'-"


def folded(text: str) -> str:
    """In lower case and one Unicode form. Unlike `casefold`, it keeps "ß"."""
    return unicodedata.normalize("NFC", text.lower()).replace("’", "'")


def plain_words(text: str) -> list[str]:
    """Without capitals and punctuation. Accents stay, and figures are not read out."""
    # A regular expression's \w would break a word at each of Hindi's vowel signs.
    spaced = (
        " " if unicodedata.category(each)[0] == "P" and each not in _WITHIN_A_WORD else each
        for each in folded(text)
    )
    return [word for run in "".join(spaced).split() if (word := run.strip(_WITHIN_A_WORD))]
