"""Words given letter by letter, and e-mail and web addresses."""

import string

from tangora.document.cardinals import DIGITS, is_number_word, read_tens
from tangora.document.casing import Casing
from tangora.document.drafts import LONGEST_RUN, SETTLED, Match, Tokens
from tangora.document.wordlists import FUNCTION_WORDS
from tangora.text.commands import is_command

_NATO = """
    alpha alfa bravo charlie delta echo foxtrot golf hotel india juliet juliett kilo lima mike
    november oscar papa quebec romeo sierra tango uniform victor whiskey whisky x-ray xray yankee
    zulu
""".split()
_ALPHABET = frozenset(string.ascii_lowercase)
# CMUdict has each letter's name with a full stop, too.
LETTERS = {name: name[0] for name in [*_ALPHABET, *(f"{c}." for c in _ALPHABET), *_NATO]}

_SHORTEST_NAME = 4
_DOMAINS = set("com org net edu gov info biz io co uk ca au de fr ie nz eu".split())
_CONNECTORS = {"dot": ".", "<hyphen>": "-", "<underscore>": "_", "<slash>": "/", "<at-sign>": "@"}
_SECOND_IN_ADDRESS = {"at", *_CONNECTORS, *_ALPHABET}


def write_spelled(casing: Casing, tokens: Tokens, start: int) -> Match | None:
    """Join the letters after "spell", or a run of letters that can be nothing else."""
    if tokens[start] == "<spell>":
        return _spell(casing, tokens, start + 1)
    if tokens[start] not in LETTERS:
        return None
    if all(tokens[start + n] in _NATO for n in range(3)):
        return _spell(casing, tokens, start)

    end = start
    while tokens[end] in LETTERS and tokens[end] not in _NATO and end < start + LONGEST_RUN:
        end += 1
    letters = "".join(tokens[position][0] for position in range(start, end))
    # "A" and "I" at the edge of a run are words, unless they complete a known name: "FBI".
    if not casing.may_be_name(letters):
        if letters.startswith(("a", "i")) and len(letters) < 3:
            return None
        if letters.startswith(("a", "i")) and casing.may_be_name(letters[1:]):
            return None
        letters = letters[:-1] if letters.endswith(("a", "i")) else letters
    if not letters.strip("ai"):
        return None
    if len(letters) == 1 and all(casing.is_name(tokens[start + side]) for side in (-1, 1)):
        return Match(f"{letters.upper()}.", start + 1)  # a middle initial
    return Match(letters.upper(), start + len(letters))


def _spell(casing: Casing, tokens: Tokens, start: int) -> Match | None:
    letters = []
    end = start
    while True:
        if tokens[end] in LETTERS:
            letters.append(LETTERS[tokens[end]])
        elif tokens[end] == "<cap>" and tokens[end + 1] in LETTERS:
            end += 1
            letters.append(LETTERS[tokens[end]].upper())
        elif tokens[end] == "double" and tokens[end + 1] in LETTERS:
            letters.append(LETTERS[tokens[end + 1]])
        elif tokens[end] in DIGITS and letters:
            letters.append(DIGITS[tokens[end]])
        else:
            break
        end += 1
    word = "".join(letters)
    if not word.islower():  # the speaker gave the capitals
        return Match(word, end, keeps_case=True) if word else None
    # People spell out names and codes; what cannot be pronounced is a code.
    if word.isalpha() and len(word) >= _SHORTEST_NAME and set(word) & set("aeiouy"):
        return Match(casing.as_name(word), end)
    return Match(word.upper(), end)


def write_address(casing: Casing, tokens: Tokens, start: int) -> Match | None:
    """Labels joined by "dot" and the like, of which one after a dot is a domain such as "com"."""
    if tokens[start + 1] not in _SECOND_IN_ADDRESS and not is_number_word(tokens[start + 1]):
        return None
    text, best = "", None
    position = start
    while position < start + LONGEST_RUN:
        label, position = _read_label(tokens, position)
        if not label:
            break
        is_domain = text.endswith(".") and label in _DOMAINS
        text += label
        if is_domain or best:
            best = Match(text, position, keeps_case=True)
        # "Visit us at example dot com" has no @; "jane at example dot com" has.
        is_mailbox = "@" not in text and (not text.isalpha() or casing.is_name(text))
        if tokens[position] == "at" and is_mailbox and not best:
            text += "@"
        elif tokens[position] in _CONNECTORS:
            text += _CONNECTORS[tokens[position]]
        else:
            break
        position += 1
    if best and tokens[start] in FUNCTION_WORDS and tokens[start + 1] == "dot":  # "the dot com era"
        return None
    return best


def _read_label(tokens: Tokens, start: int) -> tuple[str, int]:
    """A word or a run of letters, with any digits after it."""
    first = tokens[start]
    if not first or first in (SETTLED, "dot") or is_command(first):
        return "", start
    label, end = first.replace("'", ""), start + 1
    if first in _ALPHABET:
        while tokens[end] in _ALPHABET and end < start + LONGEST_RUN:
            label, end = label + tokens[end], end + 1
    if label in _DOMAINS or label in FUNCTION_WORDS:
        return label, end
    while (number := read_tens(tokens, end)) and end < start + LONGEST_RUN:
        label, end = label + str(number.value), number.end
    return label, end
