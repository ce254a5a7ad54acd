import json
import shutil

import numpy as np
import pytest
import soundfile

import tangora
from tangora.scoring import score_texts
from tangora.training.personal import AdaptationRecipe


@pytest.fixture
def folder(tmp_path, sample):
    (tmp_path / "takes").mkdir()
    for path in (sample, sample.with_suffix(".txt")):
        shutil.copy(path, tmp_path / "takes")
    return tmp_path / "takes"


@pytest.mark.usefixtures("brief_training")
def test_a_profile_from_start_to_end(run, folder, sample, sample_samples, home):
    soundfile.write(folder / "no-text.wav", sample_samples[:32_000], 16_000)
    soundfile.write(folder / "other.wav", sample_samples[:96_000], 16_000)
    (folder / "other.txt").write_text("Six quick zebras jumped over seven hedges.")
    soundfile.write(folder / "silent.wav", np.zeros(16_000), 16_000)
    (folder / "silent.txt").write_text("Hello")
    report = run("enroll", "Zoë", folder).stderr
    assert "no-text.wav: no text" in report
    assert "other.wav: the recording does not say its text" in report
    assert "silent.wav: the recording is empty or silent" in report
    assert "held-back words" in report
    assert run("speakers").stdout == "Zoë\n"
    assert "Thank you" in run("transcribe", sample, "--speaker", "Zoë").stdout

    # More can be added, and what was given before counts once.
    soundfile.write(folder / "silent.wav", sample_samples[:64_000], 16_000)
    (folder / "silent.txt").write_text("Dear Mr. Wilson comma")
    run("enroll", "zoë", folder)
    assert "Recordings: 2," in run("speakers", "show", "zoë").stdout
    assert not home.stat().st_mode & 0o077

    summary = home / "speakers" / "zoë" / "profile.json"
    original = summary.read_text()
    summary.write_text(json.dumps(json.loads(original) | {"version": 99}))
    assert "newer release" in run("enroll", "zoë", folder, status=1).stderr
    summary.write_text(original)

    assert "--yes" in run("speakers", "remove", "zoë", status=1).stderr
    assert summary.exists()
    run("speakers", "remove", "zoë", "--yes")
    assert not summary.parent.exists()


def test_a_model_that_does_worse_is_not_kept(run, monkeypatch, folder, sample):
    harmful = AdaptationRecipe(n_steps=12, rate=0.2, decay=0)
    monkeypatch.setattr(AdaptationRecipe, "for_frames", lambda *_: harmful)
    report = tangora.enroll("anna", [folder])
    assert report.kept_starter
    assert "starter model is kept" in str(report)
    assert "the starter was kept" in run("speakers", "show", "anna").stdout
    assert tangora.Recognizer("anna").recognize(sample) == tangora.Recognizer().recognize(sample)


def test_a_failed_enrolment_leaves_no_speaker(run, folder):
    (folder / "sample-letter.txt").write_text("Six quick zebras jumped over seven hedges.")
    assert "does not say its text" in run("enroll", "anna", folder, status=1).stderr
    assert tangora.list_speakers() == []


@pytest.mark.usefixtures("brief_training")
def test_a_manifest_of_several_speakers_needs_one_named(run, tmp_path, sample):
    text = " ".join(sample.with_suffix(".txt").read_text().split())
    manifest = tmp_path / "list.tsv"
    manifest.write_text(f"audio\tspeaker\ttext\n{sample}\tanna\t{text}\ngone.wav\tbo\thello\n")
    assert "several speakers" in run("enroll", "cy", manifest, status=1).stderr
    assert "gone.wav" not in run("enroll", "cy", manifest, "--speaker", "anna").stderr


def difficulty(david):
    """The public benchmark, which is FLAC, has about twice the errors of spliced edited letters."""
    return 2 if david("letters")[0].suffix == ".flac" else 1


def error_rate(recognizer, david, chosen=slice(0, 6, 2)):
    files = david("letters")[chosen]
    references = {file.stem: file.with_suffix(".txt").read_text() for file in files}
    heard = {f.stem: " ".join(word.spoken for word in recognizer.recognize(f)) for f in files}
    return score_texts(references, heard).counts.rate


def test_five_minutes_of_a_real_voice_halve_its_errors(david):
    tangora.enroll("david", david("enroll")[:25])
    recognizers = (tangora.Recognizer(name) for name in (None, "david"))
    before, after = (error_rate(each, david, slice(None)) for each in recognizers)
    assert after < min(before / 2, 0.05 * difficulty(david))


def test_half_a_minute_of_a_real_voice_does_no_harm(david):
    tangora.enroll("david", david("enroll")[:2])
    before, after = (error_rate(tangora.Recognizer(name), david) for name in (None, "david"))
    assert after < before


@pytest.mark.usefixtures("brief_training")
def test_another_persons_recordings_are_named_and_can_be_dropped(run, data, david, tmp_path):
    own = david("enroll")
    other = tmp_path / "other.tsv"
    rows = tangora.find_recordings(data / "sentences-bdl" / "enroll.tsv")[:12]
    lines = [f"{r.path}\t{r.start_seconds}\t{r.end_seconds or ''}\t{r.text}\n" for r in rows]
    other.write_text("audio\tstart\tend\ttext\n" + "".join(lines))
    assert not tangora.enroll("david", own[:2]).doubtful
    assert "sound like another person" in run("enroll", "david", own[2], other).stderr
    listed = run("speakers", "recordings", "david").stdout.splitlines()
    assert all(("doubtful" in line) == ("sentences-bdl" in line) for line in listed)
    assert "on 3 recordings" in run("speakers", "drop", "david", "--doubtful", "--yes").stderr
    assert len(list(tangora.describe_speaker("david").folder.glob("recordings/*.flac"))) == 3


def test_the_classic_recipe_learns_a_real_voice_alone(david):
    tangora.enroll("david", david("enroll"), recipe="classic")
    recognizer = tangora.Recognizer("david")
    table = recognizer.model.tables.table
    assert table.shape[:2] == (1, 200)
    assert recognizer.model.labeler.filterbank.shape[1] == 20
    np.testing.assert_allclose(np.exp(table).sum(axis=1), 1, atol=1e-4)
    assert error_rate(recognizer, david) < 0.17 * difficulty(david)
