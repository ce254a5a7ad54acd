"""A command replaces its own earlier output, and anything else only with --force."""

import click
import pytest
import soundfile

import tangora
from tangora.cli import main
from tangora.language.counting.arpa import write_arpa

COMMANDS = {
    "transcribe": "transcribe dear.wav -o {out}",
    "transcribe a batch": "transcribe dear.wav --output-dir out",
    "align": "align dear.wav said.txt -o {out}",
    "explain": "explain dear.wav --vocabulary 50 -o {out}",
    "words export": "words export {out}",
    "speakers export": "speakers export anna {out}",
    "lm train": "lm train said.txt -o {out}",
    "lm mix": "lm mix small.arpa small.arpa --weights 0.5,0.5 -o {out}",
    "lm prune": "lm prune 9 --lm small.arpa -o {out}",
    "lm export": "lm export {out} --lm small.arpa",
}


@pytest.fixture
def out(tmp_path, monkeypatch, said, anna):
    monkeypatch.chdir(tmp_path)
    soundfile.write("dear.wav", said("dear"), 16_000)
    (tmp_path / "said.txt").write_text("Dear")
    write_arpa(tangora.train_language_model([["dear", "sir"]]), "small.arpa")
    tangora.add_word("Zed", phones="Z EH D")
    (tmp_path / "out").mkdir()
    return tmp_path / "out" / "dear.txt"


@pytest.mark.parametrize("command", COMMANDS)
def test_only_its_own_output_is_replaced(run, out, command):
    arguments = COMMANDS[command].format(out="out/dear.txt").split()
    out.write_text("Siobhan\tSH AH0 V AO1 N\n")
    assert "--force" in run(*arguments, status=1).stderr
    assert out.read_text() == "Siobhan\tSH AH0 V AO1 N\n"
    run(*arguments, "--force")
    assert not out.read_bytes().startswith(b"Siobhan")
    run(*arguments)


def test_training_is_refused_before_it_begins(run, out):
    out.write_text("Dear Anna")
    assert "--force" in run("train", "dear.wav", "-o", out, status=1).stderr


def test_an_edited_output_and_another_commands_are_the_users(run, out):
    run("transcribe", "dear.wav", "-o", out)
    run("words", "export", out, status=1)
    out.write_text("Dear Anna")
    run("transcribe", "dear.wav", "-o", out, status=1)
    assert out.read_text() == "Dear Anna"


def test_forgetting_the_speaker_does_not_replace_their_words(run, out):
    tangora.add_word("Siobhan", phones="SH AH V AO N", speaker="anna")
    run("words", "export", out, "--speaker", "anna")
    run("words", "export", out, "--speaker", "Anna")
    run("words", "export", out, status=1)
    assert "Siobhan" in out.read_text()


def test_force_never_replaces_an_input(run, out):
    assert "input" in run("explain", "dear.wav", "-o", "dear.wav", "--force", status=1).stderr


def test_a_damaged_ledger_starts_afresh(run, out, home):
    run("words", "export", out)
    (home / "outputs.sqlite").write_text("damaged" * 99)
    run("words", "export", out, status=1)
    run("words", "export", out, "--force")
    run("words", "export", out)


def test_every_command_with_an_output_has_force():
    def leaves(command):
        if not isinstance(command, click.Group):
            return [command]
        context = click.Context(command)  # commands are loaded only when they are asked for
        named = (command.get_command(context, name) for name in command.list_commands(context))
        return [leaf for each in named for leaf in leaves(each)]

    assert {"explain", "export", "train"} <= {command.name for command in leaves(main)}
    for command in leaves(main):
        names = {parameter.name for parameter in command.params}
        assert "force" in names or not ("output" in names or command.name == "export"), command


def test_resuming_makes_again_what_is_out_of_date_and_keeps_what_was_edited(run, out, said):
    def resume(*options):
        common = "--output-dir", "out", "--skip-existing", "--vocabulary", "words.txt"
        return run("transcribe", "dear.wav", *common, *options).stderr

    out.parent.with_name("words.txt").write_text("dear\nletter\n")
    resume("--format", "words")
    assert "Skipping 1 of 1" in resume("--format", "words", "--jobs", "1")
    assert out.read_text() == "dear\n"
    soundfile.write("dear.wav", said("letter"), 16_000)
    resume("--format", "words")
    assert out.read_text() == "letter\n"
    resume()
    assert out.read_text().startswith("Letter")
    out.write_text("My letter")
    assert "Warning" not in resume()
    assert "dear.txt is of other options" in resume("--format", "words")
    assert out.read_text() == "My letter"
