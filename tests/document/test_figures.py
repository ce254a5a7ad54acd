"""Random figures, said in each usual way, come back with their value.

`inflect` names the numbers. A figure may be in doubt, but then the right one must be on offer.
"""

import datetime
import itertools
import random
import re
import string

import inflect
import pytest

ENGINE = inflect.engine()
N_TRIALS = 80


def named(number, rng=None):
    name = ENGINE.number_to_words(number, andword=rng.choice(["", "and"]) if rng else "")
    return " ".join(re.findall("[a-z]+", name))


def nth(number):
    return ENGINE.ordinal(named(number))


def pair(number):
    return named(number) if number >= 10 else f"oh {named(number)}"


def one_by_one(digits, rng):
    zero, words = rng.choice(["oh", "zero"]), []
    for digit, run in itertools.groupby(digits):
        name, count = zero if digit == "0" else named(int(digit)), len(list(run))
        words += ["double", name] if count == 2 and rng.random() < 0.5 else [name] * count
    return " ".join(words)


def in_groups(digits, rng):
    """Some digits alone, and some in twos. A round ten would swallow the digit after it."""
    words = []
    while digits:
        size = 2 if len(digits) > 1 and "0" not in digits[:2] and rng.random() < 0.5 else 1
        words.append(named(int(digits[:2])) if size == 2 else one_by_one(digits[0], rng))
        digits = digits[size:]
    return " ".join(words)


def random_digits(length, rng):
    return "".join(rng.choices(string.digits, k=length))


def money(rng):
    dollars = rng.randrange(2, 1000) * rng.choice([1, 1, 10, 100]) + rng.choice([0, 0, 1000])
    said, written = f"{named(dollars, rng)} dollars", f"${dollars:,}"
    if 1100 <= dollars < 10_000 and dollars % 1000 and not dollars % 100 and rng.random() < 0.5:
        said = f"{named(dollars // 100)} hundred dollars"
    if cents := rng.choice([0, rng.randrange(1, 100)]):
        said += rng.choice([f" and {named(cents)} cents", f" {pair(cents)}"])
        written += f".{cents:02}"
    return said, written


def millions(rng):
    whole, tenths = rng.randrange(1, 200), rng.choice([5, rng.randrange(1, 10)])
    ways = [f"{named(whole, rng)} point {named(tenths)} million"]
    if tenths == 5:
        ways += [f"{named(whole)} and a half million", f"{named(whole)} million and a half"]
    return f"{rng.choice(ways)} dollars", f"${whole}.{tenths} million"


def money_range(rng):
    low = rng.randrange(1, 9)
    high = min(low + rng.randrange(1, 3), 9)
    name, scale = rng.choice([("hundred", 100), ("thousand", 1000), ("hundred thousand", 10**5)])
    said = f"{named(low)} to {named(high)} {name} dollars"
    return said, f"${low * scale:,} to ${high * scale:,}"


def dose(rng):
    whole, decimals = rng.randrange(0, 30), random_digits(rng.randrange(1, 4), rng)
    first = named(whole) if whole else rng.choice(["", "zero", "nought", "oh"])
    unit = rng.choice(["milligrams", "m g", "mg"])
    return f"{first} point {one_by_one(decimals, rng)} {unit}", f"{whole}.{decimals} mg"


def date(rng):
    day = datetime.date(1930, 1, 1) + datetime.timedelta(rng.randrange(110 * 365))
    year = f"{named(day.year // 100)} {pair(day.year % 100)}"
    if day.year == 2000 or (day.year > 2000 and rng.random() < 0.5):
        year = named(day.year, rng)
    if rng.random() < 0.3:
        return f"{pair(day.month)} slash {pair(day.day)} slash {year}", f"{day:%m/%d/%Y}"
    return f"{day:%B} {nth(day.day)} {year}".lower(), f"{day:%B} {day.day}, {day.year}"


def time(rng):
    hour, minute, half = rng.randrange(1, 13), rng.randrange(60), rng.choice("ap")
    said = f"{named(hour)} {pair(minute) * bool(minute)} {rng.choice([f'{half} m', f'{half}.m.'])}"
    return said, f"{hour}{f':{minute:02}' * bool(minute)} {half}.m."


def telephone(rng):
    parts = [str(rng.randrange(200, 1000)), str(rng.randrange(200, 1000)), random_digits(4, rng)]
    return " ".join(rng.choice([one_by_one, in_groups])(p, rng) for p in parts), "-".join(parts)


def account(rng):
    digits = random_digits(rng.choice([5, 6, 7, 8, 9, 12, 16]), rng)
    return rng.choice([one_by_one, in_groups])(digits, rng), digits


def reference(rng):
    letters, digits = "".join(rng.choices("bcdfghjklmnpqrtvwxz", k=3)), random_digits(4, rng)
    said, mark = rng.choice([("", ""), ("hyphen", "-"), ("slash", "/")])
    return f"{' '.join(letters)} {said} {one_by_one(digits, rng)}", letters.upper() + mark + digits


def count_and_size(rng):
    """The count's last word cannot go on into the size, as "twenty" could into "five"."""
    count, size = rng.choice([*range(2, 20), 24, 36]), rng.choice([12, 16, 20, 25, 32, 64])
    in_words = ENGINE.number_to_words(count)
    return f"{named(count)} {named(size)} ounce", f"{in_words} {size}-ounce"


