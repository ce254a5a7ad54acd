"""How one user speaks and writes."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass

from tangora.document.context import Context
from tangora.document.letter import Letter
from tangora.editing.voice.sounds import Sound
from tangora.lexicon.phones import Baseform
from tangora.search.vocabulary import Entry
from tangora.text.commands import Commands
from tangora.transcript import Word


@dataclass(frozen=True)
class Conventions:
    """
    Attributes
    ----------
    format
        As `Formatter.format`.
    commands, edits
        The ways to say what the formatter obeys, and what the interpreter does.
    spellings
        The user's own words, by how they are said.
    replacements
        The user's own phrases, such as "select committee", which are never commands.
    context
        The language model.
    alikes
        As `Alikes.of`.
    """

    format: Callable[[Sequence[Word], str], Letter]
    pronounce: Callable[[str], Sequence[Baseform]]
    commands: Commands
    edits: Commands
    spellings: Mapping[str, str]
    replacements: Collection[str]
    context: Context
    alikes: Callable[[Sound], Sequence[tuple[Entry, float]]]
