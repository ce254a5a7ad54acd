import gzip

import pytest

from tangora.audio.finding import find_recordings
from tangora.audio.recordings import Recording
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
        MANIFEST.replace("\t", ","),
        "sep=;\n" + MANIFEST.replace("\t", ";"),
        "Anna's audio\t\t\t\nSaved\t2026-01-04\n\n" + MANIFEST,
        MANIFEST.replace("\t", ";").replace("1.5", "1,5"),
        MANIFEST.replace("\t", "\xa0\t").replace("two", '"two\n"'),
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
        ("1.5", "1,500", "line 2: '1,500' is not a time"),
        ("start", "end", "line 1: two columns are named 'end'"),
        ("three", "three\tfour", "line 4: more cells"),
        ("two", "two\0", "line 3: not text"),
        ("two", "o" * 1_100_000, "line 3: longer than"),
        ("2\t3", "3\t2", "line 3: the end"),
        ("\t", "|", "line 1: the first line must name the columns"),
        ("b.wav", "", "line 4: no audio"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_manifest_is_refused_by_line(tmp_path, old, new, message):
    with pytest.raises(TangoraError, match=message):
        read(tmp_path, MANIFEST.replace(old, new))


def test_a_stray_quote_swallows_no_row(tmp_path):
    recordings = read(tmp_path, MANIFEST.replace("one", '"one').replace("three", 'three"'))
    assert [recording.text for recording in recordings] == ['"one', "two", 'three"']


def test_a_packed_csv_with_commas_in_its_text(tmp_path):
    (tmp_path / "a.CSV.gz").write_bytes(gzip.compress(b'audio,text\na.wav,"Sir,\nsay ""hi"""\n'))
    assert find_recordings(tmp_path / "a.CSV.gz")[0].text == 'Sir,\nsay "hi"'


def test_an_accent_finds_its_file_in_either_form(tmp_path):
    (tmp_path / "Zoe\u0308.wav").touch()
    (recording,) = read(tmp_path, "audio\tspeaker\nZoë.wav\tZoe\u0308")
    assert recording.path.exists()
    assert recording.speaker == "Zoë"


def test_a_folder_pairs_recordings_with_texts(tmp_path):
    for name in ("b.FLAC", "a.wav", "._a.wav", "a.times"):
        (tmp_path / name).touch()
    (tmp_path / "a.TXT").write_text("hello")
    assert find_recordings([tmp_path], with_texts=True) == [
        Recording(tmp_path / "a.wav", text="hello"),
        Recording(tmp_path / "b.FLAC"),
    ]


def test_a_file_in_a_folder_is_a_recording_or_is_named(tmp_path, caplog):
    for name in ("a.MP4", "b.3gp", "c.wma", "c.txt", "notes.pdf", ".d.wav", "linked/e.aac"):
        (path := tmp_path / ("" if "/" in name else "all") / name).parent.mkdir(exist_ok=True)
        path.touch()
    (tmp_path / "all/memo 1.2").write_bytes(b"OggS")
    (tmp_path / "all/more").symlink_to(tmp_path / "linked")
    (tmp_path / "linked/loop").symlink_to(tmp_path / "all")
    names = [recording.path.name for recording in find_recordings(tmp_path / "all")]
    assert names == ["a.MP4", "b.3gp", "c.wma", "memo 1.2", "e.aac"]
    assert caplog.messages == [
        f"Warning: left out, as not known to be recordings: {tmp_path / 'all/notes.pdf'}"
    ]
