"""Capitals and titles that come from the form of a letter, which running text does not teach."""

from collections.abc import Sequence

from tangora.document.cardinals import is_number_word, read_tens
from tangora.document.casing import Casing, Kind
from tangora.document.drafts import Tokens
from tangora.document.marks import BREAKS
from tangora.document.wordlists import (
    AUXILIARIES,
    DETERMINERS,
    FUNCTION_WORDS,
    GREETINGS,
    MONTHS,
    PREPOSITIONS,
    SUBJECTS,
    WEEKDAYS,
)
from tangora.text.commands import is_command

_ALWAYS = {
    **{word: word.capitalize() for word in ("i", "i'm", "i'll", "i've", "i'd")},
    **{word: word.capitalize() for word in WEEKDAYS | MONTHS - {"may", "march", "august"}},
    **{"mr": "Mr.", "mister": "Mr.", "mrs": "Mrs.", "missus": "Mrs.", "ms": "Ms."},
    **{"messrs": "Messrs.", "etc": "etc.", "inc": "Inc.", "corp": "Corp.", "jr": "Jr."},
}
_COURTESY_TITLES = {"mr", "mister", "mrs", "missus", "ms"}
# These are titles only before a name.
_TITLES = {"doctor": "Dr.", "dr": "Dr."} | {
    title: title.capitalize()
    for title in """
        aunt uncle miss professor senator governor president judge captain colonel general
        reverend father sir lord lady saint mayor secretary ambassador
    """.split()
}
_STREETS = {"street", "road", "avenue", "lane", "boulevard", "drive"}
_NOT_ADDRESSEES = {"all", "everyone", "everybody", "team", "folks", "there", "again", "guys"}
_LONGEST_NAME = 4


def write_names(spoken: Sequence[str], casing: Casing) -> list[str]:
    """Write each token as it would be in the middle of a sentence."""
    written = casing.apply(spoken)
    tokens = Tokens(spoken)

    def capitalise(start: int, end: int) -> None:
        for position in range(start, end):
            if spoken[position] not in FUNCTION_WORDS and written[position].islower():
                written[position] = casing.as_name(spoken[position])

    for position, token in enumerate(spoken):
        before, after = tokens[position - 1], tokens[position + 1]
        if token in _ALWAYS:
            written[position] = _ALWAYS[token]
        elif _is_verb(tokens, position) and casing.look_up(token)[1] is not Kind.NAME:
            written[position] = token
        elif token in MONTHS and _is_date(tokens, position):
            written[position] = token.capitalize()

        if token in _COURTESY_TITLES and after and not is_command(after):
            capitalise(position + 1, position + 2)
        elif token in _TITLES and _is_title(token, before, after, casing):
            written[position] = _TITLES[token]
            capitalise(position + 1, position + 2)
        elif token == "dr":
            written[position] = "doctor"
        elif token in _STREETS:
            capitalise(_street_start(tokens, position, casing), position + 1)

        if not before or before in BREAKS:
            end = _end_of_name(tokens, position + (token in GREETINGS))
            if token in GREETINGS and after not in _NOT_ADDRESSEES:
                if tokens[end] in ("", "<comma>", "<colon>", *BREAKS):
                    capitalise(position + 1, end)
            elif tokens[position - 2] == "<comma>" and tokens[end] in ("", *BREAKS):
                if all(casing.may_be_name(t) or t in _TITLES for t in spoken[position:end]):
                    capitalise(position, end)  # a signature
    return written


def _is_verb(tokens: Tokens, position: int) -> bool:
    """Whether a subject comes just before: "they march", "you may". Not "see you May first"."""
    if tokens[position - 1] == "you" and tokens[position] in AUXILIARIES:
        day = read_tens(tokens, position + 1)
        return day is not None and tokens[day.end].isalpha() and tokens[day.end] not in PREPOSITIONS
    return tokens[position - 1] in ("i", "we", "he", "she", "they")


def _is_date(tokens: Tokens, month: int) -> bool:
    """True of "May third" and "the third of May", but not "you may first ask"."""
    before = tokens[month - 1]
    if before == "of" and is_number_word(tokens[month - 2]):
        return True
    day = read_tens(tokens, month + 1)
    dated = before in PREPOSITIONS - {"to"} or before in WEEKDAYS
    return (
        day is not None and before not in SUBJECTS and (dated or day.is_ordinal and day.value > 2)
    )


def _is_title(title: str, before: str, after: str, casing: Casing) -> bool:
    if before in DETERMINERS or after in FUNCTION_WORDS | WEEKDAYS | MONTHS or after in _ALWAYS:
        return False
    if title in ("miss", "judge"):  # verbs too: "we miss Anna"
        is_noun = before in GREETINGS | PREPOSITIONS - {"to"} or not before or is_command(before)
        return is_noun and casing.may_be_name(after)
    return casing.may_be_name(after)


def _street_start(tokens: Tokens, street: int, casing: Casing) -> int:
    """Where the name of a street begins, as in "twelve Mill Road"; past its end if it has none."""
    for start in (street - 1, street - 2):
        word = tokens[start]
        if not word or word in FUNCTION_WORDS or is_command(word):
            break
        kind = casing.look_up(word)[1]
        if kind is Kind.NUMBER:
            break
        is_noun = tokens[street] in ("drive", "lane")  # "a two hour drive", "a four lane road"
        if is_number_word(tokens[start - 1]) and tokens[start - 2] not in DETERMINERS:
            if not is_noun or casing.may_be_name(word):
                return start
    return (
        street - 1
        if casing.is_name(tokens[street - 1]) and tokens[street] != "drive"
        else street + 1
    )


def _end_of_name(tokens: Tokens, start: int) -> int:
    end = start
    while end < start + _LONGEST_NAME and tokens[end] and not is_command(tokens[end]):
        end += 1
    return end
