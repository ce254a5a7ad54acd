"""From the words that were heard to the letter that was meant."""

from collections.abc import Sequence
from functools import partial

from tangora.document.casing import Casing, default_casing
from tangora.document.cleaning import clean
from tangora.document.context import Context
from tangora.document.drafts import SETTLED, Draft, rewrite
from tangora.document.layout import lay_out
from tangora.document.letter import Letter
from tangora.document.names import write_names
from tangora.document.numbers import write_number
from tangora.document.reading import CommandReader, says_punctuation
from tangora.document.sentences import add_sentence_ends
from tangora.document.spelling import write_address, write_spelled
from tangora.document.wordlists import MONTHS
from tangora.errors import TangoraError
from tangora.language.ngram import NgramModel
from tangora.text.commands import COMMANDS, Commands
from tangora.transcript import Word

STYLES = ("clean", "verbatim")


class Formatter:
    """Writes letters. It keeps no state between them, so threads may share one.

    Parameters
    ----------
    language_model
        Tells commands from words, and finds sentence ends. It should be a model of running text
        even if the decoder used none.
    commands
        The ways to say each command; see `tangora.text.commands.read_commands`.
    casing
        The model of capitals; by default, the one that comes with the package.
    """

    def __init__(
        self,
        language_model: NgramModel,
        commands: Commands = COMMANDS,
        casing: Casing | None = None,
    ) -> None:
        self._context = Context(language_model)
        self._casing = casing or default_casing()
        self._reader = CommandReader(self._context, commands, self._casing)

    def format(self, words: Sequence[Word], style: str = "clean") -> Letter:
        """Write down one whole recording.

        Parameters
        ----------
        style
            "clean" drops fillers and obeys "scratch that"; "verbatim" writes them down.
        """
        if style not in STYLES:
            raise TangoraError(f"no style is called {style!r}; there are {' and '.join(STYLES)}")
        reading = self._reader.read(words)
        meant = reading
        if not says_punctuation([word.token for word in reading]):
            meant = add_sentence_ends(meant, self._context)
        if style == "clean":
            meant = clean(meant)

        address, spelled = (partial(rule, self._casing) for rule in (write_address, write_spelled))
        drafts = rewrite(self._draft(meant), [address, write_number, spelled])
        return Letter(tuple(words), tuple(reading), tuple(lay_out(drafts)))

    def _draft(self, words: Sequence[Word]) -> list[Draft]:
        cased = write_names([word.token for word in words], self._casing)
        drafts = []
        previous = ""
        for word, text in zip(words, cased, strict=True):
            if word.written is not None:
                draft = Draft(SETTLED, word.written, (word,), not word.written.islower())
            elif word.token == "<scratch-that>" or previous == "<literal>":
                draft = Draft(SETTLED, word.spoken, (word,))
            elif word.token in MONTHS and text.islower():  # the "may" of "may first" is no month
                draft = Draft(SETTLED, text, (word,))
            else:
                draft = Draft(word.token, text, (word,), keeps_case=text[1:] != text[1:].lower())
            drafts.append(draft)
            previous = word.token
        return drafts
