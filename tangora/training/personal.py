"""The learned recipe's enrolment: training the starter's network further on one voice."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from tangora.acoustic.hmm import PAUSE, PhoneHmms
from tangora.frontend.network import Network, Weights
from tangora.model import AcousticModel
from tangora.progress import Progress, silent
from tangora.search.settings import SearchSettings
from tangora.training.codebooks import quantized_model
from tangora.training.corpus import Labels, Utterance, mean_spectrum
from tangora.training.descent import Schedule, descend
from tangora.training.examples import Examples, Supply
from tangora.training.objective import TrainingObjective
from tangora.training.optimiser import Optimiser
from tangora.training.retiming import Variety

_FRAMES_FOR_ALL_STEPS = 100_000
# Alignments give the edges of each pause to its words, which then stretch into any noise there.
PAUSE_BONUS = 2.0
# A model of one voice is surer of itself than the starter, so it is given less weight.
_SEARCH = SearchSettings(acoustic_scale=0.105, beam=11.0, word_beam=8.0, foresight=4.0)


@dataclass(frozen=True)
class AdaptationRecipe:
    """No other voices are at hand, so `decay` pulls the weights back toward the starter's."""

    n_steps: int = 360
    rate: float = 3e-3
    decay: float = 3.0
    frame_weight: float | None = 0.12
    # Other talkers cost a few faint consonants of lone words, and save far more in a shared room.
    variety: Variety = field(
        default_factory=lambda: Variety(
            stretch=(0.75, 1.3),
            warp=(0.95, 1.05),
            talker_share=0.4,
            telephone_share=0.12,
            recombining=0.3,
        )
    )

    @classmethod
    def for_frames(cls, n_frames: int, effort: float) -> "AdaptationRecipe":
        """Less speech is sooner learned by heart, so it gets fewer and smaller steps."""
        share = min(1.0, (n_frames / _FRAMES_FOR_ALL_STEPS) ** 0.5)
        usual, restraint = cls(), 1 / max(share, 0.5)
        variety = replace(usual.variety, recombining=usual.variety.recombining * restraint)
        n_steps = round(usual.n_steps * share * effort)
        rate = usual.rate * max(share**2, 0.1)
        return cls(n_steps, rate, usual.decay * restraint, variety=variety)


def adapt(
    starter: AcousticModel,
    utterances: Sequence[Utterance],
    labels: Sequence[Labels],
    recipe: AdaptationRecipe,
    *,
    jobs: int | None = None,
    progress: Progress = silent,
) -> AcousticModel:
    labeler, hmms = starter.labeler, starter.hmms
    if not isinstance(labeler.encoder, Network):
        raise TypeError("only a learned model can be adapted")
    examples = Examples(utterances, labels, labeler.filterbank, recipe.variety)
    weights = adapted_weights(labeler.encoder, hmms, examples, recipe, jobs, progress)
    model = quantized_model(weights, hmms, labeler.filterbank, mean_spectrum(utterances), examples)
    model.tables.bias[PAUSE] += PAUSE_BONUS
    return replace(model, tuning=replace(starter.tuning, search=_SEARCH))


def adapted_weights(
    network: Network,
    hmms: PhoneHmms,
    examples: Supply,
    recipe: AdaptationRecipe,
    jobs: int | None,
    progress: Progress,
) -> Weights:
    anchor = network.weights
    weights = {name: array.copy() for name, array in anchor.items()}
    schedule = Schedule(
        recipe.n_steps, 2, recipe.rate, recipe.decay, n_warm_up=10, cooling_share=0.9
    )
    steps = descend(
        weights,
        Optimiser(),
        examples,
        hmms,
        TrainingObjective.of(hmms, hmms.states(examples.some_contexts(1000)), recipe.frame_weight),
        schedule,
        range(recipe.n_steps),
        anchor=anchor,
        jobs=jobs,
    )
    for _ in progress(steps, "Adapting", recipe.n_steps):
        pass
    return weights
