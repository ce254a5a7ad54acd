"""Laying out the corpora of text."""

import tarfile
from itertools import chain
from pathlib import Path

from corpora import wider_text
from corpora.prepare import dictation
from corpora.prepare.layouts import root_of, write_bytes, write_lines
from corpora.splicing import RecordedWords
from tangora.errors import TangoraError


def compressed(data: Path, source: Path) -> None:
    for path in source.iterdir():
        write_bytes(data / "benchmarks" / f"{path.name}.xz", path.read_bytes())


def brown(data: Path, source: Path) -> None:
    (data / "benchmarks").mkdir()
    with tarfile.open(data / "benchmarks" / "brown.tar.xz", "w:xz", preset=1) as archive:
        for path in sorted(root_of(source, "ca01").iterdir()):
            archive.add(path, path.name)


def joined(name: str, encoding: str, data: Path, source: Path) -> None:
    """A training text that is its source's files, one after another."""
    texts = (path.read_text(encoding) for path in sorted(source.rglob("*.txt")))
    write_lines(data / "text" / f"{name}.train.txt.xz", map(str.rstrip, texts))


def held_out_mail(data: Path, voice: Path, treebank: Path) -> None:
    """The treebank's e-mail is Enron's, and no shipped model has counted any of it.

    Whole sentences are kept, but not the public benchmark's, since `dev` is for tuning.
    """
    letters = dictation.scripts(RecordedWords(voice).paths, treebank)["letters"]
    seen = set(map(" ".join, chain(*letters)))
    for part, pattern in {"test": "*train.conllu", "dev": "*.conllu"}.items():
        lines = []
        for name, text in dictation.treebank_sentences(treebank, pattern):
            words = " ".join(dictation.plain_words(text))
            if name.startswith("email") and wider_text.is_prose(text) and words not in seen:
                seen.add(words)
                lines.append(text)
        write_lines(data / "text" / f"mail.{part}.txt.xz", lines)


def sent_mail(data: Path, source: Path) -> None:
    try:
        from corpora import word_lists
    except ModuleNotFoundError as error:
        raise TangoraError(f"{error}; run: pip install -e '.[tools]'") from None
    if not (ordinary := word_lists.ordinary_words(word_lists.SCOWL)):
        raise TangoraError("SCOWL's word lists are needed; run: apt-get install scowl")
    maildir, names = root_of(source, "*/sent*"), word_lists.common_personal_names()
    sentences = wider_text.mailboxes(maildir, "sent*", ordinary, names)
    write_lines(data / "text" / "mail.train.txt.xz", dictation.drawn(set(sentences), "mail"))
