"""Every language model on the same text and the same recordings.

    python -m tools.replication.rescoring DATA WORK [MODEL]... [--brief]

It needs the extras `neural` and `pretrained`. WORK keeps the models, the lattices and each row's
figures, and a stage runs again only if what it was made from is newer. After a change to the
search or to the acoustic models, delete WORK/rescoring.
"""

import pickle
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property, partial
from pathlib import Path
from typing import NamedTuple, TypeVar

import click
import numpy as np
from threadpoolctl import threadpool_limits

import tangora
from corpora.text import read_documents, spoken_sentences
from tangora.language.cache import CacheConfig
from tangora.language.counting.counts import without_commands
from tangora.language.counting.mixing import fit_weights
from tangora.language.files import DEFAULT_PATH
from tangora.language.interface import LanguageModel, scored_tokens
from tangora.language.tokens import Sentences, encode
from tangora.recognition.rescoring.rescorer import USUAL_WEIGHT, Rescorer
from tangora.recognition.stream import Recognition
from tangora.scoring import ScoreReport, score_texts
from tangora.search.lattice import Lattice
from tangora.storage import write_atomically
from tools.common.bench import Bench, bench_command
from tools.common.peers.trials import Corpus
from tools.common.tables import table
from tools.replication.oracle import oracle_errors
from tools.replication.rescorers import MODELS, Source

Result = TypeVar("Result")

# One document in so many, which leaves what the slowest model can score in a minute.
_ONE_IN = {"dev": {"letters": 20, "mail": 10}, "test": {"letters": 10, "mail": 5}}
_SPEAKERS = {"letters": "learned", "bdl": "bdl"}
_TOO_SLOW_TO_RUN_TWICE = {"distilgpt2"}
_HEADER = [
    "Model",
    *("Perplexity alone", "Weight", "Perplexity mixed"),
    *(
        "`letters` alone",
        "`letters` mixed (p)",
        "`sentences-bdl` alone",
        "`sentences-bdl` mixed (p)",
    ),
    *("MB", "Training, s", "Decoding, s"),
]


class _Forgetful(tangora.Recognizer):
    """With no cache of the words so far."""

    follows = False


class Search(NamedTuple):
    """The first pass over one test, by the recording's name."""

    lattices: dict[str, Lattice]
    heard: dict[str, str]
    heard_without_cache: dict[str, str]
    n_oracle_errors: int
    cpu_seconds: float


class OnText(NamedTuple):
    alone: float
    weight: float
    mixed: float


class OnSpeech(NamedTuple):
    heard: dict[str, str]
    cpu_seconds: float


