"""Word error against each part of the recognizer, beside Tangora's published figures."""

from collections.abc import Iterator
from dataclasses import replace

import soundfile

import tangora
from corpora.text import TARGETS, read_documents, spoken_sentences
from tangora.language.counting.estimation import Smoothing
from tangora.profile.words import OwnWord
from tangora.scoring import ScoreReport, score_texts
from tangora.text.commands import is_command
from tangora.training.classic import ClassicRecipe
from tools.common.bench import Bench, transcriber
from tools.common.tables import percent, with_interval
from tools.replication.trials import (
    N_RECORDINGS,
    N_WORDS,
    PLAIN,
    classic_errors,
    classic_model,
    enrolment,
    errors,
    learned_model,
    odd_letters,
)

Rows = Iterator[list[str]]

_DIGITS = "zero one two three four five six seven eight nine".split()
_METHODS: tuple[Smoothing, ...] = ("add-one", "katz", "jelinek-mercer", "kneser-ney")


def as_enrolled(bench: Bench) -> Rows:
    yield ["`--recipe`", "All of `letters`", "Its odd half"]
    for recipe in ("classic", "learned"):
        bench.enrol(recipe)
        scores = bench.corpus("letters").score(transcriber(tangora.Recognizer(recipe)))
        odd = odd_letters(bench).texts
        heard = {
            name: " ".join(pair.hypothesis or "" for pair in scores.alignments[name])
            for name in odd
        }
        yield [f"`{recipe}`", with_interval(scores), with_interval(score_texts(odd, heard))]


def by_vocabulary(bench: Bench) -> Rows:
    yield ["Words in the vocabulary", "Unknown words", "classic", "learned", "Published"]
    said = " ".join(odd_letters(bench).texts.values()).split()
    models = classic_model(bench, PLAIN, N_RECORDINGS), learned_model(bench, N_RECORDINGS)
    for size, published in {2000: "", 5000: "3.6 (P)", 20_000: "under 5 (S)"}.items():
        known = set(tangora.default_language_model().commonest(size))
        unknown = percent(sum(word not in known for word in said) / len(said))
        rates = (with_interval(errors(bench, model, vocabulary=size)) for model in models)
        yield [f"{size:,}", unknown, *rates, published]


def by_enrolment(bench: Bench) -> Rows:
    yield ["Minutes of enrolment", "classic", "learned", "Published"]
    for n_recordings, published in {10: "", 25: "4.8 (P)", N_RECORDINGS: "3.6 (P)"}.items():
        seconds = sum(soundfile.info(each.path).duration for each in enrolment(bench, n_recordings))
        classic = classic_errors(bench, PLAIN, n_recordings)
        learned = errors(bench, learned_model(bench, n_recordings))
        yield [f"{seconds / 60:.1f}", with_interval(classic), with_interval(learned), published]


def by_codebook_size(bench: Bench) -> Rows:
    yield ["Prototypes", "classic"]
    for size in (25, 50, 100, 200, 256):
        yield [str(size), _classic(bench, replace(PLAIN, n_prototypes=size))]


def by_front_end(bench: Bench) -> Rows:
    yield ["Front end", "classic"]
    for title, recipe in {
        "The ear model, and one codebook of 200": PLAIN,
        "Log power in place of the hair cells": replace(PLAIN, ear=False),
        "Two codebooks of 200": replace(PLAIN, n_codebooks=2),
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
    documents = [each for source in TARGETS for each in read_documents(bench.data, source, "train")]
    text = [[w for w in sentence if not is_command(w)] for sentence in spoken_sentences(documents)]
    said = [
        line.split() for each in odd_letters(bench).texts.values() for line in each.splitlines()
    ]
    words = tangora.default_language_model().commonest(N_WORDS)
    model = classic_model(bench, PLAIN, N_RECORDINGS)

    def cell(order: int, smoothing: Smoothing) -> str:
        config = tangora.LanguageConfig(order, smoothing)
        language = tangora.train_language_model(text, config, vocabulary=words)
        rate = errors(bench, model, language_model=language).counts.rate
        perplexity = tangora.perplexity(language, said).perplexity
        return f"{percent(rate)} ({perplexity:,.0f})"

    yield ["Order", *_METHODS]
    for order in (1, 2, 3):
        yield [str(order), *(cell(order, smoothing) for smoothing in _METHODS)]


def _classic(bench: Bench, recipe: ClassicRecipe) -> str:
    return with_interval(classic_errors(bench, recipe, N_RECORDINGS))


def _digits(bench: Bench, recipe: ClassicRecipe) -> ScoreReport:
    """Each speaker is enrolled alone. Any number of digits may be heard in a take."""
    said, heard = {}, {}
    for manifest in sorted(bench.data.glob("digits/*-train.tsv")):
        speaker = manifest.stem.removesuffix("-train")
        bench.enrol_as(name := f"{speaker}-{recipe.baseforms}", [manifest], recipe)
        vocabulary = {digit: OwnWord(digit) for digit in _DIGITS}
        recognizer = tangora.Recognizer(name, language_model="uniform", vocabulary=vocabulary)
        for n, take in enumerate(tangora.find_recordings(manifest.with_stem(f"{speaker}-test"))):
            said[f"{speaker}-{n}"] = take.text or ""
            heard[f"{speaker}-{n}"] = " ".join(word.spoken for word in recognizer.recognize(take))
    return score_texts(said, heard)
