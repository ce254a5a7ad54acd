"""What the search maximises, and how hard it looks."""

from dataclasses import dataclass


@dataclass(frozen=True)
class SearchSettings:
    """A path scores its language log probability, plus the terms below, in nats.

    Attributes
    ----------
    acoustic_scale
        The weight of log P(A|W). Neighbouring frames are far from independent, so it is small.
    word_log_prob
        Added for each word. Lower gives fewer insertions.
    no_pause_log_prob
        Added where two words have less than `pause_frames` of silence between them. This is
        where it starts; it then follows the speaker.
    beam
        Paths this far below the best are dropped. Wider is slower and makes fewer search errors.
    word_beam
        The same, for paths that have just ended a word.
    lattice_beam
        Word strings this far below the best are left out of the lattice.
    most_tokens
        Above this many live paths the beam narrows, which bounds the time spent on noise.
    longest_step, step_tolerance
        Up to so many frames are searched as one, if one state can take them all and lose no more
        than so many unscaled nats to each frame's best. 1 searches every frame.
    longest_pause_step
        The same limit, well inside a pause.
    """

    acoustic_scale: float = 0.1
    word_log_prob: float = 0.0
    no_pause_log_prob: float = -3.0
    pause_frames: int = 6
    beam: float = 15.0
    word_beam: float = 12.0
    lattice_beam: float = 8.0
    most_tokens: int = 4000
    longest_step: int = 3
    longest_pause_step: int = 16
    step_tolerance: float = 1.0
