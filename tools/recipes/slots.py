"""Train the model of what fills a gap, and measure it on held-out text.

    python -m tools.recipes.slots TEXT

TEXT is the folder that `tools.recipes.text` wrote. It needs PyTorch, and some minutes of one core.
"""

import random
import re
from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import click
import numpy as np
import torch
from scipy import sparse
from sklearn.utils.extmath import randomized_svd

from corpora.slots import Item, as_dictated, generated, labelled, labelled_speech
from tangora.arrays import Floats, Ints
from tangora.document import slots
from tangora.document.slots import N_DISTANT, N_LEFT, N_RIGHT, Slot, SlotModel
from tangora.shipped import MODELS

N_WORDS, N_DIMENSIONS, N_HIDDEN, N_EPOCHS = 30_000, 40, 224, 4
_N_WIKIPEDIA_SENTENCES, _N_SPOKEN_SENTENCES, _N_SCRAPS = 350_000, 70_000, 20_000
_TIMES_EACH_PATTERN = 1200
# From each source.
_MOST_EXAMPLES = {Slot.WORD: 50_000, Slot.PERIOD_MARK: 70_000, Slot.PERIOD_WORD: 60_000}
_MOST_OTHER_EXAMPLES, _MOST_GENERATED = 9000, 50_000
_WORD_DROPOUT, _SIDE_DROPOUT = 0.1, 0.07
# A network is too sure of itself away from its text, and letters are all away from it.
_SOFTENING = 0.9
_RARE = re.compile(r"\b(?:period|colon|dash|slash|quote|cap|pounds)\b|[$£]\d|\d:\d\d")

# Guesses at how often each slot occurs in 10,000 words of letters. Only they carry the rates,
# since an encyclopedia is full of years and has no telephone numbers.
# fmt: off
_RATES = {
    "WORD": 8000, "ONE": 25, "SMALL": 50, "DIGIT": 15, "NUMBER": 60, "RANGE": 10, "ORDINAL": 20,
    "MONEY": 50, "PERCENT": 12, "WEIGHT": 4, "MEASURE": 20, "SIZE": 12, "RATIO": 3, "YEAR": 12,
    "DATE": 50, "TIME": 25, "HOURS": 5, "CODE": 12, "TELEPHONE": 15, "SORT_CODE": 1,
    "SOCIAL_SECURITY": 0.3, "HEALTH_NUMBER": 0.5, "POSTCODE": 8, "HOUSE": 12, "MIXED": 15,
    "LETTERS": 50, "EMAIL": 8, "WEB": 5, "FILE": 2, "PERIOD_MARK": 550, "PERIOD_WORD": 8,
    "COLON_MARK": 40, "COLON_WORD": 2, "DASH_MARK": 8, "DASH_WORD": 1, "SLASH_MARK": 8,
    "SLASH_WORD": 0.3, "QUOTE_MARK": 4, "QUOTE_WORD": 3, "COMMA_MARK": 400, "CAPITAL": 5,
    "CAP_WORD": 1, "NOUN_PHRASE": 1,
}
# fmt: on


class Text:
    """Labelled text as word numbers, with the span and slot of each example."""

    def __init__(self, passages: Iterator[list[Item]], numbers: dict[str, int]) -> None:
        margin = [numbers[slots.BREAK]] * N_LEFT
        words, examples = array("i", margin), array("i")
        for passage in passages:
            for slot, said in passage:
                if slot is not None:
                    examples.extend((len(words), len(words) + len(said), slot))
                for word in said:
                    words.append(numbers.setdefault(word, len(numbers)))
        self.words = np.array(words + array("i", margin), np.int32)
        self.examples = np.array(examples, np.int32).reshape(-1, 3)

    def sample(
        self, ids: dict[str, int], rng: np.random.Generator, most: int = _MOST_OTHER_EXAMPLES
    ) -> Ints:
        """A row for each example: the words around it, and then its slot."""
        examples = rng.permutation(self.examples)
        kept = [examples[examples[:, 2] == slot][: _MOST_EXAMPLES.get(slot, most)] for slot in Slot]
        starts, ends, labels = np.vstack(kept).T
        return np.column_stack([slots.contexts(self.words, starts, ends, ids), labels])


