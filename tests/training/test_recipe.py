from dataclasses import replace

import numpy as np
import pytest
import soundfile

import tangora
from tangora.frontend.network import NetworkShape
from tangora.scoring import count_errors
from tangora.storage import save_arrays
from tangora.training import starter

SMALL = NetworkShape(width=48, hidden=64, n_blocks=2, n_outputs=32)


def test_a_stopped_run_resumes_to_the_same_model(tmp_path, sample, monkeypatch):
    monkeypatch.setattr(starter, "_STEPS_BETWEEN_CHECKPOINTS", 2)
    monkeypatch.setattr(starter, "_COUNTED_EXAMPLES", 50)
    recipe = tangora.StarterRecipe(rounds=(2, 4), n_states=120, shape=SMALL)

    def stopping(items, desc, total):
        for number, item in enumerate(items):
            if desc == "Training" and number == 3:
                raise KeyboardInterrupt
            yield item

    with pytest.raises(KeyboardInterrupt):
        tangora.train([sample], tmp_path / "a", recipe, jobs=1, progress=stopping)
    resumed = tangora.train([sample], tmp_path / "a", recipe, jobs=1)
    unbroken = tangora.train([sample], tmp_path / "b", recipe, jobs=2)
    for name, weights in unbroken.labeler.encoder.weights.items():
        np.testing.assert_array_equal(resumed.labeler.encoder.weights[name], weights)

    with pytest.raises(tangora.TangoraError, match="another corpus or recipe"):
        tangora.train([sample], tmp_path / "a", tangora.StarterRecipe(shape=SMALL))


@pytest.mark.parametrize("change", ["text", "sound", "steps"])
def test_work_on_another_corpus_or_recipe_is_not_resumed(tmp_path, said, monkeypatch, change):
    def stop_at_checkpoint(training):
        save_arrays(
            training._checkpoint,
            starter._KIND,
            starter._VERSION,
            {},
            fingerprint=training._fingerprint,
        )
        raise KeyboardInterrupt

    monkeypatch.setattr(starter.StarterTraining, "_bootstrap", stop_at_checkpoint)
    recipe = tangora.StarterRecipe(rounds=(2, 4), shape=SMALL)
    take = tangora.Recording(tmp_path / "take.wav", text="dear")
    soundfile.write(take.path, said("dear"), 16_000)
    with pytest.raises(KeyboardInterrupt):
        tangora.train([take], tmp_path, recipe, jobs=1)
    if change == "text":
        take = replace(take, text="fear")
    elif change == "sound":
        soundfile.write(take.path, said("dear")[800:], 16_000)
    else:
        recipe = replace(recipe, rounds=(2, 8))
    with pytest.raises(tangora.TangoraError, match="another corpus or recipe"):
        tangora.train([take], tmp_path, recipe, jobs=1)


def test_a_model_trained_from_nothing_recognises_digits(tmp_path, data):
    recipe = tangora.StarterRecipe(rounds=(80, 220), n_states=120, shape=SMALL)
    model = tangora.train([data / "digits" / "jackson-train.tsv"], tmp_path, recipe)
    tests = tangora.find_recordings([data / "digits" / "jackson-test.tsv"])
    (tmp_path / "digits.txt").write_text("\n".join({each.text for each in tests}))
    listener = tangora.Recognizer(
        model=model, language_model="uniform", vocabulary=tmp_path / "digits.txt"
    )
    heard = [word.spoken for each in tests for word in listener.recognize(each)]
    assert count_errors([each.text for each in tests], heard).rate < 0.2
