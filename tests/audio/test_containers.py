import sys

import numpy as np
import pytest

from tangora.audio.reading import read_samples
from tangora.audio.recordings import Recording
from tangora.errors import TangoraError

av = pytest.importorskip("av")


@pytest.fixture(params=[("a.m4a", "aac"), ("a.webm", "libopus")], ids=["m4a", "webm"])
def tone(request, tmp_path):
    """Two seconds of 440 Hz."""
    name, codec = request.param
    samples = 0.4 * np.sin(2 * np.pi * 440 * np.arange(96_000) / 48_000, dtype=np.float32)
    frame = av.AudioFrame.from_ndarray(samples[None], format="fltp", layout="mono")
    frame.sample_rate, frame.pts = 48_000, 0
    index_first = {"movflags": "faststart"} if codec == "aac" else {}
    with av.open(tmp_path / name, "w", options=index_first) as file:
        track = file.add_stream(codec, rate=48_000, layout="mono")
        file.mux([*track.encode(frame), *track.encode(None)])
    return tmp_path / name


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
