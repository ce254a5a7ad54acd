"""Training a model's network further, by maximum mutual information. Its states stay."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from tangora.acoustic.hmm import PAUSE
from tangora.errors import TangoraError
from tangora.frontend.network import Network
from tangora.model import AcousticModel
from tangora.search.settings import SearchSettings
from tangora.training.codebooks import quantized_model
from tangora.training.descent import Schedule, descend
from tangora.training.examples import Examples
from tangora.training.objective import TrainingObjective
from tangora.training.personal import PAUSE_BONUS
from tools.recipes.checkpoints import Checkpointed

_COUNTED_EXAMPLES = 5000
_FRAME_WEIGHT = 0.12
# Chosen on held-out voices, on which a far wider beam mends at most 3% of the errors.
_SEARCH = SearchSettings(acoustic_scale=0.12, beam=12.0, word_beam=9.0, foresight=4.0)


def trained_further(
    seed: AcousticModel, examples: Examples, n_steps: int, checkpoint: Path, jobs: int | None
) -> AcousticModel:
    """Goes on from `checkpoint` if it exists, and keeps that file up to date."""
    labeler, hmms = seed.labeler, seed.hmms
    if not isinstance(labeler.encoder, Network):
        raise TangoraError("the seed must be a learned model")
    run = Checkpointed(checkpoint, "starter checkpoint", labeler.encoder.weights)
    states = hmms.states(examples.some_contexts(_COUNTED_EXAMPLES))
    objective = TrainingObjective.of(hmms, states, _FRAME_WEIGHT)
    schedule = Schedule(n_steps, 4, rate=3e-3, decay=0.06, n_warm_up=50, cooling_share=0.85)
    weights, steps = run.weights, range(run.step, n_steps)
    descent = descend(weights, run.optimiser, examples, hmms, objective, schedule, steps, jobs=jobs)
    for loss in descent:
        run.count_step(loss)
    # Examples have no level of their own.
    mean = examples.corpus_mean - examples.corpus_mean.mean() + labeler.mean.mean()
    model = quantized_model(weights, hmms, labeler.filterbank, mean.astype(np.float32), examples)
    model.tables.bias[PAUSE] += PAUSE_BONUS
    return replace(model, tuning=replace(seed.tuning, search=_SEARCH))
