import math

import pytest

from tangora.errors import TangoraError
from tangora.scoring import score_texts
from tangora.scoring.significance import compare


def system(outputs, said="a b c"):
    return score_texts({str(n): said for n in range(len(outputs))}, dict(numbered(outputs)))


def numbered(outputs):
    return ((str(n), text) for n, text in enumerate(outputs))


def test_mcnemar_is_the_exact_binomial_however_many_differ():
    one, other = system(["a"] * 8 + ["a b c"] * 19), system(["a b c"] * 8 + ["a"] * 19)
    test = compare(one, other)[1]
    assert test.p_value == pytest.approx(2 * sum(math.comb(27, k) for k in range(9)) / 2**27)
    assert (test.test, test.better) == ("McNemar", None)


def test_one_speaker_is_compared_by_recordings_in_either_order():
    good, bad = system(["a b c"] * 9), system(["a b"] * 9)
    assert [test.better for test in compare(good, bad)] == [0] * 4
    assert [test.better for test in compare(bad, good)] == [1] * 4
    assert compare(good, bad)[3].unit == "recordings"


@pytest.mark.parametrize("output", ["a b c", "a x"])
def test_a_system_is_no_better_than_itself(output):
    assert {test.p_value for test in compare(system([output] * 3), system([output] * 3))} == {1}


def test_other_references_are_refused():
    with pytest.raises(TangoraError, match="same references"):
        compare(system(["a"]), system(["a"], said="a b"))
