import numpy as np

from tangora.search.settings import SearchSettings
from tangora.search.steps import Stepper

N_STATES = 50


def speech(frames_a_state, n_states=300):
    """Each state in turn scores 10 above the rest."""
    states = np.repeat(1 + np.arange(n_states) % (N_STATES - 1), frames_a_state)
    return 10 * np.eye(N_STATES, dtype=np.float32)[states]


def test_slow_speech_is_pooled_until_the_speaker_speeds_up():
    stepper = Stepper(N_STATES, SearchSettings())
    assert set(stepper.push(speech(8))[1][-100:]) == {2}
    assert set(stepper.push(speech(3))[1][-100:]) == {1}


def test_a_quick_speakers_frames_count_for_more():
    def margin_a_frame(frames_a_state):
        sums, lengths = Stepper(N_STATES, SearchSettings()).push(speech(frames_a_state))
        return -sums[-1].min() / lengths[-1]

    assert margin_a_frame(8) < 10 < margin_a_frame(3)
