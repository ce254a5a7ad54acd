"""How often a word is recognised when it is added by its spelling alone."""

import random
from pathlib import Path

import click

import tangora
from tangora.lexicon.phones import format_baseform
from tangora.lexicon.pronouncing import guesses
from tangora.scoring import align_words
from tangora.textfiles import read_text
from tools.common.bench import Bench, bench_command
from tools.recipes.letter_to_sound import train_without

N_WORDS = 100


@bench_command
@click.option("--quality", type=click.Choice(["fast", "best"]), default="fast", show_default=True)
def main(data: Path, work: Path, quality: str) -> None:
    """Take 100 of David's `words` out of the lexicon, add them by spelling, and listen for them.

    The letter-to-sound model is trained afresh without them.
    """
    bench = Bench(data, work)
    bench.enrol("learned")
    corpus = bench.corpus("words")
    said = sorted({word for text in corpus.texts.values() for word in text.split()})
    chosen = set(random.Random(0).sample(said, N_WORDS))
    rest = work / "vocabulary-less-chosen.txt"
    rest.write_text("\n".join(w for w in read_text(bench.vocabulary).split() if w not in chosen))

    letter_to_sound = train_without(chosen)
    for word in chosen:
        phones = map(format_baseform, guesses(word, letter_to_sound))
        tangora.add_word(word, phones=phones, speaker="learned")
    recognizer = tangora.Recognizer(
        "learned", quality=quality, language_model="uniform", vocabulary=rest
    )
    for word in chosen:
        tangora.remove_word(word, speaker="learned")

    pairs = [
        pair
        for name, text in corpus.texts.items()
        for heard in [[word.spoken for word in recognizer.recognize(corpus.audio[name])]]
        for pair in align_words(text.split(), heard, homophones=True)
        if pair.reference in chosen
    ]
    n_exact = sum(pair.hypothesis == pair.reference for pair in pairs)
    click.echo(
        f"{sum(pair.correct for pair in pairs)} of {len(pairs)} recognised, homophones counting "
        f"as right; {n_exact} as the added spelling itself"
    )


if __name__ == "__main__":
    main()