@dataclass(frozen=True)
class RescoringTrial:
    bench: Bench

    @cached_property
    def corpora(self) -> dict[str, Corpus]:
        manifest, folder = self.bench.data / "sentences-bdl" / "test.tsv", self.bench.work / "audio"
        return {
            "letters": self.bench.corpus("letters"),
            "bdl": Corpus.copy(manifest, folder / "bdl"),
        }

    @cached_property
    def texts(self) -> dict[str, Sentences]:
        """David's sentences come from `dev`, so they are taken out of it."""
        texts = {}
        for part, one_in in _ONE_IN.items():
            documents = (read_documents(self.bench.data, s, part)[::n] for s, n in one_in.items())
            texts[part] = [s for d in documents for s in without_commands(spoken_sentences(d)) if s]
        recorded = f" {' '.join(' '.join(self.corpora['letters'].texts.values()).split())} "
        return texts | {"dev": [s for s in texts["dev"] if f" {' '.join(s)} " not in recorded]}

    @cached_property
    def searches(self) -> dict[str, Search]:
        return self.cached(
            "lattices", [DEFAULT_PATH], lambda: {t: self._search(t) for t in self.corpora}
        )

    @cached_property
    def recognizer(self) -> tangora.Recognizer:
        """Rescoring needs its entries and its trigram, but no voice."""
        return tangora.Recognizer(quality="fast")

    def cached(self, name: str, inputs: list[Path], make: Callable[[], Result]) -> Result:
        path = self.path(name)
        if not path.exists() or any(each.stat().st_mtime > path.stat().st_mtime for each in inputs):
            click.echo(f"{name}...", err=True)
            write_atomically(path, pickle.dumps(make()))
        result: Result = pickle.loads(path.read_bytes())
        return result

    def path(self, name: str) -> Path:
        return self.bench.work / "rescoring" / f"{name}.pickle"

    def _search(self, test: str) -> Search:
        self.bench.enrol("learned")
        self.bench.enrol_as("bdl", [self.bench.data / "sentences-bdl" / "enroll.tsv"])
        corpus, recognizer = self.corpora[test], tangora.Recognizer(_SPEAKERS[test], quality="fast")
        forgetful = _Forgetful(_SPEAKERS[test], quality="fast")
        without_cache = {name: _text(forgetful.decode(wav)) for name, wav in corpus.audio.items()}
        recognizer.stream()  # builds the search, which is start-up
        with threadpool_limits(1):
            start = time.process_time()
            found = {name: recognizer.decode(wav) for name, wav in corpus.audio.items()}
            heard = {name: _text(each) for name, each in found.items()}
            seconds = time.process_time() - start
        n_errors = sum(oracle_errors(each, corpus.texts[name]) for name, each in found.items())
        lattices = {name: each.lattice for name, each in found.items()}
        return Search(lattices, heard, without_cache, n_errors, seconds)

    def on_text(self, model: LanguageModel) -> OnText:
        """Over the trigram's words, and the ends of sentences."""
        trigram = tangora.default_language_model()
        counted = scored_tokens(trigram, score_unknown=False)
        dev, test = (
            np.exp([each.score_text(text) for each in (trigram, model)], dtype=np.float64)[
                :, counted[encode(text, trigram.ids)]
            ]
            for text in (self.texts["dev"], self.texts["test"])
        )
        weights = fit_weights(dev)
        with np.errstate(divide="ignore"):
            alone, mixed = np.exp(-np.log([test[1], weights @ test]).mean(axis=1))
        return OnText(alone, weights[1], mixed)

    def on_speech(self, model: Callable[[], LanguageModel], weight: float, test: str) -> OnSpeech:
        rescorer, (space, _) = Rescorer((model(),), (weight,)), self.recognizer.expecting()
        found = {
            name: Recognition(lattice, space, self.recognizer.model.tuning.confidence)
            for name, lattice in self.searches[test].lattices.items()
        }
        rescorer.rescore(min(found.values(), key=lambda each: len(each.lattice.arcs)))  # start-up
        with threadpool_limits(1):
            start = time.process_time()
            rescored = {name: rescorer.rescore(each) for name, each in found.items()}
            seconds = time.process_time() - start
        return OnSpeech({name: _text(each) for name, each in rescored.items()}, seconds)

    def scores(self, test: str, heard: Mapping[str, str]) -> ScoreReport:
        return score_texts(self.corpora[test].texts, heard)

    def with_significance(self, test: str, heard: Mapping[str, str]) -> str:
        first, second = (self.scores(test, each) for each in (self.searches[test].heard, heard))
        matched_pairs = tangora.compare(first, second)[0]
        p_value = "<0.001" if matched_pairs.p_value < 0.001 else f"{matched_pairs.p_value:.3f}"
        figure = f"{_percent(second)} ({p_value})"
        return f"**{figure}**" if matched_pairs.better == 1 else figure


def _text(heard: Recognition) -> str:
    return " ".join(word.spoken for word in heard.words)


def _percent(scores: ScoreReport) -> str:
    return f"{100 * scores.counts.rate:.2f}"


