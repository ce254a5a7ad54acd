import pytest
from click.testing import CliRunner

from tangora.cli.score import score


@pytest.fixture
def run(tmp_path):
    def run(references, hypotheses, *options):
        for side, texts in {"ref": references, "hyp": hypotheses}.items():
            (tmp_path / side).mkdir(exist_ok=True)
            for name, text in texts.items():
                (tmp_path / side / f"{name}.txt").write_text(text)
        result = CliRunner().invoke(score, [str(tmp_path / "ref"), str(tmp_path / "hyp"), *options])
        assert result.exit_code == 0, result.output
        return result

    return run


def test_prints_the_rate_with_or_without_homophones(run):
    texts = {"a": "Send two red pens."}, {"a": "send to red pens"}
    assert run(*texts).stdout.startswith("Word error rate: 25.00%")
    assert run(*texts, "--homophones").stdout.startswith("Word error rate: 0.00%")


def test_a_missing_hypothesis_is_named_and_counted(run):
    result = run({"a": "yes", "b": "no thank you"}, {"a": "yes"})
    assert result.stdout.startswith("Word error rate: 75.00%")
    assert result.stderr.endswith("counted as deleted: b\n")


def test_an_empty_reference_scores_its_insertions(run):
    assert "insertions:    2" in run({"a": ""}, {"a": "um er"}).stdout


def test_alignments_and_confusions_line_up_in_any_script(run):
    texts = {"a": "请 把 文件 send it to me to"}, {"a": "请 报告 send two me two now"}
    output = run(*texts, "--alignments", "--confusions", "1").stdout
    assert "Said  Heard  Times\n" in output
    assert (
        "Said:  请 把  文件 send it  to  me *** to\n"
        "Heard: 请 *** 报告 send *** two me two now\n"
        "          D   S         D   S      I   S\n"
    ) in output


def test_two_systems_are_compared_by_speaker(tmp_path):
    for name, text in {"ref": "a b c", "good": "a b c", "bad": "a x c"}.items():
        (tmp_path / f"{name}.trn").write_text("".join(f"{text} (s{n}-1)\n" for n in range(8)))
    files = [str(tmp_path / f"{name}.trn") for name in ("ref", "bad", "good")]
    rows = [line.split() for line in CliRunner().invoke(score, files).stdout.splitlines()]
    assert "s7 1 1 3 2 1 0 0 33.33%".split() in [row[:9] for row in rows]
    assert ["Sign", "8", "speakers", files[2], "0.008"] in rows  # 2 / 2**8
