"""The closed classes of English words that the rules of formatting refer to."""

import string

from tangora.text.commands import is_command


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


FILLERS = _words("ah eh er erm hm hmm mm uh uhm um umm")

# A noun must follow these, so no punctuation can.
ARTICLES = _words("a an the my your our their its every")
DETERMINERS = ARTICLES | _words("his her this that these those each any some no another")
SUBJECTS = _words("i you he she it we they there")
AUXILIARIES = _words("""
    am is are was were do does did have has had can could will would shall should may might must
    isn't aren't wasn't weren't don't doesn't didn't haven't hasn't can't couldn't won't wouldn't
    shouldn't
""")
BEFORE_VERB = _words("i we they to will would must should can could not don't")
QUESTION_WORDS = _words("who whom whose what which when where why how")
PREPOSITIONS = _words("""
    about after against around at before between by during for from in into of off on onto over
    per since than through till to under until up with within without
""")
CONJUNCTIONS = _words("and or but nor so if as because while although though unless")
FUNCTION_WORDS = (
    DETERMINERS | SUBJECTS | AUXILIARIES | QUESTION_WORDS | PREPOSITIONS | CONJUNCTIONS
) | _words("me him us them be been not all both then too here now again")

# These take no capital inside a title.
MINOR_WORDS = _words("a an the and or but nor as at by for from in of on to with upon via")

CLOSINGS = _words(
    "sincerely regards faithfully truly yours wishes thanks love best cheers respectfully"
)
GREETINGS = _words("dear dearest hi hello hey")
MONTHS = _words("""
    january february march april may june july august september october november december
""")
WEEKDAYS = _words("monday tuesday wednesday thursday friday saturday sunday")

# These have no other sense.
ROADS = _words("street road avenue boulevard")
STREETS = ROADS | _words("""
    drive lane close court crescent gardens grove hill mews parade
    park parkway place plaza row square terrace trail walk way circle highway rise view green wharf
    quay broadway turnpike pike loop
""")

ALPHABET = frozenset(string.ascii_lowercase)
NATO = _words("""
    alpha alfa bravo charlie delta echo foxtrot golf hotel india juliet juliett kilo lima mike
    november oscar papa quebec romeo sierra tango uniform victor whiskey whisky x-ray xray yankee
    zulu
""")
# CMUdict has each letter's name with a full stop, too.
LETTERS = {name: name[0] for name in [*ALPHABET, *(f"{c}." for c in ALPHABET), *NATO, "zed"]}


def ends_phrase(word: str) -> bool:
    """Whether a number before `word` cannot be counting it."""
    return not word or is_command(word) or word in FUNCTION_WORDS
