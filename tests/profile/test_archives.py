import zipfile
from pathlib import Path

import pytest

import tangora
from tangora.personal.speakers import list_unfinished_speakers
from tangora.profile import archives


def files(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


@pytest.fixture
def changed(tmp_path, formats):
    """The exported speaker, with some entries added or replaced."""

    def write(changes):
        with zipfile.ZipFile(formats / "speaker.zip") as old:
            entries = {name: old.read(name) for name in old.namelist()} | changes
        with zipfile.ZipFile(tmp_path / "changed.zip", "w") as new:
            for name, content in entries.items():
                new.writestr(name, content)
        return tmp_path / "changed.zip"

    return write


def test_a_speaker_moves_whole_and_privately(run, zoe, tmp_path, monkeypatch):
    run("speakers", "export", "Zoë", tmp_path / "zoë.zip")
    monkeypatch.setenv("TANGORA_HOME", str(tmp_path / "other"))
    assert "Imported zoë" in run("speakers", "import", tmp_path / "zoë.zip").stderr
    assert "already" in run("speakers", "import", tmp_path / "zoë.zip", status=1).stderr
    run("speakers", "import", tmp_path / "zoë.zip", "--name", "Bo")
    assert tangora.list_speakers() == ["Bo", "zoë"]
    for name in "bo", "zoë":
        folder = tmp_path / "other" / "speakers" / name
        assert files(folder) == files(zoe.folder) | (
            {Path("name.txt"): b"Bo\n"} if name == "bo" else {}
        )
        private = [tmp_path / "zoë.zip", folder, *(folder / path for path in files(folder))]
        assert not any(path.stat().st_mode & 0o077 for path in private)


def test_an_export_replaces_only_an_export_of_that_speaker(run, zoe, tmp_path, formats):
    (tmp_path / "letter.txt").write_text("Dear Anna")
    run("speakers", "import", formats / "speaker.zip", "--name", "bo")
    for _ in range(2):
        run("speakers", "export", "bo", tmp_path / "bo.zip")
    for name in "letter.txt", "bo.zip":
        error = run("speakers", "export", "zoë", tmp_path / name, status=1).stderr
        assert "write elsewhere" in error
    run("speakers", "export", "zoë", tmp_path / "bo.zip", "--force")


@pytest.mark.parametrize(
    "file",
    [
        "acoustic.safetensors",
        "corrections.json",
        "script.json",
        "words.txt",
        "recordings/0123456789abcdef.flac",
        "recordings/0123456789abcdef.txt",
        "waiting/fedcba9876543210.flac",
        "drafts/20260101-090000-abcdef/draft.json",
        "learned/0001/documents.json",
        "learned/0001/language.safetensors",
    ],
)
def test_a_damaged_profile_does_not_replace_a_good_backup(run, zoe, tmp_path, file):
    backup = tmp_path / "zoë.zip"
    run("speakers", "export", "zoë", backup)
    good, content = backup.read_bytes(), (zoe.folder / file).read_bytes()
    (zoe.folder / file).write_bytes(content[: len(content) // 2] + bytes(9))
    assert Path(file).name in run("speakers", "export", "zoë", backup, status=1).stderr
    assert backup.read_bytes() == good


@pytest.mark.parametrize("suffix", [".flac", ".txt"])
def test_a_missing_recording_is_named_and_can_be_given_up(run, zoe, tmp_path, suffix):
    (zoe.recordings / f"0123456789abcdef{suffix}").unlink()
    error = run("speakers", "export", "zoë", tmp_path / "zoë.zip", status=1).stderr
    assert 'speakers drop "zoë" 0123456789abcdef' in error
    assert not (tmp_path / "zoë.zip").exists()
    tangora.drop_recordings("zoë", ["0123456789abcdef"])
    run("speakers", "export", "zoë", tmp_path / "zoë.zip")


def test_someone_who_has_only_begun_moves_with_their_words(tmp_path):
    tangora.ScriptReading("Con O’Neill Jr.").begin()
    tangora.add_word("Zed", phones="Z EH D", speaker="con o'neill jr")
    tangora.export_speaker("con o'neill jr", tmp_path / "con.zip")
    tangora.remove_speaker("con o'neill jr")
    assert tangora.import_speaker(tmp_path / "con.zip") == "Con O’Neill Jr."
    assert (tangora.list_speakers(), list_unfinished_speakers()) == (
        [],
        ["Con O’Neill Jr."],
    )
    assert [word.written for word in tangora.list_words("Con O’Neill Jr.")] == ["Zed"]


@pytest.mark.parametrize(
    ("entry", "content", "cause"),
    [
        ("zoë/../../../escaped", "", "no part of a profile"),
        ("../words.txt", "", "no part of a profile"),
        ("zoë/recordings/..\\..\\words.txt", "", "no part of a profile"),
        ("zoë/profile.json", '{"version": 99}', "changed.zip: profile.json: .*newer release"),
        ("zoë/acoustic.safetensors", "", "acoustic.safetensors: damaged"),
        ("zoë/words.txt", "a\tQQ", "words.txt, line 1"),
    ],
)
def test_a_bad_archive_leaves_nothing(changed, tmp_path, entry, content, cause):
    with pytest.raises(tangora.TangoraError, match=cause):
        tangora.import_speaker(changed({entry: content}))
    assert [path.name for path in files(tmp_path) if path.suffix != ".lock"] == ["changed.zip"]


@pytest.mark.parametrize("name", ["acoustic.safetensors", "0123456789abcdef"])
def test_a_profile_cannot_name_a_file_outside_itself(changed, zoe, name):
    summary = (zoe.folder / "profile.json").read_text().replace(name, f"../zoë/{name}")
    with pytest.raises(tangora.TangoraError, match=r"profile\.json: damaged"):
        tangora.import_speaker(changed({"zoë/profile.json": summary}), name="bo")


def test_a_cut_off_or_altered_archive_is_refused(changed):
    path = changed({})
    good = path.read_bytes()
    for content in good[:-50], good.replace(b"Dear Sir", b"Dear Sam"):
        path.write_bytes(content)
        with pytest.raises(tangora.TangoraError, match="damaged, or not an exported speaker"):
            tangora.import_speaker(path)
    assert tangora.list_speakers() == []


@pytest.mark.parametrize("limit", ["LARGEST_ARCHIVE_GIGABYTES", "MOST_ARCHIVE_FILES"])
def test_too_much_is_refused_before_anything_is_unpacked(monkeypatch, formats, home, limit):
    monkeypatch.setattr(archives, limit, 0)
    with pytest.raises(tangora.TangoraError, match="a speaker is at most"):
        tangora.import_speaker(formats / "speaker.zip")
    assert not home.exists()


def test_an_export_says_what_it_leaves_out(run, anna, home, tmp_path):
    assert "lacks" not in run("speakers", "export", anna, tmp_path / "a.zip").stderr
    run("replacements", "add", "my firm", "Lee & Co.")
    assert str(home / "everyone") in run("speakers", "export", anna, tmp_path / "a.zip").stderr
