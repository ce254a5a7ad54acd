"""Which words take a capital inside a sentence.

Most words never do, and most names always do. For the rest, such as "May", "Bill" and "New",
a logistic regression weighs the word and its two neighbours. `tools/train_casing.py` fits it.
"""

import bisect
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np

from tangora.document.cardinals import is_number_word
from tangora.shipped import MODELS
from tangora.storage import Arrays, load_arrays, save_arrays
from tangora.text.commands import is_command
from tangora.text.normalise import cased_sentences

_KIND, _VERSION = "casing model", 1
_OPENS_SENTENCE = {"<open-quote>", "<colon>", "<new-line>", "<new-paragraph>"}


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
        The user's own forms, by their lower case. They overrule the rest.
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
            return form, Kind.LOWER if form == word else Kind.NAME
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
        return word.capitalize() if form == word else form

    def with_spellings(self, forms: Iterable[str]) -> Self:
        """A model that always writes each of `forms`, such as "KubeFlow", in that way."""
        return replace(self, spellings={**self.spellings, **{f.lower(): f for f in forms}})

    def learn_spellings(self, texts: Iterable[str]) -> list[str]:
        """The forms in a user's writing that this model gets wrong, for `with_spellings`.

        A form counts if the user nearly always writes it so. A word that depends on its context,
        such as "Bill", is left to its context.
        """
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for text in texts:
            for sentence in cased_sentences(text):
                for position in telling_positions(sentence):
                    counts[sentence[position].lower()][sentence[position]] += 1
        learned = []
        for word, seen in counts.items():
            (form, times), *_ = seen.most_common(1)
            usual, kind = self.look_up(word)
            is_habit = form != usual and times >= 0.9 * seen.total()
            # One "Quarterly Report" must not capitalise every "quarterly".
            is_chance = times == 1 and form == word.capitalize()
            if is_habit and not is_chance and kind in (Kind.NAME, Kind.LOWER):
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
