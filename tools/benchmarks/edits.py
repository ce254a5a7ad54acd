"""Measure editing by voice: edits that do what was meant, and commands where none was meant.

    python -m tools.benchmarks.edits DATA WORK --quality best

An edit is spliced from David's words if he recorded all that it needs, and from a synthetic voice
if not. `--half odd` has other sentences, on which the settings were chosen.
"""

import logging
import random
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import click
from tqdm import tqdm

import tangora
from corpora.splicing import RecordedWords
from corpora.text import read_documents, spoken_sentences
from tangora.editing.editor import Editor
from tangora.editing.voice.interpreter import Notice
from tangora.editing.voice.scribe import Scribe
from tangora.lexicon.pronouncing import pronounce
from tangora.shipped import ENROLMENT_SCRIPT
from tangora.text.commands import COMMANDS, is_command
from tangora.transcript import Word
from tools.benchmarks.spoken_edits import EDITS, Edit, splice
from tools.common.bench import Bench, bench_command
from tools.common.synthesise import Samples, Voice, read_sentences

_COMMAND_WORDS = set(
    """select correct choose spell replace insert delete undo redo cap caps sleep wake copy draft
    start end last word words sentence""".split()
)
_SENTENCE_LENGTHS = range(5, 9)
_SHORTEST_TARGET = 4
_SENTENCES_A_LETTER, _WORDS_A_HESITATION = 10, 15


class Speaker(NamedTuple):
    name: str
    say: Callable[[str], Samples]
    recognizer: tangora.Recognizer


def obey(recognizer: tangora.Recognizer, words: Sequence[Word]) -> tuple[Editor, list[Notice]]:
    scribe = Scribe(Editor(), recognizer.conventions)
    notices = scribe.conclude(words).notices
    scribe.finish()
    return scribe.editor, notices


def try_edit(
    edit: Edit, passage: list[list[str]], new: str, speaker: Speaker, rng: random.Random
) -> str | None:
    """How it went: "right", "new word misheard" or "wrong". None if the passage does not suit.

    A word that is misheard in the passage itself is no fault of the edit's, and may be its target.
    """
    first, second = passage
    sounds = Counter(pronounce(word)[0] for word in first + second)
    places = [
        place
        for place, word in enumerate(first)
        if place and len(word) >= _SHORTEST_TARGET and sounds[pronounce(word)[0]] == 1
    ]
    if len(places) < 2:
        return None
    w, v = sorted(rng.sample(places, 2))
    names = {"W": [first[w]], "V": [first[v]], "N": [new], "B": second, "LETTERS": list(new)}
    said = [[x for n in line.split() for x in names.get(n, [n])] for line in edit.said.split("/")]
    samples, ends = splice([*passage, *said], speaker.say, rng)
    words = speaker.recognizer.recognize(samples)
    editor, notices = obey(speaker.recognizer, words)
    offered = [choice for notice in notices for choice in notice.choices]

    def heard(start: int, end: int) -> list[str]:
        """What was made of these words of the passage."""
        since, until = ends[start - 1] if start else 0, ends[end - 1]
        middles = ((word.start_seconds + word.end_seconds) / 2 for word in words)
        return [x.spoken for x, at in zip(words, middles, strict=True) if since < at <= until]

    a, b = len(first), len(first + second)
    parts = {"A": heard(0, a), "B": heard(a, b), "B-1": heard(a, b - 1), "B-3": heard(a, b - 3)}
    parts |= {"<": heard(0, w), "W": heard(w, w + 1), "-": heard(w + 1, v), ">": heard(v + 1, a)}
    parts |= dict.fromkeys(["V", "CAPITAL", "UPPER", "LOWER"], heard(v, v + 1))
    parts |= {"N": [new], "CHOICE": offered[:1] or ["?"]}
    result = " ".join(
        piece.text.lower() if piece.text.lower() == new else " ".join(w.spoken for w in piece.words)
        for piece in editor.pieces
    )
    result = " ".join(result.split())
    cases = {"CAPITAL": str.title, "UPPER": str.upper, "LOWER": str.lower}
    if any(
        case(" ".join(parts["V"])) not in editor.text
        for name, case in cases.items()
        if name in edit.result
    ):
        return _failed(said, words, editor, "wrong")

    def reads(**others: str) -> bool:
        pattern = (
            others.get(n) or re.escape(" ".join(parts[n]).lower()) for n in edit.result.split()
        )
        return bool(re.fullmatch(" ".join(filter(None, pattern)), result))

    if reads():
        return "right"
    n_commands = sum(line != [new] and line != second for line in said)
    is_obeyed = sum(notice.is_done for notice in notices) == n_commands
    verdict = "new word misheard" if is_obeyed and reads(N=r"\S+( \S+){0,2}") else "wrong"
    return _failed(said, words, editor, verdict)


def _failed(said: list[list[str]], words: list[Word], editor: Editor, verdict: str) -> str:
    heard = " ".join(word.spoken for word in words)
    tqdm.write(f"{verdict}: {' / '.join(map(' '.join, said))}\n  {heard}\n  {editor.text!r}")
    return verdict


