import numpy as np
import pytest

from tangora.frontend.spectrum import band_power, slaney_filterbank, spectrum_stream


@pytest.mark.parametrize("n_chunks", [3, 37, 301])
def test_the_power_is_the_same_to_the_last_bit_whatever_the_chunks(n_chunks):
    samples = np.random.default_rng(0).normal(0, 0.1, 48_000).astype(np.float32)
    stream = spectrum_stream(filterbank := slaney_filterbank(80))
    blocks = [*map(stream.push, np.array_split(samples, n_chunks))]
    blocks.append(stream.push(samples[:0], last=True))
    assert np.array_equal(np.concatenate(blocks), band_power(samples, filterbank))
