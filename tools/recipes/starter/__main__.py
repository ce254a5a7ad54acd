"""Train the starter on all the speech, going on from an earlier starter, the seed.

It is seeded, and resumes from WORK if it is stopped.
"""

import logging
from dataclasses import replace
from pathlib import Path

import click

from corpora.common_voice import unheard
from corpora.prepare.sets import ACOUSTIC_SETS, require
from corpora.speech import starter_corpus, wide_corpus
from corpora.surroundings import noises, rooms
from tangora.cli.terminal import bar
from tangora.model import STARTER, AcousticModel
from tangora.training.distortion import Places
from tangora.training.examples import Examples
from tangora.training.retiming import Variety
from tools.common.bench import bench_command
from tools.recipes.starter.labelling import labelled
from tools.recipes.starter.training import trained_further
from tools.recipes.synthetic_words import synthetic_words

_N_UNHEARD = 3000  # the teacher takes a quarter of an hour over these
_VARIETY = Variety(stretch=(0.82, 1.42), recombining=0.08, harshness=0.85, stranger_share=0.5)


@bench_command
@click.option("--seed", type=click.Path(exists=True, path_type=Path), required=True)
@click.option("--steps", "n_steps", default=6000)
@click.option("--output", type=click.Path(path_type=Path), default=STARTER)
@click.option("--jobs", type=click.IntRange(min=1))
def main(data: Path, work: Path, seed: Path, n_steps: int, output: Path, jobs: int | None) -> None:
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("tools").setLevel(logging.INFO)
    require(data, *ACOUSTIC_SETS)
    # The seed knows the starter's corpus already, so the others are shown more often.
    corpora = {
        "starter": (starter_corpus(data), 1.0),
        "synthetic": (synthetic_words(work, bar), 1.0),
        "wide": (wide_corpus(data), 1.8),
        "unheard": (unheard(data)[:_N_UNHEARD], 1.8),
    }
    utterances, labels = [], []
    for name, (recordings, weight) in corpora.items():
        for utterance, own in labelled(recordings, seed, work / name, jobs):
            is_lone = len(utterance.text) == 1  # those have a weight of their own
            utterances.append(replace(utterance, weight=1.0 if is_lone else weight))
            labels.append(own)
    model, places = AcousticModel.load(seed), Places(rooms(data), noises(data))
    examples = Examples(utterances, labels, model.labeler.filterbank, _VARIETY, places)
    del utterances  # gigabytes, of which the examples have a copy
    trained_further(model, examples, n_steps, work / "checkpoint.safetensors", jobs).save(output)


if __name__ == "__main__":
    main()
