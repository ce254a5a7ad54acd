import pytest

from tangora.errors import TangoraError
from tangora.lexicon.dictionary import cmudict, generated_lexicon
from tangora.text.commands import COMMANDS, EDITS, read_commands


@pytest.fixture
def settings(tmp_path):
    def save(text):
        path = tmp_path / "commands.toml"
        path.write_text(text, encoding="utf-8-sig", newline="\r\n")
        return path

    return save


def test_every_phrase_can_be_pronounced_and_has_one_meaning():
    phrases = [phrase for ways in COMMANDS.values() for phrase in ways]
    words = {word for phrase in phrases for word in phrase.split()}
    assert words <= {*cmudict(), *generated_lexicon()}  # so that none is guessed when it is loaded
    assert len(set(phrases)) == len(phrases)


def test_commands_are_renamed_turned_off_or_left_alone(settings):
    path = settings('period = "Full  Stop"\n"scratch that" = ["undo", "strike that"]\ncap = false')
    assert read_commands(path) == {
        **COMMANDS,
        "<period>": ("full stop",),
        "<scratch-that>": ("undo", "strike that"),
        "<cap>": (),
    }


def test_an_empty_file_changes_nothing(settings):
    assert read_commands(settings("")) == COMMANDS


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("period = full stop", "not valid TOML.*line 1"),
        ('perod = "stop"', "no command is called 'perod'"),
        ("period = 3", "period: give a phrase"),
        ('period = "."', "as it is said"),
        ('period = ""', "as it is said"),
        ('period = "comma"', "would mean both period and comma"),
    ],
)
def test_a_mistake_is_named(settings, text, cause):
    with pytest.raises(TangoraError, match=f"commands.toml: .*{cause}"):
        read_commands(settings(text))


def test_edits_are_renamed_in_the_same_file_and_give_way_to_the_users_phrases(tmp_path):
    (path := tmp_path / "commands.toml").write_text('select = "pick"\nscratch-that = "undo that"')
    edits = read_commands(path, EDITS)
    assert (edits["<select>"], edits["<undo-that>"]) == (("pick",), ())
    assert read_commands(path) == {**COMMANDS, "<scratch-that>": ("undo that",)}
