import os
from hashlib import sha256
from itertools import accumulate
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from corpora.prepare.sets import FOR_MEASURING
from tangora.audio.finding import find_recordings
from tangora.audio.reading import read_samples
from tangora.audio.recordings import Recording
from tangora.cli import main
from tangora.model import starter_model
from tangora.personal import script_reading, voice_training
from tangora.profile.store import Profile
from tangora.profile.voice import Voice
from tangora.recognition.recognizer import Recognizer
from tangora.training.personal import AdaptationRecipe, adapt

ROOT = Path(__file__).parent.parent


class Data(type(Path())):
    """A test that reaches into this for a set that is absent is skipped, and told how to get it."""

    def __truediv__(self, name):
        sets = {key: each for key, each in FOR_MEASURING.items() if key.split("/")[0] == name}
        if not all(each.is_in(Path(self)) for each in sets.values()):
            pytest.skip(f"run `python -m corpora.prepare DATA {name}`, and set TANGORA_DATA=DATA")
        return Path(self, name)


@pytest.fixture(scope="session")
def data():
    """The public corpora, which are not part of the repository. See docs/data.md."""
    return Data(os.environ.get("TANGORA_DATA", ROOT.parent / "shared" / "data"))


@pytest.fixture(scope="session")
def david(data):
    """Gives the audio files of a part of David's spliced dictation."""
    return lambda part: [r.path for r in find_recordings(data / "dictation" / "david" / part)]


@pytest.fixture(scope="session", autouse=True)
def _no_real_home(tmp_path_factory):
    """No test or fixture touches the profiles of whoever runs it."""
    os.environ["TANGORA_HOME"] = str(tmp_path_factory.mktemp("home"))
    os.environ.pop("TANGORA_MODELS", None)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("TANGORA_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def whisper(monkeypatch):
    """Makes `best` the default quality, as downloading it does."""
    if not (folder := os.environ.get("TANGORA_TEST_MODELS")):
        pytest.skip("set TANGORA_TEST_MODELS to a TANGORA_MODELS that `models download` has filled")
    monkeypatch.setenv("TANGORA_MODELS", folder)


@pytest.fixture(scope="session")
def sample():
    """The synthetic sample letter. What it says is in the .txt file beside it."""
    return ROOT / "corpora" / "sample-letter.opus"


@pytest.fixture(scope="session")
def sample_samples(sample):
    return read_samples(Recording(sample))


@pytest.fixture(scope="session")
def said(sample, sample_samples):
    """Cuts one word out of the sample letter, with a little of the pause on each side."""
    letter = Recognizer().align(sample_samples, sample.with_suffix(".txt").read_text())

    def cut(spoken):
        word = next(word for word in letter.words if word.spoken == spoken)
        start, end = (round(16_000 * t) for t in (word.start_seconds - 0.1, word.end_seconds + 0.1))
        return sample_samples[start:end]

    return cut


@pytest.fixture(scope="session")
def sample_lines(sample, sample_samples):
    """The text and the sound of each line of the sample letter, cut in the middle of a pause."""
    return cut_into_lines(sample, sample_samples)


def cut_into_lines(path, samples):
    lines = path.with_suffix(".txt").read_text().splitlines()
    words = Recognizer().align(samples, "\n".join(lines)).words
    firsts = accumulate(len(line.split()) for line in lines[:-1])
    cuts = [round(8_000 * (words[n - 1].end_seconds + words[n].start_seconds)) for n in firsts]
    return list(zip(lines, np.split(samples, cuts), strict=True))


@pytest.fixture(scope="session")
def spoken_edits():
    """The sound of each line of a synthetic letter that is edited by voice, by its text."""
    path = ROOT / "corpora" / "sample-edits.opus"
    return dict(cut_into_lines(path, read_samples(Recording(path))))


@pytest.fixture(scope="session")
def _adapted_voices():
    return {}


@pytest.fixture
def brief_training(monkeypatch, _adapted_voices):
    """Training lasts two steps. Even that is dear, so the same speech is learned only once."""

    def adapt_once(starter, utterances, labels, recipe, *, jobs, progress):
        arrays = [starter.tables.bias, *(each.power for each in utterances)]
        arrays += [each.contexts for each in labels]
        key = repr(starter.hmms.accent), sha256(b"".join(map(np.ndarray.tobytes, arrays))).digest()
        if key in _adapted_voices:
            list(progress(range(recipe.n_steps), "Adapting", recipe.n_steps))
        else:
            voice = adapt(starter, utterances, labels, recipe, jobs=jobs, progress=progress)
            _adapted_voices[key] = voice
        return _adapted_voices[key]

    monkeypatch.setattr(AdaptationRecipe, "for_frames", lambda *_: AdaptationRecipe(n_steps=2))
    monkeypatch.setattr(voice_training, "adapt", adapt_once)


@pytest.fixture
def short_script(monkeypatch, sample_lines, brief_training):
    """Makes the sample letter's lines the enrolment script."""
    monkeypatch.setattr(script_reading, "enrolment_script", lambda: [t for t, _ in sample_lines])
    return sample_lines


@pytest.fixture
def anna(home):
    """A speaker who has enrolled, and whose voice happens to be the starter's."""
    profile = Profile.at("anna")
    with profile.locked():
        profile.store_voice(starter_model(), Voice())
    return "anna"


@pytest.fixture
def run():
    """Runs the command line, and checks that it ends with the status given and no traceback."""

    def invoke(*arguments, status=0):
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return invoke
