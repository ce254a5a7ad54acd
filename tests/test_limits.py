"""Past a limit, input is refused before it can fill the memory."""

import gzip
import io
import tracemalloc
import zipfile

import numpy as np
import pytest
import soundfile

import tangora
from tangora.audio.reading import read_samples, stream_samples
from tangora.text.documents import read_documents
from tangora.textfiles import read_text


def refusal(read):
    """The message, after checking that less than 10 MB was taken on the way to it."""
    tracemalloc.start()
    try:
        with pytest.raises(tangora.TangoraError) as raised:
            read()
        assert tracemalloc.get_traced_memory()[1] < 10e6
    finally:
        tracemalloc.stop()
    return str(raised.value)


def flac_claiming(path, n_frames):
    content = io.BytesIO()
    soundfile.write(content, np.zeros(16_000), 16_000, format="FLAC")
    path.write_bytes(content.getvalue()[:22] + n_frames.to_bytes(4) + content.getvalue()[26:])
    return tangora.Recording(path)


def test_a_recording_that_is_too_long(tmp_path):
    recording = flac_claiming(tmp_path / "a.flac", 25 * 3600 * 16_000)
    assert "a.flac: longer than 24 hours" in refusal(lambda: next(stream_samples(recording)))
    assert "a.flac: longer than 4 hours" in refusal(lambda: read_samples(recording))
    with pytest.raises(tangora.TangoraError, match="longer than 4 hours"):
        tangora.Recognizer().align(recording, "Hello")
    assert len(read_samples(tangora.Recording(recording.path, 0, 0.5))) == 8000


def test_a_recording_of_unknown_length_is_stopped_at_the_limit(tmp_path):
    recording = flac_claiming(tmp_path / "a.flac", 0)
    assert "longer than 0 hours" in refusal(lambda: list(stream_samples(recording, 0)))


@pytest.mark.parametrize("rate", [1, 3999, 384_001, 2**30])
def test_a_sample_rate_out_of_range(tmp_path, rate):
    soundfile.write(tmp_path / "a.wav", np.zeros(100), rate)
    message = refusal(lambda: read_samples(tangora.Recording(tmp_path / "a.wav")))
    assert f"a.wav: a sample rate of {rate:,} Hz" in message


def test_text_that_is_too_large(tmp_path):
    with (tmp_path / "a.txt").open("wb") as file:
        file.truncate(2**30 + 1)
    assert "a.txt: over 1,024 MB" in refusal(lambda: read_documents(tmp_path / "a.txt"))
    audio = tmp_path / "a.wav"
    assert "over 1 MB" in refusal(lambda: tangora.find_recordings(audio, with_texts=True))


def test_packed_text_is_unpacked_no_further_than_the_limit(tmp_path):
    (tmp_path / "a.gz").write_bytes(gzip.compress(b"a\n" * 2**19) * 100)
    assert "a.gz: over 2 MB" in refusal(lambda: read_text(tmp_path / "a.gz", 2))


def test_a_word_document_that_unpacks_too_large(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.docx", "w") as archive:
        archive.writestr("word/document.xml", "")
        archive.infolist()[0].file_size = 2**30
    with pytest.raises(tangora.TangoraError, match=r"a\.docx: over 256 MB when unpacked"):
        read_documents(tmp_path / "a.docx")
