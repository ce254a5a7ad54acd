"""What the search maximises, and how hard it looks."""

from dataclasses import dataclass

from tangora.errors import TangoraError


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
        The search widens it for a language model in which no word is common.
    foresight
        A state that fits badly now will go on doing so. In pruning, and only there, a path's latest
        acoustic score counts this many times more.
    word_beam
        The beam for paths that have just ended a word.
    lattice_beam
        Word strings this far below the best are left out of the lattice.
    most_tokens
        Above this many live paths the beam narrows, which bounds the time spent on noise.
    longest_step
        Up to so many like frames of slow speech are searched as one. 1 searches every frame.
    tempo_exponent
        The acoustic scale grows as this power of the speaker's tempo. 0 holds it fixed.
    """

    acoustic_scale: float = 0.09
    word_log_prob: float = 0.0
    no_pause_log_prob: float = -1.0
    pause_frames: int = 6
    beam: float = 10.0
    foresight: float = 3.0
    word_beam: float = 7.0
    lattice_beam: float = 8.0
    most_tokens: int = 2000
    longest_step: int = 2
    tempo_exponent: float = 2.0

    def __post_init__(self) -> None:
        for name in "acoustic_scale", "pause_frames", "beam", "word_beam", "most_tokens":
            if not getattr(self, name) > 0:
                raise TangoraError(f"{name} must be above 0")
        if not self.word_log_prob > -min(self.beam, self.word_beam):
            raise TangoraError("no word could end within the beams at so low a word_log_prob")
