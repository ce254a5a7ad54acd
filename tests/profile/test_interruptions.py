"""Whatever stops a writer, the user is left with the old state or the new."""

import errno
import os
import random
import shutil
import signal
import sys
from contextlib import suppress
from dataclasses import replace
from io import BufferedWriter
from itertools import count
from pathlib import Path
from types import ModuleType

import numpy as np
import pytest

import tangora
from tangora.language.files import load_language_model
from tangora.personal import from_documents, voice_training
from tangora.personal.speakers import list_unfinished_speakers
from tangora.personal.takes import Take
from tangora.profile.lessons import lessons
from tangora.profile.store import Profile
from tangora.profile.voice import Voice
from tangora.profile.waiting import keep_take, waiting_takes

resource = pytest.importorskip("resource", reason="these tests fork")
pytestmark = pytest.mark.filterwarnings("ignore:.*multi-threaded.*fork")

DRAFT = "20260101-090000-abcdef"
SOUND = np.sin(np.arange(1600, dtype="f4"))
N_KILLS = 8  # for each command
DISK_CALLS = {"open", "write", "replace", "rename", "mkdir", "unlink", "rmdir"}


def store_enrolment(name):
    """Enrolment's last step, the only one that writes."""
    old = tangora.AcousticModel.load(Profile.at("zoë").acoustic_model)
    model = replace(old, tables=replace(old.tables, bias=np.zeros_like(old.tables.bias)))
    take = Take("a" * 16, tangora.Recording(Path("new.wav"), text="Hello"), SOUND, [])
    with Profile.at(name).locked():
        voice_training._store(Profile.at(name), [take], model, Voice("classic", "classic"), jobs=1)


def record_take():
    with Profile.at("zoë").locked():
        keep_take(Profile.at("zoë"), "b" * 16, SOUND, "Hello")


COMMANDS = {
    "first enrolment": lambda _: store_enrolment("bo"),
    "later enrolment": lambda _: store_enrolment("zoë"),
    "speakers drop": lambda _: tangora.drop_recordings("zoë", "0123456789abcdef"),
    "record": lambda _: record_take(),
    "words add": lambda _: tangora.add_word("Zed", phones="Z EH D"),
    "words remove": lambda _: tangora.remove_word("Siobhan", speaker="zoë"),
    "learn": lambda files: tangora.learn(files / "letter.txt", speaker="zoë"),
    "learn undo": lambda _: tangora.unlearn(speaker="zoë"),
    "correct": lambda _: tangora.correct(tangora.Draft.open(DRAFT, "zoë"), 0, 0, "Hi", learn=False),
    "draft remove": lambda _: tangora.Draft.open(DRAFT, "zoë").remove(),
    "speakers remove": lambda _: tangora.remove_speaker("zoë"),
    "speakers import": lambda files: tangora.import_speaker(files / "speaker.zip", name="bo"),
    "speakers export": lambda files: tangora.export_speaker("zoë", files / "out" / "a.zip"),
    "output": lambda files: tangora.save_letter(tangora.Letter(), files / "out" / "a", "json", "a"),
}


class Scene:
    """One command, and a copy of the disk to which it can be put back."""

    def __init__(self, folder, backup, command):
        self.folder, self._backup, self._command = folder, backup, command
        shutil.copytree(folder, backup)
        self.old = self.state()
        self.run()
        self.new = self.state()
        assert self.new != self.old
        self.reset()

    def reset(self):
        shutil.rmtree(self.folder)
        shutil.copytree(self._backup, self.folder)

    def run(self, before_each_call=None):
        def watch(frame, event, function):
            if event == "c_call" and function.__name__ in DISK_CALLS:
                owner = getattr(function, "__self__", None)
                if isinstance(owner, ModuleType | BufferedWriter):
                    before_each_call(function.__name__)

        sys.setprofile(before_each_call and watch)
        try:
            self._command(self.folder)
        finally:
            sys.setprofile(None)

    def calls(self):
        names = []
        self.run(names.append)
        self.reset()
        return names

    def state(self):
        """All that the user can get at. Reading it fails if anything is broken."""
        state = [path.read_bytes() for path in sorted(self.folder.glob("out/[!.]*"))]
        for name in None, *tangora.list_speakers(), *list_unfinished_speakers():
            profile = Profile.at(name)
            takes = [profile.recordings / f"{stem}.flac" for stem in profile.summary().takes]
            takes += waiting_takes(profile)
            files = [*takes, *(take.with_suffix(".txt") for take in takes)]
            files += [profile.acoustic_model] if name else []
            for lesson in lessons(profile):
                files += [lesson.documents, lesson.language_model, lesson.words, lesson.spellings]
            drafts = [tangora.Draft.open(id, name) for id in tangora.list_drafts(name)]
            files += [draft.sound for draft in drafts]
            state += [
                name,
                profile.summary().voices,
                profile.voice(),
                tangora.list_words(name),
                drafts,
            ]
            state += [path.read_bytes() for path in files]
        return state

    def check_and_finish(self):
        if self.state() == self.old:
            self.run()
        assert self.state() == self.new


