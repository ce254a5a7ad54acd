"""Words that are written if they are said, but never offered as what might have been said."""

import re

# Only those with no everyday sense. Filters' lists also hold words like "kill" and "god".
_OBSCENE = re.compile(
    r"""
    \w*(?:fuck|bullshit|asshole|arsehole|cocksuck)\w*
    | (?:shit|shitt|cunt|twat|wank|piss|bitch|bastard|whore|slut|slutt|ass|arse|dickhead|goddamn
        |nigger|nigga|fag|faggot|kike|wop|gook|wetback)(?:e?s|ed|ers?|ing|y)?(?:'s)?
    """,
    re.VERBOSE | re.IGNORECASE,
)


def is_obscene(word: str) -> bool:
    return bool(_OBSCENE.fullmatch(word))
