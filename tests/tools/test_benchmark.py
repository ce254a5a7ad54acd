import json

import numpy as np
import pytest
import soundfile
from click.testing import CliRunner

from tools.benchmarks import accuracy as benchmark
from tools.common.peers.trials import Corpus, run_trial

TEXTS = {"000": "send twelve red pens", "001": "thank you"}


@pytest.fixture
def voice(tmp_path):
    """Two recordings a task, each one second at 8 kHz."""
    voice = tmp_path / "data" / "dictation" / "david"
    for task in benchmark.TASKS:
        (voice / task).mkdir(parents=True)
        for name, text in TEXTS.items():
            soundfile.write(voice / task / f"{name}.flac", np.zeros(8000), 8000)
            (voice / task / f"{name}.txt").write_text(text)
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


def test_a_stored_peer_is_normalised_scored_and_marked_as_reused(voice, tmp_path):
    for task in benchmark.TASKS:
        folder = tmp_path / "work" / "hypotheses" / "whisper-tiny" / task
        folder.mkdir(parents=True)
        for name, text in {"000": "Send 12 read pens.", "001": "Thank you!"}.items():
            (folder / f"{name}.json").write_text(json.dumps({"text": text, "cpu_seconds": 0.25}))
    arguments = [str(tmp_path / "data"), str(tmp_path / "work"), "--only", "whisper-tiny"]
    output = CliRunner().invoke(benchmark.main, arguments, catch_exceptions=False).stdout
    system, letters, *others = output.splitlines()[2].strip("| ").split(" | ")
    assert (system, letters[:4]) == ("Whisper tiny", "16.7")
    assert others == ["25.0", "0.0", "0.0 (0.0-0.0)", "4.0"]
    assert "Reused from an earlier run, with its timings: Whisper tiny (4 recordings)" in output
