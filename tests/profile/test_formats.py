import json
import lzma
import shutil
from pathlib import PureWindowsPath

import numpy as np
import pytest

import tangora
from tangora.errors import TangoraError
from tangora.language.files import load_language_model
from tangora.personal.script_reading import count_waiting_takes
from tangora.personal.speakers import list_unfinished_speakers
from tangora.profile.corrections import expectations
from tangora.profile.lessons import lessons
from tangora.profile.sounds import stored_sources
from tangora.profile.store import Profile
from tangora.storage import load_arrays, save_arrays
from tangora.transcript import Alternative

DRAFT = "20260101-090000-abcdef"
READERS = {
    "profile.json": lambda: tangora.add_word("Zed", phones="Z EH D", speaker="zoë"),
    "script.json": lambda: tangora.ScriptReading("zoë").skip(1),
    "corrections.json": lambda: tangora.Recognizer("zoë"),
    f"drafts/{DRAFT}/draft.json": lambda: tangora.Draft.open(DRAFT, "zoë"),
    "learned/0001/documents.json": lambda: tangora.learn(__file__, speaker="zoë"),
}


def test_a_profile_of_version_1_opens(zoe):
    who = tangora.describe_speaker("Zoë")
    assert (who.recipe, who.n_recordings, who.errors_before) == ("learned", 1, 3)
    assert list(map(str, tangora.list_words("zoë"))) == ["Siobhan\tSH AH0 V AO1 N"]
    assert expectations(zoe) == (["Siobhan"], ["dear siobhan"])
    assert lessons(zoe)[0].read_documents()[0].startswith("Thank you for your invoice.")
    assert "mckay" in load_language_model(lessons(zoe)[0].language_model).words
    assert count_waiting_takes("zoë") == 1
    assert tangora.ScriptReading("zoë").states()[:2] == ["skipped", "unread"]
    draft = tangora.Draft.open(DRAFT, "zoë")
    assert draft.letter.text == "Dear Siobhan"
    assert draft.samples(0, 1).max() == pytest.approx(0.3, abs=0.01)


def test_a_profile_of_version_2_opens(zoe, formats):
    for file in "profile.json", "name.txt":
        (zoe.folder / file).write_bytes((formats.with_name("formats-2") / file).read_bytes())
    who = tangora.describe_speaker("zoë")
    assert (who.name, who.recipe, who.errors_before) == ("Zoë", "learned", 3)
    voices = [(voice.name, voice.is_in_use, voice.is_outdated) for voice in who.voices]
    assert voices == [("learned", True, False), ("classic", False, True)]
    take = tangora.list_recordings("zoë")[0]
    assert (take.id, take.source, take.is_doubtful) == ("0123456789abcdef", "takes/1.wav", True)


def test_a_draft_of_version_1_is_edited_and_can_be_put_back(zoe):
    draft = tangora.Draft.open(DRAFT, "zoë")
    pieces = draft.pieces.copy()
    tangora.correct(draft, 0, 0, "Hello", learn=False)
    editor = tangora.Draft.open(DRAFT, "zoë").editor
    assert editor.text == "Hello Siobhan"
    editor.undo()
    assert editor.pieces == pieces
    assert pieces[0].words[0].alternatives == (Alternative("deer", 0.1),)


def test_a_draft_of_version_2_opens_with_its_history(zoe, formats):
    stored = formats.with_name("formats-2") / "draft"
    shutil.copytree(stored, zoe.drafts / DRAFT, dirs_exist_ok=True)
    draft = tangora.Draft.open(DRAFT, "zoë")
    editor, (_, name, figure) = draft.editor, draft.pieces
    assert (editor.text, draft.receipt) == ("Dear Shivaun 1:10", ("1-2", 0.1, 0.2))
    assert name.mishearing == ("Siobhan", "Shivaun", 0.05, 0.1)
    assert (figure.alternatives, figure.words[1].confidence) == (("110",), 0.75)
    editor.redo()
    for text in "Dear Shivaun 1:10\n\nZoë", "Dear Shivaun 1:10", "Dear Siobhan 1:10":
        assert editor.text == text
        editor.undo()
    assert editor.text == "Dear Siobhan"


def test_how_a_words_sound_was_given_opens(zoe, formats):
    shutil.copy(formats.with_name("formats-2") / "sounds.json", zoe.folder)
    assert stored_sources(zoe)["Siobhan"].sounds_like == "shiv awn"


