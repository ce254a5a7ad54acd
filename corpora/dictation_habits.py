"""Generated sentences with what is dictated but missing from the text sets.

Nobody writes "cap" or "um", and the office mail was stripped of names and long numbers. The
rates here are guesses, far above life's; the model trained on them gets a small weight.
"""

import datetime
import random
import re
import string
from collections.abc import Iterable, Iterator

from faker import Faker

from tangora.text.commands import COMMANDS
from tangora.text.normalise import sentences
from tangora.text.number_names import cardinal, digits, ordinal


def _phrases(listing: str) -> list[str]:
    return re.split(r"\s*[|\n]\s*", listing.strip())


_NATO_ALPHABET = """
    alpha bravo charlie delta echo foxtrot golf hotel india juliet kilo lima mike november oscar
    papa quebec romeo sierra tango uniform victor whiskey x-ray yankee zulu
""".split()

_GREETINGS = "Dear {first}|Dear {first}|Dear {title} {last}|Hi {first}|Hello {first}".split("|")
_CLOSINGS = """
    Sincerely, Yours sincerely, Sincerely yours, Yours faithfully, Yours truly, Regards,
    Best regards, Kind regards, Warm regards, Best wishes, With best wishes, Best, Thanks,
    Many thanks, Thank you, Cheers, Love, All the best
""".split(",")
# These are fragments: the real text knows better what comes before and after them.
_FRAGMENTS = _phrases("""
    {title} {last}|{title} {last}|{first} {last}|{first} and {first}|with {first}|to {first}
    from {first} {last}|{first} will|{first} has|ask {first} to|Dear Sir or Madam,
    on {date}|by {date}|{date}, {year}|{date}, {year}|on {weekday}, {date}|the {day} of {month}
    in {year}|on {weekday} at {time}|at {time}|from {time} to {time}|of {money}|for {money}
    is {money}|call me at {phone}|call me on {phone}|phone number is {phone}|at {email}
    email address is {email}|to {email}|website at {website}|at {street}|{street}|{city}, {state}
    invoice number {reference}|order number {reference}|account number {reference}
""")
_COMMAND_WORDS_AS_WORDS = _phrases("""
    a cap on|the cap on|price cap|baseball cap|trial period|grace period|notice period|the period of
    a period of|billing period|waiting period|a new line of|our new line of|a dash of|dash off
    to slash the|colon cancer|a spell of|dry spell|to spell out|came to a full stop
    a question mark over
""")
_MARKS_SAID_AS_WORDS = "period comma colon dash slash cap spell hyphen numeral".split()
_DOMAINS = "gmail.com yahoo.com outlook.com example.com example.org example.net".split()


def letter_furniture(n: int, seed: int) -> Iterator[list[str]]:
    """Greetings, closings, names, dates, amounts and addresses of today."""
    filler = _Filler(seed)
    pick = filler.random.choice
    for _ in range(n):
        gap = pick(["\n", "\n\n"])
        greeting = pick(_GREETINGS) + pick(",,,:") + gap + "Thanks"
        closing = pick(_CLOSINGS) + "," + gap + pick(["{first}", "{first} {last}"])
        yield next(sentences(greeting.format_map(filler)))
        yield [token for part in sentences(closing.format_map(filler)) for token in part]
        for fragment in filler.random.sample(_FRAGMENTS, 5):
            yield from sentences(fragment.format_map(filler) + pick(["", ".", ","]))
        name = str(filler[pick(["first", "last"])]).lower()
        yield [name, *pick([[], ["<spell>"], ["<spell>"]]), *name]


class _Filler:
    """Gives `str.format_map` a fresh value for each field."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self._faker = Faker("en_US")
        self._faker.seed_instance(seed)

    def __getitem__(self, field: str) -> object:
        fake, pick, between = self._faker, self.random.choice, self.random.randint
        day = datetime.date(2015, 1, 1) + datetime.timedelta(between(0, 20 * 365))
        return {
            "first": fake.first_name,
            "last": fake.last_name,
            "title": lambda: pick(["Mr.", "Mr.", "Ms.", "Mrs.", "Dr.", "Professor"]),
            "date": lambda: f"{day:%B} {day.day}",
            "day": lambda: " ".join(ordinal(day.day)),
            "month": lambda: f"{day:%B}",
            "weekday": lambda: f"{day:%A}",
            "year": lambda: day.year,
            "time": lambda: (
                f"{between(1, 12)}:{pick(['00', '00', '15', '30', '30', '45'])}"
                + pick(["", " am", " pm"])
            ),
            "money": lambda: (
                f"${between(1, 999) * pick([1, 1, 10, 100])}"
                + pick(["", "", f".{between(1, 99):02}"])
            ),
            "phone": lambda: fake.numerify("%##-%##-####"),
            "reference": lambda: fake.numerify("%####"),
            "email": lambda: (
                fake.first_name() + pick(["", "." + fake.last_name()]) + f"@{pick(_DOMAINS)}"
            ),
            "website": lambda: f"www.{fake.last_name()}.{pick(['com', 'com', 'org', 'net'])}",
            "street": lambda: (
                f"{between(1, 400)} {fake.last_name()} "
                + pick(["Street", "Street", "Road", "Avenue", "Lane", "Drive"])
            ),
            "city": fake.last_name,
            "state": fake.state,
        }[field]()


def with_commands(cased_sentences: Iterable[list[str]], seed: int) -> Iterator[list[str]]:
    """Real sentences with commands and hesitations put in."""
    rng = random.Random(seed)
    for sentence in cased_sentences:
        said: list[str] = []
        for position, token in enumerate(sentence):
            if position and token.istitle() and len(token) > 2 and rng.random() < 0.3:
                said.append("<cap>")
            elif token.isupper() and len(token) > 2:
                said.append("<all-caps>")
            elif token.isalpha() and len(token) > 4 and rng.random() < 0.07:
                said.append(rng.choice(["<cap>", "<cap>", "<all-caps>", "<no-caps>", "<no-space>"]))
            elif rng.random() < 0.1:
                said += _interruption(rng)
            said.append(token.lower())
        yield said + rng.choice(
            [[], [], [], ["<new-line>"], ["<new-paragraph>"], ["<scratch-that>"]]
        )


def _interruption(rng: random.Random) -> list[str]:
    length = rng.randint(2, 7)
    hundreds = [*cardinal(100 * rng.randint(1, 9)), "and", *cardinal(rng.randint(1, 99))]
    return rng.choice(
        [
            ["um"],
            ["uh"],
            ["<scratch-that>"],
            ["<new-line>"],
            [rng.choice(["<new-line>", "<new-paragraph>"])],
            rng.choice(_COMMAND_WORDS_AS_WORDS).split(),
            [rng.choice(list(COMMANDS))],
            [rng.choice(list(COMMANDS))],
            ["<literal>", rng.choice(_MARKS_SAID_AS_WORDS)],
            ["<numeral>", *cardinal(rng.randint(1, 12))],
            ["<spell>", *rng.choices(string.ascii_lowercase, k=length)],
            ["<spell>", *" ".join(rng.choices(_NATO_ALPHABET, k=length)).replace("-", " ").split()],
            rng.choice([hundreds, digits(str(rng.randrange(10**length)))]),
        ]
    )
