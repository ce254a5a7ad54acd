import itertools
import math
import re

import numpy as np
import pytest

from tangora.lexicon.accent import Accent
from tangora.lexicon.dictionary import cmudict
from tangora.lexicon.phones import format_baseform, parse_baseform


def said(rules, *baseforms):
    variants = Accent(rules).variants([*map(parse_baseform, baseforms)])
    return {format_baseform(form): math.exp(log_weight) for form, log_weight in variants.items()}


@pytest.mark.parametrize(
    ("rule", "baseform", "expected"),
    [
        ("R > / AO _ consonant|#", "K AO1 R T", "K AO1 T"),
        ("R > / AO _ consonant|#", "S T AO1 R IY0", "S T AO1 R IY0"),
        ("R > / AO _ consonant|#", "F AO1 R SIL AY1 Z", "F AO1 SIL AY1 Z"),
        ("AE > AA / _ S T", "F AO1 R K AE2 S T", "F AO1 R K AA2 S T"),
        ("AE > AA / _ S #", "M AE1 S K", "M AE1 S K"),
        ("ER0 > AH0", "M ER1 D ER0 ER0", "M ER1 D AH0 AH0"),
        ("UW > Y UW / T|D|N _", "N UW1", "N Y UW1"),
        ("HH > / # _", "HH IY1 HH AO2", "IY1 HH AO2"),
    ],
)
def test_a_rule_that_is_always_followed_replaces_the_baseform(rule, baseform, expected):
    assert said({rule: 1.0}, baseform) == {expected: 1.0}


def test_variants_are_weighed_against_the_likeliest_and_rare_ones_left_out():
    rules = {"UW > Y UW / N _": 0.8, "AE > AA / _ S T": 0.25}
    assert said(rules, "N UW1 Z K AE2 S T") == pytest.approx(
        {"N Y UW1 Z K AE2 S T": 1, "N UW1 Z K AE2 S T": 1 / 4, "N Y UW1 Z K AA2 S T": 1 / 3}
    )


def test_a_variant_that_the_dictionary_has_keeps_its_full_weight():
    assert said({"UW > Y UW / N _": 0.25}, "N Y UW1", "N UW1") == {"N Y UW1": 1, "N UW1": 1}


def test_only_the_first_rule_that_fits_a_phone_counts():
    assert said({"AE > AA / _ S T": 1.0, "AE > EH": 1.0}, "AE1 S T AE1 S") == {"AA1 S T EH1 S": 1}


def test_many_words_at_once_agree_with_regular_expressions():
    rules = {"UW > Y UW / T|D|N _": 0.5, "R > / AO _ consonant|#": 1.0, "AH0 > IH0": 0.5}
    baseforms = [forms[0] for forms in itertools.islice(cmudict().values(), 0, None, 40)]
    packed = np.frombuffer(b"\xff".join([*baseforms, b""]), np.uint8)
    phones, sources, _ = Accent(rules).rewrite(packed)
    found = zip(sources.tolist(), phones.tobytes().split(b"\xfe")[:-1], strict=True)
    expected = set()
    for number, baseform in enumerate(baseforms):
        text = re.sub(r"(AO\d) R\b(?! [AEIOU])", r"\1", format_baseform(baseform))
        for form in (text, re.sub(r"\b([TDN]) UW", r"\1 Y UW", text)):
            expected |= {(number, form), (number, form.replace("AH0", "IH0"))}
    assert sorted((number, format_baseform(form)) for number, form in found) == sorted(expected)


def test_a_misspelt_rule_is_refused():
    with pytest.raises(ValueError, match="no phone is called QQ"):
        said({"R > / QQ _": 1.0}, "R")
