import numpy as np
from scipy.integrate import solve_ivp

from tangora.frontend.ear import critical_bands, firing_rates


def test_the_bands_tile_the_spectrum_a_bark_each():
    bands, hertz = critical_bands(), np.fft.rfftfreq(512, 1 / 16_000)
    assert (bands.sum(axis=1) == ((hertz >= 100) & (hertz < 7700))).all()
    centres = hertz @ bands / bands.sum(axis=0)
    barks = 13 * np.arctan(0.00076 * centres) + 3.5 * np.arctan((centres / 7500) ** 2)
    np.testing.assert_allclose(barks, np.arange(20) + 1.5, atol=0.25)


def test_a_hair_cell_follows_the_reservoir_equation_and_tires():
    def loudness(t):
        return 4.0 if 20 <= t < 60 else 0.135

    def change(t, store):
        return 0.2 * (1 - store) - 0.025 * loudness(t) * store

    frames = np.arange(100)
    heard = np.array([loudness(t) for t in frames], np.float32)
    stores = solve_ivp(change, (0, 99), [0.983], t_eval=frames, max_step=0.2).y[0]
    rates = firing_rates(heard[:, None])[:, 0]
    np.testing.assert_allclose(rates, heard * stores, rtol=0.03)
    assert rates[20] > 1.4 * rates[59]
    assert rates[60] < 0.7 * rates[99]
