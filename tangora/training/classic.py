"""The classic recipe: a codebook and discrete word HMMs, from one speaker's recordings alone.

It starts flat, with prototypes that cluster single frames. Once forward-backward has found the
phones, it chooses the prototypes again, to tell those phones apart, and trains once more.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, get_args

import numpy as np
import scipy.linalg

from tangora.acoustic.hmm import PAUSE, PhoneHmms
from tangora.acoustic.stored import StoredHmms
from tangora.acoustic.tables import OutputTables
from tangora.arrays import Floats, Ints
from tangora.errors import TangoraError
from tangora.frontend.adaptation import Adaptation
from tangora.frontend.ear import EarModel, critical_bands
from tangora.frontend.labeler import Encoder, Labeler, Neighbours
from tangora.frontend.quantizer import OwnQuantizer, Quantize, Quantizer
from tangora.lexicon.own import OwnLexicon
from tangora.model import AcousticModel
from tangora.progress import Progress, silent
from tangora.search.tuning import FIRST_TUNINGS
from tangora.training.baseforms import fenonic_models, whole_word_models
from tangora.training.baum_welch import LabelledSpeech
from tangora.training.codebooks import k_means
from tangora.training.corpus import Utterance, mean_spectrum
from tangora.training.gaussians import Moments, flat_start, mean_and_variance, sum_rows
from tangora.training.tying import grow_trees

Baseforms = Literal["phonetic", "fenonic", "whole-word"]

_MOST_PROTOTYPES = 256  # a symbol is one byte
_MOST_CODEBOOKS = 8
# Codebooks partly repeat one another, so each counts for less the more there are.
_CODEBOOK_WEIGHT_EXPONENT = -0.6


@dataclass(frozen=True)
class ClassicRecipe:
    """The parts of a classic model, each of which can be swapped.

    Attributes
    ----------
    n_prototypes
        In each of the `n_codebooks`.
    baseforms
        What a word's HMM is made of; see `training.baseforms`.
    ear
        False puts the log of each band's power in place of its hair cell's firing rate.
    reach
        How many frames on each side a frame's vector takes in.
    n_dimensions
        The axes that are kept of that vector, for all codebooks together.
    n_states, least_frames
        The most tied states, and the fewest frames that one may be trained on.
    passes
        The number of forward-backward passes made with each codebook in turn.
    filterbank
        Your own bands, as weights of shape (257 FFT bins, bands).
    encoder
        Your own way from a frame's features to its vector, in place of `ear` and `reach`.
    fit_quantizer
        Your own way to make codebooks. Given vectors of shape (frames, dimensions) and each one's
        HMM state, it returns a `Quantizer`, or any function from vectors to symbols.
    """

    n_prototypes: int = 200
    n_codebooks: int = 1
    baseforms: Baseforms = "phonetic"
    ear: bool = True
    reach: int = 3
    n_dimensions: int = 32
    n_states: int = 300
    least_frames: int = 60
    passes: tuple[int, ...] = (8, 3, 3, 3)
    filterbank: Floats | None = None
    encoder: Encoder | None = None
    fit_quantizer: Callable[[Floats, Ints], Quantize] | None = None

    def __post_init__(self) -> None:
        if not 2 <= self.n_prototypes <= _MOST_PROTOTYPES:
            raise TangoraError(f"a codebook has 2 to {_MOST_PROTOTYPES} prototypes")
        if not 1 <= self.n_codebooks <= _MOST_CODEBOOKS:
            raise TangoraError(f"there may be 1 to {_MOST_CODEBOOKS} codebooks")
        if self.baseforms not in get_args(Baseforms):
            raise TangoraError(f"baseforms must be one of {', '.join(get_args(Baseforms))}")
        if self.bands.ndim != 2 or len(self.bands) != len(critical_bands()) or self.bands.min() < 0:
            raise TangoraError("a filterbank has a row of weights, none negative, for 257 FFT bins")

    @property
    def bands(self) -> Floats:
        own = self.filterbank
        return critical_bands() if own is None else np.ascontiguousarray(own, np.float32)

    @property
    def has_own_parts(self) -> bool:
        return any(part is not None for part in (self.filterbank, self.encoder, self.fit_quantizer))

    @classmethod
    def of(cls, model: AcousticModel) -> "ClassicRecipe":
        """The codebooks, baseforms and front end that a classic model has."""
        n_codebooks, n_prototypes, _ = model.labeler.quantizer.prototypes.shape
        baseforms: Baseforms = "phonetic"
        if isinstance(model.hmms, StoredHmms):
            baseforms = "fenonic" if model.hmms.is_fenonic else "whole-word"
        return cls(
            n_prototypes, n_codebooks, baseforms, isinstance(model.labeler.encoder, EarModel)
        )


def train_classic(
    utterances: Sequence[Utterance],
    recipe: ClassicRecipe,
    *,
    lexicon: OwnLexicon | None = None,
    progress: Progress = silent,
) -> AcousticModel:
    """The utterances hold their power in the recipe's `bands`, and are said as `lexicon` says."""
    phones = lexicon.phones if lexicon else ()
    mean = mean_spectrum(utterances)
    features = [Adaptation(mean).push(utterance.power) for utterance in utterances]
    texts = [utterance.text for utterance in utterances]
    contexts = [flat_start(utterance).contexts for utterance in utterances]
    hmms = PhoneHmms.monophones(phones)
    for number, n_passes in progress(enumerate(recipe.passes), "Training", len(recipe.passes)):
        encoder = recipe.encoder or (EarModel if recipe.ear else Neighbours)(
            recipe.reach if number else 0
        )
        vectors = np.concatenate([_encoded(encoder, each) for each in features])
        aligned = np.concatenate(contexts)
        known = vectors[aligned >= 0], aligned[aligned >= 0]
        axes = _discriminants(*known, hmms, recipe)
        if recipe.fit_quantizer:
            fitted = recipe.fit_quantizer(known[0], hmms.states(known[1]))
            quantizer = _checked(fitted, vectors.shape[1], recipe)
        elif not number:
            prototypes = k_means(vectors, recipe.n_prototypes)
            quantizer = Quantizer(np.eye(vectors.shape[1], dtype=np.float32), prototypes[None])
        else:
            quantizer = _supervised_codebooks(*known, axes, recipe, phones)
        if number > 1:
            moments = Moments.of(known[0] @ axes, known[1])
            hmms = grow_trees(moments, recipe.n_states, recipe.least_frames, phones)
        labeler = Labeler(recipe.bands, mean, encoder, quantizer)
        strings = [labeler(utterance.power) for utterance in utterances]
        speech = LabelledSpeech(texts, strings, recipe.n_prototypes)
        outputs = speech.counted([hmms.states(each) for each in contexts], hmms.n_states)
        hmms, outputs = speech.reestimated(hmms, outputs, n_passes)
        alignments = speech.aligned(hmms, outputs)
        contexts = [alignment.contexts for alignment in alignments]
    if recipe.baseforms == "fenonic":
        hmms, outputs = fenonic_models(speech, hmms, alignments)
    elif recipe.baseforms == "whole-word":
        hmms, outputs = whole_word_models(speech, hmms, outputs, alignments)
    tables = OutputTables.of_distributions(outputs)
    weight = np.float32(recipe.n_codebooks**_CODEBOOK_WEIGHT_EXPONENT)
    tables = replace(tables, codes=weight * tables.codes)
    return AcousticModel(labeler, hmms, tables, "classic", FIRST_TUNINGS["classic"], lexicon)