def fork(work):
    if pid := os.fork():
        return pid
    status = 1
    try:
        work()
        status = 0
    finally:
        os._exit(status)


def exit_status(pid):
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def at_call(number, action):
    calls = count()
    return lambda _: next(calls) == number and action()


@pytest.fixture(params=COMMANDS)
def scene(request, zoe, tmp_path, tmp_path_factory, formats, monkeypatch):
    small = load_language_model(formats / "language.safetensors")
    monkeypatch.setattr(from_documents, "default_language_model", lambda: small)
    monkeypatch.setattr(os, "fsync", os.fstat)  # slow, and it matters only to a power cut
    shutil.copy(formats / "speaker.zip", tmp_path)
    (tmp_path / "letter.txt").write_text("Your letter came. Thank you, Madam.")
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "a").write_text("an earlier result")
    return Scene(tmp_path, tmp_path_factory.mktemp("backup") / "copy", COMMANDS[request.param])


def test_the_disk_holds_the_old_or_the_new_at_every_step(scene):
    is_old_or_new = []
    scene.run(lambda _: is_old_or_new.append(scene.state() in (scene.old, scene.new)))
    assert set(is_old_or_new) == {True}


def test_a_killed_command_can_be_run_again(scene):
    moments = range(len(scene.calls()))
    for moment in random.Random(0).choices(moments, k=N_KILLS):
        kill = at_call(moment, lambda: os.kill(os.getpid(), signal.SIGKILL))
        assert exit_status(fork(lambda kill=kill: scene.run(kill))) == -signal.SIGKILL
        scene.check_and_finish()
        scene.reset()


def test_a_full_disk_is_reported_and_harms_nothing(scene):
    def fail():
        raise OSError(errno.ENOSPC, "No space left on device")

    moments = [n for n, name in enumerate(scene.calls()) if name in ("write", "mkdir", "replace")]
    for moment in random.Random(0).sample(moments, min(len(moments), 4)):
        with suppress(tangora.TangoraError):
            scene.run(at_call(moment, fail))
            assert scene.state() == scene.new  # it may fail to make a folder that is there
        scene.check_and_finish()
        scene.reset()


def test_a_write_that_the_system_cuts_short_changes_nothing(zoe):
    def add():
        resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10))
        with pytest.raises(tangora.TangoraError, match=r"words\.txt: cannot write"):
            tangora.add_word("Zed", phones="Z EH D", speaker="zoë")

    before = sorted(zoe.folder.iterdir()), zoe.words.read_bytes()
    assert exit_status(fork(add)) == 0
    assert (sorted(zoe.folder.iterdir()), zoe.words.read_bytes()) == before


def test_two_writers_lose_none_of_each_others_words(zoe):
    def add(writer):
        for number in range(25):
            tangora.add_word(f"{writer}{number}", phones="AH", speaker="zoë")

    assert list(map(exit_status, [fork(lambda: add("a")), fork(lambda: add("b"))])) == [0, 0]
    assert len(tangora.list_words("zoë")) == 51


def test_the_next_writer_clears_what_a_killed_one_left(zoe):
    def die(call):
        if call == "replace":
            os._exit(9)

    scene = Scene(zoe.folder, zoe.folder.with_name(".backup"), COMMANDS["later enrolment"])
    assert exit_status(fork(lambda: scene.run(die))) == 9
    assert list(zoe.folder.rglob(".*"))
    tangora.remove_word("Siobhan", speaker="zoë")
    assert not list(zoe.folder.rglob(".*"))


def test_a_writer_does_not_bring_back_a_speaker_who_was_removed(zoe):
    draft = tangora.Draft.open(DRAFT, "zoë")
    tangora.remove_speaker("zoë")
    with pytest.raises(tangora.TangoraError, match="no speaker"), zoe.editing():
        pass
    with pytest.raises(tangora.TangoraError, match="no draft"):
        draft.save()
    assert not zoe.folder.exists()
