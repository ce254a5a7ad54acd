"""The same speech, as recorders, phones and failed copies leave it."""

import io
import struct

import numpy as np
import pytest
import soundfile
import soxr

import tangora
from tangora.audio.reading import read_samples, stream_samples
from tangora.audio.recordings import Recording
from tangora.document.writers import FORMATS
from tangora.scoring import count_errors

ENCODINGS = [
    ("WAV", "PCM_U8", 22_050),
    ("WAV", "PCM_16", 11_025),
    ("WAV", "PCM_32", 32_000),
    ("WAV", "FLOAT", 96_000),
    ("WAV", "ULAW", 8_000),
    ("WAVEX", "PCM_24", 48_000),
    ("AIFF", "PCM_16", 44_100),
    ("NIST", "PCM_16", 16_000),
    ("FLAC", "PCM_16", 16_000),
    ("MP3", "MPEG_LAYER_III", 24_000),
    ("OGG", "VORBIS", 16_000),
    ("OGG", "OPUS", 16_000),
]


def encoded(samples, format="WAV", subtype="PCM_16", rate=16_000, **options):
    content = io.BytesIO()
    samples = soxr.resample(samples, 16_000, rate)
    soundfile.write(content, samples, rate, subtype, format=format, **options)
    return content.getvalue()


@pytest.fixture(scope="module")
def speech(sample_samples):
    part = sample_samples[:160_000]
    return 0.6 * part / np.abs(part).max()


@pytest.fixture
def read(tmp_path):
    """By way of a file whose extension is wrong."""

    def through_file(content, *stretch):
        (tmp_path / "é b.M4A").write_bytes(content)
        return read_samples(Recording(tmp_path / "é b.M4A", *stretch))

    return through_file


def likeness(samples, original):
    return np.corrcoef(samples, original[: len(samples)])[0, 1]


@pytest.mark.parametrize("encoding", ENCODINGS, ids=str)
def test_a_file_gives_the_sound_that_is_there_and_warns_if_cut(read, speech, caplog, encoding):
    content = encoded(speech, *encoding)
    whole = read(content)
    assert len(whole) == len(speech)
    assert likeness(whole, speech) > 0.9
    assert not caplog.text

    part = read(content[: len(content) * 2 // 3 + 1])
    assert 0.4 < len(part) / len(whole) < 0.8
    assert likeness(part, whole) > 0.99
    assert f"b.M4A: cut off or damaged; it was read up to {len(part) / 16_000:.1f} s" in caplog.text


@pytest.mark.parametrize(("riff", "data"), [(0, 0), (36, 0), (2**31 - 1,) * 2, (2**32 - 1,) * 2])
def test_a_wav_whose_length_was_never_written(read, speech, caplog, riff, data):
    good = encoded(speech, rate=22_050)
    bad = good[:4] + struct.pack("<I", riff) + good[8:40] + struct.pack("<I", data) + good[44:]
    np.testing.assert_allclose(read(bad), read(good), atol=1e-4)
    assert len(read(bad, 1, 3)) == 32_000
    assert not caplog.text


@pytest.mark.parametrize("tag", [b"", b"ID3\3\0\0\0\0\1\0" + bytes(128)], ids=["bare", "ID3"])
def test_an_mp3_that_does_not_count_its_frames_is_read_to_the_end(read, caplog, tag):
    """Its first frames are the largest, so a guess from them falls short."""
    burst = np.random.default_rng(0).normal(0, 0.1, 160_000) * (np.arange(160_000) < 16_000)
    content = encoded(burst, "MP3", None, 44_100, bitrate_mode="VARIABLE", compression_level=0.3)
    content = tag + content[content.index(b"\xff\xfb", 100) :]
    assert len(read(content)) == pytest.approx(160_000, abs=1000)
    assert len(read(content, 0.5, 1)) == len(read(content, 8.5, 9)) == 8000
    assert not caplog.text
    assert len(read(content[:-1000])) > 140_000


def test_opposite_phase_is_noticed_under_a_shared_offset(read, speech):
    assert likeness(read(encoded(0.3 + np.outer(speech, [1, -1]))), speech) > 0.99


def test_the_words_do_not_depend_on_how_they_were_saved(read, speech):
    recognizer = tangora.Recognizer(vocabulary=5000)
    contents = [
        encoded(speech, "WAV", "ULAW", 44_100),
        encoded(speech * 32_768, "WAV", "FLOAT"),
        encoded(speech + 0.3),
        encoded(np.outer(speech, [0, 1]), "MP3", None, 48_000),
    ]
    clean, *others = (
        [word.spoken for word in recognizer.recognize(samples)]
        for samples in (speech, *map(read, contents))
    )
    assert len(clean) > 8
    assert max(count_errors(clean, other).n_errors for other in others) <= 2


def test_files_with_no_speech_give_empty_output_in_every_format(tmp_path):
    contents = {"none": b"", "header": encoded(np.zeros(0)), "click": encoded(np.ones(5) / 2)}
    for name, content in contents.items():
        (tmp_path / f"{name}.wav").write_bytes(content)
    recordings = tangora.find_recordings(tmp_path)
    letters = tangora.transcribe_all(tangora.Recognizer(vocabulary=100), recordings, jobs=1)
    for outcome in letters:
        for format in FORMATS.keys() - {"docx"}:  # which holds the time of writing
            assert tangora.render(outcome.result, format) == tangora.render(
                tangora.Letter(), format
            )


def test_a_sound_keeps_its_time_after_an_hour(tmp_path):
    samples = np.zeros(3601 * 11_025, np.int16)
    samples[3600 * 11_025] = 30_000
    soundfile.write(tmp_path / "a.flac", samples, 11_025)
    position, peaks = 0, []
    for block in stream_samples(Recording(tmp_path / "a.flac")):
        peaks += list(position + np.flatnonzero(block > 0.7))
        position += len(block)
    assert peaks == [3600 * 16_000]


def test_sound_that_nobody_could_hear_gives_no_words(read, speech):
    recognizer, rng = tangora.Recognizer(vocabulary=5000), np.random.default_rng(0)
    burst = rng.normal(size=64_000) * (abs(np.arange(64_000) - 20_000) < 3000)
    dither = rng.triangular(-1, 0, 1, 64_000).round() / 32_768
    for samples in (
        1e-5 * burst,
        dither * (burst != 0),
        dither,
        0.4 + dither,
        np.full(64_000, 0.4),
    ):
        for rate in (16_000, 44_100):
            assert not recognizer.recognize(read(encoded(samples, "WAV", "FLOAT", rate)))
    loud, faint = ([w.spoken for w in recognizer.recognize(speech * gain)] for gain in (1, 0.003))
    assert count_errors(loud, faint).n_errors <= 1
