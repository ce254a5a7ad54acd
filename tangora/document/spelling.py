"""Words given letter by letter, and e-mail and web addresses."""

import string

from tangora.document.amounts import ends_phrase
from tangora.document.cardinals import DIGITS, is_number_word, read_tens
from tangora.document.casing import Casing
from tangora.document.drafts import LONGEST_RUN, SETTLED, Match, Tokens
from tangora.document.wordlists import DETERMINERS, FUNCTION_WORDS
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
# After "a" these are nouns, though "AUS" and "ATV" are names too.
_AFTER_ARTICLE = set("cd cpa cv pc po pr tv uk un us vp".split())
# These take "an", so an "a" before them is a letter.
_VOWEL_SOUNDS = set("aefhilmnorsx")
_MAIL_HOSTS = set("aol comcast gmail hotmail icloud outlook proton protonmail yahoo".split())
_ROLES = set("accounts admin billing careers help info jobs office orders sales support".split())
_NOT_MAILBOXES = FUNCTION_WORDS | set("account address available directly email online".split())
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
    if _opens_with_article(letters, tokens[start - 1], tokens[end]):
        return None
    if letters and len(tokens[end]) == 3 and tokens[end].endswith("'s") and letters not in "ai":
        return Match(f"{letters.upper()}{tokens[end][0].upper()}'s", end + 1)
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


def _opens_with_article(letters: str, before: str, after: str) -> bool:
    """True in "a u s citizen" and "a b student", but not in "an a b test"."""
    if (
        len(letters) < 2
        or letters[0] != "a"
        or letters[1] in _VOWEL_SOUNDS
        or before in DETERMINERS
    ):
        return False
    if len(letters) == 2:
        return after in ("and", "in") or not ends_phrase(after)
    return letters[1:] in _AFTER_ARTICLE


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
    second = tokens[start + 1]
    text, best = "", None
    position = start
    if second not in _SECOND_IN_ADDRESS and not is_number_word(second):
        # "J smith at" and "john smith at" begin one address.
        if tokens[start + 2] not in ("at", "<at-sign>") or not casing.is_name(second):
            return None
        text, position = tokens[start], start + 1
        if text not in _ALPHABET - {"a", "i"} and not casing.is_name(text):
            return None
    while position < start + LONGEST_RUN:
        label, position = _read_label(tokens, position)
        if not label:
            break
        is_domain = text.endswith(".") and label in _DOMAINS
        text += label
        if is_domain or best:
            best = Match(text, position, keeps_case=True)
        if (
            tokens[position] == "at"
            and not best
            and _is_mailbox(casing, tokens, text, start, position)
        ):
            text += "@"
        elif tokens[position] in _CONNECTORS:
            text += _CONNECTORS[tokens[position]]
        else:
            break
        position += 1
    if best and tokens[start] in FUNCTION_WORDS and tokens[start + 1] == "dot":  # "the dot com era"
        return None
    return best


def _is_mailbox(casing: Casing, tokens: Tokens, text: str, start: int, at: int) -> bool:
    """True in "jane at example dot com", but not in "visit us at example dot com"."""
    if "@" in text or (at == start + 1 and text in _NOT_MAILBOXES):
        return False
    if at > start + 1 or casing.is_name(text) or tokens[at + 1] in _MAIL_HOSTS:
        return True
    before = tokens[start - 2], tokens[start - 1]
    if text in _ROLES and before[1] in ("to", "or", "contact"):
        return True
    return before[1] in ("at", "email") or (
        before[0] in ("address", "email", "write") and before[1] in ("is", "to")
    )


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
