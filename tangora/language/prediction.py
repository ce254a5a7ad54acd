"""The next word: its whole distribution, the likeliest few, and text drawn from it."""

from collections.abc import Sequence

import numpy as np

from tangora.errors import TangoraError
from tangora.language.own import AnyModel, as_language_model
from tangora.language.tokens import BEGIN, END, MARKERS


def predict_next(model: AnyModel, history: Sequence[str]) -> dict[str, float]:
    """Every token's probability after `history`, likeliest first.

    Start `history` with "<s>" if it begins a sentence. Its strangers are taken for "<unk>".
    """
    model = as_language_model(model)
    probs = np.exp(model.next_log_probs(history), dtype=np.float64)
    ranked = np.argsort(-probs, kind="stable").tolist()
    return {model.words[word]: float(probs[word]) for word in ranked if word != model.ids[BEGIN]}


def sample_sentences(
    model: AnyModel,
    n_sentences: int,
    *,
    order: int | None = None,
    max_tokens: int = 100,
    seed: int | None = None,
) -> list[list[str]]:
    """Draw text from the model, as Shannon did in 1948. No sentence is empty or has "<unk>".

    Parameters
    ----------
    order
        Look back ``order - 1`` tokens; by default as far as the model can. Order 1 draws tokens
        by their frequencies, and order 0 draws them all alike.
    max_tokens
        Cut a sentence off here. At order 0 nothing else ends it.
    """
    model = as_language_model(model)
    if order is not None and not 0 <= order <= (model.order or order):
        raise TangoraError(f"this model has orders 0 to {model.order or 'any number'}, not {order}")
    order = model.order if order is None else order
    random = np.random.default_rng(seed)
    begin, end, unknown = (model.ids[marker] for marker in MARKERS)
    uniform = np.array([-np.inf if word in MARKERS else 0 for word in model.words], np.float32)

    def draw(history: list[str]) -> str:
        if order is None:
            log_probs = model.next_log_probs(history)
        elif order < 2:
            log_probs = model.unigram_log_probs if order else uniform
        else:
            log_probs = model.next_log_probs(history[1 - order :])
        probs = np.exp(log_probs, dtype=np.float64)
        probs[[begin, unknown, end] if history == [BEGIN] else [begin, unknown]] = 0
        return model.words[random.choice(len(probs), p=probs / probs.sum()) if probs.any() else end]

    sentences = []
    for _ in range(n_sentences):
        history = [BEGIN]
        while len(history) <= max_tokens and (word := draw(history)) != END:
            history.append(word)
        sentences.append(history[1:])
    return sentences
