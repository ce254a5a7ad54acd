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
    "<bullet>": ("bullet point", "new bullet", "new bullet point", "next bullet", "bullet"),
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

# These count only between long pauses, and so have no token in the language model.
PAGE_EDITS: Commands = {
    "<new-draft>": ("new draft",),
    "<copy-that>": ("copy that",),
    "<what-can-i-say>": ("what can i say",),
}
EDITS: Commands = {
    "<select>": ("select",),
    "<through>": ("through",),
    "<correct>": ("correct",),
    "<correct-that>": ("correct that",),
    "<choose>": ("choose",),
    "<spell-that>": ("spell that",),
    "<replace>": ("replace",),
    "<with>": ("with",),
    "<insert-before>": ("insert before",),
    "<insert-after>": ("insert after",),
    "<go-to-end>": ("go to end", "go to the end"),
    "<go-to-start>": ("go to start", "go to the start"),
    "<delete>": ("delete",),
    "<delete-that>": ("delete that",),
    "<delete-last-word>": ("delete last word", "delete the last word"),
    "<delete-last-words>": ("delete last", "delete the last"),
    "<delete-last-sentence>": ("delete last sentence", "delete the last sentence"),
    "<undo-that>": ("undo that",),
    "<redo-that>": ("redo that",),
    "<go-to-sleep>": ("go to sleep",),
    "<wake-up>": ("wake up",),
    **PAGE_EDITS,
}

_PHRASE = re.compile(r"[a-z']+( [a-z']+)*")


def is_command(token: str) -> bool:
    return token in COMMANDS


def read_commands(path: Path, usual: Commands = COMMANDS) -> Commands:
    """Read a user's changes to `COMMANDS`, or to `EDITS`, from the TOML file that has both.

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

    given = {}
    for name, setting in settings.items():
        token = f"<{'-'.join(name.lower().split())}>"
        if token not in COMMANDS and token not in EDITS:
            known = ", ".join(command.strip("<>") for command in {**COMMANDS, **EDITS})
            raise TangoraError(f"{path}: no command is called {name!r}; there are {known}")
        if setting is not True:
            given[token] = _phrases(setting, f"{path}: {name}")

    # "Delete that" may be someone's own way to say "scratch that".
    taken = {phrase for phrases in given.values() for phrase in phrases}
    edits = {token: tuple(p for p in said if p not in taken) for token, said in EDITS.items()}
    commands = {**COMMANDS, **edits, **given}
    meanings: dict[str, str] = {}
    for token, phrases in commands.items():
        for phrase in phrases:
            if meanings.setdefault(phrase, token) != token:
                both = f"{meanings[phrase].strip('<>')} and {token.strip('<>')}"
                raise TangoraError(f"{path}: {phrase!r} would mean both {both}")
    return {token: commands[token] for token in usual}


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
