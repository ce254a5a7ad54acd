import pytest
from click.testing import CliRunner

from tangora.cli import main


def run(*arguments):
    return CliRunner().invoke(main, ["lm", *map(str, arguments)])


@pytest.fixture
def text(tmp_path):
    path = tmp_path / "four.txt"
    path.write_text("The dog ran. The cat ran. A dog sat. The dog sat.")
    return path


@pytest.mark.parametrize("smoothing", ["kneser-ney", "jelinek-mercer"])
def test_train_export_and_measure(tmp_path, text, smoothing):
    model, arpa = tmp_path / "model", tmp_path / "model.arpa.gz"
    assert "10 1-grams" in run("train", text, "-o", model, "--smoothing", smoothing).stderr
    assert run("export", arpa, "--lm", model).exit_code == 0
    (tmp_path / "new.txt").write_text("The fox sat.")
    ours, exported = (run("perplexity", tmp_path / "new.txt", "--lm", m) for m in (model, arpa))
    assert "on 4 tokens in 1 sentences; 1 tokens (25.00%) are outside" in ours.stdout
    assert "vocabulary of 7" in ours.stdout
    assert exported.stdout == ours.stdout


def test_a_vocabulary_is_a_number_or_a_list(tmp_path, text):
    (tmp_path / "words.txt").write_text("The\ndog\n")
    for vocabulary in (2, tmp_path / "words.txt"):
        run("train", text, "-o", tmp_path / "model", "--vocabulary", vocabulary)
        result = run("perplexity", text, "--lm", tmp_path / "model", "--no-punctuation")
        assert "6 tokens (50.00%)" in result.stdout


def test_bad_input_gets_one_line(tmp_path, text):
    for arguments, cause in [
        (["train", tmp_path / "absent.txt", "-o", tmp_path / "model"], "absent.txt: no such file"),
        (["perplexity", text, "--lm", text], "four.txt: not a language model"),
    ]:
        result = run(*arguments)
        assert (result.exit_code, result.stderr.count("\n")) == (1, 1)
        assert cause in result.stderr


def test_a_model_never_replaces_its_text(text):
    before = text.read_bytes()
    assert run("train", text, "-o", text).exit_code == 1
    assert text.read_bytes() == before
