import io
import os
import struct

import numpy as np
import pytest
import soundfile
import soxr

from tangora.audio.pcm import stream_bytes
from tangora.audio.sources import Pipe
from tangora.errors import TangoraError

TONE = (0.4 * np.sin(np.arange(8_000) / 10)).astype(np.float32)
PCM = (TONE * 32_768).astype("<i2").tobytes()


def encoded(samples, rate=16_000, subtype="PCM_16", format="WAV"):
    content = io.BytesIO()
    soundfile.write(content, samples, rate, subtype, format=format)
    return content.getvalue()


def trickled(content, *layout):
    """Read 997 bytes at a time, which cuts samples in two."""
    file = io.BytesIO(content)
    return np.concatenate(list(stream_bytes(lambda n: file.read(min(n, 997)), *layout)))


@pytest.mark.parametrize(
    ("rate", "subtype", "format"),
    [
        (16_000, "PCM_16", "WAV"),
        (8_000, "ULAW", "WAV"),
        (44_100, "PCM_24", "WAVEX"),
        (48_000, "FLOAT", "RF64"),
    ],
)
def test_a_piped_wav_gives_the_samples_of_the_file(rate, subtype, format):
    content = encoded(np.outer(TONE, [1, 1]), rate, subtype, format)
    whole = soundfile.read(io.BytesIO(content), dtype="float32")[0][:, 0]
    np.testing.assert_allclose(trickled(content), soxr.resample(whole, rate, 16_000), atol=1e-4)


@pytest.mark.parametrize("length", [0, 0x7FFF_FFFF, 0xFFFF_FFFF])
def test_a_recorder_need_not_know_the_length(length):
    content = encoded(TONE)
    assert len(trickled(content[:40] + struct.pack("<I", length) + content[44:])) == len(TONE)


def test_tags_after_the_sound_are_not_heard():
    assert len(trickled(encoded(TONE) + b"LIST\4\0\0\0INFO")) == len(TONE)


def test_bare_pcm_has_the_rate_that_it_is_given():
    np.testing.assert_allclose(trickled(PCM), TONE, atol=1e-4)
    assert len(trickled(PCM, 8_000)) == 2 * len(TONE)
    assert len(trickled(b"")) == 0


@pytest.mark.parametrize(
    ("content", "layout", "cause"),
    [
        (encoded(TONE, format="FLAC"), (), "neither WAV nor PCM"),
        (encoded(TONE, subtype=None, format="MP3"), (), "neither WAV nor PCM"),
        ((bytes.fromhex("fff16040021ffc") + bytes(9)) * 5, (), "neither WAV nor PCM"),
        (encoded(TONE, subtype="IMA_ADPCM"), (), "compressed"),
        (encoded(TONE)[:30], (), "cut off"),
        (PCM, (0,), "sample rate"),
        (PCM, (16_000, 0), "channels"),
    ],
    ids=["flac", "mp3", "aac", "adpcm", "header", "rate", "channels"],
)
def test_other_input_is_refused(content, layout, cause):
    with pytest.raises(TangoraError, match=cause):
        list(Pipe(io.BytesIO(content), *layout))


@pytest.mark.parametrize("start", ["fffb9000", "fff16040", "ffffffff"])
def test_pcm_may_begin_like_a_frame_of_mp3_or_aac(start):
    np.testing.assert_allclose(trickled(bytes.fromhex(start) + PCM)[2:], TONE, atol=1e-4)


def test_a_cut_off_wav_gives_what_is_there_and_warns(caplog):
    assert sum(map(len, Pipe(io.BytesIO(encoded(TONE))))) == len(TONE)
    assert not caplog.text
    assert sum(map(len, Pipe(io.BytesIO(encoded(TONE)[:-2000])))) == len(TONE) - 1000
    assert "cut off" in caplog.text


def test_a_stopped_pipe_still_gives_what_had_arrived():
    outlet, inlet = os.pipe()
    with os.fdopen(outlet, "rb") as reader, os.fdopen(inlet, "wb", buffering=0) as writer:
        writer.write(PCM)
        pipe, n_samples = Pipe(reader), 0
        for block in pipe:
            pipe.stop()
            n_samples += len(block)
    assert n_samples == len(TONE)
