"""What a user has written, in whatever files they keep it, less what they only quoted."""

import re
from collections.abc import Iterator
from pathlib import Path

from tangora.errors import TangoraError
from tangora.folders import files_in, log_warning, warn_left_out
from tangora.paths import Paths, as_paths
from tangora.progress import Progress, silent
from tangora.text.documents.kinds import HEAD_BYTES, FileKind, kind_of
from tangora.text.normalise import sentences
from tangora.text.tokens import Text
from tangora.textfiles import decode_text, read_rest, unpacked_name, unpacking

_READABLE = "text, Markdown, HTML, docx, odt, rtf, subtitles and mail"
_TEXT_SUFFIXES = {".md", ".markdown", ".text", ".txt"}
# What mail programs keep beside their mail.
_INDEXES = re.compile(r"table_of_contents|Info\.plist|.*\.msf|dovecot.*|maildirfolder")
_ARPA_HEADER = re.compile(r"\\data\\\s+ngram\s+1\s*=")
_LONGEST_ARPA_PREAMBLE = 10_000
_NOT_BLANK = re.compile(r"\S")


def read_documents(
    paths: Paths, *, may_be_blank: bool = False, may_be_bad: bool = False, aloud: bool = False
) -> list[str]:
    """The text of each document, or each message of a mailbox. A file is known by its content.

    A folder gives every document beneath it, and a warning names its other files.

    Parameters
    ----------
    may_be_blank
        Do not refuse a file that has no text.
    may_be_bad
        Warn of a path that gives no text, and refuse it only if no other gives any.
    aloud
        Give the text as it would be read out: with quotations, and without headers and footnotes.
    """
    documents, errors = [], []
    for path in as_paths(paths):
        if not path.exists():
            raise TangoraError(f"{path}: no such file or folder")
        try:
            found = list(_in_folder(path, aloud)) if path.is_dir() else _in_file(path, aloud)
            if not found and (path.is_dir() or not may_be_blank):
                raise TangoraError(f"{path}: no text found; tangora reads {_READABLE}")
            documents += found
        except TangoraError as error:
            if not may_be_bad:
                raise
            errors.append(str(error))
    fatal = errors.pop() if errors and not documents else None
    for cause in errors:
        log_warning(f"left out {cause}")
    if fatal:
        raise TangoraError(fatal)
    return documents


def read_sentences(paths: Paths, *, tokenised: bool = False, progress: Progress = silent) -> Text:
    """The sentences of some documents as spoken tokens.

    Parameters
    ----------
    tokenised
        Take each line for a sentence and split it at spaces, changing nothing else.
    """
    documents = read_documents(paths)
    if not tokenised:
        shown = progress(documents, "Reading", len(documents))
        return Text.of(sentence for document in shown for sentence in sentences(document))
    text = "\n".join(documents)
    return Text.of_lines(text.replace("<s>", "").replace("</s>", "") if "<" in text else text)


def _in_folder(folder: Path, aloud: bool) -> Iterator[str]:
    others = []
    for file in files_in(folder):
        try:
            if _is_document(file):
                yield from _in_file(file, aloud)
            elif not _INDEXES.fullmatch(file.name):
                others.append(file)
        except TangoraError as error:
            log_warning(f"left out {error}")
    warn_left_out(others, f"only {_READABLE} are read")


def _is_document(path: Path) -> bool:
    """Code, logs and tables are plain text too, so in a folder prose must be named as such."""
    if unpacked_name(path).suffix.lower() in _TEXT_SUFFIXES:
        return True
    with unpacking(path) as file:
        return kind_of(file.read(HEAD_BYTES), path) not in (FileKind.PLAIN, FileKind.FOREIGN)


def _in_file(path: Path, aloud: bool) -> list[str]:
    return [text for text in _read(path, aloud) if _NOT_BLANK.search(text)]


# Each format's libraries are imported when they are needed: together they take a fifth of a second.
def _read(path: Path, aloud: bool) -> list[str]:
    with unpacking(path) as file:
        head = file.read(HEAD_BYTES)
        kind = kind_of(head, path)
        if kind is FileKind.FOREIGN:
            raise TangoraError(f"{path}: cannot read this format; save it as .docx, .txt or .eml")
        if kind is FileKind.MAILBOX:  # whose attachments may fill more than the memory
            from tangora.text.documents.mail import texts_of_mailbox

            return texts_of_mailbox(head, file, path)
        content = read_rest(head, file, path)
    if kind is FileKind.PLAIN:
        return [_checked_prose(decode_text(content, path), path)]
    if kind is FileKind.MESSAGE:
        from tangora.text.documents.mail import text_of_message

        return [text_of_message(content, path)]
    if kind is FileKind.OFFICE:
        from tangora.text.documents.office import text_of_office

        return [text_of_office(content, path, aloud)]
    from tangora.text.documents.markup import text_of_markup

    return [text_of_markup(content, kind, path, aloud)]


def _checked_prose(text: str, path: Path) -> str:
    if header := _ARPA_HEADER.search(text, 0, _LONGEST_ARPA_PREAMBLE):
        line = 1 + text.count("\n", 0, header.start())
        raise TangoraError(f"{path}, line {line}: this is an ARPA language model, not text")
    return text
