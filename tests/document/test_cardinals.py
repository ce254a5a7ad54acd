import random
import re

import inflect
import pytest

from tangora.document.cardinals import read_numbers
from tangora.document.fragments import padded

ENGINE = inflect.engine()
RANDOM = random.Random(0)
NUMBERS = [*range(130), *(RANDOM.randrange(10 ** RANDOM.randrange(3, 15)) for _ in range(300))]


@pytest.mark.parametrize("andword", ["and", ""])
@pytest.mark.parametrize("is_ordinal", [False, True])
def test_numbers_named_by_inflect_are_read_back(andword, is_ordinal):
    for number in NUMBERS[is_ordinal:]:
        name = ENGINE.number_to_words(number, andword=andword)
        words = re.findall("[a-z]+", ENGINE.ordinal(name) if is_ordinal else name)
        longest = read_numbers(padded([*words, "and", "so"]), 0)[-1]
        assert longest == (number, len(words), is_ordinal)
