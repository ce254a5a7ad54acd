"""Train the model of capitals, and measure it on held-out text.

    python -m tools.recipes.casing DATA TEXT [--products FILE]...

TEXT is what `tools.recipes.text` wrote. Word lists say which words can be names at all, and the
cased text says when they are. Train the trigram first: each of its words needs a form.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, pairwise
from pathlib import Path

import click
import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from corpora import letter_phrases, word_lists
from corpora.prepared import as_cased_text, read_prepared
from corpora.reserved import read_reserved
from corpora.text import TARGETS, read_documents
from tangora.document.casing import Casing, Kind, features, telling_positions
from tangora.document.names import write_names
from tangora.document.wordlists import DETERMINERS, FUNCTION_WORDS
from tangora.language.files import default_language_model
from tangora.lexicon.dictionary import cmudict
from tangora.shipped import MODELS
from tangora.text.normalise import cased_sentences, spoken_words
from tangora.text.tokens import Text
from tools.recipes.text_options import text_options

EVERYDAY, OFFICIAL = ("mail", "everyday"), ("letters", "memos", "speeches")

_N_FILLINGS, _WIKIPEDIA_ONE_IN = 60, 24
_MOST_EXAMPLES_A_WORD = 1500
_FIXED_PHRASE_LOG_ODDS = 12.0
# A stray capital on a common noun looks worse than a missing one.
_RELUCTANCE_LOG_ODDS = -1.0
_OFFICIAL_ONLY, _OWNING = "official ", "'s"

Sentence = list[str]
Window = tuple[str, str, str]


@dataclass
class Usage:
    """How one word was written inside sentences."""

    everyday: Counter[str] = field(default_factory=Counter)
    official: Counter[str] = field(default_factory=Counter)
    encyclopedic: Counter[str] = field(default_factory=Counter)
    capitals_after_determiner: int = 0

    def is_official_habit(self, word: str) -> bool:
        """Officials write "the Government" and "our Embassy". Nobody writes "the Peter"."""
        capitals = self.official.total() - self.official[word]
        return self.capitals_after_determiner > 0.15 * capitals


@dataclass(frozen=True)
class CasedLists:
    ordinary: set[str]
    rare: set[str]
    names: dict[str, str]

    @classmethod
    def read(cls, scowl: Path, products: Iterable[Path]) -> "CasedLists":
        def listed(size: int) -> list[str]:
            parts = ("english", "american", "british")
            return sorted(w for part in parts for w in word_lists.scowl(scowl, f"{part}-*", size))

        ordinary = {word for word in listed(50) if word.islower()}
        ordinary |= {
            token for word in ordinary if not word.isascii() for token in spoken_words(word)
        }
        medical = [*word_lists.medical_words(), *word_lists.medicines()]
        rare = {word for word in (*listed(80), *medical) if word.islower()}
        # The other lists would make a name of any word, and the census has no "McDonald".
        others = *word_lists.personal_names(), *word_lists.places(), *medical
        names = {form.lower(): _title(form.lower()) for form in others if not form.islower()}
        names |= {
            form.lower(): form for form in word_lists.products(products) if not form.islower()
        }
        names = {word: form for word, form in names.items() if word not in rare}
        # Where a word has several forms, the one with the fewest capitals is the name.
        forms = sorted((w for w in listed(70) if not w.islower()), key=_n_capitals, reverse=True)
        return cls(ordinary, rare, names | {form.lower(): form for form in forms})


def _n_capitals(form: str) -> int:
    return sum(map(str.isupper, form))


def read_held_out(data: Path, source: str) -> list[Sentence]:
    documents = read_documents(data, source, "dev")
    return [sentence for document in documents for sentence in cased_sentences(document.text)]


def windows(sentences: Iterable[Sentence]) -> Iterator[Window]:
    for sentence in sentences:
        padded = ["", *sentence, ""]
        for position in telling_positions(sentence):
            yield padded[position], padded[position + 1], padded[position + 2]


def count_usage(
    everyday: list[Sentence], official: list[Sentence], encyclopedia: Text
) -> dict[str, Usage]:
    usages: dict[str, Usage] = defaultdict(Usage)
    for _, form, _ in windows(everyday):
        usages[form.lower()].everyday[form] += 1
    for left, form, _ in windows(official):
        usage = usages[form.lower()]
        usage.official[form] += 1
        usage.capitals_after_determiner += not form.islower() and left.lower() in DETERMINERS
    # It is too large for `windows`, so only the first word of a sentence is passed over.
    counts = np.bincount(np.delete(encyclopedia.tokens, encyclopedia.bounds[:-1]))
    for form, count in zip(encyclopedia.words, counts.tolist(), strict=False):
        if count:
            usages[form.lower()].encyclopedic[form] += count
    return usages


def classify(word: str, usage: Usage, lists: CasedLists) -> tuple[str, Kind]:
    """The capitalised form of `word`, and when it is used."""
    seen = usage.everyday + usage.official
    if word not in lists.ordinary:  # titles and institutions give any ordinary word a capital
        seen += usage.encyclopedic
    capitalised = Counter({form: n for form, n in seen.items() if form != word})
    share = capitalised.total() / seen.total() if seen else 0.0
    listed = lists.names.get(word)

    if word not in lists.ordinary:
        if seen.total() >= (5 if listed else 1) and share < 0.5:
            return word, Kind.LOWER
        if not listed and word in lists.rare and not (share > 0.8 and seen.total() >= 3):
            return word, Kind.LOWER
        # Telegrams put names in capitals, so one sighting must not overrule the list.
        if capitalised.total() >= 5 or (capitalised and not listed and len(word) < 6):
            return capitalised.most_common(1)[0][0], Kind.NAME
        if not (listed or capitalised or word in cmudict()):
            return word, Kind.LOWER
        return listed or (word.upper() if _is_said_as_letters(word) else _title(word)), Kind.NAME

    if word in FUNCTION_WORDS - {"may", "will"} or len(word) == 1:
        return word, Kind.LOWER
    if usage.is_official_habit(word) and (usage.everyday.total() >= 5 or not listed):
        share = 1 - (usage.everyday[word] + 1) / (usage.everyday.total() + 1)
    if listed and not listed.isupper():
        return listed, Kind.USUALLY_NAME if share > 0.6 else Kind.SOMETIMES_NAME
    if capitalised.total() >= 10:
        form = capitalised.most_common(1)[0][0]
        if not form.isupper() or share > 0.9:
            return form, Kind.COMMON
    return word, Kind.LOWER


def _title(word: str) -> str:
    for prefix in ("mc", "o'", "d'"):
        if word.startswith(prefix):
            return prefix.capitalize() + word.removeprefix(prefix).capitalize()
    return word.capitalize()


def _is_said_as_letters(word: str) -> bool:
    lexicon = cmudict()
    if word not in lexicon or not word.isalpha():
        return False
    return b"".join(lexicon[f"{letter}."][0] for letter in word) in lexicon[word]


def list_forms(usages: dict[str, Usage], lists: CasedLists) -> Casing:
    entries = {}
    in_phrases = {word.removesuffix(_OWNING) for word in chain(*letter_phrases.proper_phrases())}
    vocabulary = {word.removesuffix("'s") for word in default_language_model().words}
    for word in sorted({*cmudict(), *vocabulary}):
        # Possessives follow their stems; other stops and hyphens never reach the formatter.
        if word == "u.s." or (word.replace("'", "").isalpha() and not word.endswith("'s")):
            form, kind = classify(word, usages.get(word, Usage()), lists)
            if word.capitalize() in in_phrases and (kind is Kind.LOWER or form.isupper()):
                form, kind = word.capitalize(), Kind.COMMON
            if form != word and form.lower() == word:
                entries[form] = kind
    return Casing(list(entries), "".join(entries.values()))


def fit_weights(
    casing: Casing, usages: dict[str, Usage], everyday: list[Sentence], official: list[Sentence]
) -> dict[str, float]:
    kinds = defaultdict(lambda: Kind.LOWER, {w: casing.look_up(w)[1] for w in usages})
    doubtful = {w for w, k in kinds.items() if k not in (Kind.NAME, Kind.LOWER, Kind.NUMBER)}
    habits = {
        word
        for word in doubtful
        if kinds[word] is Kind.COMMON
        or (kinds[word] is Kind.SOMETIMES_NAME and usages[word].is_official_habit(word))
    }
    examples: dict[str, list[tuple[Window, bool]]] = defaultdict(list)
    for sentences, words in ((everyday, doubtful), (official, doubtful - habits)):
        for window in windows(sentences):
            if window[1].lower() in words and not window[1].isupper():
                examples[window[1].lower()].append((window, sentences is official))

    rows, labels = [], []
    generator = random.Random(0)
    for word, found in examples.items():
        limit = _MOST_EXAMPLES_A_WORD * (10 if word in ("may", "march", "will", "new") else 1)
        for window, is_official in generator.sample(found, min(len(found), limit)):
            lowered = [token.lower() for token in window]
            present = features(lowered, [kinds[token] for token in lowered])
            # To officials "Ball" is a colleague. This feature takes the blame, and is not kept.
            if is_official and usages[word].everyday[word] >= 2:
                present.append(f"{_OFFICIAL_ONLY}{word}")
            rows.append(dict.fromkeys(present, 1))
            labels.append(window[1] != word)
    vectoriser = DictVectorizer()
    matrix = vectoriser.fit_transform(rows)
    matrix.indices, matrix.indptr = matrix.indices.astype("i4"), matrix.indptr.astype("i4")
    regression = LogisticRegression(
        l1_ratio=1, solver="liblinear", fit_intercept=False, tol=1e-3, random_state=0
    ).fit(matrix, labels)
    fitted = zip(vectoriser.feature_names_, regression.coef_[0].tolist(), strict=True)
    weights = {
        name: weight
        for name, weight in fitted
        if abs(weight) > 0.05 and not name.startswith(_OFFICIAL_ONLY)
    }
    weights[Kind.COMMON] = weights.get(Kind.COMMON, 0) + _RELUCTANCE_LOG_ODDS

    listed = (pairwise(map(str.lower, phrase)) for phrase in letter_phrases.proper_phrases())
    for first, second in chain(fixed_phrases(everyday + official, kinds), *listed):
        weights[f"{first.removesuffix(_OWNING)}>{second}"] = _FIXED_PHRASE_LOG_ODDS
        weights[f"{second.removesuffix(_OWNING)}<{first}"] = _FIXED_PHRASE_LOG_ODDS
    return weights


def fixed_phrases(sentences: list[Sentence], kinds: dict[str, Kind]) -> list[tuple[str, str]]:
    """Pairs such as "United Nations", whose capitals are more than an official's habit."""
    seen: Counter[tuple[str, str]] = Counter()
    capitalised: Counter[tuple[str, str]] = Counter()
    for _, first, second in windows(sentences):
        pair = first.lower(), second.lower()
        if kinds[pair[0]] not in (Kind.NAME, Kind.LOWER) and kinds[pair[1]] is not Kind.LOWER:
            seen[pair] += 1
            capitalised[pair] += first.istitle() and second.istitle()
    return [pair for pair, n in capitalised.items() if n >= 25 and n >= 0.95 * seen[pair]]


