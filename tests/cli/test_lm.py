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


@pytest.mark.parametrize("smoothing", ["kneser-ney", "jelinek-mercer", "katz", "add-one"])
def test_train_export_and_measure(tmp_path, text, smoothing):
    model, arpa = tmp_path / "model", tmp_path / "model.arpa.gz"
    assert "10 1-grams" in run("train", text, "-o", model, "--smoothing", smoothing).stderr
    assert run("export", arpa, "--lm", model).exit_code == 0
    (tmp_path / "new.txt").write_text("The fox sat.")
    ours, exported = (run("perplexity", tmp_path / "new.txt", "--lm", m) for m in (model, arpa))
    assert "on 4 tokens in 1 sentences; 1 tokens (25.00%) are outside" in ours.stdout
    assert "vocabulary of 7" in ours.stdout
    assert exported.stdout == ours.stdout


def test_the_ends_of_sentences_alone_give_no_perplexity(tmp_path, text):
    (tmp_path / "loud.txt").write_text("THE DOG RAN\nA CAT SAT\n")
    run("train", tmp_path / "loud.txt", "--tokenised", "-o", tmp_path / "loud.arpa")
    result = run("perplexity", text, "--lm", tmp_path / "loud.arpa")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "capitals" in result.stderr


def test_a_vocabulary_is_a_number_or_a_list(tmp_path, text):
    (tmp_path / "words.txt").write_text("The\ndog\n")
    for vocabulary in (2, tmp_path / "words.txt"):
        run("train", text, "-o", tmp_path / "model", "--vocabulary", vocabulary)
        result = run("perplexity", text, "--lm", tmp_path / "model", "--no-punctuation")
        assert "6 tokens (50.00%)" in result.stdout


def test_bad_input_gets_one_line(tmp_path, text):
    model, plain, classes = (tmp_path / name for name in ("model", "plain", "classes"))
    run("train", text, "-o", plain, "--smoothing", "relative-frequency")
    run("train", text, "-o", classes, "--classes", 2)
    for arguments, cause in [
        (["train", tmp_path, "-o", model, "--test", text], "need separate texts"),
        (["train", text, "-o", model, "--held-out", plain], "no weights to fit"),
        (["train", text, "-o", tmp_path / "a.arpa", "--classes", 2], "a.arpa: ARPA has no place"),
        (["mix", plain, classes, "-o", model], "either their weights or held-out"),
        (["mix", plain, classes, "-o", model, "--weights", "1,1"], "add up to 1"),
        (["prune", 5, "--lm", plain, "-o", model], "not smoothed"),
        (["sample", "--lm", plain, "--order", 4], "orders 0 to 3"),
        (["train", text, "-o", model, "--epochs", 2], "--epochs is not for --model ngram"),
        (["train", text, "-o", model, "--model", "rnn", "--order", 2], "--order is not for"),
        (["train", text, "-o", tmp_path / "a.lm", "--model", "rnn"], "a.lm: ARPA has no place"),
        (["train", text, "-o", model, "--model", "rnn", "--checkpoint", model], "a file each"),
        (["train", text, "-o", model, "--model", "lstm", "--dropout", "nan"], "dropout must be"),
        (["train", text, "-o", model, "--model", "transformer", "--width", 9], "its 4 heads"),
        (["train", text, "-o", text / "model", "--model", "rnn"], "cannot write"),
        (["neighbours", plain], "plain: this model has no word vectors"),
        (["sample", "--lm", tmp_path], "no config.json"),
        (["sample", "--lm", "someone/model"], "give hf:someone/model"),
        (["classes", plain], "plain: this model has no classes"),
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


def test_the_worked_example(tmp_path):
    records, model = tmp_path / "records.txt", tmp_path / "model.arpa"
    records.write_text(
        "请 把 文件 发给 李工\n" * 2 + "请 把 报告 发给 王工\n请 把 报告 发给 张工\n"
    )
    options = "--tokenised --no-markers --smoothing jelinek-mercer --weights 1/2,3/10,1/5"
    run("train", records, "-o", model, *options.split())
    shown = run("predict", "文件 发给", "--lm", model, "--tokenised", "-n", 3).stdout
    assert shown.split() == ["0.67", "李工", "0.085", "王工", "0.085", "张工"]
    assert "read as English" in run("train", records, "-o", model).stderr


@pytest.mark.parametrize("line", ["请把文件发给李工。", "यह किताब", "Zoë <3 α"])
def test_characters_of_any_script_come_back_as_written(tmp_path, line):
    (tmp_path / "line.txt").write_text(line)
    model = tmp_path / "model.arpa"
    options = "--characters", "--smoothing", "relative-frequency"
    run("train", tmp_path / "line.txt", "-o", model, *options)
    assert run("sample", "--lm", model, "--characters", "-n", 1).stdout == f"{line}\n"
    assert run("predict", line[:4], "--lm", model, "--characters").stdout.split() == [
        "1",
        line[4].replace(" ", "▁"),
    ]


def test_classes_are_listed_mixed_pruned_and_cached(tmp_path, text):
    words, classes, mixed, small = (tmp_path / name for name in "wcms")
    held_out, test = tmp_path / "held-out.txt", tmp_path / "test.txt"
    held_out.write_text("A cat sat. A cat sat.")
    test.write_text("A cat ran. " * 5)
    alone = run("train", text, "-o", words, "--test", test).stdout
    run("train", text, "-o", classes, "--classes", 3)
    listed = {line.partition("\t")[2] for line in run("classes", classes).stdout.splitlines()}
    assert listed == {"the a", "dog cat", "ran sat"}
    both = run("mix", words, classes, "-o", mixed, "--held-out", held_out, "--test", test).stdout
    assert float(both.split()[1]) < float(alone.split()[1])
    assert "3-grams" not in run("prune", 12, "--lm", mixed, "-o", small).stderr
    cached = run("perplexity", test, "--lm", words, "--cache", "--held-out", held_out).stdout
    assert float(cached.split()[1]) < float(alone.split()[1])


@pytest.mark.parametrize("kind", ["feed-forward", "rnn", "lstm", "transformer"])
def test_a_network_is_trained_and_mixed_but_not_pruned_or_exported(tmp_path, kind):
    pytest.importorskip("torch", reason="install the extra `neural`")
    text, held_out, network, mixed = (tmp_path / name for name in ("a.txt", "b.txt", "n", "m"))
    text.write_text("The dog ran. The cat ran. A dog sat. A cat sat. " * 60)
    held_out.write_text("A cat sat. The fox ran.")
    sizes = "--width 16 --hidden 16 --epochs 3".split()
    assert "epoch 3: " in run("train", text, "-o", network, "--model", kind, *sizes).stderr
    assert run("predict", "a dog", "--lm", network, "-n", 1).stdout.split()[1] == "sat"
    assert run("neighbours", network, "dog", "-n", 1).stdout == "dog\tcat\n"
    assert "weights: " in run("mix", "shipped", network, "--held-out", held_out, "-o", mixed).stderr
    assert "0 tokens (0.00%) are outside" in run("perplexity", held_out, "--lm", mixed).stdout
    assert "only n-grams" in run("prune", 9, "--lm", network, "-o", tmp_path / "p").stderr
    assert "only n-grams" in run("export", tmp_path / "a.arpa", "--lm", mixed).stderr
