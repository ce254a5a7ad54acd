"""Measure whole letters, dictated by a synthetic voice that enrolled on the shipped script.

    python -m tools.benchmarks.letters --work FOLDER

FOLDER keeps the recordings, and the letters as they were written out.
"""

import os
import re
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import click
from tqdm import tqdm

import tangora
from tangora.document.formatter import Formatter
from tangora.document.letter import Letter
from tangora.language.files import default_language_model
from tangora.scoring import align_words
from tangora.scoring.spellings import in_full
from tangora.shipped import ENROLMENT_SCRIPT
from tangora.text.commands import COMMANDS, is_command
from tangora.textfiles import read_text
from tangora.transcript import Word
from tools.common.synthesise import Voice, read_sentences

LETTERS = sorted((Path(__file__).parents[2] / "corpora" / "letters").glob("*.spoken.txt"))

_TOKENS = {phrase: token for token, phrases in COMMANDS.items() for phrase in phrases}


def synthesise(voice_name: str, work: Path) -> tuple[Path, list[Path]]:
    """Record the script and the letters, from different takes. Returns where they are."""
    script = [[sentence] for sentence in read_sentences(ENROLMENT_SCRIPT)]
    letters = [read_sentences(path) for path in LETTERS]
    recordings = []
    for seed, (name, texts) in enumerate({"enroll": script, "letters": letters}.items()):
        voice = Voice(voice_name, work, seed)
        voice.rehearse((word for text in texts for line in text for word in line), tqdm)
        paths = [work / voice_name / name / f"{n:03}.wav" for n in range(1, len(texts) + 1)]
        for text, path in zip(texts, paths, strict=True):
            voice.dictate(text, path)
            path.with_suffix(".txt").write_text("".join(f"{' '.join(line)}\n" for line in text))
        recordings.append(paths)
    return recordings[0][0].parent, recordings[1]


def count(reference: Path, letter: Letter) -> Counter[str]:
    """Compare `letter` with a spoken text, whose commands are in brackets, and its written one."""
    marked = re.findall(r"\[(.+?)\]|(\S+)", read_text(reference))
    said = in_full([command or word for command, word in marked])
    meant = in_full([_TOKENS[command] if command else word for command, word in marked])
    written = read_text(Path(str(reference).replace(".spoken.", ".written."))).split()
    heard = in_full([word.spoken for word in letter.words])
    read = in_full([_token(word) for word in letter.reading])

    counts = Counter(words=len(said), written=len(written))
    counts["word errors"] = _errors(said, heard)
    counts["written errors"] = _errors(written, letter.text.split())
    for pair in align_words(meant, read):
        if is_command(pair.reference or ""):
            counts["commands"] += 1
            counts["commands right"] += pair.correct
        elif is_command(pair.hypothesis or ""):
            counts["false commands"] += 1
    return counts


def _token(word: Word) -> str:
    return word.token if is_command(word.token) else word.spoken


def _errors(reference: Sequence[str], hypothesis: Sequence[str]) -> int:
    return sum(not pair.correct for pair in align_words(reference, hypothesis))


def _perfectly_heard(reference: Path) -> list[Word]:
    """The words of a spoken text, evenly paced, with no sign of which are commands."""
    words = [word for line in read_sentences(reference) for word in line]
    return [Word(word, word, n, n + 0.75) for n, word in enumerate(words)]


def report(counts: Counter[str]) -> str:
    lines = []
    for name, whole, scale, unit in [
        ("word errors", "words", 100, "%"),
        ("commands right", "commands", 100, "%"),
        ("false commands", "words", 500, " in 500 words"),
        ("written errors", "written", 100, "% (capitals, figures and marks count)"),
    ]:
        rate = f"{scale * counts[name] / counts[whole]:.1f}{unit}"
        lines.append(f"{name:15}{counts[name]:4} of {counts[whole]:<5} {rate}")
    return "\n".join(lines)


@click.command(help=__doc__)
@click.option("--work", type=click.Path(path_type=Path), required=True)
@click.option("--voice", default="en_US-john-medium", show_default=True)
@click.option(
    "--text-only", is_flag=True, help="Skip the audio: format the words as they were said."
)
def main(work: Path, voice: str, text_only: bool) -> None:
    if text_only:
        formatter = Formatter(default_language_model())
        letters = [formatter.format(_perfectly_heard(path)) for path in LETTERS]
    else:
        enrolment, recordings = synthesise(voice, work)
        with tempfile.TemporaryDirectory() as home:
            os.environ["TANGORA_HOME"] = home
            tangora.enroll("synthetic", [enrolment], progress=tqdm)
            recognizer = tangora.Recognizer(speaker="synthetic")
            letters = [recognizer.transcribe(path) for path in tqdm(recordings, "Transcribing")]

    (work / "written").mkdir(parents=True, exist_ok=True)
    for path, letter in zip(LETTERS, letters, strict=True):
        (work / "written" / path.name.replace(".spoken", "")).write_text(letter.text, "utf-8")
    click.echo(report(sum(map(count, LETTERS, letters), Counter[str]())))


if __name__ == "__main__":
    main()
