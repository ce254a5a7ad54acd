"""Setting drafts on the page: spaces, line breaks, and the capitals of sentences and commands."""

from collections.abc import Callable, Sequence

from tangora.document.drafts import Draft
from tangora.document.letter import Piece
from tangora.text.commands import is_command
from tangora.text.marks import BREAKS, CLOSERS, MARKS, SENTENCE_ENDS


def _capitalise(text: str) -> str:
    return text[:1].upper() + text[1:]


_CASE_COMMANDS: dict[str, Callable[[str], str]] = {
    "<cap>": _capitalise,
    "<all-caps>": str.upper,
    "<no-caps>": str.lower,
}
_CONTRACTIONS = {"s", "t", "d", "m", "ll", "re", "ve"}


def lay_out(drafts: Sequence[Draft]) -> list[Piece]:
    """Turn drafts into pieces, obeying the commands that write nothing themselves."""
    pieces: list[Piece] = []
    space = ""
    opens_sentence = True
    recase = None
    previous = ""
    for index, draft in enumerate(drafts):
        token, text = draft.token, draft.text
        if token in BREAKS:
            space = space.strip(" ") + BREAKS[token]
            opens_sentence = True
        elif token == "<no-space>":
            space = space.strip(" ")
        elif token in _CASE_COMMANDS:
            recase = _CASE_COMMANDS[token]
        elif token in MARKS:
            mark = MARKS[token]
            # The stop of "p.m." ends the sentence as well.
            if not (token == "<period>" and space == " " and _ends_in_short_form(pieces)):
                before = space.strip(" ") if mark.joins_left else space
                pieces.append(Piece(mark.text, draft.words, before))
            space = "" if mark.joins_right and not _stands_alone(drafts, index) else " "
            quotes_speech = token == "<open-quote>" and previous in ("<comma>", "<colon>")
            opens_sentence |= token in SENTENCE_ENDS or quotes_speech
            if token in CLOSERS and previous in SENTENCE_ENDS - {"<period>"}:  # '"Why?" she said.'
                opens_sentence = not _reports_speech(drafts[index + 1 : index + 3])
        elif not is_command(token):
            if recase:
                text = recase(text)
            elif previous == "<apostrophe>" and text.lower() in _CONTRACTIONS:
                text = text.lower()
            elif opens_sentence and not draft.keeps_case:
                text = _capitalise(text)
            pieces.append(Piece(text, draft.words, space))
            space, opens_sentence, recase = " ", text == "P.S.", None
        previous = token
    return pieces


def _ends_in_short_form(pieces: Sequence[Piece]) -> bool:
    return bool(pieces) and pieces[-1].text.endswith(".") and pieces[-1].text.strip(".") != ""


def _stands_alone(drafts: Sequence[Draft], index: int) -> bool:
    """The apostrophe of "the boys' room" has a space after it; that of "O'Hara" has none."""
    if drafts[index].token != "<apostrophe>" or not 0 < index < len(drafts) - 1:
        return False
    plural = drafts[index - 1].text.endswith("s")
    return plural and drafts[index + 1].text.lower() not in _CONTRACTIONS


def _reports_speech(following: Sequence[Draft]) -> bool:
    return any(draft.token in ("said", "asked", "replied", "cried") for draft in following)
