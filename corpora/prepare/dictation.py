"""The public benchmark: David's words, spliced into sentences of UD English-EWT.

Any change here changes the benchmark, and so every figure that was measured on it.
"""

import hashlib
import re
import zlib
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import TypeVar

import numpy as np
import soundfile

from corpora.prepare.layouts import write_lines
from corpora.splicing import RecordedWords, splice
from tangora.audio.reading import SAMPLE_RATE
from tangora.cli.terminal import bar
from tangora.language.files import default_language_model
from tangora.lexicon.dictionary import cmudict
from tangora.textfiles import read_text

Item = TypeVar("Item")
Script = list[list[str]]  # the sentences of one recording

SEED = "tangora"
N_LETTER_WORDS, N_TEST_WORDS, N_ENROLMENT_WORDS, N_VOCABULARY = 3_000, 600, 1_200, 20_000
_SENTENCES_A_LETTER, _WORDS_A_LIST = 8, 12
# A shorter sentence could lie inside one that a model counts, unseen by corpora/reserved.py.
_SENTENCE_LENGTHS = range(8, 31)
_SHORTEST_LISTED = 3  # letters; the shorter entries are mostly abbreviations

_SENTENCE = re.compile(r"^# sent_id = (.*)\n(?:#.*\n)*?# text = (.*)", re.MULTILINE)
_PLAIN = re.compile(r"[A-Z][a-z]*(?:,? [A-Z]?[a-z]+|,? I)*[.?!]")
_GENRES = ("email", "reviews", "answers")
# The office mail that the shipped models count has this one inside a longer sentence.
_COUNTED = {"email-enronsent04_01-0028"}


def drawn(words: Iterable[str], purpose: str) -> list[str]:
    """Shuffled by a hash, which unlike a random generator is the same in every Python."""
    return sorted(
        words, key=lambda each: hashlib.sha256(f"{SEED} {purpose} {each}".encode()).digest()
    )


def treebank_sentences(folder: Path, pattern: str = "*.conllu") -> Iterator[tuple[str, str]]:
    """The name and the text of each."""
    for path in sorted(folder.glob(pattern)):
        yield from _SENTENCE.findall(read_text(path))


def plain_words(text: str) -> list[str]:
    return re.findall("[a-z]+", text.lower())


def sayable_sentences(treebank: Path, known: set[str]) -> set[str]:
    """Whole sentences of `known` words, with no figure, acronym or mark but the comma."""
    plain = (
        plain_words(text)
        for name, text in treebank_sentences(treebank)
        if name.startswith(_GENRES) and name not in _COUNTED and _PLAIN.fullmatch(text)
    )
    return {" ".join(s) for s in plain if len(s) in _SENTENCE_LENGTHS and known.issuperset(s)}


def scripts(recorded: Iterable[str], treebank: Path) -> dict[str, list[Script]]:
    """What each recording of each part says. No word is in two parts."""
    known = {word for word in recorded if word.isalpha() and word in cmudict()}
    letters: Script = []
    for sentence in drawn(sayable_sentences(treebank, known), "letters"):
        if sum(map(len, letters)) < N_LETTER_WORDS:
            letters.append(sentence.split())
    others = drawn((w for w in known.difference(*letters) if len(w) >= _SHORTEST_LISTED), "lists")
    words, enrolment = others[:N_TEST_WORDS], others[N_TEST_WORDS:][:N_ENROLMENT_WORDS]
    return {
        "enroll": [[line] for line in _batches(enrolment, _WORDS_A_LIST)],
        "letters": list(_batches(letters, _SENTENCES_A_LETTER)),
        "words": [[line] for line in _batches(words, _WORDS_A_LIST)],
    }


def vocabulary(tested: Collection[str]) -> list[str]:
    """The `tested` words, among the shipped trigram's commonest in CMUdict."""
    model = default_language_model()
    common = (word for word in model.commonest(len(model.words)) if word in cmudict())
    return sorted([*dict.fromkeys(chain(tested, common))][:N_VOCABULARY])


def build(data: Path, voice: Path, treebank: Path) -> None:
    recorded = RecordedWords(voice)
    parts = scripts(recorded.paths, treebank)
    for part, recordings in parts.items():
        folder = data / "dictation" / "david" / part
        folder.mkdir(parents=True)
        for number, script in enumerate(bar(recordings, f"Splicing {part}", len(recordings))):
            _record(folder / f"{number:03d}", script, recorded)
    tested = [word for [line] in parts["words"] for word in line]
    write_lines(data / "dictation" / f"vocabulary-{N_VOCABULARY}.txt", vocabulary(tested))


def _record(stem: Path, script: Script, recorded: RecordedWords) -> None:
    rng = np.random.default_rng(zlib.crc32(f"{SEED} {stem.parent.name} {stem.name}".encode()))
    samples, spans = splice(script, recorded.say, rng)
    soundfile.write(stem.with_suffix(".flac"), samples / max(1, np.abs(samples).max()), SAMPLE_RATE)
    write_lines(stem.with_suffix(".txt"), map(" ".join, script))
    times = zip(spans, chain(*script), strict=True)
    write_lines(stem.with_suffix(".times"), (f"{a:.3f}\t{b:.3f}\t{w}" for (a, b), w in times))


def _batches(items: Sequence[Item], size: int) -> Iterator[list[Item]]:
    return (list(items[start : start + size]) for start in range(0, len(items), size))
