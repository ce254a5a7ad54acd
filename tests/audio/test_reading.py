import numpy as np
import pytest
import soundfile
import soxr

from tangora.audio import reading
from tangora.audio.reading import read_samples
from tangora.audio.recordings import Recording
from tangora.errors import TangoraError


def chirp(rate, seconds=3):
    time = np.arange(seconds * rate) / rate
    return (0.4 * np.sin(2 * np.pi * (200 + 300 * time) * time)).astype(np.float32)


@pytest.fixture(autouse=True)
def short_blocks(monkeypatch):
    monkeypatch.setattr(reading, "BLOCK_SECONDS", 1)


@pytest.mark.parametrize(
    ("name", "rate", "subtype"),
    [
        ("a.wav", 16_000, "PCM_16"),
        ("a.wav", 8_000, "ULAW"),
        ("é b.WAV", 96_000, "FLOAT"),
        ("a.flac", 44_100, "PCM_24"),
        ("a.mp3", 44_100, "MPEG_LAYER_III"),
        ("a.ogg", 48_000, "OPUS"),
    ],
)
def test_blocks_add_up_to_the_whole_file_resampled(tmp_path, name, rate, subtype):
    soundfile.write(tmp_path / name, chirp(rate), rate, subtype)
    whole = soxr.resample(soundfile.read(tmp_path / name, dtype="float32")[0], rate, 16_000)
    np.testing.assert_allclose(read_samples(Recording(tmp_path / name)), whole, atol=1e-4)


@pytest.mark.parametrize(("gains", "mono"), [((1, 1), 1), ((0, 1), 0.5), ((1, -1), 1)])
def test_channels_never_cancel(tmp_path, gains, mono):
    soundfile.write(tmp_path / "a.wav", np.outer(chirp(16_000), gains), 16_000)
    samples = read_samples(Recording(tmp_path / "a.wav"))
    np.testing.assert_allclose(samples, mono * chirp(16_000), atol=1e-4)


def test_a_stretch_is_cut_to_the_sample(tmp_path):
    soundfile.write(tmp_path / "a.flac", chirp(16_000), 16_000)
    samples = read_samples(Recording(tmp_path / "a.flac", 0.5, 2.25))
    np.testing.assert_allclose(samples, chirp(16_000)[8_000:36_000], atol=1e-4)
    with pytest.raises(TangoraError, match="ends before"):
        read_samples(Recording(tmp_path / "a.flac", 4.0, 5.0))


def test_bad_files_are_named_with_the_cause(tmp_path):
    (tmp_path / "text.wav").write_text("Dear Sir")
    soundfile.write(tmp_path / "nan.wav", [0.0, np.nan], 16_000, "FLOAT")
    causes = {"text.wav": "not readable as audio", "gone.wav": "No such", "nan.wav": "damaged"}
    for name, cause in causes.items():
        with pytest.raises(TangoraError, match=f"{name}: {cause}"):
            read_samples(Recording(tmp_path / name))
