"""Which words take a capital inside a sentence.

Most words never do, and most names always do. For the rest, such as "May", "Bill" and "New",
a logistic regression weighs the word and its two neighbours. `tools/recipes/casing.py` fits it.
"""

import bisect
import re
import unicodedata
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np

from tangora.document.cardinals import is_number_word
from tangora.lexicon.dictionary import cmudict
from tangora.shipped import MODELS
from tangora.storage import Arrays, load_arrays, save_arrays
from tangora.text.british import american, has_british_form
from tangora.text.commands import is_command
from tangora.text.normalise import cased_sentences

_KIND, _VERSION = "casing model", 1
_OPENS_SENTENCE = {"<open-quote>", "<colon>", "<new-line>", "<new-paragraph>"}
_LETTERS = re.compile(r"[^\W\d_]+")


class Kind(StrEnum):
    """How a word stands toward capitals."""

    NAME = "N"  # London
    USUALLY_NAME = "U"  # Peter
    SOMETIMES_NAME = "S"  # Bill
    COMMON = "C"  # Street: capitalised only as part of a name
    LOWER = "L"
    NUMBER = "9"


@dataclass(frozen=True)
class Casing:
    """A model of capitals.

    Attributes
    ----------
    forms
        The capitalised form of every word that has one, sorted by its lower case.
    kinds
        The `Kind` of each form, as one character.
    weights
        What each of `features` adds to the log odds of a capital.
    spellings
        The user's own forms, by their spoken token. They overrule the rest.
    """

    forms: Sequence[str] = ()
    kinds: str = ""
    weights: Mapping[str, float] = field(default_factory=dict)
    spellings: Mapping[str, str] = field(default_factory=dict)

    def apply(self, tokens: Sequence[str]) -> list[str]:
        """Write each of `tokens` as it would be in the middle of a sentence."""
        entries = {token: self.look_up(token) for token in {"", *tokens}}
        padded = ["", *tokens, ""]
        written = []
        for position, token in enumerate(tokens):
            form, kind = entries[token]
            if kind in (Kind.USUALLY_NAME, Kind.SOMETIMES_NAME, Kind.COMMON):
                window = padded[position : position + 3]
                present = features(window, [entries[word][1] for word in window])
                if sum(self.weights.get(feature, 0) for feature in present) <= 0:
                    form = token
            written.append(form)
        return written

    def look_up(self, word: str) -> tuple[str, Kind]:
        """The capitalised form of `word`, or `word` if it has none, and its kind."""
        if word in self.spellings:
            form = self.spellings[word]
            return form, Kind.LOWER if form.islower() else Kind.NAME
        if is_number_word(word):
            return word, Kind.NUMBER
        index = bisect.bisect_left(self.forms, word, key=str.lower)
        if index < len(self.forms) and self.forms[index].lower() == word:
            return self.forms[index], Kind(self.kinds[index])
        if word.endswith("'s"):
            form, kind = self.look_up(word[:-2])
            return f"{form}'s", kind
        return word, Kind.LOWER

    def is_name(self, word: str) -> bool:
        return self.look_up(word)[1] in (Kind.NAME, Kind.USUALLY_NAME)

    def may_be_name(self, word: str) -> bool:
        return self.look_up(word)[1] in (Kind.NAME, Kind.USUALLY_NAME, Kind.SOMETIMES_NAME)

    def as_name(self, word: str) -> str:
        """`word` as it is written where it must be a name."""
        form = self.look_up(word)[0]
        return form.capitalize() if form.islower() else form

    def with_spellings(self, forms: Iterable[str]) -> Self:
        """A model that always writes each of `forms`, such as "KubeFlow" or "Zoë", that way."""
        spellings = {_token_of(form): form for form in forms}
        return replace(self, spellings={**self.spellings, **spellings})

    def learn_spellings(self, texts: Iterable[str]) -> list[str]:
        """The forms in a user's writing that this model gets wrong, for `with_spellings`.

        A form counts if the user nearly always writes it so. A word that depends on its context,
        such as "Bill", is left to its context. A British spelling counts if it is the only one.
        """
        learned, forms = [], written_forms(texts)
        for word, seen in forms.items():
            (form, times), *_ = seen.most_common(1)
            usual, kind = self.look_up(word)
            is_habit = form != usual and times >= 0.9 * seen.total()
            # One "Quarterly Report" must not capitalise every "quarterly".
            is_chance = times == 1 and form == word.capitalize()
            is_fixed = kind in (Kind.NAME, Kind.LOWER) or not form.isascii()
            if (is_habit and is_fixed and not is_chance) or _token_of(form) not in forms:
                learned.append(form)
        return sorted(learned)

    def save(self, path: Path) -> None:
        texts = {"forms": self.forms, "kinds": [self.kinds], "features": self.weights}
        arrays: Arrays = {
            name: np.frombuffer("\n".join(lines).encode(), np.uint8)
            for name, lines in texts.items()
        }
        arrays["weights"] = np.array(list(self.weights.values()), np.float16)
        save_arrays(path, _KIND, _VERSION, arrays)

    @classmethod
    def load(cls, path: Path) -> Self:
        arrays, _ = load_arrays(path, _KIND, _VERSION)
        forms, kinds, names = (
            arrays[name].tobytes().decode() for name in ("forms", "kinds", "features")
        )
        weights = zip(names.splitlines(), arrays["weights"].tolist(), strict=True)
        return cls(forms.splitlines(), kinds, dict(weights))


