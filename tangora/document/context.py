"""The language model, as the formatter asks it: by token, about a few places in a long text."""

from collections.abc import Iterable, Sequence
from functools import lru_cache, partial

from tangora.document.wordlists import FILLERS
from tangora.language.counting.model import NgramModel
from tangora.language.counting.table import ROOT
from tangora.language.tokens import END, UNKNOWN
from tangora.text.british import american

# "<unk>" stands for all rare words together; this is any one word's share of it.
_LOG_SHARE_OF_UNKNOWN = -7.0


class Context:
    """Scores any token, known or not. A filler leaves the state as it was."""

    def __init__(self, model: NgramModel) -> None:
        self.model = model
        # Rival readings ask the same questions, and a call into compiled code is not free.
        self.step = lru_cache(maxsize=1 << 15)(partial(_step, model))

    def follows(self, before: str, token: str) -> float:
        """The log probability of `token` after the one word `before`, or anywhere if that is ""."""
        return self.step(self.step(ROOT, before)[1] if before else ROOT, token)[0]

    def score(self, state: int, tokens: Iterable[str]) -> tuple[float, int]:
        """Like `step`, for several tokens."""
        total = 0.0
        for token in tokens:
            log_prob, state = self.step(state, token)
            total += log_prob
        return total, state

    def finish(self, state: int) -> float:
        """The log probability that the sentence ends here; 0 if it has just ended."""
        return 0.0 if state == self.model.start else self.step(state, END)[0]

    def state_before(self, tokens: Sequence[str], position: int) -> int:
        """The state after all the tokens before `position`, which depends on only a few."""
        first = max(position - self.model.order + 1, 0)
        return self.score(ROOT if first else self.model.start, tokens[first:position])[1]


def _step(model: NgramModel, state: int, token: str) -> tuple[float, int]:
    """The log probability of `token` after `state`, and the state that follows."""
    if token in FILLERS:
        return 0.0, state
    ids = model.ids
    if token in ids or (token := american(token)) in ids:
        return model.score(state, ids[token])
    log_prob, state = model.score(state, ids[UNKNOWN])
    return log_prob + _LOG_SHARE_OF_UNKNOWN, state
