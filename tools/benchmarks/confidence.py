"""Whether confidences find the wrong words and are true probabilities; and fitting them."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np
import scipy.optimize

from tangora.arrays import Doubles
from tangora.recognition.confidence import features, weigh_evidence
from tangora.scoring import align_words
from tangora.scoring.homophones import sound_alike
from tools.common.bench import TASKS, Bench, Task, bench_command

N_BINS = 10


class Judged(NamedTuple):
    """A recognised word. `is_right` and `confidence` follow the task's rule on homophones."""

    is_odd: bool
    is_right: bool
    confidence: float
    is_exact: bool
    features: tuple[float, ...]


def judge(bench: Bench, recipe: str, task: Task, quality: str) -> Iterator[Judged]:
    recognizer, corpus = bench.recognizer(recipe, task, quality), bench.corpus(task)
    for name, text in corpus.texts.items():
        result = recognizer.decode(corpus.audio[name])
        heard = [word.spoken for word in result.words]
        pairs = [p for p in align_words(text.split(), heard, task == "words") if p.hypothesis]
        evidence = weigh_evidence(result.lattice, result.space)
        for word, pair, facts in zip(result.words, pairs, evidence, strict=True):
            alike = [
                a
                for a in word.alternatives
                if task == "words" and sound_alike(a.spoken, word.spoken)
            ]
            yield Judged(
                int(name) % 2 == 1,
                pair.correct,
                word.confidence + sum(other.confidence for other in alike),
                pair.reference == pair.hypothesis,
                features(facts, result.space.settings.lattice_beam),
            )


def share_caught(words: list[Judged]) -> float:
    """The share of wrong words that are among the least confident tenth."""
    wrong = [not word.is_right for word in sorted(words, key=lambda word: word.confidence)]
    return sum(wrong[: len(wrong) // 10]) / sum(wrong)


def calibration_error(words: list[Judged]) -> float:
    """The mean gap between confidence and accuracy, over bins of equal width."""
    confidences, right = np.array([(word.confidence, word.is_right) for word in words]).T
    bins = np.minimum(confidences * N_BINS, N_BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, confidences - right)).sum() / len(words))


def fit(words: list[Judged]) -> Doubles:
    """Logistic regression."""
    signed = np.array([np.multiply(word.features, 1 if word.is_exact else -1) for word in words])
    weights: Doubles = scipy.optimize.minimize(
        lambda weights: np.logaddexp(0, -signed @ weights).mean(), np.zeros(signed.shape[1])
    ).x
    return weights


@bench_command
@click.option("--recipe", type=click.Choice(["learned", "classic"]), default="learned")
@click.option("--quality", type=click.Choice(["fast", "best"]), default="fast")
def main(data: Path, work: Path, recipe: str, quality: str) -> None:
    """Measure the confidences on David's spliced `letters` and `words`.

    Also prints the weights that best fit the even-numbered recordings.
    """
    bench = Bench(data, work)
    bench.enrol(recipe)
    even = []
    for task in TASKS:
        words = list(judge(bench, recipe, task, quality))
        odd = [word for word in words if word.is_odd]
        even += [word for word in words if not word.is_odd]
        click.echo(
            f"{task}: the least confident 10% hold {share_caught(words):.0%} of the "
            f"{sum(not word.is_right for word in words)} wrong words, "
            f"{share_caught(odd):.0%} on the odd recordings alone; "
            f"calibration error there {calibration_error(odd):.1%}"
        )
    click.echo(f"weights fitted on the even recordings: {fit(even).round(2).tolist()}")


if __name__ == "__main__":
    main()
