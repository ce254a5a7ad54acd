import os
from dataclasses import replace
from itertools import count

import pytest
import soundfile

import tangora
from tangora.audio.reading import encode_flac
from tangora.model import starter_model
from tangora.personal import enrolling, renewal, voice_training
from tangora.profile import store
from tangora.profile.store import Profile
from tangora.profile.voice import Origin, Voice
from tangora.profile.waiting import keep_take, waiting_takes
from tangora.storage import write_atomically
from tangora.workstation.recognizers import Recognizers


@pytest.fixture
def takes(tmp_path, short_script):
    """Each line of the sample letter, beside its text."""
    (tmp_path / "takes").mkdir()
    for number, (text, samples) in enumerate(short_script):
        soundfile.write(tmp_path / "takes" / f"{number}.wav", samples, 16_000)
        (tmp_path / "takes" / f"{number}.txt").write_text(text)
    return tmp_path / "takes"


@pytest.fixture
def outdated(short_script):
    """Anna's profile as another release left it. Its model can be told by its bias."""
    profile, model = Profile.at("anna"), starter_model()
    names = tuple(f"{number:016}" for number in range(len(short_script)))
    for name, (text, samples) in zip(names, short_script, strict=True):
        write_atomically(profile.recordings / f"{name}.txt", text.encode())
        write_atomically(profile.recordings / f"{name}.flac", encode_flac(samples))
    other = replace(model, tables=replace(model.tables, bias=model.tables.bias + 999))
    profile.store_voice(
        other, Voice(takes=names, seconds=36.5, starter="0" * 16), dict.fromkeys(names, Origin())
    )
    return profile


def is_outdated(model):
    return model.tables.bias.mean() > 500


def renewed_model():
    tangora.renew_voice("anna")
    return tangora.Recognizer("anna").model


def test_a_recognizer_only_loads(outdated):
    assert is_outdated(tangora.Recognizer("anna").model)
    assert tangora.has_other_starter("anna")


def test_a_text_may_be_saved_as_people_do(takes):
    written = "Thank\xa0you for your letter of “March 12th” period\r\n\r\n"
    (takes / "1.txt").write_text(written, "utf-8-sig")
    assert not tangora.enroll("anna", takes, jobs=1).rejected
    assert not tangora.has_other_starter("anna")


@pytest.mark.parametrize("way", ["python", "transcribe", "enroll", "server"])
def test_a_voice_from_another_starter_is_made_again(run, outdated, sample, way):
    assert "another release's starter" in run("speakers", "show", "anna").stderr
    match way:
        case "python":
            assert not is_outdated(renewed_model())
        case "transcribe":
            assert "Thank you" in run("transcribe", sample, "--speaker", "anna").stdout
        case "enroll":
            assert "on 5 recordings" in run("enroll", "Anna", "--jobs", 1).stderr
        case "server":
            assert not is_outdated(Recognizers().of("anna").model)
    assert not is_outdated(tangora.AcousticModel.load(outdated.acoustic_model))
    assert len(outdated.voice().takes) == 5
    assert not run("speakers", "show", "anna").stderr


def test_a_voice_that_has_lost_recordings_stays_and_is_tried_once(outdated, caplog, monkeypatch):
    (outdated.recordings / f"{outdated.voice().takes[2]}.flac").unlink()
    assert is_outdated(renewed_model())
    assert "anna's earlier model stays in use" in caplog.text
    assert "flac: No such file" in caplog.text

    monkeypatch.setattr(renewal, "_put_off", set())  # as in the next command
    monkeypatch.setattr(
        voice_training, "train_voice", lambda *_, **__: pytest.fail("it was tried again")
    )
    assert is_outdated(renewed_model())


def test_a_voice_that_cannot_be_written_now_is_made_again_later(outdated, monkeypatch):
    monkeypatch.setattr(store, "_LOCK_SECONDS", 0)
    with outdated.locked():
        assert is_outdated(renewed_model())
    monkeypatch.setattr(renewal, "_put_off", set())
    assert not is_outdated(renewed_model())


def test_recordings_paired_with_each_others_texts_are_each_named(run, takes, short_script):
    for number, (text, _) in enumerate(short_script):
        (takes / f"{(number + 1) % len(short_script)}.txt").write_text(text)
    error = run("enroll", "anna", takes, status=1).stderr
    assert all(f"{number}.wav: the recording does not say its text" in error for number in range(5))
    assert tangora.list_speakers() == []


