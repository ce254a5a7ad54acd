"""Spoken punctuation and commands: each one's token, and the ways to say it."""

from collections.abc import Mapping

Commands = Mapping[str, tuple[str, ...]]

COMMANDS: Commands = {
    "<period>": ("period", "full stop"),
    "<comma>": ("comma",),
    "<question-mark>": ("question mark",),
    "<exclamation-point>": ("exclamation point", "exclamation mark"),
    "<colon>": ("colon",),
    "<semicolon>": ("semicolon",),
    "<hyphen>": ("hyphen",),
    "<dash>": ("dash",),
    "<ellipsis>": ("ellipsis", "dot dot dot"),
    "<open-quote>": ("open quote", "begin quote"),
    "<close-quote>": ("close quote", "end quote"),
    "<open-parenthesis>": ("open parenthesis", "open paren", "left parenthesis"),
    "<close-parenthesis>": ("close parenthesis", "close paren", "right parenthesis"),
    "<slash>": ("slash", "forward slash"),
    "<at-sign>": ("at sign",),
    "<ampersand>": ("ampersand",),
    "<new-line>": ("new line",),
    "<new-paragraph>": ("new paragraph",),
    "<cap>": ("cap",),
    "<all-caps>": ("all caps",),
    "<no-caps>": ("no caps",),
    "<no-space>": ("no space",),
    "<numeral>": ("numeral",),
    "<scratch-that>": ("scratch that",),
    "<literal>": ("literal",),
    "<spell>": ("spell",),
}


def is_command(token: str) -> bool:
    return token in COMMANDS
