"""From the words that were heard to the letter that was meant."""

from collections.abc import Sequence
from functools import partial

from tangora.document.cardinals import is_number_word
from tangora.document.casing import Casing, default_casing
from tangora.document.cleaning import clean
from tangora.document.context import Context
from tangora.document.dates import write_weekday
from tangora.document.drafts import SETTLED, Draft, Rule, rewrite
from tangora.document.identifiers import write_lettered
from tangora.document.layout import lay_out
from tangora.document.letter import Letter
from tangora.document.names import write_names
from tangora.document.numbers import write_number
from tangora.document.reading import CommandReader, says_punctuation
from tangora.document.sentences import add_sentence_ends
from tangora.document.short_forms import write_short_form
from tangora.document.spelling import write_address, write_spelled
from tangora.document.streets import write_house_number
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

        # An own word that shares its sound with an everyday one has another token, and stays apart.
        own = {word.written for word in meant if word.written and word.token == word.spoken}
        casing = self._casing.with_spellings(sorted(own))
        rules: list[Rule] = [
            partial(write_address, casing),
            partial(write_house_number, casing),
            write_short_form,
            write_number,
            write_lettered,
            write_weekday,
            partial(write_spelled, casing),
        ]
        drafts = rewrite(_draft(meant, casing), rules)
        return Letter(tuple(words), tuple(reading), tuple(lay_out(drafts)))


def _draft(words: Sequence[Word], casing: Casing) -> list[Draft]:
    cased = write_names([word.token for word in words], casing)
    drafts = []
    previous = ""
    for word, text in zip(words, cased, strict=True):
        if word.written is not None:
            # "June" may be part of a date and "Okafor" of an address, but "Five" is no number.
            is_plain = word.spoken.isalpha() and len(word.spoken) > 1
            token = word.spoken if is_plain and not is_number_word(word.spoken) else SETTLED
            draft = Draft(token, word.written, (word,), not word.written.islower())
        elif word.token == "<scratch-that>" or previous == "<literal>":
            draft = Draft(SETTLED, word.spoken, (word,))
        elif word.token in MONTHS and text.islower():  # the "may" of "may first" is no month
            draft = Draft(SETTLED, text, (word,))
        else:
            draft = Draft(word.token, text, (word,), keeps_case=text[1:] != text[1:].lower())
        drafts.append(draft)
        previous = word.token
    return drafts
