"""Capitals and titles that follow from grammar or from the form of a letter."""

from collections.abc import Sequence

from tangora.document.cardinals import is_number_word, read_tens
from tangora.document.casing import Casing, Kind
from tangora.document.fragments import padded
from tangora.document.locales import AMERICAN, Locale
from tangora.document.wordlists import (
    AUXILIARIES,
    BEFORE_VERB,
    DETERMINERS,
    FUNCTION_WORDS,
    GREETINGS,
    MONTHS,
    PREPOSITIONS,
    ROADS,
    SUBJECTS,
    WEEKDAYS,
    ends_phrase,
)
from tangora.text.commands import is_command
from tangora.text.marks import BREAKS

_COURTESY_TITLES = {"mr": "Mr.", "mister": "Mr.", "mrs": "Mrs.", "missus": "Mrs.", "ms": "Ms."}
_ALWAYS = {
    **{word: word.capitalize() for word in ("i", "i'm", "i'll", "i've", "i'd")},
    **{word: word.capitalize() for word in WEEKDAYS | MONTHS - {"may", "march", "august"}},
    **{"messrs": "Messrs.", "etc": "etc.", "inc": "Inc.", "corp": "Corp.", "jr": "Jr."},
    **_COURTESY_TITLES,
}
# These are titles only before a name.
_TITLES = {"doctor": "Dr.", "dr": "Dr."} | {
    title: title.capitalize()
    for title in """
        aunt uncle miss professor senator governor president judge captain colonel general
        reverend father sir lord lady saint mayor secretary ambassador
    """.split()
}
_IN_BRITAIN = {
    form: form.replace(".", "") for form in "Mr. Mrs. Ms. Dr. Messrs. Inc. Corp. Jr. U.S.".split()
} | {"vat": "VAT", "Vat": "VAT"}
_COMPANIES = {"inc", "corp", "llc", "llp", "ltd"}
_NOT_ADDRESSEES = {"all", "everyone", "everybody", "team", "folks", "there", "again", "guys"}
_LONGEST_NAME = 4
_KIN = set(
    "mom mum dad mommy mummy daddy grandma grandpa granny gran grandad granddad nana".split()
)
# After a name these are part of it, with one of the given words between.
_INSTITUTIONS = {
    "county": {""},
    "school": set("primary secondary elementary middle high junior grammar".split()),
    "hospital": {"general", "memorial", "royal", "university", "community", "children's"},
    "infirmary": {"", "royal", "general"},
    "center": {"medical", "health", "community", "leisure"},
}
_DURATIONS = {"minutes", "hours", "days", "weeks", "months", "years"}
_KINDS_OF_DAY = {"working", "business", "calendar", "clear", "full"}
_MEASURED_IN_TIME = set(
    """
    notice time rent holiday leave pay salary wages experience service interest imprisonment supply
    worth warning grace vacation rest sleep drive walk work treatment duration history gestation
    """.split()
)


def write_names(spoken: Sequence[str], casing: Casing, locale: Locale = AMERICAN) -> list[str]:
    """Write each token as it would be in the middle of a sentence."""
    written = casing.apply(spoken)
    tokens = padded(spoken)
    for position, token in enumerate(spoken):
        name = range(0)
        if token in _ALWAYS:
            written[position] = _ALWAYS[token]
        elif _is_verb(tokens, position) and casing.look_up(token)[1] is not Kind.NAME:
            written[position] = token
        elif token in MONTHS and _is_date(tokens, position):
            written[position] = token.capitalize()
        elif token == "dr":
            written[position] = "doctor"
        elif token in _DURATIONS and _owns(tokens, position):
            written[position] = f"{token}'"

        if token in _COURTESY_TITLES:
            name = range(position + 1, min(position + 2, len(spoken)))
        elif token in _TITLES and _is_title(tokens, position, casing):
            written[position] = _TITLES[token]
            name = range(position + 1, position + 2)
        elif token in ROADS or token in ("drive", "lane"):
            name = _street(tokens, position, casing)
        elif token in _INSTITUTIONS:
            name = _institution(tokens, position, written)
        elif token.removesuffix("'s") in _KIN and _is_called_so(tokens, position):
            name = range(position, position + 1)
        elif position and _is_company(tokens, position):
            name = range(position - 1, position)
        elif position == 0 or spoken[position - 1] in BREAKS:
            name = _addressee(tokens, position) or _signature(tokens, position, casing)
        for part in name:
            is_word = spoken[part] in FUNCTION_WORDS - {"may", "will"} or is_command(spoken[part])
            if written[part].islower() and not is_word:
                written[part] = casing.as_name(spoken[part])
    if locale.is_british:
        return [_IN_BRITAIN.get(word, word) for word in written]
    return written


