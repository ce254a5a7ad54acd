"""Classic recognizers that differ in one part, and their errors on David's spliced `letters`."""

import hashlib
from functools import cache
from typing import Any

import tangora
from tangora.scoring import ScoreReport
from tangora.training.classic import ClassicRecipe
from tools.common.bench import Bench, transcriber

N_WORDS = 20_000
N_RECORDINGS = 100  # all of `enroll`
PLAIN = ClassicRecipe()


def enrolment(bench: Bench, n_recordings: int) -> list[tangora.Recording]:
    return tangora.find_recordings(bench.voice / "enroll", with_texts=True)[:n_recordings]


@cache
def classic_model(
    bench: Bench, recipe: ClassicRecipe = PLAIN, n_recordings: int = N_RECORDINGS
) -> tangora.AcousticModel:
    """Made by `train`, in which the starter model has no part. WORK keeps it."""
    name = hashlib.sha256(repr((recipe, n_recordings)).encode()).hexdigest()[:12]
    if not (path := bench.models / f"classic-{name}.safetensors").exists():
        tangora.train(enrolment(bench, n_recordings), bench.models, recipe).save(path)
    return tangora.AcousticModel.load(path)


def errors(bench: Bench, model: tangora.AcousticModel, **options: Any) -> ScoreReport:
    """`options` are those of `Recognizer`."""
    recognizer = tangora.Recognizer(model=model, **{"vocabulary": N_WORDS, **options})
    return bench.corpus("letters").score(transcriber(recognizer))


@cache
def classic_errors(bench: Bench, recipe: ClassicRecipe, n_recordings: int) -> ScoreReport:
    return errors(bench, classic_model(bench, recipe, n_recordings))
