import numpy as np
import pytest

from tangora.recognition.margins import Margins
from tangora.transcript import Word


@pytest.mark.parametrize("chunk", [777, 100_000])
@pytest.mark.parametrize("noise", [0, 0.003, 0.03])
def test_the_margins_end_where_the_sound_begins(noise, chunk):
    rng, seconds = np.random.default_rng(0), np.arange(48_000) / 16_000
    samples = noise * (rng.normal(size=48_000) + 5 * np.sin(2 * np.pi * 50 * seconds))
    samples[16_000:24_000] += 0.1 * rng.normal(size=8_000)
    margins = Margins()
    for first in range(0, len(samples), chunk):
        margins.push(samples[first : first + chunk])
    (word,) = margins.measured([Word("hush", "hush", 0.88, 1.75)])
    assert (word.audible_from, word.audible_until) == pytest.approx((1.0, 1.5))
