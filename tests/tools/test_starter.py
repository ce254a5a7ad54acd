import numpy as np
import pytest

from tangora.acoustic.hmm import PAUSE
from tangora.audio.recordings import Recording
from tangora.model import STARTER, starter_model
from tangora.recognition.recognizer import Recognizer
from tangora.training.examples import Examples
from tangora.training.retiming import Variety
from tools.recipes import checkpoints
from tools.recipes.starter import training
from tools.recipes.starter.labelling import labelled


def test_the_teacher_labels_speech_as_its_text_would(tmp_path, sample, whisper):
    recordings = [Recording(sample, text=sample.with_suffix(".txt").read_text()), Recording(sample)]
    (_, told), (_, taught) = labelled(recordings, STARTER, tmp_path, jobs=1)
    told_states, taught_states = (
        starter_model().hmms.states(each.contexts[each.contexts > PAUSE]) for each in (told, taught)
    )
    counts = [np.bincount(states, minlength=1024) for states in (told_states, taught_states)]
    assert np.minimum(*counts).sum() > 0.7 * len(told_states)
    # To the teacher, a command such as "new paragraph" is one word.
    n_words = len(Recognizer(quality="best").recognize(sample))
    assert taught.word_starts.sum() == pytest.approx(n_words, abs=2)


def test_a_stopped_run_resumes_to_the_same_weights(tmp_path, sample, whisper, monkeypatch):
    monkeypatch.setattr(checkpoints, "_STEPS_BETWEEN_SAVES", 2)
    monkeypatch.setattr(training, "_COUNTED_EXAMPLES", 50)
    seed, recording = (
        starter_model(),
        Recording(sample, text=sample.with_suffix(".txt").read_text()),
    )
    [(utterance, labels)] = labelled([recording], STARTER, tmp_path, jobs=1)
    examples = Examples([utterance], [labels], seed.labeler.filterbank, Variety())
    # The second run finds the checkpoint of step 2, and takes only the last step.
    unbroken, resumed = (
        training.trained_further(seed, examples, 3, tmp_path / "checkpoint", jobs=1) for _ in "ab"
    )
    for name, weights in unbroken.labeler.encoder.weights.items():
        np.testing.assert_array_equal(resumed.labeler.encoder.weights[name], weights)
        assert not np.array_equal(seed.labeler.encoder.weights[name], weights)