def first_rows(trial: RescoringTrial) -> Iterator[list[str]]:
    trigram, text = tangora.default_language_model(), trial.texts["test"]
    static, cached = (tangora.perplexity(trigram, text, cache=c) for c in (None, CacheConfig()))
    click.echo(f"The trigram has {static}.", err=True)
    plain, forgetful, oracle = [], [], []
    for name, search in trial.searches.items():
        scores = trial.scores(name, search.heard)
        plain += [_percent(scores), ""]
        forgetful += [trial.with_significance(name, search.heard_without_cache), ""]
        oracle += ["", f"{100 * search.n_oracle_errors / scores.counts.n_words:.2f}"]
        minutes = trial.corpora[name].seconds / 60
        click.echo(f"{name}: {scores.counts.n_words:,} words in {minutes:.1f} minutes", err=True)
    costs, blank = _costs(Source("shipped", [DEFAULT_PATH], None)), ["", "", ""]
    costs.append(f"{trial.searches['letters'].cpu_seconds:.1f}")
    yield ["**Shipped trigram and cache**", f"{cached.perplexity:.1f}", "", "", *plain, *costs]
    yield ["The same with no cache", f"{static.perplexity:.1f}", "", "", *forgetful, *blank]
    yield ["The lattice's oracle", *blank, *oracle, *blank]


def _costs(source: Source) -> list[str]:
    megabytes = sum(file.stat().st_size for file in source.files) / 1e6
    return [f"{megabytes:.1f}", "" if source.cpu_seconds is None else f"{source.cpu_seconds:,.0f}"]


def row(trial: RescoringTrial, name: str) -> list[str]:
    title, make = MODELS[name]
    source: Source = make(trial.bench)
    model = cache(partial(tangora.load_any_language_model, source.name))
    files = [*source.files, DEFAULT_PATH]
    text = trial.cached(f"{name}.text", files, lambda: trial.on_text(model()))
    inputs, errors = [trial.path(f"{name}.text"), trial.path("lattices")], []

    def on_speech(test: str, way: str, weight: float) -> OnSpeech:
        measure = partial(trial.on_speech, model, weight, test)
        return trial.cached(f"{name}.{test}-{way}", inputs, measure)

    mixed = {test: on_speech(test, "mixed", text.weight) for test in trial.corpora}
    for test in trial.corpora:
        alone = None if name in _TOO_SLOW_TO_RUN_TWICE else on_speech(test, "alone", 1.0)
        errors.append(_percent(trial.scores(test, alone.heard)) if alone else "")
        errors.append(trial.with_significance(test, mixed[test].heard))
    return [
        title,
        *(f"{text.alone:,.1f}".replace("inf", "∞"), f"{text.weight:.2f}", f"{text.mixed:.1f}"),
        *errors,
        *_costs(source),
        f"+{mixed['letters'].cpu_seconds:.1f}",
    ]


def brief_rows(trial: RescoringTrial, names: Iterable[str]) -> Iterator[list[str]]:
    """Each model at the weight that `--rescore` gives it, so that no text need be scored."""
    yield ["Rescored by", "`letters` (p)", "`sentences-bdl` (p)", "MB", "CPU seconds for `letters`"]
    plain = [_percent(trial.scores(test, found.heard)) for test, found in trial.searches.items()]
    seconds = trial.searches["letters"].cpu_seconds
    yield ["Nothing", *plain, "", f"{seconds:.0f}"]
    for title, make in map(MODELS.__getitem__, names):
        source = make(trial.bench)
        model = cache(partial(tangora.load_any_language_model, source.name))
        runs = {test: trial.on_speech(model, USUAL_WEIGHT, test) for test in trial.corpora}
        errors = (trial.with_significance(test, run.heard) for test, run in runs.items())
        yield [title, *errors, _costs(source)[0], f"{seconds + runs['letters'].cpu_seconds:.0f}"]


@bench_command
@click.argument("names", metavar="[MODEL]...", nargs=-1, type=click.Choice(list(MODELS)))
@click.option("--brief", is_flag=True, help="Only word error and cost, as in docs/rescoring.md.")
def main(data: Path, work: Path, names: tuple[str, ...], brief: bool) -> None:
    """Print the table as Markdown, with all the models or those named."""
    trial, names = RescoringTrial(Bench(data, work)), names or tuple(MODELS)
    if brief:
        click.echo(table(brief_rows(trial, names)))
    else:
        click.echo(table([_HEADER, *first_rows(trial), *(row(trial, name) for name in names)]))


if __name__ == "__main__":
    main()
