"""Digits as Americans say them.

`inflect` names cardinals too, and the tests hold these to its answers, but importing it
takes longer than transcribing a letter.
"""

_SMALL = """
    zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen
""".split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_SCALES = (
    (10**12, "trillion"),
    (10**9, "billion"),
    (10**6, "million"),
    (1000, "thousand"),
    (100, "hundred"),
)
_IRREGULAR_ORDINALS = {
    "one": "first",
    "two": "second",
    "three": "third",
    "five": "fifth",
    "eight": "eighth",
    "nine": "ninth",
    "twelve": "twelfth",
}
_MAX_DIGITS = 15


def cardinal(number: int) -> list[str]:
    """121 is "one hundred twenty one"."""
    if number < 20:
        return [_SMALL[number]]
    for scale, name in _SCALES:
        if number >= scale:
            count, rest = divmod(number, scale)
            return [*cardinal(count), name, *(cardinal(rest) if rest else [])]
    tens, rest = divmod(number, 10)
    return [_TENS[tens - 2], *(cardinal(rest) if rest else [])]


def ordinal(number: int) -> list[str]:
    """21 is "twenty first"."""
    *head, last = cardinal(number)
    regular = last[:-1] + "ieth" if last.endswith("y") else last + "th"
    return [*head, _IRREGULAR_ORDINALS.get(last, regular)]


def digits(written: str) -> list[str]:
    """Each digit by itself; other characters are passed over."""
    return [_SMALL[int(character)] for character in written if character.isdecimal()]


def in_pairs(high: int, low: int) -> list[str]:
    """Years and clock times: "nineteen oh five", "ten thirty", "nineteen hundred"."""
    if low == 0:
        return [*cardinal(high), "hundred"]
    return [*cardinal(high), *(["oh"] if low < 10 else []), *cardinal(low)]


def quantity(written: str) -> list[str]:
    """An amount, such as "1,250" or "3.14"."""
    whole, *decimals = written.replace(",", "").split(".")
    if not whole or len(whole) > _MAX_DIGITS or whole.startswith("0"):
        words = digits(whole)
    else:
        words = cardinal(int(whole))
    for part in decimals:
        words += ["point", *digits(part)]
    return words


def bare_number(written: str) -> list[str]:
    """A number with no unit: a year or a reference if it looks like one, else an amount."""
    if written.isdecimal() and len(written) > 4 and not written.endswith("000"):
        return digits(written)
    if written.isdecimal() and len(written) == 4:
        year = int(written)
        if 1100 <= year < 2000 or 2010 <= year < 2100:
            return in_pairs(*divmod(year, 100))
    return quantity(written)


def fraction(numerator: int, denominator: int) -> list[str]:
    """3/4 is "three quarters"."""
    name = {2: ["half"], 4: ["quarter"]}.get(denominator) or ordinal(denominator)
    return cardinal(numerator) + (name if numerator == 1 else plural(name))


def plural(words: list[str]) -> list[str]:
    """The name of a number in the plural, as in "nineteen sixties"."""
    *head, last = words
    regular = last[:-1] + "ies" if last.endswith("y") else last + "s"
    return [*head, {"six": "sixes", "half": "halves"}.get(last, regular)]
