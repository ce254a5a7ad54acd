"""British and American spellings.

One spoken word is one token, spelled the American way. Text is folded to that before it is
counted, and British spelling is put back when a letter is written.
"""

import re
from collections.abc import Sequence
from functools import cache

from tangora.shipped import MODELS

TABLE = MODELS / "lexicon" / "british.tsv"

_BEFORE_VERB = """
    i|we|you|they|he|she|who|to|not|please|will|would|shall|should|can|could|may|might|must|do|does
    |did|cannot|\\w+n't|\\w+'ll|\\w+'d|let's|just|also|always|never|still|currently|double
"""
_AS_VERB = rf"\b(?:{_BEFORE_VERB})[ ]_"
_AS_NOUN = rf"^(?!.*{_AS_VERB})"
_NOT_COMPUTING = r"^(?!.*\b(?:computers?|software|install\w*|code|download\w*|python|windows)\b)"
_PAYING = (
    r"enclos\w+|pa(?:y|id|ying|yment|yable)|pounds?|sum|bank\w*|cash\w*|bounced?|cleared|receiv\w+"
    r"|sen[dt]|post\w*|wr[io]te|written|sign\w*|refund|deposit\w*|amount|settlement|made[ ]out"
)
_CHECKING = (
    "credit|background|health|spot|quick|final|safety|security|reference|identity|record|records"
    "|routine|regular|further|pressure|annual|reality|spell|and|then|in|dbs"
)
_NOT_CHECKING = rf"{_AS_NOUN}(?!.*(?:\b(?:{_CHECKING})[ ]_|_[ ](?:up|in|out|that|whether)\b))"

# Britain has both spellings of these. The British one is written where the pattern is found in
# the words around, among which the word itself is "_".
_BY_SENSE = {
    "check checks": rf"""{_NOT_CHECKING}
        (?:.*\b(?:{_PAYING})\b|.*\bby[ ]_|.*_[ ](?:for|book|number)\b)""",
    "license licenses": _AS_NOUN,
    "practice practices": rf"(?<!\bback[ ]){_AS_VERB}|\b(?:him|them|me)[ ]_",
    "program programs": _AS_NOUN + _NOT_COMPUTING,
    "meter meters": r"""^(?!.*\b(?:gas|water|electric\w*|parking|smart|flow|read\w*|the|your|my|our
        |new)[ ]_)(?!.*_[ ]read)""",
    "tire tires": rf"{_AS_NOUN}(?!.*_[ ](?:of|easily|quickly)\b)",
    "curb curbs": r"\b(?:the|dropped)[ ]_(?![ ]on\b)",
    "story stories": r"""\b(?:single|multi|two|three|four|five|six|ten|upper)[ ](?:\S+[ ])?_[ ]
        (?:building|house|extension|block|car|rear|side|high|tall)""",
    "draft drafts": r"\b(?:cold|icy)[ ]_|_[ ](?:excluder|beer|proof)",
    "inquiry inquiries": r"^(?!.*\b(?:public|judicial|official|independent|of)[ ]_)",
    "dependent": r"\b(?:a|my|his|her|your)[ ]_(?![ ](?!of\b|and\b|is\b|who\b)[a-z])",
}
_NOUNS = {"cheque": _NOT_CHECKING, "licence": _AS_NOUN}
# Britain writes these as America does, in all but rare senses.
_SHARED = """
    checker checkers curbed curbing encyclopedia encyclopedias encyclopedic judgment judgments prize
    prizes prized coloration discoloration yogurt inflection inflections manila
""".split()
_NAMES = re.compile(r"pearl harbor|world trade center|labor day|department of (?:labor|defense)")
_REACH = 6  # words on each side


def american(word: str) -> str:
    """The token for a word in either spelling. Capitals and a possessive are kept.

    Examples
    --------
    >>> american("Neighbour's"), american("cheque"), american("table")
    ("Neighbor's", 'check', 'table')
    """
    return _respelled(word, _american_forms())


def has_british_form(token: str) -> bool:
    """Whether Britain spells it otherwise in every sense."""
    return token in _british_forms() and token not in _senses()


def in_british(words: Sequence[str]) -> list[str]:
    """Respell running words, which may have capitals and have marks among them.

    Examples
    --------
    >>> " ".join(in_british("Please check the color of the enclosed check".split()))
    'Please check the colour of the enclosed cheque'
    """
    forms = _british_forms()
    respelled = [_respelled(word, forms) for word in words]
    return [
        form if form == word or takes_british_form(words, position) else word
        for position, (word, form) in enumerate(zip(words, respelled, strict=True))
    ]


def takes_british_form(words: Sequence[str], position: int) -> bool:
    """False where Britain too writes the American form: "please check", but "by cheque"."""
    word = american(words[position]).lower().removesuffix("'s")
    before, after = words[max(position - 2, 0) : position], words[position + 1 : position + 2]
    if _NAMES.search(" ".join([*before, word, *after]).lower()):
        return False
    sense = _senses().get(word)
    return sense is None or bool(sense.search(_around(words, position)))


def is_another_word(spelling: str, words: Sequence[str], position: int) -> bool:
    """True where `spelling` sounds right but is not meant: "please cheque", "a credit cheque"."""
    sense = _NOUNS.get(spelling.removesuffix("s"))
    return sense is not None and not re.search(sense, _around(words, position), re.VERBOSE)


def _around(words: Sequence[str], position: int) -> str:
    before = words[max(position - _REACH, 0) : position]
    return " ".join([*before, "_", *words[position + 1 : position + 1 + _REACH]]).lower()


def _respelled(word: str, forms: dict[str, str]) -> str:
    stem = word.removesuffix("'s")
    form = forms.get(stem.lower())
    if form is None:
        return word
    if not stem.islower():
        form = form.upper() if stem.isupper() else form.capitalize()
    return form + word[len(stem) :]


@cache
def _american_forms() -> dict[str, str]:
    words = TABLE.read_text("utf-8").split()
    return dict(zip(words[::2], words[1::2], strict=True))


@cache
def _british_forms() -> dict[str, str]:
    """Of two British spellings the table has the commoner first."""
    pairs = reversed(_american_forms().items())
    return {form: british for british, form in pairs if form not in _SHARED}


@cache
def _senses() -> dict[str, re.Pattern[str]]:
    return {
        word: re.compile(pattern, re.VERBOSE)
        for words, pattern in _BY_SENSE.items()
        for word in words.split()
    }
