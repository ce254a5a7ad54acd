"""Measure the formatter on whole letters of which every word is heard right.

    python -m tools.benchmarks.written FOLDER [--show]

FOLDER holds pairs, NAME.spoken.txt and NAME.written.txt. A NAME that begins "uk-" is British.
Values are compared by this file's own plain reading of figures, not by the formatter's grammar.
"""

import difflib
import re
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal
from pathlib import Path

import click

from tangora.document.formatter import Formatter
from tangora.document.letter import Letter, typed_words
from tangora.language.files import default_language_model
from tangora.scoring import align_words
from tangora.text.british import american
from tangora.text.commands import COMMANDS
from tangora.text.number_names import cardinal, ordinal
from tangora.textfiles import read_text

_PHRASES = {phrase for ways in COMMANDS.values() for phrase in ways}
_NAMES = {"-".join(name(n)): n for n in range(1, 100) for name in (cardinal, ordinal)}
_SCALES = {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_NAME = "|".join(sorted(_NAMES, key=len, reverse=True))
_NUMBER = re.compile(
    rf"(-?£)?(\d+(?:,\d{{3}})*(?:[.:]\d+)?|\b(?:{_NAME})\b)"
    rf"(?: ({'|'.join(_SCALES)}))?"
)
_SHORTEST_GROUPED = 6  # digits, which may be grouped in any way


def values(words: Sequence[str]) -> list[str]:
    """What some written words claim, whatever their style."""
    found = []
    for pounds, number, scale in _NUMBER.findall(" ".join(words).lower()):
        number = str(_NAMES.get(number, number)).replace(",", "").removesuffix(":00")
        if ":" not in number and not re.match(r"0\d", number):
            number = f"{(Decimal(number) * _SCALES.get(scale, 1)).normalize():f}"
        found.append(pounds + number)
    digits = "".join(found)
    is_grouped = re.fullmatch(r"[\d() -]+\W*", " ".join(words)) and len(digits) >= _SHORTEST_GROUPED
    return [digits] if is_grouped else found


def written_words(letter: Letter) -> list[tuple[str, bool]]:
    """Each run of characters between spaces, and whether any of it is marked doubtful."""
    marked = "".join(
        piece.space_before
        + (re.sub(r"(\S+)", "\\1\0", piece.text) if piece.is_doubtful else piece.text)
        for piece in letter.pieces
    )
    return [(word.replace("\0", ""), "\0" in word) for word in marked.split()]


def differences(letter: Letter, right: Sequence[str]) -> Iterator[tuple[str, str]]:
    """The kind of each stretch that is wrong, and the stretch."""
    words, marks = zip(*written_words(letter), strict=True)
    matcher = difflib.SequenceMatcher(None, right, words, autojunk=False)
    for tag, first, last, start, end in matcher.get_opcodes():
        if tag == "equal":
            continue
        wanted, got = right[first:last], words[start:end]
        # A word that became a mark, or nothing, leaves its doubt on a neighbour.
        is_marked = any(marks[start:end] or marks[max(start - 1, 0) : end + 1])
        kind = "style"
        if re.search(r"\d", " ".join(got)) and values(wanted) != values(got):
            kind = "marked" if is_marked else "wrong value"
        elif _count_phrases(right[max(first - 1, 0) : last + 1]) > _count_phrases(
            words[max(start - 1, 0) : end + 1]
        ):
            kind = "marked" if is_marked else "lost word"
        yield kind, f"{' '.join(wanted)} -> {' '.join(got)}"


def _count_phrases(words: Sequence[str]) -> int:
    text = " ".join(words).lower()
    return sum(len(re.findall(rf"\b{phrase}\b", text)) for phrase in _PHRASES)


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--show", is_flag=True, help="Print every difference, and each unknown word.")
def main(folder: Path, show: bool) -> None:
    model = default_language_model()
    formatters = {name: Formatter(model, locale=name) for name in ("en-US", "en-GB")}
    counts: Counter[str] = Counter()
    seconds = 0.0
    for path in sorted(folder.glob("*.spoken.txt")):
        words = typed_words(read_text(path).replace("\n", " "))
        right = read_text(Path(str(path).replace(".spoken.", ".written."))).split()
        formatter = formatters["en-GB" if path.name.startswith("uk-") else "en-US"]
        formatter.format(words[:20])  # loads what is loaded on first use
        began = time.process_time()
        letter = formatter.format(formatter.name_strangers(words))
        seconds += time.process_time() - began
        unknown = [word.spoken for word in words if american(word.spoken) not in model.ids]
        counts.update(
            letters=1,
            said=len(words),
            unknown=len(unknown),
            written=len(right),
            wrong=sum(not pair.correct for pair in align_words(right, letter.text.split())),
            doubtful=sum(is_marked for _, is_marked in written_words(letter)),
            figures=sum(any(map(str.isdecimal, word)) for word in right),
        )
        for kind, stretch in [*differences(letter, right), *(("unknown", w) for w in unknown)]:
            counts[kind] += kind != "unknown"
            if show:
                click.echo(f"{path.name.removesuffix('.spoken.txt')}: {kind}: {stretch}")
    if not counts:
        raise click.UsageError(f"{folder} has no NAME.spoken.txt")

    def share(part: str, whole: str) -> str:
        return f"{counts[part]} of {counts[whole]}, {100 * counts[part] / counts[whole]:.2f}%"

    click.echo(
        f"Letters:                            {counts['letters']}\n"
        f"Figures of wrong value, unmarked:   {counts['wrong value']} of {counts['figures']}\n"
        f"Words lost to marks, unmarked:      {counts['lost word']}\n"
        f"Either, but marked doubtful:        {counts['marked']}\n"
        f"Written words wrong:                {share('wrong', 'written')}\n"
        f"Written words marked doubtful:      {share('doubtful', 'written')}\n"
        f"Spoken words outside the vocabulary: {share('unknown', 'said')}\n"
        f"Processor time a spoken word:       {1e6 * seconds / counts['said']:.0f} microseconds"
    )


if __name__ == "__main__":
    main()
