"""From the words that were heard to the letter that was meant."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property

from tangora.document.cardinals import is_number_word
from tangora.document.casing import Casing, default_casing
from tangora.document.cleaning import clean
from tangora.document.compounds import join_compounds
from tangora.document.context import Context
from tangora.document.figures.choosing import write_figures
from tangora.document.figures.readings import Speech
from tangora.document.fragments import SETTLED, Fragment, padded
from tangora.document.habits import says_punctuation
from tangora.document.headings import write_headings
from tangora.document.layout import lay_out
from tangora.document.letter import Letter, single_words
from tangora.document.lists import number_items
from tangora.document.locales import locale_named
from tangora.document.names import write_names
from tangora.document.reading import CommandReader
from tangora.document.replacements import Replacer
from tangora.document.respelling import respell
from tangora.document.sentences import add_sentence_ends
from tangora.document.slots import default_slots
from tangora.errors import TangoraError
from tangora.language.counting.model import NgramModel
from tangora.lexicon.dictionary import cmudict
from tangora.text.british import american, is_another_word
from tangora.text.commands import COMMANDS, Commands, is_command
from tangora.text.marks import MARKS
from tangora.transcript import Word

STYLES = ("clean", "verbatim")
_TELLING_LETTERS = 4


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
    locale
        "en-US" or "en-GB".
    replacements
        The text to write for each of some spoken phrases.
    own_words
        Spellings that no locale changes.
    """

    def __init__(
        self,
        language_model: NgramModel,
        commands: Commands = COMMANDS,
        casing: Casing | None = None,
        *,
        locale: str = "en-US",
        replacements: Mapping[str, str] | None = None,
        own_words: Iterable[str] = (),
    ) -> None:
        self._context, self._slots = Context(language_model), default_slots()
        self._casing, self._locale = casing or default_casing(), locale_named(locale)
        self._replacer = Replacer(replacements or {})
        self._own_words = frozenset(own_words)
        self._reader = CommandReader(
            self._context, self._slots, commands, self._casing, self._locale
        )

    def format(self, words: Sequence[Word], style: str = "clean") -> Letter:
        """Write down one whole recording.

        Parameters
        ----------
        style
            "clean" drops fillers and obeys "scratch that"; "verbatim" writes them down.
        """
        if style not in STYLES:
            raise TangoraError(f"no style is called {style!r}; there are {' and '.join(STYLES)}")
        plain = [part for word in words for part in _plain_words(word)]
        reading, rivals = self._reader.read(self._replacer.replace(plain))
        meant = reading
        if not says_punctuation([word.token for word in reading]):
            meant = add_sentence_ends(meant, self._context)
        if style == "clean":
            meant = clean(meant)

        # An own word that shares its sound with an everyday one has another token, and stays apart.
        own = {
            w.written
            for w in meant
            if w.written and w.token == w.spoken and not w.written.islower()
        }
        casing = self._casing.with_spellings(sorted(own)) if own else self._casing
        fragments = number_items(self._fragment(meant, rivals, casing))
        speech = Speech(padded(d.token for d in fragments), self._locale, casing, self._context)
        fragments = write_figures(fragments, speech, self._slots)
        fragments = write_headings(fragments, casing, self._locale.is_british)
        if self._locale.is_british:
            fragments = respell(fragments, casing, self._own_words)
        pieces = lay_out(join_compounds(fragments), self._locale)
        return Letter(tuple(words), tuple(reading), tuple(pieces), self._locale.name)

    def name_strangers(self, typed: Sequence[Word]) -> list[Word]:
        """A typed word that nothing knows is a name, unless those that end like it are not."""
        ends_names = cache(self._ends_names)
        return [
            replace(word, written=word.spoken.capitalize())
            if self._is_stranger(word) and ends_names(_ending(word))
            else word
            for word in typed
        ]

    def _is_stranger(self, word: Word) -> bool:
        stem = word.spoken.removesuffix("'s")
        if word.written or not stem.isalpha() or american(stem) in self._context.model.ids:
            return False
        is_listed = stem in self._own_words or stem in self._casing.spellings or stem in cmudict()
        return not (is_listed or self._casing.look_up(stem)[0] != stem or stem in self._reader)

    def _ends_names(self, ending: str) -> bool:
        found = re.findall(f"\n({ending[::-1]}.*)", self._words_backwards)
        alike = [word[::-1] for word in found]
        return 3 * sum(map(self._casing.is_name, alike)) >= len(alike) - 2

    @cached_property
    def _words_backwards(self) -> str:
        """Each on a line, since a search is quick for how a line begins, but not for its end."""
        return "\n".join([*self._context.model.words, ""])[::-1]

    def _fragment(
        self, words: Sequence[Word], rivals: Mapping[Word, str], casing: Casing
    ) -> list[Fragment]:
        tokens = [word.token for word in words]
        cased = write_names(tokens, casing, self._locale)
        fragments = []
        previous = ""
        for place, (word, text) in enumerate(zip(words, cased, strict=True)):
            if word.written is not None and not is_another_word(word.written, tokens, place):
                # "June" may be part of a date and "Okafor" of an address, but "Five" is no number.
                is_plain = word.spoken.isalpha() and len(word.spoken) > 1
                is_plain &= word.token != Replacer.TOKEN and not is_number_word(word.spoken)
                token = word.spoken if is_plain else SETTLED
                fragment = Fragment(token, word.written, (word,), not word.written.islower())
            elif word.token == "<scratch-that>" or previous == "<literal>":
                fragment = Fragment(SETTLED, word.spoken, (word,))
            else:
                fragment = Fragment(
                    word.token, text, (word,), keeps_case=text[1:] != text[1:].lower()
                )
            if rivals and (rival := rivals.get(word)):
                fragment = fragment._replace(
                    alternatives=(MARKS[rival].text if rival in MARKS else rival,)
                )
            fragments.append(fragment)
            previous = word.token
        return fragments


def _ending(word: Word) -> str:
    return word.spoken.removesuffix("'s")[-_TELLING_LETTERS:].replace("ise", "ize")


def _plain_words(word: Word) -> list[Word]:
    """Undo the decoder's guess that `word` is a command."""
    if word.written is None and (is_command(word.token) or " " in word.spoken):
        return [replace(part, token=part.spoken) for part in single_words(word)]
    return [word]
