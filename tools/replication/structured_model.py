"""The structured model against the trigram on UD English-EWT, as Chelba and Jelinek compared them.

python -m tools.replication.structured_model DATA
"""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import click
import numpy as np

import tangora
from corpora.benchmarks import treebank
from tangora.language.structured.model import StructuredModel
from tangora.text.commands import is_command
from tangora.text.conllu import NO_HEAD, Tree
from tools.common.bench import data_command
from tools.common.tables import table


def without_punctuation(path: Path) -> list[Tree]:
    trees = (tree.without(is_command) for tree in tangora.read_trees(path))
    return [tree for tree in trees if tree.words]


def parsing_accuracy(model: StructuredModel, trees: list[Tree]) -> str:
    pairs = [(model.parse(tree.words), tree) for tree in trees]
    tags = np.concatenate([np.equal(found.tags, tree.tags) for found, tree in pairs])
    heads = np.concatenate([np.equal(found.heads, tree.heads) for found, tree in pairs])
    return f"Right on the test: {tags.mean():.1%} of tags, {heads.mean():.1%} of heads."


def rows(data: Path) -> Iterator[list[str]]:
    trees, *others = (without_punctuation(treebank(data, p)) for p in ("train", "dev", "test"))
    train, dev, test = ([tree.words for tree in part] for part in (trees, *others))
    counts = Counter(word for sentence in train for word in sentence)
    words = [word for word, count in counts.most_common() if count > 1]
    click.echo(f"{counts.total():,} words to train on; {len(words):,} are kept.", err=True)

    def counted(config: tangora.LanguageConfig) -> tangora.LanguageModel:
        return tangora.train_language_model(train, config, vocabulary=words, held_out=dev)

    def measured(model: tangora.LanguageModel, score_unknown: bool = True) -> float:
        return tangora.perplexity(model, test, score_unknown=score_unknown).perplexity

    trigram = counted(tangora.LanguageConfig())
    flat = [tree._replace(heads=[NO_HEAD] * len(tree.words)) for tree in trees]
    structured = tangora.train_structured_model(trees, vocabulary=words)
    click.echo(parsing_accuracy(structured, others[-1]), err=True)
    yield ["Model", "Alone", "Its weight", "Mixed with the trigram", "Gain", "On known words"]
    yield ["Kneser-Ney trigram", f"{measured(trigram):.1f}", "", "", "", ""]
    for name, model in {
        "Deleted interpolation trigram": counted(tangora.LanguageConfig(3, "jelinek-mercer")),
        "Kneser-Ney 5-gram": counted(tangora.LanguageConfig(5)),
        "Structured, with tags but no phrases": tangora.train_structured_model(
            flat, vocabulary=words
        ),
        "Structured": structured,
    }.items():
        mixed, mixture = tangora.mix_language_models([trigram, model], held_out=dev)
        gains = (1 - measured(mixed, each) / measured(trigram, each) for each in (True, False))
        figures = f"{measured(model):.1f}", f"{mixture.weights[1]:.2f}", f"{measured(mixed):.1f}"
        yield [name, *figures, *(f"{gain:z.1%}" for gain in gains)]


@data_command
def main(data: Path) -> None:
    click.echo(table(rows(data)))


if __name__ == "__main__":
    main()
