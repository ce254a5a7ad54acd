import numpy as np
import scipy.signal

from tangora.frontend.spectrum import band_power, mel_filterbank
from tangora.training import distortion

FILTERBANK = mel_filterbank(40)


def decibels(power):
    return 10 * np.log10(power)


def test_a_room_on_band_power_is_like_that_room_on_samples(sample_samples):
    rng, seconds = np.random.default_rng(0), np.arange(8000) / 16_000
    response = rng.standard_normal(len(seconds)) * 1e-3 ** (seconds / 0.5) * (seconds > 0.02)
    response /= np.linalg.norm(response)
    response[0] = 1
    dry = band_power(sample_samples, FILTERBANK)
    real = band_power(scipy.signal.fftconvolve(sample_samples, response), FILTERBANK)[: len(dry)]
    echo = distortion._echo(response.astype(np.float32), FILTERBANK)
    imitated = dry + scipy.signal.fftconvolve(dry.astype(float), echo, axes=0)[: len(dry)]

    def gap(power):
        return np.abs(decibels(power.sum(axis=1) / real.sum(axis=1))).mean()

    assert gap(imitated) < 2
    assert gap(dry) > 8


def test_another_talker_is_well_below_the_speaker(sample_samples):
    speech = band_power(sample_samples, FILTERBANK)
    surroundings, rng = distortion.Surroundings(FILTERBANK, speech), np.random.default_rng(0)
    levels = [
        decibels(surroundings.talker(len(speech), rng).sum() / speech.sum()) for _ in range(50)
    ]
    assert -26 < np.median(levels) < -18
    assert max(levels) < -10


def test_a_telephone_leaves_no_trace_of_the_bands_that_a_real_line_loses(sample_samples):
    speech = band_power(sample_samples, FILTERBANK)
    speech /= speech.sum(axis=1).mean()
    high = FILTERBANK.argmax(axis=0) * 16_000 / 512 > 5_500
    surroundings, rng = distortion.Surroundings(FILTERBANK, speech), np.random.default_rng(0)
    for _ in range(10):
        heard, mean = surroundings.by_telephone(speech[:300], np.log(speech.mean(axis=0)), rng)
        before, after = (np.log(each[:300, high].sum(axis=1) + 1e-12) for each in (speech, heard))
        assert abs(np.corrcoef(before, after)[0, 1]) < 0.3
        np.testing.assert_allclose(np.exp(mean[high]), heard[:, high].mean(axis=0), rtol=0.3)
        np.testing.assert_allclose(heard[:, 8:24], speech[:300, 8:24], atol=1e-5)
