"""The classic recipe: a codebook and discrete word HMMs, from one speaker's recordings alone.

It starts flat, with prototypes that cluster single frames. Once forward-backward has found the
phones, it chooses the prototypes again, to tell those phones apart, and trains once more.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import scipy.linalg

from tangora.acoustic.graph import text_graph
from tangora.acoustic.hmm import PAUSE, PhoneHmms
from tangora.acoustic.tables import OutputTables
from tangora.acoustic.trellis import viterbi
from tangora.arrays import Doubles, Floats, Ints
from tangora.frontend.adaptation import Adaptation
from tangora.frontend.labeler import Labeler, Neighbours
from tangora.frontend.quantizer import Quantizer
from tangora.model import AcousticModel
from tangora.progress import Progress, silent
from tangora.training.baum_welch import expected_counts, smoothed
from tangora.training.codebooks import k_means
from tangora.training.corpus import Utterance, mean_spectrum
from tangora.training.gaussians import Moments, flat_start, mean_and_variance, sum_rows
from tangora.training.tying import grow_trees

N_BANDS = 20


@dataclass(frozen=True)
class ClassicRecipe:
    """`passes` holds the number of forward-backward passes made with each codebook in turn."""

    n_prototypes: int = 200
    reach: int = 5
    n_dimensions: int = 32
    n_states: int = 300
    least_frames: int = 60
    passes: tuple[int, ...] = (8, 3, 3, 3)
    smoothing: float = 20.0


def train_classic(
    utterances: Sequence[Utterance],
    filterbank: Floats,
    recipe: ClassicRecipe,
    *,
    progress: Progress = silent,
) -> AcousticModel:
    mean = mean_spectrum(utterances)
    features = [Adaptation(mean).push(utterance.power) for utterance in utterances]
    contexts = np.concatenate([flat_start(utterance).contexts for utterance in utterances])
    hmms = PhoneHmms.monophones()
    for number, n_passes in progress(enumerate(recipe.passes), "Training", len(recipe.passes)):
        encoder = Neighbours(recipe.reach if number else 0)
        vectors = np.concatenate([encoder(each) for each in features])
        if number:
            quantizer, tied = _supervised_codebook(vectors, contexts, hmms, recipe)
            hmms = tied if number > 1 else hmms
        else:
            prototypes = k_means(vectors, recipe.n_prototypes)
            quantizer = Quantizer(np.eye(vectors.shape[1], dtype=np.float32), prototypes[None])
        labeler = Labeler(filterbank, mean, encoder, quantizer)
        model, contexts = _reestimate(labeler, hmms, utterances, contexts, n_passes, recipe)
    return model


def _supervised_codebook(
    vectors: Floats, contexts: Ints, hmms: PhoneHmms, recipe: ClassicRecipe
) -> tuple[Quantizer, PhoneHmms]:
    """A prototype for each class of contexts that sound alike, and the tying of the HMMs."""
    vectors, contexts = vectors[contexts >= 0], contexts[contexts >= 0]
    projection = _discriminants(vectors, hmms.states(contexts), recipe.n_dimensions)
    moments = Moments.gather([(vectors @ projection, contexts)])
    n_quiet = recipe.n_prototypes // 25
    classes = grow_trees(moments, recipe.n_prototypes - n_quiet + 1, recipe.least_frames)
    rows = sum_rows(moments.rows, classes.states(moments.contexts), classes.n_states)[PAUSE + 1 :]
    spoken = mean_and_variance(rows[rows[:, 0] > 0])[0]
    # Pauses get the rest, or the whole recording does if the speaker never paused.
    quiet = vectors[contexts == PAUSE] if (contexts == PAUSE).any() else vectors
    others = k_means(quiet @ projection, recipe.n_prototypes - len(spoken))
    prototypes = np.vstack([spoken, others]).astype(np.float32)
    return Quantizer(projection, prototypes[None]), grow_trees(
        moments, recipe.n_states, recipe.least_frames
    )


def _discriminants(vectors: Floats, states: Ints, n_dimensions: int) -> Floats:
    """Fisher's axes: those on which states lie furthest apart, scaled to unit spread within one."""
    spoken = states != PAUSE
    kept = spoken | (np.arange(len(states)) % 10 == 0)  # pauses would outweigh every phone
    samples, states = vectors[kept].astype(np.float64), states[kept]
    counts = np.maximum(np.bincount(states), 1)
    centres = (sum_rows(samples, states, len(counts)) / counts[:, None])[states]
    within = np.cov(samples - centres, rowvar=False) + 1e-4 * np.eye(samples.shape[1])
    _, axes = scipy.linalg.eigh(np.cov(centres, rowvar=False), within)
    return np.ascontiguousarray(axes[:, : -n_dimensions - 1 : -1], np.float32)


def _reestimate(
    labeler: Labeler,
    hmms: PhoneHmms,
    utterances: Sequence[Utterance],
    contexts: Ints,
    n_passes: int,
    recipe: ClassicRecipe,
) -> tuple[AcousticModel, Ints]:
    """Start from the counts of one alignment, run forward-backward, and align again."""
    symbols = [labeler(utterance.power)[:, 0] for utterance in utterances]
    outputs = np.zeros((recipe.n_prototypes, hmms.n_states))
    known = contexts >= 0
    np.add.at(outputs, (np.concatenate(symbols)[known], hmms.states(contexts[known])), 1)
    for _ in range(n_passes):
        graphs = [text_graph(utterance.text, hmms) for utterance in utterances]
        counts = expected_counts(graphs, symbols, _distributions(outputs, recipe))
        outputs = counts.outputs
        stay_probs = (counts.stays + 7) / (outputs.sum(axis=0) + 10)
        hmms = PhoneHmms(hmms.tying, stay_probs.astype(np.float32))
    tables = OutputTables.of_distributions(_distributions(outputs, recipe)[None])
    alignments = (
        viterbi(graph, [tables.score(string[:, None].copy())])
        for graph, string in zip(graphs, symbols, strict=True)
    )
    return AcousticModel(labeler, hmms, tables), np.concatenate([a.contexts for a in alignments])


def _distributions(outputs: Doubles, recipe: ClassicRecipe) -> Floats:
    """P(symbol | state), leaning on the symbols that other states confuse with this one's."""
    uniform = np.full(outputs.shape, 1 / len(outputs))
    plain = smoothed(outputs, uniform, 0.1)
    confusions = smoothed(plain @ outputs.T, uniform[:, :1], 1.0)
    return smoothed(outputs, 0.95 * confusions @ plain + 0.05 * uniform, recipe.smoothing)
