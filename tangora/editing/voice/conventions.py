"""How one user speaks and writes."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass

from tangora.document.letter import Letter
from tangora.lexicon.phones import Baseform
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
    hidden_seconds
        A word's times reach into the silence around it, so a pause seems shorter by this much.
    """

    format: Callable[[Sequence[Word], str], Letter]
    pronounce: Callable[[str], Sequence[Baseform]]
    commands: Commands
    edits: Commands
    spellings: Mapping[str, str]
    replacements: Collection[str]
    hidden_seconds: float
