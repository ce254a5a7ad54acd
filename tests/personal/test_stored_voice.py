import os
from dataclasses import replace

import pytest
import soundfile

import tangora
from tangora.personal import script_reading
from tangora.profile.store import Profile
from tangora.profile.waiting import keep_take, waiting_takes


@pytest.fixture
def takes(tmp_path, short_script):
    """Each line of the sample letter, beside its text."""
    (tmp_path / "takes").mkdir()
    for number, (text, samples) in enumerate(short_script):
        soundfile.write(tmp_path / "takes" / f"{number}.wav", samples, 16_000)
        (tmp_path / "takes" / f"{number}.txt").write_text(text)
    return tmp_path / "takes"


def test_a_voice_from_another_starter_is_made_again_from_its_recordings(run, takes):
    written = "Thank\xa0you for your letter of “March 12th” period\r\n\r\n"
    (takes / "1.txt").write_text(written, "utf-8-sig")
    report = tangora.enroll("anna", takes, jobs=1)
    assert not report.rejected
    assert not tangora.has_other_starter("anna")

    profile = Profile.open("anna")
    model = tangora.Recognizer("anna").model
    other = replace(model, tables=replace(model.tables, bias=model.tables.bias + 99))
    profile.store_voice(other, replace(profile.voice(), starter="0" * 16))
    assert "`tangora enroll anna` makes it again" in run("speakers", "show", "anna").stderr

    takes.rename(takes.with_name("gone"))
    assert "on 5 recordings" in run("enroll", "Anna", "--jobs", 1).stderr
    assert tangora.Recognizer("anna").model.tables.bias.max() < model.tables.bias.max() + 9
    assert not run("speakers", "show", "anna").stderr


def test_recordings_paired_with_each_others_texts_are_each_named(run, takes, short_script):
    for number, (text, _) in enumerate(short_script):
        (takes / f"{(number + 1) % len(short_script)}.txt").write_text(text)
    error = run("enroll", "anna", takes, status=1).stderr
    assert all(f"{number}.wav: the recording does not say its text" in error for number in range(5))
    assert tangora.list_speakers() == []


def test_a_take_recorded_again_during_enrolment_still_waits(monkeypatch, sample_samples):
    profile = Profile.at("anna")
    for name in "ab":
        keep_take(profile, name, sample_samples[:800], "Dear")
        os.utime(profile.waiting / f"{name}.flac", (0, 0))
    again = lambda *_, **__: keep_take(profile, "b", sample_samples[:900], "Dear")  # noqa: E731
    monkeypatch.setattr(script_reading, "enroll", again)
    tangora.adapt_voice("anna")
    assert [take.stem for take in waiting_takes(profile)] == ["b"]
