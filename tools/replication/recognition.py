"""Word error against each part of the recognizer, beside Tangora's published figures."""

from collections.abc import Iterator
from dataclasses import replace

import soundfile

import tangora
from corpora.text import read_documents, spoken_sentences
from tangora.profile.words import OwnWord
from tangora.scoring import ScoreReport, score_texts
from tangora.text.commands import is_command
from tangora.training.classic import ClassicRecipe
from tools.common.bench import Bench
from tools.common.tables import percent, with_interval
from tools.replication.trials import (
    N_RECORDINGS,
    N_WORDS,
    PLAIN,
    classic_errors,
    classic_model,
    enrolment,
    errors,
)

Rows = Iterator[list[str]]

_DIGITS = "zero one two three four five six seven eight nine".split()


def by_vocabulary(bench: Bench) -> Rows:
    yield ["Words in the vocabulary", "Unknown words", "Word error", "Published"]
    said = " ".join(bench.corpus("letters").texts.values()).split()
    for size, published in {5000: "3.6 (P)", N_WORDS: "under 5 (S)"}.items():
        known = set(tangora.default_language_model().commonest(size))
        unknown = percent(sum(word not in known for word in said) / len(said))
        if size == N_WORDS:
            rate = _classic(bench, PLAIN)
        else:
            rate = with_interval(errors(bench, classic_model(bench), vocabulary=size))
        yield [f"{size:,}", unknown, rate, published]


def by_enrolment(bench: Bench) -> Rows:
    yield ["Minutes of enrolment", "Word error", "Published"]
    for n_recordings, published in {10: "", 25: "4.8 (P)", N_RECORDINGS: "3.6 (P)"}.items():
        seconds = sum(soundfile.info(each.path).duration for each in enrolment(bench, n_recordings))
        rate = with_interval(classic_errors(bench, PLAIN, n_recordings))
        yield [f"{seconds / 60:.1f}", rate, published]


def by_front_end(bench: Bench) -> Rows:
    yield ["Front end", "Word error"]
    for title, recipe in {
        "The ear model, and one codebook of 200": PLAIN,
        "Log power in place of the hair cells": replace(PLAIN, ear=False),
        "One codebook of 50": replace(PLAIN, n_prototypes=50),
        "Four codebooks of 200": replace(PLAIN, n_codebooks=4),
    }.items():
        yield [title, _classic(bench, recipe)]


def by_baseforms(bench: Bench) -> Rows:
    yield ["`--baseforms`", "`letters`", "`digits`", "Errors in 300 digits"]
    for baseforms in ("phonetic", "fenonic", "whole-word"):
        recipe = replace(PLAIN, baseforms=baseforms)
        # David says no word twice, so none would get a whole-word model.
        letters = "" if baseforms == "whole-word" else _classic(bench, recipe)
        counts = _digits(bench, recipe).counts
        yield [f"`{baseforms}`", letters, percent(counts.rate), str(counts.n_errors)]


def by_language_model(bench: Bench) -> Rows:
    documents = read_documents(bench.data, "letters", "train")
    text = [[w for w in sentence if not is_command(w)] for sentence in spoken_sentences(documents)]
    said = [
        line.split()
        for each in bench.corpus("letters").texts.values()
        for line in each.splitlines()
    ]
    words = tangora.default_language_model().commonest(N_WORDS)
    model = classic_model(bench)

    yield ["Order", "Perplexity", "Word error"]
    for order in (1, 2, 3):
        config = tangora.LanguageConfig(order, "jelinek-mercer")
        language = tangora.train_language_model(text, config, vocabulary=words)
        perplexity = tangora.perplexity(language, said).perplexity
        rate = with_interval(errors(bench, model, language_model=language))
        yield [str(order), f"{perplexity:,.0f}", rate]


def _classic(bench: Bench, recipe: ClassicRecipe) -> str:
    return with_interval(classic_errors(bench, recipe, N_RECORDINGS))


def _digits(bench: Bench, recipe: ClassicRecipe) -> ScoreReport:
    """Each speaker has a model of their own. Any number of digits may be heard in a take."""
    said, heard = {}, {}
    for manifest in sorted(bench.data.glob("digits/*-train.tsv")):
        speaker = manifest.stem.removesuffix("-train")
        model = tangora.train(manifest, bench.models, recipe)
        vocabulary = {digit: OwnWord(digit) for digit in _DIGITS}
        recognizer = tangora.Recognizer(
            model=model, language_model="uniform", vocabulary=vocabulary
        )
        for n, take in enumerate(tangora.find_recordings(manifest.with_stem(f"{speaker}-test"))):
            said[f"{speaker}-{n}"] = take.text or ""
            heard[f"{speaker}-{n}"] = " ".join(word.spoken for word in recognizer.recognize(take))
    return score_texts(said, heard)
