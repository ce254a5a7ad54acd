"""The closed classes of English words that the rules of formatting refer to."""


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

GREETINGS = _words("dear dearest hi hello hey")
MONTHS = _words("""
    january february march april may june july august september october november december
""")
WEEKDAYS = _words("monday tuesday wednesday thursday friday saturday sunday")

CURRENCIES = {
    "dollar": "$",
    "dollars": "$",
    "euro": "€",
    "euros": "€",
    "pound": "£",
    "pounds": "£",
}
RANGE_WORDS = _words("to or and through")
MEASURES = _words("minute hour day night week month year inch foot mile page")
# A number after one of these names something, and is a figure however small.
LABELS = _words("""
    apartment article chapter channel clause extension figure flight gate grade item level line
    number page paragraph platform room route section step suite table unit version volume
    <numeral> <number-sign> <dollar-sign>
""")
