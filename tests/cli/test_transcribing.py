import json
import shutil
import subprocess
import sys

import numpy as np
import pytest
import soundfile

from tangora.scoring import count_errors
from tangora.text.normalise import spoken_words


@pytest.fixture
def short(tmp_path, sample_samples):
    soundfile.write(tmp_path / "short.wav", sample_samples[:80_000], 16_000)
    return tmp_path / "short.wav"


def test_the_sample_letter_is_understood_with_no_enrolment(run, sample):
    reference = spoken_words(sample.with_suffix(".txt").read_text())
    heard = run("transcribe", sample, "--format", "words").stdout.replace("mr ", "mister ")
    assert count_errors(reference, heard.split()).rate < 0.1
    letter = run("transcribe", sample).stdout
    assert "Wilson,\n\nThank you for your letter" in letter


def test_a_bad_file_is_named_and_the_rest_go_on(run, tmp_path, short):
    (tmp_path / "bad.wav").write_text("not audio")
    result = run("transcribe", tmp_path, "--output-dir", tmp_path / "out", "--jobs", 2, status=1)
    assert result.stdout == ""
    assert result.stderr.count("\n") == 1
    assert "bad.wav: not readable as audio" in result.stderr
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["short.txt"]
    assert (tmp_path / "out" / "short.txt").read_text() == run("transcribe", short).stdout


def test_an_output_that_cannot_be_written_is_named_and_the_rest_go_on(run, tmp_path, short):
    (tmp_path / "first.wav").write_bytes(short.read_bytes())
    (tmp_path / "out" / "first.txt").mkdir(parents=True)
    result = run("transcribe", tmp_path, "--output-dir", tmp_path / "out", status=1)
    assert "first.txt" in result.stderr
    assert (tmp_path / "out" / "short.txt").read_text() == run("transcribe", short).stdout


def test_a_manifest_is_transcribed_and_scored_row_by_row(run, tmp_path, sample):
    words = json.loads(run("align", sample, sample.with_suffix(".txt")).stdout)["words"]
    rows = [
        f"{sample}\t{part[0]['start'] - 0.1}\t{part[-1]['end'] + 0.1}\t"
        + " ".join(word["word"] for word in part)
        for part in (words[6:11], words[15:21])
    ]
    manifest = tmp_path / "list.tsv"
    manifest.write_text("\n".join(["audio\tstart\tend\ttext", *rows]))
    run("transcribe", manifest, "--format", "words", "--output-dir", tmp_path / "out")
    assert "Word error rate: 0.00%" in run("score", manifest, tmp_path / "out").stdout


def test_no_output_overwrites_a_transcript_or_another_output(run, tmp_path, short):
    short.with_suffix(".txt").write_text("precious")
    assert "transcript" in run("transcribe", short, "--output-dir", tmp_path, status=1).stderr
    assert "input" in run("transcribe", short, "-o", short, "--format", "text", status=1).stderr
    run("transcribe", short, "--output-dir", tmp_path, "--skip-existing")
    assert short.with_suffix(".txt").read_text() == "precious"
    twin = shutil.copy(short, short.with_suffix(".flac"))
    result = run("transcribe", short, twin, "--output-dir", tmp_path / "out", status=1)
    assert "one file" in result.stderr


def test_the_extension_picks_the_format(run, tmp_path, short):
    run("transcribe", short, "-o", tmp_path / "a.vtt")
    assert (tmp_path / "a.vtt").read_text().startswith("WEBVTT")


def test_a_word_list_is_all_that_can_be_heard(run, tmp_path, said):
    soundfile.write(tmp_path / "a.wav", said("office"), 16_000)
    (tmp_path / "list.txt").write_text("Offers\nbanana\n")
    options = ("--lm", "uniform", "--vocabulary", tmp_path / "list.txt", "--format", "words")
    assert run("transcribe", tmp_path / "a.wav", *options).stdout == "offers\n"


@pytest.mark.parametrize("level", [0, 1e-4, 0.1])
@pytest.mark.parametrize("seconds", [0, 0.005, 20])
def test_silence_and_noise_give_no_words(run, tmp_path, level, seconds):
    noise = np.random.default_rng(0).normal(0, level, int(16_000 * seconds))
    soundfile.write(tmp_path / "a.wav", noise, 16_000)
    assert run("transcribe", tmp_path / "a.wav").stdout.strip() == ""


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--speaker", "nobody"), "no speaker is called 'nobody'"),
        (("--speaker", "../x"), "cannot be a speaker's name"),
        (("--lm", "gone.arpa"), "gone.arpa: No such file"),
        (("--vocabulary", "gone.txt"), "gone.txt: No such file"),
        (("--model", "gone"), "gone: no such file"),
    ],
)
def test_a_bad_option_gets_one_line(run, short, options, message):
    error = run("transcribe", short, *options, status=1).stderr
    assert message in error
    assert error.count("\n") == 1


def test_align_refuses_another_text(run, tmp_path, short):
    (tmp_path / "a.txt").write_text("Six quick zebras jumped over.")
    error = run("align", short, tmp_path / "a.txt", status=1).stderr
    assert "short.wav: the recording does not say its text" in error


def test_help_loads_no_numerical_library():
    code = "import sys, tangora.cli; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