def read_texts(folder: Path, numbers: dict[str, int]) -> list[Text]:
    """The generated one is last."""
    rng = random.Random(0)

    def lines(name: str) -> list[str]:
        return (folder / f"{name}.txt").read_text("utf-8").splitlines()

    def runs(sentences: Sequence[str]) -> list[Sequence[str]]:
        return [sentences[n : n + 50] for n in range(0, len(sentences), 50)]

    def written(sentences: Sequence[str], spells_counts: bool) -> Text:
        texts = (as_dictated(run, rng) for run in runs(sentences))
        return Text((labelled(text, rng, spells_counts) for text in texts), numbers)

    def spoken(name: str) -> Text:
        sentences = lines(f"{name}.spoken")[-_N_SPOKEN_SENTENCES:]
        return Text((labelled_speech(run, rng) for run in runs(sentences)), numbers)

    wikipedia, inboxes = lines("wikipedia.written"), lines("inboxes.written")
    step = 50 * len(wikipedia) // _N_WIKIPEDIA_SENTENCES
    chosen = [line for n, line in enumerate(wikipedia) if n % step < 50 or _RARE.search(line)]
    scraps = [*rng.choices(inboxes, k=_N_SCRAPS), *rng.choices(chosen, k=_N_SCRAPS // 4)]
    return [
        written(chosen, True),
        written(lines("dialogues.written"), False),
        written(inboxes, False),
        spoken("letters"),
        spoken("mail"),
        Text(generated(_TIMES_EACH_PATTERN, scraps, rng), numbers),
    ]


def word_vectors(words: Ints) -> Floats:
    """A start for training, which gives rare words their likes: the SVD of their neighbours."""
    blocks = []
    for offsets, n_neighbours in ([-1], 3000), ([1], 3000), ([-4, -3, -2, 2, 3, 4], 8000):
        counts = sparse.csr_matrix((N_WORDS, N_WORDS), dtype=np.float32)
        for offset in offsets:
            pairs = np.ones(len(words), np.float32), (words, np.roll(words, -offset))
            counts += sparse.csr_matrix(pairs, shape=counts.shape)
        block = counts[:, :n_neighbours].tocoo()
        rows, columns = np.bincount(words, minlength=N_WORDS), block.sum(axis=0).A1 ** 0.75
        chance = rows[block.row] * len(offsets) * columns[block.col] / columns.sum()
        block.data = np.maximum(np.log(block.data / chance), 0).astype(np.float32)
        blocks.append(block)
    vectors = randomized_svd(sparse.hstack(blocks).tocsr(), N_DIMENSIONS, random_state=0)[0]
    scaled: Floats = 3 * vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9)
    return scaled


def fit(rows: Ints, start: Floats, ids: dict[str, int]) -> SlotModel:
    torch.manual_seed(0)
    vectors = torch.nn.Embedding.from_pretrained(torch.tensor(start), freeze=False)
    hidden = torch.nn.Linear((1 + N_LEFT - N_DISTANT + N_RIGHT) * N_DIMENSIONS, N_HIDDEN)
    output = torch.nn.Linear(N_HIDDEN, len(Slot))
    layers = torch.nn.Sequential(torch.nn.Dropout(0.1), hidden, torch.nn.ReLU(), output)
    optimiser = torch.optim.AdamW([*vectors.parameters(), *layers.parameters()], fused=True)
    examples = torch.tensor(rows, dtype=torch.long)
    batches = [part for _ in range(N_EPOCHS) for part in torch.randperm(len(rows)).split(2048)]
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 8e-3, len(batches), pct_start=0.1)
    for batch in batches:
        words, labels = examples[batch, :-1], examples[batch, -1]
        words = words.masked_fill(torch.rand(words.shape) < _WORD_DROPOUT, ids[slots.UNKNOWN])
        side = torch.rand(len(words))
        words[side < _SIDE_DROPOUT, :N_LEFT] = ids[slots.HIDDEN]
        words[side > 1 - _SIDE_DROPOUT, N_LEFT:] = ids[slots.HIDDEN]
        seen = vectors(words)
        inputs = torch.cat([seen[:, :N_DISTANT].mean(1), seen[:, N_DISTANT:].flatten(1)], 1)
        optimiser.zero_grad()
        torch.nn.functional.cross_entropy(layers(inputs), labels).backward()
        optimiser.step()
        schedule.step()

    rates = np.array([_RATES[slot.name] for slot in Slot])
    log_rates = np.log(rates / rates.sum()).astype(np.float32)
    sampled = np.log(np.bincount(rows[:, -1]) / len(rows)).astype(np.float32)
    table = vectors.weight.detach().numpy()
    step = np.abs(table).max() / 127  # the vectors are stored as bytes
    return SlotModel(
        ids,
        np.round(table / step).astype(np.int8),
        hidden.weight.detach().numpy().T * step,
        hidden.bias.detach().numpy(),
        _SOFTENING * output.weight.detach().numpy().T,
        _SOFTENING * (output.bias.detach().numpy() - sampled) + log_rates,
        log_rates,
    )


