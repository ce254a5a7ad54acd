"""Maximum mutual information as in `tangora.training.sequence`, in dense matrices for a GPU."""

import numpy as np
import scipy.sparse
import torch
from torch import Tensor
from torch.nn import functional

from tangora.training.sequence import SCALE, Competitors

PIECE_FRAMES = 150

_TOLERANCE = 4  # frames by which a state may stray from its label
_JUMP = 1e-7


class MutualInformation:
    def __init__(self, competitors: Competitors, device: str) -> None:
        first, targets, weights, stay = competitors
        moves = scipy.sparse.csr_array((weights, targets, first), (len(stay), len(stay)))
        self._moves = torch.tensor(moves.toarray() + np.diag(stay) + _JUMP, device=device)
        self._recorded: tuple[torch.cuda.CUDAGraph, Tensor, Tensor] | None = None

    def __call__(self, scores: Tensor, states: Tensor) -> Tensor:
        """A number with the loss's gradient, from (frames, states) and each frame's label."""
        with torch.no_grad():
            states = states.view(-1, PIECE_FRAMES, 1)
            pieces, known = scores.view(*states.shape[:2], -1), states >= 0
            shortfalls = (pieces - pieces.amax(2, keepdim=True)).clamp(min=-80) * known
            likelihoods = (SCALE * shortfalls).exp()
            padded = functional.pad(states[..., 0], (_TOLERANCE, _TOLERANCE), value=-1)
            near = padded.unfold(1, 2 * _TOLERANCE + 1, 1)
            near = torch.where(near < 0, states.clamp(min=0), near)
            allowed = torch.zeros_like(pieces).scatter_(2, near, 1.0).maximum((~known).float())
            both = torch.cat([likelihoods, likelihoods * allowed]).transpose(0, 1).contiguous()
            rivals, right = self._replayed(both).transpose(0, 1).chunk(2)
            gradient = ((rivals - right) * known).reshape(scores.shape)
        return SCALE * (gradient * scores).sum() / len(scores)

    def _replayed(self, likelihoods: Tensor) -> Tensor:
        """A GPU would spend its time launching the many small steps, unless they are recorded."""
        if not likelihoods.is_cuda:
            return self._posteriors(likelihoods)
        if not self._recorded:
            graph, given = torch.cuda.CUDAGraph(), likelihoods.clone()
            self._posteriors(given)
            with torch.cuda.graph(graph, capture_error_mode="thread_local"):
                self._recorded = graph, given, self._posteriors(given)
        graph, given, result = self._recorded
        given.copy_(likelihoods)
        graph.replay()
        return result

    def _posteriors(self, likelihoods: Tensor) -> Tensor:
        """Forward-backward, on (frames, pieces, states)."""
        posteriors, weights = torch.empty_like(likelihoods), torch.ones_like(likelihoods[0])
        for t in range(len(likelihoods)):
            forward = weights * likelihoods[t]
            weights = torch.div(forward, forward.sum(1, keepdim=True), out=posteriors[t])
            weights = weights @ self._moves
        weights = torch.ones_like(weights)
        for t in reversed(range(len(likelihoods))):
            posteriors[t] *= weights
            backward = weights * likelihoods[t]
            weights = backward / backward.sum(1, keepdim=True) @ self._moves.T
        return posteriors / posteriors.sum(2, keepdim=True)
