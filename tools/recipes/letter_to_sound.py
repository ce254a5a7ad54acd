"""Train the shipped letter-to-sound model on nine tenths of CMUdict, and test it on the rest.

python -m tools.recipes.letter_to_sound [--test-only]
"""

import zlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

import click
from tqdm import tqdm

from tangora.lexicon.dictionary import cmudict
from tangora.lexicon.letter_to_sound import (
    DEFAULT_PATH,
    PLAIN_SPELLING,
    LetterToSound,
    train_letter_to_sound,
)
from tangora.lexicon.phones import Baseform, base_phone
from tangora.progress import Progress, silent


@dataclass(frozen=True)
class WordErrors:
    """The shares of words for which a guess is none of CMUdict's pronunciations."""

    without_stress: float
    with_stress: float
    of_three_guesses: float  # without stress


def is_held_out(word: str) -> bool:
    """Whether the shipped model never saw this lower-case word. The same on every machine."""
    return zlib.crc32(word.encode()) % 10 == 0


def held_out_words() -> list[str]:
    return [word for word in cmudict() if is_held_out(word) and PLAIN_SPELLING.fullmatch(word)]


def train_without(words: Collection[str] = ()) -> LetterToSound:
    """Train as the shipped model was, leaving out these lower-case words as well."""
    unseen, lexicon = {*words, *held_out_words()}, cmudict()
    return train_letter_to_sound({word: lexicon[word] for word in lexicon if word not in unseen})


def word_errors(
    model: LetterToSound, words: Sequence[str], progress: Progress = silent
) -> WordErrors:
    n_wrong = n_wrong_with_stress = n_all_wrong = 0
    for word in progress(words, "Testing", len(words)):
        truths = cmudict()[word]
        guesses = [baseform for baseform, _ in model.pronounce(word, n=3)]
        right = [_unstressed(guess) in map(_unstressed, truths) for guess in guesses]
        n_wrong += not right[0]
        n_wrong_with_stress += guesses[0] not in truths
        n_all_wrong += not any(right)
    return WordErrors(*(n / len(words) for n in (n_wrong, n_wrong_with_stress, n_all_wrong)))


def _unstressed(baseform: Baseform) -> list[str]:
    return [base_phone(phone) for phone in baseform]


@click.command()
@click.option("--model", type=click.Path(dir_okay=False, path_type=Path), default=DEFAULT_PATH)
@click.option("--test-only", is_flag=True, help="Measure the model as it is, without training.")
def main(model: Path, test_only: bool) -> None:
    """Train the letter-to-sound model, save it, and print its error on held-out words."""
    if not test_only:
        train_without().save(model)
    words = held_out_words()
    errors = word_errors(LetterToSound.load(model), words, tqdm)
    click.echo(f"Held-out words:               {len(words)}")
    click.echo(f"Wrong, stress aside:          {errors.without_stress:.1%}")
    click.echo(f"Wrong, with stress:           {errors.with_stress:.1%}")
    click.echo(f"Best of three, stress aside:  {errors.of_three_guesses:.1%}")


if __name__ == "__main__":
    main()
