"""The training loop that the starter model and enrolment share."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from tangora.acoustic.hmm import PhoneHmms
from tangora.arrays import Floats, Ints
from tangora.frontend.network import Weights
from tangora.parallel import Threads
from tangora.training.examples import Supply
from tangora.training.gradients import loss_and_gradients
from tangora.training.objective import TrainingObjective
from tangora.training.optimiser import Optimiser

_EXAMPLES_PER_SHARD = 8  # a thread's piece of a batch, small enough to stay in the cache


@dataclass(frozen=True)
class Schedule:
    """The learning rate rises for `n_warm_up` steps, holds, and falls to 0 over `cooling_share`.

    `decay` pulls the weights toward their anchor, or toward zero where there is none.
    """

    n_steps: int
    n_shards: int
    rate: float
    decay: float
    n_warm_up: int
    cooling_share: float
    seed: int = 0

    def rate_at(self, step: int) -> float:
        cooling = (1 - step / self.n_steps) / self.cooling_share
        return self.rate * min((step + 1) / self.n_warm_up, 1.0, cooling)


def descend(
    weights: Weights,
    optimiser: Optimiser,
    examples: Supply,
    hmms: PhoneHmms,
    objective: TrainingObjective,
    schedule: Schedule,
    steps: range,
    *,
    anchor: Weights | None = None,
    jobs: int | None = None,
) -> Iterator[float]:
    """Change `weights` in place, a step at a time, and yield each step's loss.

    A step's examples depend on the seed and its number alone, so neither resuming nor the number
    of jobs changes the result.
    """

    def draw(step: int) -> list[tuple[Floats, Ints]]:
        rngs = (np.random.default_rng([schedule.seed, step, n]) for n in range(schedule.n_shards))
        return [examples.batch(_EXAMPLES_PER_SHARD, rng) for rng in rngs]

    def learn(shard: tuple[Floats, Ints]) -> tuple[float, Weights]:
        features, contexts = shard
        return loss_and_gradients(weights, features, hmms.states(contexts), objective)

    def update(step: int, parts: Sequence[Weights], name: str) -> None:
        direction = optimiser.direction(name, np.add.reduce([part[name] for part in parts]), step)
        pull = weights[name] - anchor[name] if anchor else weights[name]
        weights[name] -= schedule.rate_at(step) * (direction + schedule.decay * pull)

    with threadpool_limits(1), Threads(jobs) as threads:
        shards = draw(steps.start)
        for step in steps:
            losses, parts = zip(*threads.map(learn, shards), strict=True)
            # Drawing holds the GIL and updating does not, so they share the cores well.
            following = threads.submit(draw, step + 1)
            for done in [threads.submit(update, step, parts, name) for name in weights]:
                done.result()
            shards = following.result()
            yield float(np.mean(losses))