def error_percent(casing: Casing, sentences: list[Sentence]) -> float:
    """Of the words inside sentences, those whose first letter gets the wrong case."""
    wrong = total = 0
    for sentence in sentences:
        written = write_names([token.lower() for token in sentence], casing)
        for position in telling_positions(sentence):
            wrong += written[position][0].isupper() != sentence[position][0].isupper()
            total += 1
    return 100 * wrong / total


@click.command(help=__doc__)
@text_options
@click.option(
    "--output", type=click.Path(path_type=Path), default=MODELS / "casing" / "casing.safetensors"
)
def main(
    data: Path,
    text: Path,
    products: tuple[Path, ...],
    reserve: tuple[Path, ...],
    scowl: Path,
    output: Path,
) -> None:
    def read(sources: Iterable[str]) -> list[str]:
        return [line for source in sources for line in read_prepared(text, source)]

    reserved, wikipedia = read_reserved(data, reserve), read(["wikipedia"])
    filled = letter_phrases.phrases(_N_FILLINGS, 0, letter_phrases.TWO_SENSES)
    phrases = (line for line in filled if line.split() not in reserved)
    everyday = list(as_cased_text([*read(EVERYDAY), *phrases]))
    official = list(as_cased_text([*read(OFFICIAL), *wikipedia[::_WIKIPEDIA_ONE_IN]]))
    usages = count_usage(everyday, official, as_cased_text(wikipedia))
    casing = list_forms(usages, CasedLists.read(scowl, products))
    replace(casing, weights=fit_weights(casing, usages, everyday, official)).save(output)

    trained = Casing.load(output)
    click.echo(f"{len(trained.forms)} forms, {len(trained.weights)} weights")
    for source in TARGETS:
        held_out = read_held_out(data, source)
        rules, both = (error_percent(model, held_out) for model in (Casing(), trained))
        click.echo(f"{source}.dev: {both:.2f}% in the wrong case; {rules:.2f}% by rules alone")


if __name__ == "__main__":
    main()