def _is_verb(tokens: Sequence[str], position: int) -> bool:
    """True in "they march" and "you may first ask", but not in "see you May first"."""
    before = tokens[position - 1]
    if before in ("you", "one") and tokens[position] in AUXILIARIES:
        day = read_tens(tokens, position + 1)
        return not day or (tokens[day.end].isalpha() and tokens[day.end] not in PREPOSITIONS)
    if tokens[position] == "march":
        return before in BEFORE_VERB - {"to", "not"}
    return before in ("i", "we", "he", "she", "they")


def _owns(tokens: Sequence[str], duration: int) -> bool:
    """The apostrophe of "two weeks' notice" cannot be heard."""
    before = [t for t in tokens[max(duration - 2, 0) : duration] if t not in _KINDS_OF_DAY]
    is_counted = bool(before) and (is_number_word(before[-1]) or before[-1] in ("few", "several"))
    return is_counted and tokens[duration + 1] in _MEASURED_IN_TIME


def _is_date(tokens: Sequence[str], month: int) -> bool:
    before = tokens[month - 1]
    if before == "of" and is_number_word(tokens[month - 2]):
        return True
    day = read_tens(tokens, month + 1)
    if not day or before in SUBJECTS - {"you"}:
        return False
    return before in PREPOSITIONS - {"to"} | WEEKDAYS or (day.is_ordinal and day.value > 2)


def _is_title(tokens: Sequence[str], position: int, casing: Casing) -> bool:
    before, after = tokens[position - 1], tokens[position + 1]
    if before in DETERMINERS or after in FUNCTION_WORDS or after in MONTHS or after in _ALWAYS:
        return False
    if tokens[position] in ("miss", "judge"):  # verbs too: "to miss Anna"
        is_noun = before in GREETINGS | PREPOSITIONS - {"to"} or not before or is_command(before)
        return is_noun and casing.may_be_name(after)
    return casing.may_be_name(after)


def _street(tokens: Sequence[str], street: int, casing: Casing) -> range:
    """The name that ends at `street`, with no number before it, as in "on Old Mill Road"."""
    for start in (street - 1, street - 2):
        word, before = tokens[start], tokens[start - 1]
        if not word or word in FUNCTION_WORDS or is_command(word) or is_number_word(word):
            break
        if tokens[street] not in ROADS and not casing.may_be_name(word):
            break
        if before in ("on", "in", "along", "near", "off"):
            return range(start, street + 1)
    named = tokens[street] in ROADS and casing.is_name(tokens[street - 1])
    return range(street - 1, street + 1) if named else range(0)


def _institution(tokens: Sequence[str], noun: int, written: Sequence[str]) -> range:
    """What follows the name in "Fulton County" or "Oakfield Primary School"."""
    kinds = _INSTITUTIONS[tokens[noun]]
    start = noun - (tokens[noun - 1] in kinds)
    if start < 1 or (start == noun and "" not in kinds) or tokens[start - 1] in _ALWAYS:
        return range(0)
    is_named = written[start - 1][0].isupper() and not tokens[start - 1].endswith("'s")
    return range(start, noun + 1) if is_named else range(0)


def _is_called_so(tokens: Sequence[str], kin: int) -> bool:
    """True in "tell Dad", but not in "my mom and dad" or "Anna's new dad"."""
    if tokens[kin - 1] in ("and", "or") and tokens[kin - 2] in _KIN:
        return _is_called_so(tokens, kin - 2)
    words = (
        [tokens[kin - 1]] if ends_phrase(tokens[kin - 1]) else [tokens[kin - 1], tokens[kin - 2]]
    )
    return not any(word in DETERMINERS - {"that"} or word.endswith("'s") for word in words)


def _is_company(tokens: Sequence[str], position: int) -> bool:
    """Whether "inc", "l l c" or the like begins here, after a word that may be a name."""
    word = tokens[position]
    if word == "l":
        word += tokens[position + 1] + tokens[position + 2]
    return word in _COMPANIES and tokens[position - 1] not in ("new", "own")


def _addressee(tokens: Sequence[str], start: int) -> range:
    """Whom a line such as "Dear Bill," greets."""
    if tokens[start] not in GREETINGS or tokens[start + 1] in _NOT_ADDRESSEES:
        return range(0)
    name = _words_from(tokens, start + 1)
    is_clause = any(tokens[position] in SUBJECTS for position in name)
    ends_line = tokens[name.stop] in ("", "<comma>", "<colon>", *BREAKS)
    return name if ends_line and not is_clause else range(0)


def _signature(tokens: Sequence[str], start: int, casing: Casing) -> range:
    """A line of possible names, under one that ends with a comma."""
    name = _words_from(tokens, start)
    if tokens[start - 2] != "<comma>" or tokens[name.stop] not in ("", *BREAKS):
        return range(0)
    return name if all(casing.may_be_name(tokens[position]) for position in name) else range(0)


def _words_from(tokens: Sequence[str], start: int) -> range:
    end = start
    while end < start + _LONGEST_NAME and tokens[end] and not is_command(tokens[end]):
        end += 1
    return range(start, end)
