"""A Hugging Face model at work on its own tokens, which are pieces of words."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers

from tangora.arrays import Floats
from tangora.errors import TangoraError
from tangora.language.prefixes import RivalTree
from tangora.language.pretrained.hub import folder_of

Pieces = tuple[int, ...]

_WIDEST_WINDOW = 512
# Tokenizers treat the ends of a text apart, so text is cut up as it would be between two of these.
_ANCHOR = "1"


class PieceModel:
    """A tokenizer and a causal network.

    Attributes
    ----------
    window
        The most pieces that it is given at once.
    """

    def __init__(self, tokenizer: Any, network: Any) -> None:
        self._tokenizer = tokenizer
        self._network = network.to("cuda" if torch.cuda.is_available() else "cpu").eval()
        longest = getattr(network.config, "max_position_embeddings", None) or _WIDEST_WINDOW
        self.window: int = min(longest, _WIDEST_WINDOW)
        self._anchor = tokenizer.encode(_ANCHOR, add_special_tokens=False)
        markers = tokenizer.bos_token_id, tokenizer.eos_token_id, self._anchor[-1]
        self.opening: int = next(marker for marker in markers if marker is not None)

        anchored = [[*self._anchor, piece] for piece in range(len(tokenizer))]
        firsts = (text.removeprefix(_ANCHOR)[:1] for text in tokenizer.batch_decode(anchored))
        self._breaks = torch.zeros(self._logits([self.opening]).shape[1], device=network.device)
        breaks = torch.tensor([not (first.isalnum() or first == "'") for first in firsts])
        self._breaks[: len(breaks)] = breaks[: len(self._breaks)]
        self._reads_trees = self._can_read_trees()

    def cut(self, texts: Sequence[str]) -> list[Pieces]:
        """Each of `texts` as pieces. A marker's name in them, such as "<eos>", is mere text."""

        def encode(texts: Sequence[str]) -> list[list[int]]:
            options = {"add_special_tokens": False, "split_special_tokens": True}
            return list(self._tokenizer(list(texts), **options)["input_ids"]) if texts else []

        n, between = len(self._anchor), encode([_ANCHOR + text + _ANCHOR for text in texts])
        return [
            tuple(found[n:-1])
            if found[:n] == self._anchor and found[n:][-1:] == self._anchor[-1:]
            else tuple(encode([text])[0])
            for text, found in zip(texts, between, strict=True)
        ]

    def score(self, tree: RivalTree[int]) -> tuple[Floats, Floats]:
        """(n_nodes,) Log P(piece | those before), and log P(no word goes on past the piece).

        The tree has one root, whose own probability means nothing.
        """
        logits = self._tree_logits(tree) if self._reads_trees else self._path_logits(tree)
        log_probs = logits.log_softmax(-1)
        chosen = log_probs[tree.parents, tree.tokens]
        return chosen.cpu().numpy(), (log_probs.exp() @ self._breaks).log().cpu().numpy()

    def next_log_probs(self, pieces: Sequence[int]) -> Floats:
        return np.asarray(self._logits(pieces)[-1].log_softmax(-1).cpu())

    def sees_ahead(self) -> bool:
        one, other = (self._logits([self.opening, piece])[0] for piece in (1, 2))
        return not torch.allclose(one, other, atol=1e-4)

    def _tree_logits(self, tree: RivalTree[int]) -> torch.Tensor:
        """In one pass: each node stands at its depth, and attends only to its ancestors."""
        mask = np.where(tree.ancestry(), 0, np.finfo(np.float32).min).astype(np.float32)
        return self._logits(tree.tokens, position_ids=tree.depths, attention_mask=mask[None])

    def _path_logits(self, tree: RivalTree[int]) -> torch.Tensor:
        logits = self._breaks.new_empty(len(tree.tokens), len(self._breaks))
        for path in tree.paths:
            logits[path] = self._logits([tree.tokens[node] for node in path])
        return logits

    def _can_read_trees(self) -> bool:
        """Some architectures take no mask or no positions, and none says so. So try it."""
        tree = RivalTree.of([[self.opening, 1, 2, 3], [self.opening, 4, 5]])
        try:
            return bool(self._tree_logits(tree).allclose(self._path_logits(tree), atol=1e-3))
        except (TypeError, ValueError, IndexError, RuntimeError):
            return False

    def _logits(self, pieces: Sequence[int], **extras: Any) -> torch.Tensor:
        inputs = {
            name: torch.tensor(values, device=self._network.device)[None]
            for name, values in ({"input_ids": pieces} | extras).items()
        }
        with torch.no_grad():
            logits: torch.Tensor = self._network(**inputs, use_cache=False).logits[0]
        return logits


@contextmanager
def _without_bars() -> Iterator[None]:
    """Only a download is worth a progress bar."""
    had_bars = transformers.logging.is_progress_bar_enabled()
    transformers.logging.disable_progress_bar()
    try:
        yield
    finally:
        if had_bars:
            transformers.logging.enable_progress_bar()


@cache
def load_pieces(source: str | Path) -> PieceModel:
    """A model from a folder, or by its name on the hub. Code that comes with it is never run.

    transformers is shown only folders. Given a name, it may post that to a conversion service.
    """

    def load(folder: Path) -> PieceModel:
        options: dict[str, Any] = {"local_files_only": True, "trust_remote_code": False}
        with _without_bars():
            network = transformers.AutoModelForCausalLM.from_pretrained(
                folder, use_safetensors=True, dtype=torch.float32, **options
            )
        return PieceModel(transformers.AutoTokenizer.from_pretrained(folder, **options), network)

    try:
        try:
            model = load(source if isinstance(source, Path) else folder_of(source, download=False))
        except (OSError, ValueError):  # it is not here, or its download was cut short
            if isinstance(source, Path):
                raise
            model = load(folder_of(source, download=True))
    except Exception as error:  # the hub, the tokenizers and safetensors each have their own
        cause = str(error).strip().partition("\n")[0]
        raise TangoraError(f"{source}: cannot load it as a causal model: {cause}") from None
    if model.sees_ahead():
        raise TangoraError(f"{source}: not a causal model; it sees the words to the right")
    return model
