"""Files that were joined end to end, of whatever rates and channels, give all of their sound."""

import io
import os
import sys
import threading

import numpy as np
import pytest
import soundfile

from tangora.audio.reading import read_samples
from tangora.audio.recordings import Recording

TAG = b"ID3\3\0\0\0\0\x10\0" + np.random.default_rng(0).bytes(2048)
PARTS = [(400, 16_000, 1), (700, 48_000, 2), (1000, 48_000, 2)]


def tone(pitch, rate, n_channels, format, subtype=None):
    samples, content = 0.4 * np.sin(2 * np.pi * pitch * np.arange(2 * rate) / rate), io.BytesIO()
    soundfile.write(content, np.outer(samples, np.ones(n_channels)), rate, subtype, format=format)
    return content.getvalue()


def headless(mp3):
    return mp3[mp3.index(mp3[:2], 60) :]


WRITERS = {
    "vorbis": lambda *part: tone(*part, "OGG", "VORBIS"),
    "opus": lambda *part: tone(*part, "OGG", "OPUS"),
    "mp3": lambda *part: tone(*part, "MP3"),
    "tagged mp3": lambda *part: TAG + tone(*part, "MP3") + b"TAG" + bytes(125),
    "mp3 with no header": lambda *part: headless(tone(*part, "MP3")),
    "wav": lambda *part: tone(*part, "WAV"),
    "aiff": lambda *part: tone(*part, "AIFF"),
    "caf": lambda *part: tone(*part, "CAF"),
    "au": lambda *part: tone(*part, "AU"),
    "sphere": lambda *part: tone(*part, "NIST"),
    "rf64": lambda *part: tone(*part, "RF64"),
    "flac": lambda *part: tone(*part, "FLAC"),
}


def pitch(samples):
    return round(np.abs(np.fft.rfft(samples, 16_000)).argmax(), -1)


@pytest.fixture(autouse=True)
def without_pyav(monkeypatch):
    monkeypatch.setitem(sys.modules, "av", None)


@pytest.mark.parametrize("kind", WRITERS)
def test_every_part_is_read(tmp_path, caplog, capfd, kind):
    path = tmp_path / "joined"
    path.write_bytes(b"".join(WRITERS[kind](*part) for part in PARTS))
    samples = read_samples(Recording(path))
    assert len(samples) == pytest.approx(96_000, abs=4000 if "mp3" in kind else 0)
    assert [pitch(part[8000:24_000]) for part in np.array_split(samples, 3)] == [400, 700, 1000]
    for start, end in [(0.5, 1), (1.5, 3), (4.75, 5.5)]:
        wanted = samples[round(start * 16_000) : round(end * 16_000)]
        stretch = read_samples(Recording(path, start, end))
        assert len(stretch) == len(wanted)
        assert pitch(stretch[-4000:]) == pitch(wanted[-4000:])
    assert not caplog.text
    assert not capfd.readouterr().err


@pytest.mark.parametrize(
    "kinds",
    [
        ("vorbis", "mp3", "opus"),
        ("tagged mp3", "wav", "mp3"),
        ("wav", "tagged mp3", "flac"),
        ("mp3", "aiff", "vorbis"),
        ("flac", "wav", "flac"),
        ("flac", "mp3 with no header", "flac"),
        ("flac", "flac", "tagged mp3"),
        ("flac", "opus", "au"),
        ("rf64", "au", "mp3"),
        ("caf", "sphere", "vorbis"),
    ],
)
def test_the_parts_may_be_of_different_formats(tmp_path, caplog, kinds):
    parts = (WRITERS[kind](*part) for kind, part in zip(kinds, PARTS, strict=True))
    (tmp_path / "a").write_bytes(b"".join(parts))
    samples = read_samples(Recording(tmp_path / "a"))
    assert len(samples) == pytest.approx(96_000, abs=4000)
    assert [pitch(part[8000:24_000]) for part in np.array_split(samples, 3)] == [400, 700, 1000]
    assert not caplog.text


@pytest.mark.parametrize("n_samples", [100, 4096, 4097, 600_000])
def test_a_flac_of_any_length_is_read_to_its_last_sample_and_beyond(tmp_path, caplog, n_samples):
    noise = np.random.default_rng(0).integers(-9000, 9000, n_samples, np.int16)
    soundfile.write(tmp_path / "a", noise, 16_000, format="FLAC")
    with (tmp_path / "a").open("ab") as file:
        file.write(tone(700, 16_000, 1, "WAV"))
    samples = read_samples(Recording(tmp_path / "a"))
    assert len(samples) == n_samples + 32_000
    assert np.array_equal(samples[:n_samples] * 32_768, noise)
    assert not caplog.text


@pytest.mark.parametrize("kind", ["vorbis", "tagged mp3", "flac"])
def test_a_part_that_is_cut_off_does_not_hide_the_next(tmp_path, caplog, kind):
    first, second = (WRITERS[kind](*part) for part in PARTS[1:])
    (tmp_path / "a").write_bytes(first[:-400] + second)
    assert pitch(read_samples(Recording(tmp_path / "a"))[-24_000:]) == 1000
    assert "cut off or damaged" in caplog.text


def test_an_mp3_is_read_on_past_a_hole(tmp_path, caplog):
    content = headless(tone(400, 44_100, 1, "MP3"))
    (tmp_path / "a").write_bytes(content[:3000] + b"junk" * 200 + content[3500:])
    assert len(read_samples(Recording(tmp_path / "a"))) > 27_000
    assert "cut off or damaged" in caplog.text


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs a named pipe")
def test_a_pipe_is_read_as_a_file_is(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    content = b"".join(WRITERS["opus"](*part) for part in PARTS)
    threading.Thread(target=(tmp_path / "pipe").write_bytes, args=[content]).start()
    assert len(read_samples(Recording(tmp_path / "pipe"))) == 96_000