def _encoded(encoder: Encoder, features: Floats) -> Floats:
    vectors = np.asarray(encoder(features), np.float32)
    if vectors.ndim != 2 or len(vectors) != len(features) or not np.isfinite(vectors).all():
        raise TangoraError("the encoder must give a row of finite numbers for each frame")
    return vectors


def _checked(fitted: Quantize, n_inputs: int, recipe: ClassicRecipe) -> Quantizer:
    sizes = recipe.n_codebooks, recipe.n_prototypes
    if type(fitted) is not Quantizer:
        return OwnQuantizer.of(fitted, n_inputs, *sizes)
    projection = np.asarray(fitted.projection, np.float32)
    prototypes = np.asarray(fitted.prototypes, np.float32)
    if prototypes.shape[:-1] != sizes or projection.shape != (n_inputs, prototypes[:, 0].size):
        raise TangoraError(
            f"prototypes must have the shape ({sizes[0]}, {sizes[1]}, D), "
            f"and their projection ({n_inputs}, {sizes[0]} * D)"
        )
    return Quantizer(projection, prototypes)


def _supervised_codebooks(
    vectors: Floats, contexts: Ints, axes: Floats, recipe: ClassicRecipe, phones: Sequence[str]
) -> Quantizer:
    """Codebooks that tell the aligned contexts apart."""
    # Dealt out like cards, so that each codebook has some of the best.
    hands = [axes[:, first :: recipe.n_codebooks] for first in range(recipe.n_codebooks)]
    prototypes = [_prototypes(vectors @ hand, contexts, recipe, phones) for hand in hands]
    return Quantizer(np.hstack(hands), np.stack(prototypes))


def _prototypes(
    vectors: Floats, contexts: Ints, recipe: ClassicRecipe, phones: Sequence[str]
) -> Floats:
    """The mean of each class of contexts that sound alike, and a few prototypes for pauses."""
    n_spoken = recipe.n_prototypes - max(recipe.n_prototypes // 25, 1)
    moments = Moments.of(vectors, contexts)
    classes = grow_trees(moments, n_spoken + 1, recipe.least_frames, phones)
    rows = sum_rows(moments.rows, classes.states(moments.contexts), classes.n_states)[PAUSE + 1 :]
    spoken = mean_and_variance(rows[rows[:, 0] > 0])[0].astype(np.float32)
    if len(spoken) > n_spoken:  # there is a class for each third of each phone, at the least
        spoken = k_means(spoken, n_spoken)
    # Pauses get the rest, or the whole recording does if the speaker never paused.
    quiet = vectors[contexts == PAUSE] if (contexts == PAUSE).any() else vectors
    return np.vstack([spoken, k_means(quiet, recipe.n_prototypes - len(spoken))])


def _discriminants(
    vectors: Floats, contexts: Ints, hmms: PhoneHmms, recipe: ClassicRecipe
) -> Floats:
    """Fisher's axes: those on which states lie furthest apart, scaled to unit spread within one."""
    n_axes = min(recipe.n_dimensions, vectors.shape[1])
    n_axes -= n_axes % recipe.n_codebooks
    states = hmms.states(contexts)
    spoken = states != PAUSE
    kept = spoken | (np.arange(len(states)) % 10 == 0)  # pauses would outweigh every phone
    samples, states = vectors[kept].astype(np.float64), states[kept]
    counts = np.maximum(np.bincount(states), 1)
    centres = (sum_rows(samples, states, len(counts)) / counts[:, None])[states]
    within = np.cov(samples - centres, rowvar=False) + 1e-4 * np.eye(samples.shape[1])
    _, axes = scipy.linalg.eigh(np.cov(centres, rowvar=False), within)
    return np.ascontiguousarray(axes[:, : -n_axes - 1 : -1], np.float32)
