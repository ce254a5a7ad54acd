"""Recognizers that differ in one part, and their errors on David's spliced `letters`."""

import hashlib
from functools import cache
from typing import Any

import tangora
from tangora.audio.reading import read_samples
from tangora.frontend.ear import critical_bands
from tangora.frontend.spectrum import band_power
from tangora.lexicon.pronouncing import pronounce
from tangora.scoring import ScoreReport
from tangora.text.normalise import spoken_words
from tangora.training.classic import ClassicRecipe, train_classic
from tangora.training.corpus import Utterance
from tools.common.bench import Bench, transcriber
from tools.common.peers.trials import Corpus

N_WORDS = 20_000
N_RECORDINGS = 100  # all of `enroll`
PLAIN = ClassicRecipe()


def enrolment(bench: Bench, n_recordings: int) -> list[tangora.Recording]:
    return tangora.find_recordings(bench.voice / "enroll", with_texts=True)[:n_recordings]


@cache
def classic_model(bench: Bench, recipe: ClassicRecipe, n_recordings: int) -> tangora.AcousticModel:
    """Trained without `enroll`, whose checks and trial model double the time. WORK keeps it."""
    name = hashlib.sha256(repr((recipe, n_recordings)).encode()).hexdigest()[:12]
    if not (path := bench.models / f"classic-{name}.safetensors").exists():
        utterances = [
            Utterance(
                band_power(read_samples(recording), critical_bands()),
                [pronounce(word) for word in spoken_words(recording.text or "")],
            )
            for recording in enrolment(bench, n_recordings)
        ]
        train_classic(utterances, recipe).save(path)
    return tangora.AcousticModel.load(path)


@cache
def learned_model(bench: Bench, n_recordings: int) -> tangora.AcousticModel:
    name = {N_RECORDINGS: "learned", 25: "brief"}.get(n_recordings, f"learned-{n_recordings}")
    bench.enrol_as(name, [recording.path for recording in enrolment(bench, n_recordings)])
    return tangora.Recognizer(name).model


def odd_letters(bench: Bench) -> Corpus:
    """The half on which no setting was chosen."""
    whole = bench.corpus("letters")
    names = [name for name in whole.audio if int(name) % 2]
    return Corpus({n: whole.audio[n] for n in names}, {n: whole.texts[n] for n in names})


def errors(bench: Bench, model: tangora.AcousticModel, **options: Any) -> ScoreReport:
    """`options` are those of `Recognizer`."""
    recognizer = tangora.Recognizer(model=model, **{"vocabulary": N_WORDS, **options})
    return odd_letters(bench).score(transcriber(recognizer))


@cache
def classic_errors(bench: Bench, recipe: ClassicRecipe, n_recordings: int) -> ScoreReport:
    return errors(bench, classic_model(bench, recipe, n_recordings))