def ordinary_letters(
    sentences: Sequence[list[str]], rng: random.Random
) -> Iterator[list[list[str]]]:
    """As utterances. Every other letter has its punctuation spoken, and the speaker hesitates."""
    for number, first in enumerate(range(0, len(sentences), _SENTENCES_A_LETTER)):
        utterances: list[list[str]] = []
        for sentence in sentences[first : first + _SENTENCES_A_LETTER]:
            utterances.append([])
            for token in sentence:
                if utterances[-1] and not rng.randrange(_WORDS_A_HESITATION):
                    utterances.append([])
                if not is_command(token) or number % 2:
                    utterances[-1] += COMMANDS.get(token, (token,))[0].split()
        yield [words for words in utterances if words]


def perfectly_heard(utterances: list[list[str]]) -> list[Word]:
    spoken = [(word, n) for n, words in enumerate(utterances) for word in words]
    return [Word(w, w, 0.6 * (k + n), 0.6 * (k + n) + 0.4) for k, (w, n) in enumerate(spoken)]


def count_false(name: str, recognizer: tangora.Recognizer, letters: Sequence[list[Word]]) -> None:
    notices = [notice for words in letters for notice in obey(recognizer, words)[1]]
    click.echo(f"False commands, {name}: {len(notices)} in {sum(map(len, letters)):,} words")
    for notice in notices:
        click.echo(f"  {notice}")


def enrol_voice(bench: Bench, name: str) -> None:
    """On the script, in other takes than those of the edits."""
    voice, folder = Voice(name, bench.work, seed=0), bench.work / name / "enroll"
    if name.lower() not in tangora.list_speakers():
        script = read_sentences(ENROLMENT_SCRIPT)
        voice.rehearse((word for sentence in script for word in sentence), tqdm)
        for number, sentence in enumerate(script):
            voice.dictate([sentence], folder / f"{number:03}.wav")
            (folder / f"{number:03}.txt").write_text(" ".join(sentence))
        bench.enrol_as(name, [folder])


@bench_command
@click.option("--voice", "voice_name", default="en_US-john-medium", show_default=True)
@click.option("--half", type=click.Choice(["even", "odd"]), default="even", show_default=True)
@click.option("--seed", default="", help="Any text gives other edits.")
@click.option("--each", "n_each", default=11, show_default=True, help="Edits of each kind.")
@click.option("--ordinary", "n_ordinary", default=2_000, show_default=True, help="Words to splice.")
@click.option("--enrol", "enrols", is_flag=True, help="Enrol both speakers first.")
@click.option("--quality", type=click.Choice(["fast", "best"]), default="fast", show_default=True)
def main(
    data: Path,
    work: Path,
    voice_name: str,
    half: str,
    seed: str,
    n_each: int,
    n_ordinary: int,
    enrols: bool,
    quality: str,
) -> None:
    bench = Bench(data, work)
    bench.move_home()
    logging.disable(logging.WARNING)
    parity, recorded = int(half == "odd"), RecordedWords(data / "words-david")
    rng, voice = random.Random(parity), Voice(voice_name, bench.work, seed=1)
    if enrols:
        bench.enrol("learned")
        enrol_voice(bench, voice_name)
    david, synthetic = (
        Speaker(name, say, bench.recognizer(profile if enrols else None, "letters", quality))
        for name, say, profile in [
            ("David", recorded.say, "learned"),
            ("synthetic", voice.say, voice_name),
        ]
    )

    texts = sorted((bench.voice / "letters").glob("*.txt"))[parity::2]
    sentences = [s for path in texts for s in read_sentences(path) if len(s) in _SENTENCE_LENGTHS]
    known = sorted({word for sentence in sentences for word in sentence})
    own = {word for edit in EDITS.values() for word in re.findall("[a-z]+", edit.said)}
    voice.rehearse([*known, *sorted(own), *"abcdefghijklmnopqrstuvwxyz"], tqdm)
    counts: dict[str, Counter[str]] = {"David": Counter(), "synthetic": Counter()}
    for kind, edit in tqdm(EDITS.items(), "Editing"):
        rng.seed(kind + half + seed)
        speaker = david if recorded.has(re.findall("[a-z]+", edit.said)) else synthetic
        verdicts: list[str] = []
        while len(verdicts) < n_each:
            new = rng.choice([word for word in known if len(word) >= _SHORTEST_TARGET])
            if verdict := try_edit(edit, rng.sample(sentences, 2), new, speaker, rng):
                verdicts.append(verdict)
        counts[speaker.name].update(verdicts)
    for name, verdicts_of in counts.items():
        click.echo(f"Edits, {name}: {dict(verdicts_of)} of {verdicts_of.total()}")

    documents = [d for name in ("letters", "mail") for d in read_documents(bench.data, name, "dev")]
    ordinary = [s for s in spoken_sentences(documents) if _COMMAND_WORDS & set(s)][parity::2]
    rng.seed(half)
    rng.shuffle(ordinary)
    letters = list(ordinary_letters(ordinary, rng))
    count_false("every word heard right", david.recognizer, list(map(perfectly_heard, letters)))
    sayable = [
        s for s in ordinary if recorded.has(w for t in s for w in COMMANDS.get(t, (t,))[0].split())
    ]
    click.echo(f"David has all of {sum(map(len, sayable)):,} words of those; other letters follow")
    others = [sentence for path in texts for sentence in read_sentences(path)]
    heard: list[list[Word]] = []
    for utterances in ordinary_letters(sayable + others, rng):
        if sum(map(len, heard)) < n_ordinary:
            heard.append(david.recognizer.recognize(splice(utterances, david.say, rng)[0]))
    count_false("David", david.recognizer, heard)


if __name__ == "__main__":
    main()
