import gc
import io
import sys

import numpy as np
import pytest
import soundfile

from tangora.audio.converting import Converter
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
    with pytest.raises(TangoraError, match="other formats need PyAV"):
        read_samples(cut)


def encode(tracks, format, codec, rate=48_000, video_seconds=0):
    """Each track is its tones, as (pitch, start), and whether it is the default one."""
    content = io.BytesIO()
    with av.open(content, "w", format=format) as file:
        streams = [file.add_stream(codec, rate=rate, layout="mono") for _ in tracks]
        for stream, (_, is_default) in zip(streams, tracks, strict=True):
            stream.disposition = int(is_default)
            stream.codec_context.bit_rate = 64_000
        if video_seconds:
            video = file.add_stream("mpeg4", rate=2, width=16, height=16)
            for number in range(2 * video_seconds):
                picture = av.VideoFrame(16, 16, "yuv420p")
                picture.pts = number
                file.mux(video.encode(picture))
            file.mux(video.encode(None))
        for stream, (tones, _) in zip(streams, tracks, strict=True):
            seconds = np.arange(2 * rate, dtype=np.float32) / rate
            for pitch, start in tones:
                samples = 0.4 * np.sin(2 * np.pi * pitch * seconds[None])
                frame = av.AudioFrame.from_ndarray(samples, format="fltp", layout="mono")
                frame.sample_rate, frame.pts = rate, start * rate
                file.mux(stream.encode(frame))
            file.mux(stream.encode(None))
    return content.getvalue()


def heard(tmp_path, content):
    """The pitch in the middle of each second, or 0 for silence."""
    (tmp_path / "a").write_bytes(content)
    samples = read_samples(Recording(tmp_path / "a"))
    middles = [samples[at : at + 3200] for at in range(8000, len(samples) - 3200, 16_000)]
    return [
        5 * int(np.abs(np.fft.rfft(each)).argmax()) * int(each.std() > 0.01) for each in middles
    ]


@pytest.mark.parametrize(
    ("format", "codec", "rates"),
    [
        ("adts", "aac", (16_000, 48_000)),
        ("asf", "wmav2", (16_000, 44_100)),
        ("ogg", "flac", (16_000, 44_100)),
        ("mp4", "aac", (16_000, 44_100)),
        ("webm", "libopus", (48_000, 48_000)),
        ("mpeg", "mp2", (44_100, 44_100)),
        ("mp2", "mp2", (44_100, 32_000)),
        ("mpegts", "aac", (48_000, 48_000)),
    ],
)
def test_whatever_pyav_reads_is_read_alone_or_joined(tmp_path, caplog, format, codec, rates):
    first, second = (
        encode([([(pitch, 0)], True)], format, codec, rate)
        for pitch, rate in zip((400, 700), rates, strict=True)
    )
    assert heard(tmp_path, first) == [400, 400]
    assert not caplog.text
    assert heard(tmp_path, first + second) == [400, 400, 700, 700]


@pytest.mark.parametrize("format", ["mp4", "matroska"])
def test_the_default_track_is_read_and_the_others_are_mentioned(tmp_path, caplog, format):
    content = encode([([(400, 0)], False), ([(700, 0)], True)], format, "aac")
    assert heard(tmp_path, content) == [700, 700]
    assert "of its 2 sound tracks, number 2 was read" in caplog.text


@pytest.mark.parametrize("format", ["mp4", "matroska", "mpegts"])
def test_sound_keeps_its_time_in_a_video(tmp_path, caplog, format):
    content = encode([([(400, 3)], True)], format, "aac", video_seconds=7)
    assert heard(tmp_path, content) == [0, 0, 0, 400, 400]
    assert not caplog.text


def test_amr_is_read_alone_or_joined(tmp_path, caplog):
    """PyAV has no encoder, but any 31 bytes after this one are 20 ms of some sound."""
    second = b"#!AMR\n" + (b"\x3c" + bytes(range(31))) * 50
    assert [len(heard(tmp_path, second * n)) for n in (1, 3)] == [1, 3]
    assert not caplog.text


def test_a_gap_in_a_track_is_silence(tmp_path):
    content = encode([([(400, 0), (700, 4)], True)], "matroska", "pcm_s16le")
    assert heard(tmp_path, content) == [400, 400, 0, 0, 700, 700]


def test_a_playlist_is_not_followed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_tone(tmp_path / "other.m4a", "aac")
    with pytest.raises(TangoraError, match="not readable as audio"):
        heard(tmp_path, b"ffconcat version 1.0\nfile other.m4a\n")


def test_a_cut_off_file_leaves_nothing_for_the_exit_to_complain_of(tone):
    tone.write_bytes(tone.read_bytes()[: tone.stat().st_size // 2])
    gc.collect()
    gc.disable()
    try:
        read_samples(Recording(tone))
        assert not any(type(each) is Converter for each in gc.get_objects())
    finally:
        gc.enable()
