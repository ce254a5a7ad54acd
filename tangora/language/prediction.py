"""The next word: its whole distribution, the likeliest few, and text drawn from it."""

from collections.abc import Sequence

import numpy as np

from tangora.arrays import Floats
from tangora.errors import TangoraError
from tangora.language.classes import LanguageModel, add_logs, parts_of
from tangora.language.ngram import BEGIN, END, MARKERS, ROOT, UNKNOWN, NgramModel


def predict_next(model: LanguageModel, history: Sequence[str]) -> dict[str, float]:
    """Every token's probability after `history`, likeliest first.

    Start `history` with "<s>" if it begins a sentence. Its strangers are taken for "<unk>".
    """
    ids = [model.ids.get(token, model.ids[UNKNOWN]) for token in history]
    probs = np.exp(_next_log_probs(model, ids), dtype=np.float64)
    ranked = np.argsort(-probs, kind="stable").tolist()
    return {model.words[word]: float(probs[word]) for word in ranked if word != model.ids[BEGIN]}


def sample_sentences(
    model: LanguageModel,
    n_sentences: int,
    *,
    order: int | None = None,
    max_tokens: int = 100,
    seed: int | None = None,
) -> list[list[str]]:
    """Draw text from the model, as Shannon did in 1948. No sentence is empty.

    Parameters
    ----------
    order
        Look back ``order - 1`` tokens; by default as far as the model can. Order 1 draws tokens
        by their frequencies, and order 0 draws them all alike.
    max_tokens
        Cut a sentence off here. At order 0 nothing else ends it.
    """
    order = model.order if order is None else order
    if not 0 <= order <= model.order:
        raise TangoraError(f"this model has orders 0 to {model.order}, not {order}")
    random, begin, end = np.random.default_rng(seed), model.ids[BEGIN], model.ids[END]
    uniform = np.array([-np.inf if word in MARKERS else 0 for word in model.words], np.float32)

    def draw(history: list[int]) -> int:
        if order < 2:
            log_probs = model.unigram_log_probs if order else uniform
        else:
            log_probs = _next_log_probs(model, history[1 - order :])
        probs = np.exp(log_probs, dtype=np.float64)
        probs[[begin, end] if history == [begin] else begin] = 0
        return int(random.choice(len(probs), p=probs / probs.sum())) if probs.any() else end

    sentences = []
    for _ in range(n_sentences):
        history = [begin]
        while len(history) <= max_tokens and (word := draw(history)) != end:
            history.append(word)
        sentences.append([model.words[word] for word in history[1:]])
    return sentences


def _next_log_probs(model: LanguageModel, history: list[int]) -> Floats:
    """(n_words,)"""
    return add_logs(
        [
            _after(ngrams, classes[history].tolist())[classes] + log_shares
            for ngrams, classes, log_shares in parts_of(model)
        ]
    )


def _after(model: NgramModel, history: list[int]) -> Floats:
    """(n_words,) What `lookup` would give for each word, found a context at a time."""
    table, state = model.table, ROOT
    for word in history:
        _, state = model.score(state, word)
    contexts = []
    while state != ROOT:
        contexts.append(state)
        state = table.suffixes[state]
    log_probs = table.log_probs[model.levels[1]].copy()
    for context in reversed(contexts):
        children = slice(*table.first_children[context : context + 2])
        log_probs += table.backoffs[context]
        log_probs[table.words[children]] = table.log_probs[children]
    return log_probs
