"""Spoken punctuation and commands: each one's token, and the ways to say it."""

import re
import tomllib
from collections.abc import Mapping
from pathlib import Path

from tangora.errors import TangoraError
from tangora.textfiles import read_text

Commands = Mapping[str, tuple[str, ...]]

COMMANDS: Commands = {
    "<period>": ("period", "full stop"),
    "<comma>": ("comma",),
    "<question-mark>": ("question mark",),
    "<exclamation-point>": ("exclamation point", "exclamation mark"),
    "<colon>": ("colon",),
    "<semicolon>": ("semi colon",),
    "<hyphen>": ("hyphen",),
    "<dash>": ("dash",),
    "<ellipsis>": ("dot dot dot", "ellipsis"),
    "<open-quote>": ("open quote", "begin quote", "open quotes", "quote", "open inverted commas"),
    "<close-quote>": (
        "close quote",
        "end quote",
        "close quotes",
        "unquote",
        "close inverted commas",
    ),
    "<open-single-quote>": ("open single quote", "begin single quote"),
    "<close-single-quote>": ("close single quote", "end single quote"),
    "<open-parenthesis>": (
        "open parenthesis",
        "left parenthesis",
        "open parentheses",
        "open paren",
        "left paren",
        "open brackets",
    ),
    "<close-parenthesis>": (
        "close parenthesis",
        "right parenthesis",
        "close parentheses",
        "close paren",
        "right paren",
        "close brackets",
    ),
    "<open-bracket>": ("open square bracket", "open bracket", "left bracket"),
    "<close-bracket>": ("close square bracket", "close bracket", "right bracket"),
    "<apostrophe>": ("apostrophe",),
    "<slash>": ("slash", "forward slash"),
    "<backslash>": ("back slash",),
    "<at-sign>": ("at sign",),
    "<ampersand>": ("ampersand",),
    "<underscore>": ("underscore",),
    "<asterisk>": ("asterisk",),
    "<number-sign>": ("number sign", "hash sign"),
    "<dollar-sign>": ("dollar sign",),
    "<pound-sign>": ("pound sterling sign", "pound sign"),
    "<euro-sign>": ("euro sign",),
    "<cent-sign>": ("cent sign",),
    "<percent-sign>": ("percent sign",),
    "<degree-sign>": ("degree sign",),
    "<plus-sign>": ("plus sign",),
    "<minus-sign>": ("minus sign",),
    "<equals-sign>": ("equals sign", "equal sign"),
    "<section-sign>": ("section sign", "section symbol"),
    "<paragraph-sign>": ("paragraph sign",),
    "<copyright-sign>": ("copyright sign",),
    "<trademark-sign>": ("trademark sign",),
    "<new-line>": ("new line", "next line"),
    "<new-paragraph>": ("new paragraph", "next paragraph"),
    "<tab>": ("tab key",),
    "<bullet>": ("bullet point", "new bullet", "next bullet", "bullet"),
    "<numbered-item>": ("numbered item", "next number"),
    "<cap>": ("cap",),
    "<all-caps>": ("all caps",),
    "<no-caps>": ("no caps",),
    "<caps-on>": ("caps on",),
    "<caps-off>": ("caps off",),
    "<all-caps-on>": ("all caps on",),
    "<all-caps-off>": ("all caps off",),
    "<no-caps-on>": ("no caps on",),
    "<no-caps-off>": ("no caps off",),
    "<cap-that>": ("cap that",),
    "<all-caps-that>": ("all caps that",),
    "<no-caps-that>": ("no caps that",),
    "<no-space>": ("no space",),
    "<numeral>": ("numeral",),
    "<scratch-that>": ("scratch that",),
    "<literal>": ("literal",),
    "<spell>": ("spell",),
}

_PHRASE = re.compile(r"[a-z']+( [a-z']+)*")


def is_command(token: str) -> bool:
    return token in COMMANDS


def read_commands(path: Path) -> Commands:
    """Read a user's changes to the commands from a TOML file.

    Each line names a command and gives every way to say it. A command that the file does not
    name keeps its usual phrases; one that is turned off stays in the result, with none::

        period = "full stop"
        scratch-that = ["scratch that", "strike that"]
        cap = false
    """
    try:
        settings = tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise TangoraError(f"{path}: not valid TOML: {error}") from None

    commands = dict(COMMANDS)
    for name, setting in settings.items():
        token = f"<{'-'.join(name.lower().split())}>"
        if not is_command(token):
            known = ", ".join(command.strip("<>") for command in COMMANDS)
            raise TangoraError(f"{path}: no command is called {name!r}; there are {known}")
        if setting is not True:
            commands[token] = _phrases(setting, f"{path}: {name}")

    meanings: dict[str, str] = {}
    for token, phrases in commands.items():
        for phrase in phrases:
            if meanings.setdefault(phrase, token) != token:
                both = f"{meanings[phrase].strip('<>')} and {token.strip('<>')}"
                raise TangoraError(f"{path}: {phrase!r} would mean both {both}")
    return commands


def _phrases(setting: object, where: str) -> tuple[str, ...]:
    if setting is False:
        return ()
    phrases = []
    for entry in setting if isinstance(setting, list) else [setting]:
        if not isinstance(entry, str):
            raise TangoraError(f"{where}: give a phrase in quotes, a list of them, or false")
        phrase = " ".join(entry.lower().replace("’", "'").split())
        if not _PHRASE.fullmatch(phrase):
            raise TangoraError(f"{where}: write {entry!r} as it is said, in plain words")
        phrases.append(phrase)
    return tuple(dict.fromkeys(phrases))