def pressure(rng):
    top, bottom = rng.randrange(101, 200), rng.randrange(50, 100)
    said = rng.choice([named(top, rng), f"one {pair(top % 100)}"])
    return f"{said} over {named(bottom)}", f"{top}/{bottom}"


def sterling(rng):
    pounds, pence = rng.randrange(2, 5000), rng.choice([0, rng.randrange(10, 100)])
    said = " ".join(re.findall("[a-z]+", ENGINE.number_to_words(pounds))) + " pounds"
    if pence:
        said += rng.choice([f" {named(pence)}", f" and {named(pence)} pence", f" {named(pence)} p"])
    return said, f"£{pounds:,}" + f".{pence}" * bool(pence)


def british_date(rng):
    day = datetime.date(1930, 1, 1) + datetime.timedelta(rng.randrange(110 * 365))
    year = named(2000) if day.year == 2000 else f"{named(day.year // 100)} {pair(day.year % 100)}"
    way = rng.choice(["the {0} of {1} {2}", "{0} {1} {2}", "{0} of {1} {2}", "{1} the {0} {2}"])
    return way.format(nth(day.day), f"{day:%B}".lower(), year), f"{day.day} {day:%B %Y}"


def british_time(rng):
    said, written = time(rng)
    return said, re.sub(r" (.)\.m\.", r"\1m", written).replace(":", ".")


def mobile(rng):
    parts = f"077{random_digits(2, rng)}", random_digits(6, rng)
    return " ".join(one_by_one(part, rng) for part in parts), " ".join(parts)


def postcode(rng):
    area, unit = rng.choice("B LS SW CF M OX EH N".split()), rng.choices("ABDEHJNPQTUXZ", k=2)
    district, sector = rng.randrange(1, 30), rng.randrange(1, 10)
    said = " ".join([*area, named(district), named(sector), *unit]).lower()
    return said, f"{area}{district} {sector}{''.join(unit)}"


def versions(letter):
    """The letter with each choice among its alternatives."""
    choices = [[p.space_before + text for text in (p.text, *p.alternatives)] for p in letter.pieces]
    return {"".join(texts) for texts in itertools.product(*choices)}


@pytest.mark.parametrize(
    ("frame", "kinds"),
    [
        ("We paid {} for it", [money]),
        ("It sold for {} last year", [millions]),
        ("We need {}", [money_range]),
        ("She takes {} daily", [dose]),
        ("It was signed on {}", [date]),
        ("We meet at {} on Monday", [time]),
        ("Call me at {}", [telephone]),
        ("Your account number is {}", [account]),
        ("Your reference is {}", [reference]),
        ("We meet on {}, {} in my office", [date, time]),
        ("We were paid on {}, {} in all", [date, money]),
        ("Call before {} {}", [time, telephone]),
        ("Give {} {} today", [dose, time]),
        ("We bought {} bottles", [count_and_size]),
        ("Her blood pressure was {} on {}", [pressure, date]),
    ],
)
def test_american_figures_come_back_with_their_value(formatter, say, frame, kinds):
    check_round_trips(formatter, say, frame, kinds)


@pytest.mark.parametrize(
    ("frame", "kinds"),
    [
        ("The balance is {}", [sterling]),
        ("It was signed on {}", [british_date]),
        ("Ring me on {} after {}", [mobile, british_time]),
        ("The postcode is {}", [postcode]),
        ("We meet on {}, {} in my office", [british_date, british_time]),
        ("We were paid on {}, {} in all", [british_date, sterling]),
    ],
)
def test_british_figures_come_back_with_their_value(british, say, frame, kinds):
    check_round_trips(british, say, frame, kinds)


def check_round_trips(formatter, say, frame, kinds):
    rng, n_right = random.Random(frame), 0
    for _ in range(N_TRIALS):
        said, written = zip(*(kind(rng) for kind in kinds), strict=True)
        spoken = frame.replace(",", "").format(*said) + " full stop"
        letter, right = formatter.format(say(spoken)), frame.format(*written) + "."
        assert right in versions(letter), spoken
        n_right += letter.text == right
    assert n_right >= 0.9 * N_TRIALS


@pytest.mark.parametrize("locale", ["formatter", "british"])
def test_no_digit_is_lost_or_invented(request, say, locale):
    """Whatever a run of digits is taken for, in whatever sentence."""
    formatter, rng = request.getfixturevalue(locale), random.Random(0)
    frames = ["{}", "ring {} today", "it is {}", "we sold {} units", "at {}", "room {} is free"]
    for _ in range(150):
        digits = random_digits(rng.choice([3, 3, 4, 4, 5, 6, 7, 9, 10, 11, 16, 45]), rng)
        spoken = rng.choice(frames).format(rng.choice([one_by_one, in_groups])(digits, rng))
        letter = formatter.format(say(spoken))
        assert spelled_out(letter.text) == digits, (spoken, letter.text)


def spelled_out(text):
    """The digits of `text`, those of any number that it leaves in words included."""
    names = {named(n): str(n) for n in range(100)} | {"oh": "0"}
    name = "|".join(sorted(names, key=len, reverse=True))
    text = re.sub(rf"\b({name})\b", lambda found: names[found[0]], text.lower().replace("-", " "))
    return "".join(re.findall(r"\d", re.sub(r"double (\d)", r"\1\1", text)))
