import librosa
import numpy as np
import pytest
from scipy.cluster.vq import vq

from tangora.frontend.adaptation import Adaptation, speech_mean
from tangora.frontend.ear import EarModel, critical_bands
from tangora.frontend.labeler import Labeler, LabelStream
from tangora.frontend.network import Network, NetworkShape
from tangora.frontend.quantizer import Quantizer
from tangora.frontend.spectrum import HOP, band_power, mel_filterbank
from tangora.model import starter_model


def test_band_power_matches_librosa(sample_samples):
    samples = sample_samples[:48_000]
    # librosa centres frame t on sample t * HOP, and we on half a hop later.
    expected = librosa.feature.melspectrogram(
        y=samples[HOP // 2 :], sr=16_000, n_fft=512, hop_length=HOP, win_length=400,
        window=np.hanning(402)[1:-1], n_mels=40, fmin=60, fmax=7600, htk=True, norm=None,
    ).T  # fmt: skip
    power = band_power(samples, mel_filterbank(40))
    # Taking out each frame's DC offset touches the lowest bands.
    np.testing.assert_allclose(power[2:, 8:], expected[2:, 8:], rtol=0.02, atol=1e-8)


def test_symbols_are_the_nearest_prototypes():
    rng = np.random.default_rng(0)
    vectors, projection, prototypes = (
        rng.standard_normal(shape, np.float32) for shape in ((500, 5), (5, 6), (2, 200, 3))
    )
    parts = np.split(vectors @ projection, 2, axis=1)
    expected = np.stack([vq(*pair)[0] for pair in zip(parts, prototypes, strict=True)], axis=1)
    np.testing.assert_array_equal(Quantizer(projection, prototypes)(vectors), expected)


def classic_labeler():
    rng = np.random.default_rng(1)
    arrays = (rng.standard_normal(shape, np.float32) for shape in ((100, 8), (1, 200, 8)))
    return Labeler(critical_bands(), np.zeros(20, np.float32), EarModel(2), Quantizer(*arrays))


@pytest.mark.parametrize("chunk", [97, 160, 5_000, 100_000])
@pytest.mark.parametrize("make", [classic_labeler, lambda: starter_model().labeler])
def test_a_stream_gives_the_symbols_of_the_whole(sample_samples, make, chunk):
    labeler, samples = make(), sample_samples[:40_050]
    stream = LabelStream(labeler)
    parts = [stream.push(samples[first : first + chunk]) for first in range(0, len(samples), chunk)]
    streamed = np.concatenate([*parts, stream.push(samples[:0], last=True)])
    whole = labeler(band_power(samples, labeler.filterbank))
    assert streamed.shape == whole.shape
    # BLAS rounds differently for different shapes, which can tip a near tie.
    assert (streamed != whole).mean() < 0.002


def test_the_network_looks_160_ms_ahead_and_fits_its_budget():
    network, rng = starter_model().labeler.encoder, np.random.default_rng(2)
    features = rng.standard_normal((120, 40), np.float32)
    reaches = []
    for frame in (60, 61, 62):
        changed = features.copy()
        changed[frame] += 3
        moved = np.flatnonzero((network(changed) != network(features)).any(axis=1))
        reaches.append(frame - moved[0])
    assert max(reaches) == 16
    matrices = Network.random(NetworkShape(), rng).weights.values()
    assert sum(matrix.size for matrix in matrices) / network.frames_per_step < 400_000


def test_adaptation_takes_out_level_and_microphone(sample_samples):
    power = band_power(sample_samples, mel_filterbank(40))
    tilt = np.geomspace(3, 1 / 3, 40, dtype=np.float32)
    plain, changed = (
        Adaptation(speech_mean(power)).push(heard) for heard in (power, power * tilt / 1000)
    )
    difference = np.abs(plain - changed).mean(axis=1)
    assert difference[0] > 0.2
    assert difference[-500:].mean() < 0.05
