import io
import sys

import numpy as np
import pytest
import soundfile

from tangora.audio.reading import read_samples
from tangora.audio.recordings import Recording
from tangora.errors import TangoraError

av = pytest.importorskip("av")


def write_tone(path, codec, **options):
    """Two seconds of 440 Hz."""
    samples = 0.4 * np.sin(2 * np.pi * 440 * np.arange(96_000) / 48_000, dtype=np.float32)
    frame = av.AudioFrame.from_ndarray(samples[None], format="fltp", layout="mono")
    frame.sample_rate, frame.pts = 48_000, 0
    with av.open(path, "w", options=options) as file:
        track = file.add_stream(codec, rate=48_000, layout="mono")
        file.mux([*track.encode(frame), *track.encode(None)])
    return path


@pytest.fixture(params=["m4a", "webm"])
def tone(request, tmp_path):
    if request.param == "m4a":
        return write_tone(tmp_path / "a.m4a", "aac", movflags="faststart")
    return write_tone(tmp_path / "a.webm", "libopus")


def test_the_sound_of_a_phone_or_a_browser_is_read(tone):
    assert len(read_samples(Recording(tone))) == pytest.approx(32_000, abs=500)
    second = read_samples(Recording(tone, 0.5, 1.5))
    assert len(second) == 16_000
    assert np.abs(np.fft.rfft(second)).argmax() == 440


def test_a_cut_off_file_gives_what_is_there(tone, caplog):
    read_samples(Recording(tone))
    assert not caplog.text
    tone.write_bytes(tone.read_bytes()[: tone.stat().st_size // 2])
    assert 10_000 < len(read_samples(Recording(tone))) < 20_000
    assert f"{tone.name}: cut off" in caplog.text


def test_a_damaged_file_is_named(tone):
    tone.write_bytes(tone.read_bytes()[:40])
    with pytest.raises(TangoraError, match=f"{tone.name}: "):
        read_samples(Recording(tone))


def test_without_pyav_the_extra_is_named(tone, monkeypatch):
    monkeypatch.setitem(sys.modules, "av", None)
    with pytest.raises(TangoraError, match=r"\[media\]"):
        read_samples(Recording(tone))


def test_an_m4a_that_lost_its_index_is_refused_with_the_cause(tmp_path):
    path = write_tone(tmp_path / "a.m4a", "aac")
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(TangoraError, match=r"a\.m4a: the index of this m4a is missing"):
        read_samples(Recording(path))


def test_a_browsers_m4a_may_be_cut_in_the_header_of_a_fragment(tmp_path, caplog):
    path = write_tone(tmp_path / "a.m4a", "aac", movflags="empty_moov", frag_duration="900000")
    assert len(read_samples(Recording(path))) == pytest.approx(32_000, abs=500)
    assert not caplog.text
    content = path.read_bytes()
    path.write_bytes(content[: content.index(b"trun", content.index(b"mdat")) + 20])
    assert 14_000 < len(read_samples(Recording(path))) < 16_000
    assert "a.m4a: cut off" in caplog.text


@pytest.mark.parametrize("subtype", ["PCM_16", "ALAC_16"])
def test_a_cut_off_caf_gives_what_is_there(tmp_path, caplog, monkeypatch, subtype):
    samples, content = np.random.default_rng(0).uniform(-0.5, 0.5, 64_000), io.BytesIO()
    soundfile.write(content, samples, 16_000, subtype, format="CAF")
    whole, cut = Recording(tmp_path / "whole.caf"), Recording(tmp_path / "cut.caf")
    whole.path.write_bytes(content.getvalue())
    cut.path.write_bytes(content.getvalue()[: 1 << 16])
    part = read_samples(cut)
    assert len(part) > 28_000
    np.testing.assert_allclose(part, samples[: len(part)], atol=1e-4)
    assert "cut.caf: cut off" in caplog.text

    monkeypatch.setitem(sys.modules, "av", None)
    assert len(read_samples(whole)) == 64_000
    with pytest.raises(TangoraError, match="a CAF that is cut off or compressed needs PyAV"):
        read_samples(cut)