def report(model: SlotModel, rows: Ints) -> str:
    """How often context alone tells two slots apart, if both are equally likely beforehand."""
    gains = model.log_probs(rows[:, :-1]) - model.log_rates
    lines = []
    for pair in "TIME NUMBER", "MONEY WEIGHT", "YEAR NUMBER", "PERIOD_MARK PERIOD_WORD":
        one, other = (Slot[name] for name in pair.split())
        chosen = np.where(gains[:, one] > gains[:, other], one, other)
        right = [np.mean(chosen[rows[:, -1] == slot] == slot) for slot in (one, other)]
        lines.append(f"{one.name} against {other.name}: {100 * np.mean(right):.1f}% right")
    return "\n".join(lines)


@click.command(help=__doc__)
@click.argument("text", type=click.Path(exists=True, path_type=Path))
@click.option("-o", "--output", type=Path, default=MODELS / "slots" / "slots.safetensors")
def main(text: Path, output: Path) -> None:
    torch.set_num_threads(1)
    numbers = {slots.UNKNOWN: 0, slots.BREAK: 1}
    texts = read_texts(text, numbers)
    # Words of letters come before an encyclopedia's. "Zzz" is the patterns' unknown name.
    weights = sum(np.bincount(t.words, minlength=len(numbers)) / len(t.words) for t in texts)
    ranked = Counter(dict(zip(numbers, np.asarray(weights).tolist(), strict=True)))
    del ranked[slots.UNKNOWN], ranked["zzz"]
    words = [slots.UNKNOWN, slots.HIDDEN, *(word for word, _ in ranked.most_common(N_WORDS - 2))]
    ids = {word: number for number, word in enumerate(words)}
    renumbered = np.array([ids.get(word, 0) for word in numbers], np.int32)
    for each in texts:
        each.words = renumbered[each.words]

    # The last twentieth of each real text is held out.
    rng = np.random.default_rng(0)
    rows, held_out = [texts[-1].sample(ids, rng, _MOST_GENERATED)], []
    for each in texts[:-1]:
        examples, cut = each.examples, len(each.examples) * 19 // 20
        each.examples = examples[:cut]
        rows.append(each.sample(ids, rng))
        each.examples = examples[cut:]
        held_out.append(each.sample(ids, rng))
    click.echo(f"{sum(len(t.words) for t in texts):,} words, {sum(map(len, rows)):,} examples")
    model = fit(np.vstack(rows), word_vectors(np.hstack([t.words for t in texts[:-1]])), ids)
    model.save(output)
    click.echo(report(model, np.vstack(held_out)))


if __name__ == "__main__":
    main()
