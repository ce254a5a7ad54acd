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
