import json
import re
from pathlib import Path

import numpy as np
import pytest
import soundfile
from click.testing import CliRunner

from tangora.whisper.files import whisper_folder
from tools import __main__ as listing
from tools.benchmarks import accuracy, systems
from tools.common.bench import TASKS, Bench
from tools.common.peers.trials import Corpus, run_trial

TEXTS = {"000": "send twelve red pens", "001": "thank you"}


@pytest.fixture
def voice(tmp_path):
    """Two recordings a task, each one second at 8 kHz."""
    voice = tmp_path / "data" / "dictation" / "david"
    for task in TASKS:
        (voice / task).mkdir(parents=True)
        for name, text in TEXTS.items():
            soundfile.write(voice / task / f"{name}.flac", np.zeros(8000), 8000)
            (voice / task / f"{name}.txt").write_text(text)
    (voice.parent / "vocabulary-20000.txt").write_text("thank\nyou\n")
    return voice


def test_an_interrupted_trial_goes_on_where_it_stopped(voice, tmp_path):
    corpus = Corpus.copy(voice / "words", tmp_path / "audio")
    assert soundfile.info(corpus.audio["000"]).frames == 16_000

    def interrupted(wav):
        if wav.stem == "001":
            raise KeyboardInterrupt
        return "old"

    def trial(transcribe, reuse):
        return run_trial(lambda: transcribe, corpus, tmp_path / "results", reuse=reuse)

    with pytest.raises(KeyboardInterrupt):
        trial(interrupted, reuse=True)
    resumed, fresh = trial(lambda _: "new", reuse=True), trial(lambda _: "new", reuse=False)
    assert (resumed.hypotheses, resumed.n_reused) == ({"000": "old", "001": "new"}, 1)
    assert (fresh.hypotheses, fresh.n_reused) == ({"000": "new", "001": "new"}, 0)


def measure(tmp_path, *arguments, data="data"):
    folders = [str(tmp_path / data), str(tmp_path / "work")]
    return CliRunner().invoke(accuracy.main, [*folders, *arguments], catch_exceptions=False)


def test_a_stored_peer_is_normalised_and_homophones_are_right_in_words_alone(voice, tmp_path):
    for task in TASKS:
        folder = tmp_path / "work" / "hypotheses" / "whisper-tiny" / task
        folder.mkdir(parents=True)
        for name, text in {"000": "Send 12 read pens.", "001": "Thank you!"}.items():
            (folder / f"{name}.json").write_text(json.dumps({"text": text, "cpu_seconds": 0.25}))
    table = measure(tmp_path, "letters", "words-new", "--system", "whisper-tiny").stdout
    letters, words = (line.split(" | ")[1] for line in table.splitlines()[2:4])
    assert (letters[:4], words[:3]) == ("16.7", "0.0")


def test_our_hypotheses_are_kept_until_tangora_changes(voice, tmp_path, monkeypatch):
    loads = []
    monkeypatch.setattr(systems, "load", lambda *_: loads.append(1) or (lambda _: "thank you"))
    for build, n_loads in (1, 1), (1, 1), (2, 2):
        monkeypatch.setattr(systems, "_build", lambda build=build: build)
        assert "| 66.7" in measure(tmp_path, "letters-new", "--system", "fast").stdout
        assert len(loads) == n_loads


def test_work_is_not_shared_between_two_sets_of_recordings(voice, tmp_path):
    Bench(tmp_path / "data", tmp_path / "work").claim_work()
    (tmp_path / "other").mkdir()
    assert "give another folder as WORK" in measure(tmp_path, data="other").stderr


def test_whisper_is_still_found_once_profiles_are_kept_in_work(tmp_path, monkeypatch):
    monkeypatch.setenv("TANGORA_MODELS", "")
    downloaded = whisper_folder()
    Bench(tmp_path / "data", tmp_path / "work").move_home()
    assert whisper_folder() == downloaded


def test_the_manual_runs_only_tools_that_are_listed():
    root = Path(listing.__file__).parents[1]
    pages = [*root.glob("*.md"), *root.glob("docs/*.md"), *root.glob("models/*/README.md")]
    text = "".join(page.read_text("utf-8") for page in pages if page.name != "CHANGELOG.md")
    named = set(re.findall(r"python -m (tools\.(?!common)[\w.]*\w)", text))
    assert len(named) > 20
    assert named <= set(CliRunner().invoke(listing.main).stdout.split())
