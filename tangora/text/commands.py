"""Spoken punctuation and commands: each one's token, and the ways to say it."""

import re
import tomllib
from collections.abc import Mapping
from pathlib import Path

from tangora.errors import TangoraError
from tangora.textfiles import read_text

Commands = Mapping[str, tuple[str, ...]]

# Every word here is in CMUdict, which lacks "semicolon", "ellipsis" and "paren".
COMMANDS: Commands = {
    "<period>": ("period", "full stop"),
    "<comma>": ("comma",),
    "<question-mark>": ("question mark",),
    "<exclamation-point>": ("exclamation point", "exclamation mark"),
    "<colon>": ("colon",),
    "<semicolon>": ("semi colon",),
    "<hyphen>": ("hyphen",),
    "<dash>": ("dash",),
    "<ellipsis>": ("dot dot dot",),
    "<open-quote>": ("open quote", "begin quote"),
    "<close-quote>": ("close quote", "end quote"),
    "<open-parenthesis>": ("open parenthesis", "left parenthesis"),
    "<close-parenthesis>": ("close parenthesis", "right parenthesis"),
    "<open-bracket>": ("open bracket", "left bracket"),
    "<close-bracket>": ("close bracket", "right bracket"),
    "<apostrophe>": ("apostrophe",),
    "<slash>": ("slash", "forward slash"),
    "<at-sign>": ("at sign",),
    "<ampersand>": ("ampersand",),
    "<underscore>": ("underscore",),
    "<asterisk>": ("asterisk",),
    "<number-sign>": ("number sign", "hash sign"),
    "<dollar-sign>": ("dollar sign",),
    "<percent-sign>": ("percent sign",),
    "<plus-sign>": ("plus sign",),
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
