"""Made-up figures and codes, said in the usual American and British ways.

Text has few telephone numbers or postcodes, and never shows how they are said.
"""

import random
import re
import string
from itertools import groupby

from tangora.text.figures import MONTHS
from tangora.text.number_names import cardinal, digits, in_pairs, ordinal

_BRITISH_CODES = "020 0121 0161 0113 0117 0131 01632 01223 01865 07700 077 078 079 0800 0345"
_POSTCODE_AREAS = """
    b ba bd bh bn bs cb cf ch cm cv de dh e ec eh ex g gl gu hp ip kt l le ls m me mk n ne ng nr nw
    ox pe pl po rg rh s sa se sk sn so st sw tn tw w wa wc yo
""".split()
_DOSE_UNITS = 8 * ["milligrams"] + "micrograms grams milliliters units mg mils".split()
_UNITS = """
    kilograms kilos pounds grams ounces stone liters gallons meters centimeters millimeters inches
    feet yards miles kilometers degrees gigabytes megabytes acres hours minutes days weeks months
""".split()
_UNITS += ["square feet", "square meters", "miles per hour", "degrees celsius"]


class Figures:
    """Each public method gives one figure as spoken words."""

    def __init__(self, rng: random.Random) -> None:
        self._rng, self._between = rng, rng.randint

    def _pick(self, *choices: str) -> str:
        return self._rng.choice(choices)

    def _code(self, length: int) -> str:
        return "".join(self._rng.choices(string.digits, [1.5, *9 * [1]], k=length))

    def _digits(self, written: str, *, doubling: float = 0.2) -> str:
        doubles, said = self._rng.random() < doubling, []
        for word, run in groupby(digits(written)):
            n = len([*run])
            many = {2: "double", 3: self._pick("triple", "treble")}.get(n) if doubles else None
            said += [many, word] if many else n * [word]
        (zero,) = self._rng.choices(["zero", "oh", "nought"], [10, 10, 1])
        return " ".join(said).replace("zero", zero)

    def _cardinal(self, number: int) -> str:
        said = " ".join(cardinal(number))
        if self._rng.random() < 0.6:
            said = re.sub(r"(hundred|thousand) (?!\w+ hundred|thousand)", r"\1 and ", said)
        return re.sub("^one(?= [ht])", self._pick("one", "a"), said)

    def _rounded(self) -> int:
        size = int(10 ** self._rng.uniform(0.5, 5.8))
        return round(size, self._rng.choice([2, 3, 3, 4]) - len(str(size)))

    def letters(self) -> str:
        return " ".join(self._rng.choices(string.ascii_lowercase, k=self._between(1, 3)))

    def n(self) -> str:
        return self._cardinal(self._between(2, 12))

    def number(self) -> str:
        return self._cardinal(self._between(2, self._rng.choice([30, 99, 99, 500])))

    def age(self) -> str:
        return self._cardinal(self._between(18, 92))

    def decimal(self) -> str:
        whole = self._rng.choice(
            [0, self._between(1, 9), self._between(1, 9), self._between(10, 99)]
        )
        said = self._cardinal(whole) if whole else self._pick("zero", "nought", "oh", "")
        places = str(self._between(1, 99)).zfill(self._rng.choice([1, 2]))[: self._between(1, 2)]
        return f"{said} point {self._digits(places, doubling=0)}".strip()

    def percent(self) -> str:
        return f"{self._pick(self.number(), self.n(), self.decimal())} percent"

    def phone(self) -> str:
        if self._rng.random() < 0.4:
            code = self._pick(*_BRITISH_CODES.split())
            return self._digits(code + self._code(11 - len(code)), doubling=0.7)
        local = f"{self._between(2, 9)}{self._code(6)}"
        area = self._pick("", *3 * [f"{self._between(2, 9)}{self._code(2)}"])
        if self._rng.random() < 0.15:
            start = self._pick(
                self._digits(area),
                "one eight hundred",
                "area code " * bool(area) + self._digits(area),
            )
            return f"{start} {self._digits(local[:3])} {self._paired(local[3:])}".strip()
        return self._digits(area + local, doubling=0.05)

    def _paired(self, written: str) -> str:
        return " ".join(in_pairs(max(int(written[:-2]), 1), int(written[-2:])))

    def digits(self) -> str:
        return self._digits(self._code(self._between(4, 9)))

    def house(self) -> str:
        return self._pick(
            self.number(), self.number(), self._paired(self._code(self._between(3, 4)))
        )

    def reference(self) -> str:
        joint = self._pick("", "", "<slash>", "<hyphen>", "<dash>")
        number = self._digits(self._code(self._between(3, 6)))
        parts = self._rng.choice(
            [
                [self.digits()],
                [self.digits()],
                [self.letters(), number],
                [self.letters(), number],
                [number, self.letters()],
                [self.letters(), self.year(), number],
                [self._digits(self._code(2)), number],
            ]
        )
        return f" {joint} ".join(parts)

    def postcode(self) -> str:
        district = self._between(1, self._rng.choice([9, 9, 29]))
        outward = self._pick(self._cardinal(district), self._digits(str(district)))
        inward = [self._digits(self._code(1)), *self._rng.choices("abdefghjlnpqrstuwxyz", k=2)]
        return " ".join([*self._pick(*_POSTCODE_AREAS), outward, *inward])

    def zip(self) -> str:
        return self._digits(self._code(5), doubling=0)

    def year(self) -> str:
        year = self._rng.choice([self._between(1940, 2019), *3 * [self._between(2020, 2035)]])
        in_full = 2000 <= year < 2010 or (year > 2000 and self._rng.random() < 0.1)
        return self._cardinal(year) if in_full else " ".join(in_pairs(*divmod(year, 100)))

    def month(self) -> str:
        return self._pick(*MONTHS)

    def day(self) -> str:
        return " ".join(ordinal(self._between(1, 31)))

    def date(self) -> str:
        shape = self._pick(*4 * ["{0} {1}"], *3 * ["the {1} of {0}"], "{1} {0}", "{1} of {0}")
        return shape.format(self.month(), self.day())

    def fulldate(self) -> str:
        if self._rng.random() < 0.1:
            month, day = (self._cardinal(self._between(1, most)) for most in (12, 28))
            return f"{self._pick('', 'oh')} {month} <slash> {day} <slash> {self.year()}"
        return f"{self.date()} {self._pick('', '', '<comma>')} {self.year()}"

    def time(self) -> str:
        hour = self._cardinal(self._between(1, 12))
        minutes = self._pick(
            "thirty", "thirty", "fifteen", "forty five", "ten", "twenty", "oh five"
        )
        half = self._pick("a.m.", "p.m.")
        return self._pick(
            *2 * [f"{hour} {minutes} {half}", f"{hour} {half}"],
            f"{hour} {minutes}",
            f"{hour} o'clock",
            f"{self._pick('half past', 'quarter past', 'a quarter to')} {hour}",
        )

    def money(self) -> str:
        unit, small = self._rng.choice(
            [*5 * [("dollars", "cents"), ("pounds", "pence")], ("euros", "cents")]
        )
        whole, change = self._cardinal(self._rounded()), self._cardinal(self._between(5, 99))
        return self._pick(
            *6 * [f"{whole} {unit}"],
            *2 * [f"{self._cardinal(self._between(2, 2500))} {unit} and {change} {small}"],
            f"{self.number()} {unit} {change}",
            f"{self.decimal()} million {unit}",
            f"{self._cardinal(self._between(11, 99))} hundred {unit}",
            f"{change} {self._pick(small, small, 'p')}",
        )

    def dose(self) -> str:
        usual = self._rng.choice(
            [1, 2, 5, 5, 10, 10, 15, 20, 20, 25, 30, 40, 50, 75, 80, 100, 250, 500]
        )
        amount = self._pick(*5 * [self._cardinal(usual)], "two point five", self.decimal())
        return f"{amount} {self._pick(*_DOSE_UNITS)}"

    def measure(self) -> str:
        return f"{self._pick(self.number(), self.n(), self.decimal())} {self._pick(*_UNITS)}"

    def pressure(self) -> str:
        high = self._between(100, 189)
        said = self._pick(self._cardinal(high), self._paired(str(high)))
        return f"{said} over {self._cardinal(self._between(55, 105))}"