def test_a_take_recorded_again_during_enrolment_still_waits(anna, monkeypatch, sample_samples):
    profile = Profile.at(anna)
    for name in "ab":
        keep_take(profile, name, sample_samples[:800], "Dear")
        os.utime(profile.waiting / f"{name}.flac", (0, 0))
    again = lambda *_, **__: keep_take(profile, "b", sample_samples[:900], "Dear")  # noqa: E731
    monkeypatch.setattr(enrolling, "train_voice", again)
    tangora.enroll("anna")
    assert [take.stem for take in waiting_takes(profile)] == ["b"]


@pytest.mark.parametrize("way", ["python", "command"])
def test_enrolment_learns_what_waits_and_keeps_the_locale(run, short_script, way):
    profile = Profile.at("anna")
    for number, (text, samples) in enumerate(short_script[:3]):
        keep_take(profile, str(number), samples, text)
    tangora.set_locale("en-GB")
    tangora.enroll("anna") if way == "python" else run("enroll", "anna")
    tangora.set_locale("en-US")
    assert tangora.get_locale("anna") == "en-GB"
    assert (len(profile.voice().takes), waiting_takes(profile)) == (3, [])


def test_an_unknown_locale_is_refused_before_training(takes):
    with pytest.raises(tangora.TangoraError, match="klingon"):
        tangora.enroll("anna", takes, locale="klingon")
    assert tangora.list_speakers() == []


def test_a_worse_recipe_is_kept_beside_the_voice_in_use(run, takes):
    run("enroll", "anna", takes)
    learned = Profile.at("anna").acoustic_model.read_bytes()
    report = run("enroll", "anna", "--recipe", "classic", "--prototypes", 4).stderr
    assert "clearly worse than the learned voice" in report
    assert "tangora speakers use anna classic-1x4" in report
    assert tangora.Recognizer("anna").model.recipe == "learned"
    run("speakers", "use", "anna", "classic-1x4")
    assert tangora.Recognizer("anna").model.recipe == "classic"
    run("enroll", "anna")
    assert "they have learned, classic-1x4" in run("speakers", "use", "anna", "x", status=1).stderr
    run("speakers", "use", "anna", "learned")
    assert Profile.at("anna").acoustic_model.read_bytes() == learned


def test_a_better_recipe_takes_over(run, takes):
    assert "clearly worse than not" in run("enroll", "anna", takes, "--recipe", "classic").stderr
    assert "now in use" in run("enroll", "anna", "--recipe", "learned").stderr
    voices = tangora.describe_speaker("anna").voices
    assert {each.name: each.is_in_use for each in voices} == {"classic": False, "learned": True}


def test_a_redone_sentence_replaces_its_take_and_a_dropped_one_is_unread(short_script):
    reading = tangora.ScriptReading("anna")
    for number, (_, samples) in enumerate(short_script):
        reading.submit(number, samples)
    tangora.enroll("anna")
    first, *others = (each.id for each in tangora.list_recordings("anna"))
    reading.submit(0, short_script[0][1][160:])
    assert tangora.enroll("anna").n_recordings == 5
    *kept, redone = (each.id for each in tangora.list_recordings("anna"))
    assert (kept, redone != first) == (others, True)
    tangora.drop_recordings("anna", [redone])
    assert reading.states() == ["unread", *["read"] * 4]
    assert tangora.describe_speaker("anna").voices[0].is_outdated


@pytest.mark.parametrize("meanwhile", ["word", "training", "removal"])
def test_what_may_happen_during_training(outdated, meanwhile):
    def progress(items, desc, total):
        if desc == "Checking":
            return items
        if meanwhile == "word":
            tangora.add_word("Zed", phones="Z EH D", speaker="anna")
        elif meanwhile == "training":
            tangora.enroll("anna", ())
        elif next(trainings):  # the final one, after the trial
            tangora.remove_speaker("anna")
        return items

    trainings = count()
    if meanwhile == "word":
        tangora.enroll("anna", (), progress=progress)
        assert len(tangora.list_words("anna")) == 1
    else:
        with pytest.raises(tangora.TangoraError, match=r"trained already|removed during"):
            tangora.enroll("anna", (), progress=progress)
        assert outdated.folder.exists() == (meanwhile == "training")
