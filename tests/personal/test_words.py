import numpy as np
import pytest
import soundfile

import tangora
from tangora.lexicon.phones import format_baseform


def test_a_new_word_is_recognised_at_once_and_can_be_removed(run, sample):
    run("words", "add", "MJ-2", "--sounds-like", "mary johnson")
    assert run("transcribe", sample, "--vocabulary", 500).stdout.endswith("\nMJ-2\n")
    run("words", "remove", "mj-2")
    assert run("words", "list").stdout == ""
    assert "not among" in run("words", "remove", "MJ-2", status=1).stderr


def test_a_new_word_holds_its_own_against_the_whole_vocabulary(said):
    sound = np.concatenate([*map(said, ["morning", "wilson", "happy"])])
    tangora.add_word("MW-2", sounds_like="morning wilson happy")
    assert "MW-2" in tangora.Recognizer().transcribe(sound).text
    tangora.remove_word("MW-2")
    assert "Wilson" in tangora.Recognizer().transcribe(sound).text


def test_a_name_that_is_an_everyday_word_leaves_that_word_alone(sample):
    tangora.add_word("Happy")
    assert "be happy to" in tangora.Recognizer().transcribe(sample).text


@pytest.mark.parametrize(
    ("written", "phones"),
    [
        ("Q3", "K Y UW1 SIL TH R IY1"),
        ("Zoë", "Z OW1 IY0"),
        ("O’Neill", "OW0 N IY1 L"),
        ("C#", "S IY1 SH AA1 R P"),
        (".NET", "D AA1 T N EH1 T"),
        ("GDPR", "JH IY1 SIL D IY1 SIL P IY1 SIL AA1 R"),
        ("Blorving", "B L AO1 R V IH0 NG"),
    ],
)
def test_spelling_alone_is_enough(written, phones):
    assert phones in map(format_baseform, tangora.add_word(written).baseforms)


@pytest.mark.parametrize("written", ["A*", "O-", "#MeToo", "Ke$ha", "B♭"])
def test_a_sign_is_never_dropped_from_the_sound(written):
    with pytest.raises(tangora.TangoraError, match="--sounds-like"):
        tangora.add_word(written)


def test_a_word_is_written_as_it_was_added_and_no_other_is(sample):
    tangora.add_word("mg", sounds_like="happy")
    tangora.add_word("to*", sounds_like="two star")
    letter = tangora.Recognizer(vocabulary=500).transcribe(sample)
    assert " mg to " in letter.text


def test_a_sample_corrects_a_misleading_spelling(tmp_path, said):
    soundfile.write(tmp_path / "a.wav", said("morning"), 16_000)
    spelled = tangora.add_word("Mornick").baseforms
    heard = tangora.add_word("Mornick", audio=tmp_path / "a.wav").baseforms
    assert format_baseform(heard[0]).endswith("NG")
    assert heard[1:] == spelled


def test_a_silent_sample_is_refused(tmp_path):
    soundfile.write(tmp_path / "a.wav", [0.0] * 16_000, 16_000)
    with pytest.raises(tangora.TangoraError, match="no word can be heard"):
        tangora.add_word("Zed", audio=tmp_path / "a.wav")


def test_lists_survive_export_and_import(run, tmp_path, monkeypatch):
    (tmp_path / "in.txt").write_text(
        "McKinsey\nVitamin B\nSiobhan  SH AH0 V AO N\r\n\n", "utf-8-sig"
    )
    run("words", "import", tmp_path / "in.txt")
    listed = run("words", "list").stdout
    assert "Siobhan\tSH AH0 V AO1 N\nVitamin B\t" in listed
    run("words", "export", tmp_path / "out.txt")
    monkeypatch.setenv("TANGORA_HOME", str(tmp_path / "elsewhere"))
    run("words", "import", tmp_path / "out.txt")
    assert run("words", "list").stdout == listed


def test_a_bad_list_adds_nothing(run, tmp_path):
    (tmp_path / "in.txt").write_text("fine\nbad\tB XX D\n")
    error = run("words", "import", tmp_path / "in.txt", status=1).stderr
    assert "in.txt, line 2: 'XX' is not a phone" in error
    assert tangora.list_words() == []


def test_a_command_can_be_turned_off(home, sample):
    (home / "everyone").mkdir(parents=True)
    (home / "everyone" / "commands.toml").write_text("new-paragraph = false")
    assert "new paragraph" in tangora.Recognizer().transcribe(sample).text.lower()


def test_an_import_keeps_the_sounds_that_the_user_gave(tmp_path):
    own = tangora.add_word("Siobhan", phones="SH IH0 V AO1 N")
    (tmp_path / "in.txt").write_text("Siobhan\nJANE DOE\nErnst EY\n")
    added = tangora.import_words(tmp_path / "in.txt")
    assert [word.written for word in added] == ["JANE DOE", "Ernst EY"]
    assert own in tangora.list_words()


def test_an_export_follows_links_and_replaces_no_other_kind_of_file(run, tmp_path):
    run("words", "add", "Zed")
    (tmp_path / "letter.txt").write_text("Dear Anna")
    assert "write elsewhere" in run("words", "export", tmp_path / "letter.txt", status=1).stderr
    (tmp_path / "link.txt").symlink_to(tmp_path / "target.txt")
    run("words", "export", tmp_path / "link.txt")
    assert (tmp_path / "target.txt").read_text() == "Zed\tZ EH1 D\n"


def test_a_name_brings_its_possessive(tmp_path, said):
    tangora.add_word("Rigard", phones="R IH0 G AA1 R D")
    (tmp_path / "list.txt").write_text("banana")
    recognizer = tangora.Recognizer(language_model="uniform", vocabulary=tmp_path / "list.txt")
    assert [word.written for word in recognizer.recognize(said("regards"))] == ["Rigard's"]
