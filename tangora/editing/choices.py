"""What else the chosen words may say."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from tangora.document.letter import Letter, Piece
from tangora.editing.editor import Editor
from tangora.editing.kinds import is_said
from tangora.editing.seams import REACH, follow_mark
from tangora.text.commands import COMMANDS, Commands, is_command
from tangora.text.marks import MARKS
from tangora.transcript import Alternative, Word

_MOST_CHOICES = 6
_MOST_PIECES = 12


def choices(
    editor: Editor,
    format: Callable[[Sequence[Word], str], Letter],
    commands: Commands = COMMANDS,
    spellings: Mapping[str, str] | None = None,
    alikes: Callable[[Sequence[Piece], int], Sequence[Alternative]] = lambda pieces, place: (),
) -> list[str]:
    """Texts for `Editor.correct`, the likeliest first. Each differs in one of the chosen pieces.

    Parameters
    ----------
    format
        As `Recognizer.format`.
    spellings
        The user's own words, by how they are said.
    alikes
        Gives words that sound like the piece at a place. They follow the recognizer's own rivals.
    """
    chosen, pieces = editor.chosen, editor.pieces
    if len(chosen) > _MOST_PIECES:
        return []
    tokens = {phrase: token for token, phrases in commands.items() for phrase in phrases}

    def rewritings() -> Iterator[tuple[int, str]]:
        yield from ((place, text) for place in chosen for text in pieces[place].alternatives)
        rivals = [
            (other, place, n)
            for place in chosen
            for n, word in enumerate(pieces[place].words)
            for other in word.alternatives
        ]
        similar = [(other, place, 0) for place in chosen for other in alikes(pieces, place)]
        for other, place, n in [*_likeliest(rivals), *_likeliest(similar)]:
            words, token = list(pieces[place].words), tokens.get(other.spoken, other.spoken)
            written = (spellings or {}).get(other.spoken)
            words[n] = replace(words[n], spoken=other.spoken, token=token, written=written)
            if token in MARKS and len(words) == 1:
                yield place, MARKS[token].text
            elif not is_command(token):
                yield place, as_written(words, format)

    texts = [_line(pieces[chosen.start : chosen.stop])]
    for place, text in rewritings():
        if text and (line := _with(pieces, chosen, place, text)) not in texts:
            texts.append(line)
        if len(texts) > _MOST_CHOICES:
            break
    return texts[1:]


def _likeliest(rivals: list[tuple[Alternative, int, int]]) -> list[tuple[Alternative, int, int]]:
    return sorted(rivals, key=lambda rival: -rival[0].confidence)[: 2 * _MOST_CHOICES]


def as_written(words: Sequence[Word], format: Callable[[Sequence[Word], str], Letter]) -> str:
    """As in the middle of a sentence, and at an even pace, so that no stop is supplied."""
    filler = Word("x", "x", 0, 0, written="x")
    paced = [
        replace(word, start_seconds=place, end_seconds=place + 1)
        for place, word in enumerate([filler, *words, filler])
    ]
    return _line(list(filter(is_said, format(paced, "verbatim").pieces))[1:-1])


def _with(pieces: Sequence[Piece], chosen: range, place: int, text: str) -> str:
    """How the chosen pieces read once the one at `place` is corrected."""
    first = max(chosen.start - REACH, 0)
    trial = Editor(pieces[first : chosen.stop])
    trial.select_pieces(place - first, place - first + 1)
    trial.correct(text, was_said=False)
    follow_mark(trial.pieces, place - first, did_open=False)
    return _line(trial.pieces[chosen.start - first :])


def _line(pieces: Sequence[Piece]) -> str:
    return " ".join(Letter(pieces=tuple(pieces)).text.split())
