"""What each punctuation command writes, and what part it plays in a sentence."""

from typing import NamedTuple


class Mark(NamedTuple):
    text: str
    joins_left: bool = True
    joins_right: bool = False


MARKS = {
    "<period>": Mark("."),
    "<comma>": Mark(","),
    "<question-mark>": Mark("?"),
    "<exclamation-point>": Mark("!"),
    "<colon>": Mark(":"),
    "<semicolon>": Mark(";"),
    "<ellipsis>": Mark("..."),
    "<close-quote>": Mark('"'),
    "<close-single-quote>": Mark("'"),
    "<close-parenthesis>": Mark(")"),
    "<close-bracket>": Mark("]"),
    "<percent-sign>": Mark("%"),
    "<cent-sign>": Mark("¢"),
    "<degree-sign>": Mark("°"),
    "<trademark-sign>": Mark("™"),
    "<asterisk>": Mark("*"),
    "<open-quote>": Mark('"', joins_left=False, joins_right=True),
    "<open-single-quote>": Mark("'", joins_left=False, joins_right=True),
    "<open-parenthesis>": Mark("(", joins_left=False, joins_right=True),
    "<open-bracket>": Mark("[", joins_left=False, joins_right=True),
    "<number-sign>": Mark("#", joins_left=False, joins_right=True),
    "<dollar-sign>": Mark("$", joins_left=False, joins_right=True),
    "<pound-sign>": Mark("£", joins_left=False, joins_right=True),
    "<euro-sign>": Mark("€", joins_left=False, joins_right=True),
    "<minus-sign>": Mark("-", joins_left=False, joins_right=True),
    "<plus-sign>": Mark("+", joins_left=False, joins_right=True),
    "<hyphen>": Mark("-", joins_right=True),
    "<dash>": Mark("—", joins_right=True),
    "<slash>": Mark("/", joins_right=True),
    "<backslash>": Mark("\\", joins_right=True),
    "<at-sign>": Mark("@", joins_right=True),
    "<underscore>": Mark("_", joins_right=True),
    "<apostrophe>": Mark("'", joins_right=True),
    "<ampersand>": Mark("&", joins_left=False),
    "<equals-sign>": Mark("=", joins_left=False),
    "<section-sign>": Mark("§", joins_left=False),
    "<paragraph-sign>": Mark("¶", joins_left=False),
    "<copyright-sign>": Mark("©", joins_left=False),
}
BREAKS = {"<new-line>": "\n", "<new-paragraph>": "\n\n"}
ITEMS = frozenset({"<bullet>", "<numbered-item>"})

SENTENCE_ENDS = frozenset({"<period>", "<question-mark>", "<exclamation-point>"})
CLAUSE_ENDS = SENTENCE_ENDS | {"<comma>", "<colon>", "<semicolon>", "<dash>", "<ellipsis>"}
CLOSERS = frozenset(token for token in MARKS if token.startswith("<close-"))
