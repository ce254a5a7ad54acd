"""The project's own phrases of law, medicine, office, school and home, with their gaps filled.

A gap is a method of `Figures` or `_Filler` in braces, or choices between bars: "[he|she]".
"""

import random
import re
from collections.abc import Iterator
from itertools import accumulate, cycle, islice
from pathlib import Path

from faker import Faker

from corpora import word_lists
from corpora.spoken_figures import Figures
from tangora.storage import read_text
from tangora.text.normalise import cased_sentences

_FOLDER = Path(__file__).parent / "phrases"
_FORMS = _FOLDER / "forms.txt"
TWO_SENSES = _FOLDER.with_name("two-senses.txt")
_CHOICE = re.compile(r"\[([^\[\]]*)\]")
_GAP = re.compile(r"\{(\w+)\}")
_WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()
_STREETS = """
    Street Street Street Road Road Road Avenue Avenue Lane Drive Close Court Way Place Crescent
    Gardens Terrace Boulevard Square Grove
""".split()
_STREET_NAMES = """
    Main High Church Station Park Mill Oak Maple Elm Cedar Pine Willow Victoria Queen King Market
    Bridge School Hill Lake River Orchard Meadow Manor North South East West Washington London
""".split()


def phrases(n_times: int, seed: int, *more: Path) -> Iterator[str]:
    """Each whole sentence, filled `n_times`, or as often as it takes to use every choice."""
    filler = _Filler(seed)
    for path in [*sorted(set(_FOLDER.glob("*.txt")) - {_FORMS}), *more]:
        for template in _templates(path):
            for version in _versions(template, n_times, filler.rng):
                yield from filler.fill(version)


def forms(n: int, seed: int) -> Iterator[str]:
    """Greetings, addresses, figures and codes. They are fragments: real text knows the rest."""
    filler = _Filler(seed)
    for template in filler.rng.choices(_templates(_FORMS), k=n):
        yield " ".join(filler.fill(template))


def proper_phrases() -> list[list[str]]:
    return [line.split() for line in _templates(_FOLDER.with_name("proper-phrases.txt"))]


def _versions(template: str, fewest: int, rng: random.Random) -> Iterator[str]:
    choices = [part.split("|") for part in _CHOICE.split(template)]
    n = max(fewest, *map(len, choices))
    columns = (rng.sample([*islice(cycle(options), n)], n) for options in choices)
    return map("".join, zip(*columns, strict=True))


def _templates(path: Path) -> list[str]:
    return [line for line in read_text(path).splitlines() if line and not line.startswith("#")]


class _Filler(Figures):
    def __init__(self, seed: int) -> None:
        self.rng = random.Random(seed)
        super().__init__(self.rng)
        self._fakers = [Faker("en_US"), Faker("en_GB")]
        for faker in self._fakers:
            faker.seed_instance(seed)
        towns = [town for town in word_lists.towns() if town[1] in ("GB", "US")]
        # A letter goes to a small town more often than its share of the people would say.
        self._towns = [name for name, _, _ in towns], [*accumulate(n**0.8 for *_, n in towns)]
        drugs = {name: rate for name, rate in word_lists.medicines().items() if rate >= 3e-7}
        self._drugs = list(drugs), [*accumulate(drugs.values())]
        plain = re.compile(r"(?!Other|Unspec)[A-Z][a-z]+(?: (?!and|in|of|with)[a-z]+){0,2}(?=,|$)")
        self._diagnoses = [m[0].lower() for m in map(plain.match, word_lists.diagnoses()) if m]

    def fill(self, template: str) -> list[str]:
        chosen = _CHOICE.sub(lambda found: self.rng.choice(found[1].split("|")), template)
        written = _GAP.sub(lambda found: str(getattr(self, found[1])()), chosen)
        return [" ".join(sentence) for sentence in cased_sentences(written)]

    def first(self) -> str:
        return str(self.rng.choice(self._fakers).first_name())

    def last(self) -> str:
        return str(self.rng.choice(self._fakers).last_name())

    def person(self) -> str:
        title = self._pick("Mr", "Mr", "Mr", "Ms", "Ms", "Mrs", "Mrs", "Dr", "Dr", "Miss")
        return f"{title} {self.last()}"

    def spelled(self) -> str:
        return " ".join(filter(str.isalpha, self.rng.choice([self.first, self.last])().lower()))

    def weekday(self) -> str:
        return self._pick(*_WEEKDAYS)

    def street(self) -> str:
        name = self._pick(self.last(), self._pick(*_STREET_NAMES))
        return f"{self.house()} {name} {self._pick(*_STREETS)}"

    def town(self) -> str:
        return self.rng.choices(self._towns[0], cum_weights=self._towns[1])[0]

    def state(self) -> str:
        return str(self._fakers[0].state())

    def county(self) -> str:
        return str(self._fakers[1].county())

    def site(self) -> str:
        ending = self._pick("com", "com", "com", "org", "net", "co dot UK", "org dot UK", "edu")
        return f"{self._pick(self.last().lower(), 'example')} dot {ending}"

    def email(self) -> str:
        name = self._pick(self.first(), f"{self.first()} dot {self.last()}", "info", "accounts")
        host = self._pick(self.site(), f"{self._pick('gmail', 'yahoo', 'outlook')} dot com")
        return f"{name.lower()} {self._pick('at', 'at', '<at-sign>')} {host}"

    def drug(self) -> str:
        return self.rng.choices(self._drugs[0], cum_weights=self._drugs[1])[0]

    def diagnosis(self) -> str:
        return self.rng.choice(self._diagnoses)
