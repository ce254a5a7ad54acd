"""E-mail addresses, web addresses and the names of files."""

from collections.abc import Iterator, Sequence

from tangora.document.cardinals import DIGITS, VALUES, read_tens
from tangora.document.figures.readings import LONGEST_RUN, Reading, Speech
from tangora.document.fragments import SETTLED
from tangora.document.slots import Slot
from tangora.document.wordlists import ALPHABET, ARTICLES, FUNCTION_WORDS
from tangora.text.commands import is_command

_ENDINGS = dict.fromkeys(
    "com org net edu gov mil info biz io co uk us ca au de fr ie nz eu app dev ai tv".split()
    + "law health school scot wales".split(),
    Slot.WEB,
) | dict.fromkeys(
    """
    pdf doc docx xls xlsx ppt pptx txt csv rtf odt jpg jpeg png gif zip exe html htm xml json py
    md yaml yml ini log sql js css sh mp3 mp4 wav msg
    """.split(),
    Slot.FILE,
)
_JOINERS = {
    **dict.fromkeys(["<hyphen>", "<dash>", "hyphen", "dash"], "-"),
    **dict.fromkeys(["<slash>", "slash", "stroke"], "/"),
    **dict.fromkeys(["<underscore>", "underscore"], "_"),
    **dict.fromkeys(["<colon>", "colon"], ":"),
    **dict.fromkeys(["<at-sign>", "at"], "@"),
    "dot": ".",
}
_MAIL_HOSTS = set("aol btinternet comcast gmail hotmail icloud outlook proton yahoo".split())
_MOST_WORDS_A_LABEL = 4
_FURTHEST_START = 24


def address_starts(tokens: Sequence[str]) -> set[int]:
    """The places from which "dot com" or the like is in reach."""
    starts = set()
    for dot in (position for position, token in enumerate(tokens) if token == "dot"):
        if _ending(tokens, dot + 1):
            for start in range(dot - 1, max(dot - _FURTHEST_START, -1), -1):
                if is_command(tokens[start]) and tokens[start] not in _JOINERS:
                    break
                starts.add(start)
    return starts


def read_addresses(speech: Speech, start: int) -> Iterator[Reading]:
    tokens, context = speech.tokens, speech.context
    first, second = tokens[start], tokens[start + 1]
    is_initial = first in ALPHABET and (first not in ("a", "i") or second not in FUNCTION_WORDS)
    if first in _JOINERS or (first in FUNCTION_WORDS and not is_initial):
        return
    text, position, log_prob, n_words = "", start, 0.0, 0
    slot = None
    after_article = -5.0 * (tokens[start - 1] in ARTICLES)  # "an account at gmail dot com"
    while position < start + LONGEST_RUN:
        word = tokens[position]
        if text.endswith(".") and (ending := _ending(tokens, position)):
            text, position, n_words = text + ending[0], ending[1], _MOST_WORDS_A_LABEL
            slot, log_prob = Slot.EMAIL if "@" in text else _ENDINGS[ending[0]], log_prob - 1
        elif word in _JOINERS:
            mark = _JOINERS[word]
            if not _may_join(text, mark, slot):
                return
            log_prob += (
                3.0
                * (word == "<at-sign>" or (word == "at" and tokens[position + 1] in _MAIL_HOSTS))
                - 0.7
            )
            text, position, n_words = text + mark, position + 1, 0
            continue
        elif not word or word == SETTLED or is_command(word) or n_words >= _MOST_WORDS_A_LABEL:
            return
        elif word in ALPHABET or word in VALUES or word in DIGITS:
            number = read_tens(tokens, position) if word in VALUES else None
            label = (
                word
                if word in ALPHABET
                else str(number.value)
                if number
                else DIGITS.get(word, word)
            )
            text, position = text + label, number.end if number else position + 1
            log_prob -= 0.0 if text in ("ww", "www") or "https".startswith(text) else 3.0
            log_prob -= 4.0 * (text in ("a", "i"))
        else:
            is_joined = text[-1:].isalnum() and text != "www"
            if slot and is_joined:  # after the domain, only a mark carries an address on
                return
            # Names are likelier in an address than in running text.
            log_prob += max(context.follows(tokens[position - 1] if is_joined else "", word), -9.0)
            log_prob -= 1.5 * is_joined + 2.0 * (word in FUNCTION_WORDS)
            text, position, n_words = text + word.replace("'", ""), position + 1, n_words + 1
        if slot and ("/" in text.partition(".")[2] or n_words == _MOST_WORDS_A_LABEL):
            whole = log_prob + after_article * (slot is Slot.EMAIL)
            yield Reading(position, text, slot, whole, (text,), True, True)


def _may_join(text: str, mark: str, slot: Slot | None) -> bool:
    if mark == ":":
        return text in ("http", "https")
    if mark == "/":
        return slot is Slot.WEB or text.endswith((":", ":/"))
    if mark == "@":
        return not slot and not any(part in text for part in ("@", "/", "www."))
    return text[-1:].isalnum()


def _ending(tokens: Sequence[str], start: int) -> tuple[str, int] | None:
    """The longest ending that is said at `start`, as a word or in parts: "doc x", "m p three"."""
    for end in range(start + 4, start, -1):
        text = "".join(DIGITS.get(w, w) if len(w) > 2 else w for w in tokens[start:end])
        if text in _ENDINGS and tokens[end - 1]:
            return text, end
    return None
