"""The language model, asked about tokens that it may not know."""

from collections.abc import Iterable

from tangora.document.wordlists import FILLERS
from tangora.language.ngram import ROOT, UNKNOWN, NgramModel

# "<unk>" stands for all rare words together; this is any one word's share of it.
_LOG_SHARE_OF_UNKNOWN = -7.0


def score(model: NgramModel, state: int, tokens: Iterable[str]) -> tuple[float, int]:
    """The log probability of `tokens` after `state`, and the state that follows."""
    total = 0.0
    for token in tokens:
        if token in FILLERS:
            continue
        if token not in model.ids:
            total += _LOG_SHARE_OF_UNKNOWN
            token = UNKNOWN
        log_prob, state = model.score(state, model.ids[token])
        total += log_prob
    return total, state


def state_before(model: NgramModel, tokens: list[str], position: int) -> int:
    """The model's state after all the tokens before `position`, of which it needs only a few."""
    first = max(position - model.order + 1, 0)
    return score(model, ROOT if first else model.start, tokens[first:position])[1]