@pytest.mark.parametrize(("version", "beam"), [(1, 10.0), (2, 11.5)])
def test_an_acoustic_model_means_what_it_did(zoe, formats, version, beam):
    if version == 2:
        packed = formats.with_name("formats-2") / "acoustic.safetensors.xz"
        zoe.acoustic_model.write_bytes(lzma.decompress(packed.read_bytes()))
    model = tangora.Recognizer("zoë").model
    assert (model.recipe, model.tuning.search.beam) == ("learned", beam)
    power = np.abs(np.sin(np.arange(48, dtype="f4"))).reshape(6, 8)
    assert model.labeler(power).tolist() == [[3, 0], [0, 1], [1, 3], [1, 3], [0, 0], [0, 0]]
    scores = next(model.tables.blocks(np.array([[0, 3]], "u1")))
    np.testing.assert_allclose(scores[0, :3], [1.034, -3.886, -0.870], atol=0.02)


def test_a_language_model_of_version_1_means_what_it_did(formats):
    model = load_language_model(formats / "language.safetensors")
    result = tangora.perplexity(model, [["dear", "sir", "<comma>", "your", "letter"]])
    assert result.perplexity == pytest.approx(2.8515, abs=1e-3)


@pytest.mark.parametrize("file", READERS)
def test_a_newer_or_damaged_record_is_refused_and_left(zoe, file):
    path = zoe.folder / file
    good = path.read_text()
    causes = {
        json.dumps(json.loads(good) | {"version": 99}): "newer release",
        good[:-9]: "damaged",
        '{"version": 1}': "damaged",
        "[" * 100_000: "damaged",
    }
    for content, cause in causes.items():
        path.write_text(content)
        with pytest.raises(TangoraError, match=f"{path.name}: .*{cause}"):
            READERS[file]()
        assert path.read_text() == content


def test_a_newer_or_damaged_model_is_refused(zoe):
    path = zoe.acoustic_model
    good, (arrays, _) = path.read_bytes(), load_arrays(path, "acoustic model", 1)
    for content in good[:-1], good[:-1] + bytes([good[-1] ^ 1]), b"":
        path.write_bytes(content)
        with pytest.raises(TangoraError, match="safetensors: damaged"):
            tangora.Recognizer("zoë")
    save_arrays(path, "acoustic model", 4, arrays)
    with pytest.raises(TangoraError, match="newer release"):
        tangora.Recognizer("zoë")


def test_a_pickle_is_never_run(tmp_path, formats):
    path = tmp_path / "model.safetensors"
    path.write_text(f"cos\nmkdir\n(V{tmp_path / 'ran'}\ntR.")
    for load in tangora.AcousticModel.load, load_language_model:
        with pytest.raises(TangoraError, match="damaged, or not a tangora"):
            load(path)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    "name", ["..", "../x", "/x", "a/b", "a\\b", ".a", "c:x", "", "a\n", "a" * 65]
)
def test_a_name_cannot_leave_the_data_folder(name):
    with pytest.raises(TangoraError, match="cannot be a speaker's name"):
        Profile.at(name)


@pytest.mark.parametrize("name", ["İpek", "Zoe\u0308", "प्रिया", "Mary-Jo O'Neill", "李"])
def test_a_stored_name_finds_its_own_profile(name):
    assert Profile.at(Profile.at(name).name) == Profile.at(name)


@pytest.mark.parametrize("name", ["Con", "AUX", "nul.x", "Com1", "Lpt9 .a", "Al Jr.", "King, Jr."])
def test_a_speakers_folder_can_be_made_on_windows(name):
    tangora.ScriptReading(name).begin()
    folder = Profile.at(name).folder.name
    assert not PureWindowsPath(folder).is_reserved()
    assert not folder.endswith(".")
    assert list_unfinished_speakers() == [name]


@pytest.mark.parametrize("name", ["con", "guest"])
def test_a_name_that_only_version_1_allowed_still_opens(zoe, tmp_path, name):
    zoe.folder.rename(zoe.folder.with_name(name))
    assert tangora.describe_speaker(name.title()).n_own_words == 1
    assert tangora.ScriptReading(name).states()[0] == "skipped"
    tangora.export_speaker(name, tmp_path / "old.zip")
    tangora.remove_speaker(name)
    assert tangora.import_speaker(tmp_path / "old.zip") == name


def test_nobody_can_enrol_as_guest(run, sample):
    assert "another name" in run("enroll", "Guest", sample, status=1).stderr
    with pytest.raises(TangoraError, match="another name"):
        tangora.ScriptReading("GUEST")