@cache
def default_casing() -> Casing:
    """The model that comes with the package."""
    return Casing.load(MODELS / "casing" / "casing.safetensors")


def features(window: Sequence[str], kinds: Sequence[Kind]) -> list[str]:
    """What is known of the middle one of three words."""
    (left, word, right), (left_kind, kind, right_kind) = window, kinds
    return [
        subject + neighbour
        for subject in (word.removesuffix("'s"), kind.value)
        for neighbour in ("", f"<{left}", f">{right}", f"<{left_kind}", f">{right_kind}")
    ]


def telling_positions(sentence: Sequence[str]) -> Iterator[int]:
    """The words of a cased sentence whose case is their own, not their position's or a title's."""
    words = [token for token in sentence if not is_command(token)]
    if len(words) > 3 and sum(map(str.islower, words)) < 0.3 * len(words):
        return
    started = False
    for position, token in enumerate(sentence):
        if is_command(token):
            started = started and token not in _OPENS_SENTENCE
        elif started:
            yield position
        else:
            started = True


def written_forms(texts: Iterable[str]) -> dict[str, Counter[str]]:
    """How often each spoken token is written in each way, accents included.

    Only `telling_positions` count, but an accent tells wherever it stands.

    Examples
    --------
    >>> written_forms(["Zoë met Zoë."])
    {'zoe': Counter({'Zoë': 2}), 'met': Counter({'met': 1})}
    """
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for text in texts:
        originals = _accented_words(text)
        for sentence in cased_sentences(text):
            telling = set(telling_positions(sentence))
            for position, token in enumerate(sentence):
                form = _restore_accents(token, originals)
                if position in telling:
                    counts[token.lower()][form] += 1
                elif form != token:
                    counts[token.lower()][_likely_case(form, token.lower())] += 1
    return dict(counts)


def _accented_words(text: str) -> dict[str, deque[str]]:
    """For each word that has accents somewhere in `text`, all of its occurrences in order."""
    words = [] if text.isascii() else _LETTERS.findall(unicodedata.normalize("NFC", text))
    plain = {word: _without_accents(word) for word in set(words)}
    originals: dict[str, deque[str]] = {plain[w]: deque() for w in plain if plain[w] != w}
    for word in words:
        if plain[word] in originals:
            originals[plain[word]].append(word)
    return originals


def _restore_accents(token: str, originals: Mapping[str, deque[str]]) -> str:
    def next_original(word: re.Match[str]) -> str:
        waiting = originals.get(word[0])
        return waiting.popleft() if waiting else word[0]

    return _LETTERS.sub(next_original, token) if originals and not is_command(token) else token


def _token_of(form: str) -> str:
    """The token of "colour" is "color". But "Grey" is a name, and "cheque" only one sense."""
    token = _without_accents(form).lower()
    return american(token) if form.islower() and has_british_form(american(token)) else token


def _without_accents(word: str) -> str:
    return word if word.isascii() else " ".join(next(cased_sentences(word), [word]))


def _likely_case(form: str, token: str) -> str:
    """`form` without the capitals that it may owe to its position: "Café", but not "Zoë"."""
    if token in cmudict() and not default_casing().may_be_name(token):
        return form.lower()
    return form.title() if form.isupper() else form
