import pytest

from tangora.audio.recordings import Recording, find_recordings
from tangora.errors import TangoraError

MANIFEST = "audio\tstart\tend\ttext\na.wav\t0\t1.5\tone\na.wav\t2\t3\ttwo\nb.wav\t\t\tthree\n"


def read(tmp_path, text):
    (tmp_path / "list.tsv").write_bytes(text.encode())
    return find_recordings([tmp_path / "list.tsv"])


@pytest.mark.parametrize(
    "text",
    [
        MANIFEST,
        "\ufeff" + MANIFEST.replace("\n", "\r\n"),
        MANIFEST.replace("audio", "Audio").replace("one", '"one"') + "\t\t\t\n\n",
    ],
)
def test_a_manifest_as_people_save_it(tmp_path, text):
    recordings = read(tmp_path, text)
    assert recordings == [
        Recording(tmp_path / "a.wav", 0, 1.5, "one", part=1),
        Recording(tmp_path / "a.wav", 2, 3, "two", part=2),
        Recording(tmp_path / "b.wav", text="three"),
    ]
    assert [recording.name for recording in recordings] == ["a-0001", "a-0002", "b"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("1.5", "1,5", "line 2: '1,5' is not a time"),
        ("2\t3", "3\t2", "line 3: the end"),
        ("\t", ";", "tab-separated"),
        ("b.wav", "", "line 4: no audio"),
    ],
)
def test_a_bad_manifest_is_refused_by_line(tmp_path, old, new, message):
    with pytest.raises(TangoraError, match=message):
        read(tmp_path, MANIFEST.replace(old, new))


def test_a_folder_pairs_recordings_with_texts(tmp_path):
    for name in ("b.FLAC", "a.wav", "._a.wav", "a.times"):
        (tmp_path / name).touch()
    (tmp_path / "a.txt").write_text("hello")
    assert find_recordings([tmp_path], with_texts=True) == [
        Recording(tmp_path / "a.wav", text="hello"),
        Recording(tmp_path / "b.FLAC"),
    ]
