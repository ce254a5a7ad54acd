"""The stack search against the beam, and what its fast match saves."""

import time
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

import tangora
from tangora.arrays import Floats
from tangora.frontend.spectrum import FRAMES_PER_SECOND
from tangora.language.tokens import UNKNOWN
from tangora.scoring import score_texts
from tangora.search.stack.detailed_match import Stretch
from tangora.search.stack.search import StackSearch
from tangora.search.stack.stacks import STRING
from tangora.search.tempo import weighed
from tools.common.bench import Bench, transcriber
from tools.common.peers.trials import run_trial
from tools.common.tables import percent, with_interval
from tools.replication.trials import N_WORDS, classic_model

Rows = Iterator[list[str]]

_TIME_ONE_IN = 20  # a detailed match of every word is slow


class _Said(NamedTuple):
    """A word, the language model's state before it, and its scores from mid-pause to mid-pause."""

    word: str
    history: int
    scores: Floats


def stack_against_beam(bench: Bench) -> Rows:
    corpus, model = bench.corpus("letters"), classic_model(bench)
    yield ["Search", "Word error", "Times real time"]
    for search in ("beam", "stack"):
        recognizer = tangora.Recognizer(model=model, vocabulary=N_WORDS, search=search)
        folder = bench.work / "hypotheses" / model.recipe / search
        trial = run_trial(partial(transcriber, recognizer), corpus, folder, reuse=False)
        rate = with_interval(score_texts(corpus.texts, trial.hypotheses))
        yield [search, rate, f"{corpus.seconds / trial.cpu_seconds:.0f}"]


def fast_match(bench: Bench) -> Rows:
    yield ["", "Candidates", "List length", "Mean rank", "Misses, %", "Speed-up"]
    yield ["Ours", *_judge_fast_match(bench)]
    yield ["Published (P)", "", "", "", "", "about 100"]


def _judge_fast_match(bench: Bench) -> list[str]:
    recognizer = tangora.Recognizer(model=classic_model(bench), vocabulary=N_WORDS)
    space, cache = recognizer.expecting()
    search, stack = StackSearch(space), np.zeros(1, STRING)
    everything = np.arange(len(space.entries), dtype=np.int32)
    known = {entry.token for entry in space.entries}
    sizes, ranks, seconds = [], [], []
    for number, said in enumerate(each for each in _words(bench, recognizer) if each.word in known):
        stack["history"], began = said.history, time.process_time()
        phones, stretch = search.fast_match.phone_scores(said.scores), Stretch.of(said.scores)
        (candidates,) = search.fast_match(phones, [len(phones)])
        listed = search.shortlist(stack, candidates, cache)
        search.detailed_match(listed, stretch)
        if number % _TIME_ONE_IN == 1:  # and not the first, which loads the kernels
            between = time.process_time()
            search.detailed_match(everything, stretch)
            seconds.append((between - began, time.process_time() - between))
        tokens = [space.entries[entry].token for entry in listed]
        ranks.append(tokens.index(said.word) + 1 if said.word in tokens else np.nan)
        sizes.append((len(candidates.entries), len(listed)))
    quick, slow = np.sum(seconds, axis=0)
    return [
        *(f"{size:.0f}" for size in np.mean(sizes, axis=0)),
        f"{np.nanmean(ranks):.1f}",
        percent(float(np.isnan(ranks).mean())),
        f"{slow / quick:.0f}",
    ]


def _words(bench: Bench, recognizer: tangora.Recognizer) -> Iterator[_Said]:
    corpus, (space, _) = bench.corpus("letters"), recognizer.expecting()
    language = space.language
    for name, audio in corpus.audio.items():
        whole = recognizer.model.tables.score(recognizer.symbols(audio))
        scores = weighed(partial(_rows, whole), len(whole), space.settings)
        times = np.loadtxt(bench.voice / "letters" / f"{name}.times", usecols=(0, 1))
        middles = FRAMES_PER_SECOND * (times[:-1, 1] + times[1:, 0]) / 2
        spans = pairwise([0, *middles.astype(int), len(whole)])
        for sentence in corpus.texts[name].splitlines():
            history = language.start
            for word in sentence.split():
                yield _Said(word, history, scores(*next(spans)))
                history = language.score(history, language.ids.get(word, language.ids[UNKNOWN]))[1]


def _rows(scores: Floats, start: int, end: int) -> Floats:
    return scores[start:end]
