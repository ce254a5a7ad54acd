"""What a user has written: text, Markdown, Word and mail files, less what they only quoted."""

import email.policy
import mailbox
import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import closing
from email import message_from_bytes
from pathlib import Path

import lxml.html
from lxml.etree import LxmlError

from tangora.errors import TangoraError
from tangora.paths import Paths, as_paths
from tangora.progress import Progress, silent
from tangora.text.normalise import sentences
from tangora.text.tokens import Text
from tangora.textfiles import read_text

UNREADABLE = {".doc", ".msg", ".odt", ".pages", ".pdf", ".pst", ".rtf"}

_PACKED = {".gz", ".xz"}
_ARPA_HEADER = re.compile(r"\\data\\\s+ngram\s+1\s*=")
_LONGEST_ARPA_PREAMBLE = 10_000
_LARGEST_DOCX_MEGABYTES = 256
_NOT_BLANK = re.compile(r"\S")
_NOT_PROSE = "//head | //style | //script | //pre | //blockquote | //*[@class='gmail_quote']"
_BLOCKS = ("p", "li", "td", "th", "hr", "h1", "h2", "h3", "h4", "h5", "h6")


def read_documents(paths: Paths, *, may_be_blank: bool = False) -> list[str]:
    """The text of each document, or each message of a mailbox.

    A folder gives every .txt, .md, .docx, .eml and .mbox file beneath it. A file named outright
    is plain text unless its suffix says otherwise. Text and Markdown may be packed (.gz, .xz).
    A path that gives no text is refused, unless it is a file and `may_be_blank`.
    """
    documents = []
    for path in as_paths(paths):
        found = [text for file in _files(path) for text in _read(file) if _NOT_BLANK.search(text)]
        if not found and (path.is_dir() or not may_be_blank):
            raise TangoraError(f"{path}: no text found; tangora reads {', '.join(_READERS)}")
        documents += found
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


def unpacked_name(path: Path) -> Path:
    """`path` without the suffix of its compression: what is left says what the file holds."""
    return path.with_suffix("") if path.suffix.lower() in _PACKED else path


def _files(path: Path) -> Iterator[Path]:
    if not path.exists():
        raise TangoraError(f"{path}: no such file or folder")
    if not path.is_dir():
        yield path
        return
    for file in sorted(path.rglob("*")):
        # Word keeps a lock file, "~$name.docx", beside each open document.
        hidden = any(part.startswith((".", "~$")) for part in file.relative_to(path).parts)
        if unpacked_name(file).suffix.lower() in _READERS and file.is_file() and not hidden:
            yield file


def _read(path: Path) -> list[str]:
    suffix = unpacked_name(path).suffix.lower()
    reader = _READERS.get(suffix, _read_plain)
    if suffix in UNREADABLE:
        raise TangoraError(f"{path}: cannot read this format; save it as .docx, .txt or .eml")
    if path != unpacked_name(path) and reader not in (_read_plain, _read_markdown):
        raise TangoraError(f"{path}: only text and Markdown are read compressed; unpack it first")
    try:
        return reader(path)
    except OSError as error:
        raise TangoraError(f"{path}: {error.strerror or error}") from None


def _read_plain(path: Path) -> list[str]:
    text = read_text(path)
    if header := _ARPA_HEADER.search(text, 0, _LONGEST_ARPA_PREAMBLE):
        line = 1 + text.count("\n", 0, header.start())
        raise TangoraError(f"{path}, line {line}: this is an ARPA language model, not text")
    return [text]


# Each format's library is imported when it is needed: together they take a fifth of a second.
def _read_markdown(path: Path) -> list[str]:
    from markdown_it import MarkdownIt

    return [_text_of_html(MarkdownIt("commonmark").enable("table").render(read_text(path)))]


def _read_word(path: Path) -> list[str]:
    import docx
    from docx.opc.exceptions import OpcError

    try:
        with zipfile.ZipFile(path) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > _LARGEST_DOCX_MEGABYTES << 20:
                raise TangoraError(f"{path}: over {_LARGEST_DOCX_MEGABYTES} MB when unpacked")
        body = docx.Document(str(path)).element.body
    except (OpcError, zipfile.BadZipFile, LxmlError, KeyError, ValueError):
        raise TangoraError(f"{path}: damaged, or not a Word document") from None
    # Unlike `Document.paragraphs`, this reaches into tables, where letter templates keep text.
    return ["\n\n".join(paragraph.text for paragraph in body.xpath(".//w:p"))]


def _read_message(path: Path) -> list[str]:
    return [_text_of_message(path.read_bytes())]


def _read_mailbox(path: Path) -> list[str]:
    with closing(mailbox.mbox(path, create=False)) as box:
        return [_text_of_message(box.get_bytes(key)) for key in box.iterkeys()]


def _text_of_message(raw: bytes) -> str:
    body = message_from_bytes(raw, policy=email.policy.default).get_body(("plain", "html"))
    if body is None:
        return ""
    if body.get_content_charset() is None:
        body.set_param("charset", "utf-8")
    try:
        content = body.get_content()
    except LookupError:  # one message in an unknown character set should not spoil a mailbox
        return ""
    return _without_quotes(
        _text_of_html(content) if body.get_content_subtype() == "html" else content
    )


def _without_quotes(message: str) -> str:
    from mailparser_reply import EmailReplyParser

    own = []
    for reply in EmailReplyParser(languages=["en"]).read(message).replies:
        lines = reply.content.replace(reply.headers, "", 1).split("\n")
        # Answers may stand between lines marked ">"; an unmarked quotation runs to the end.
        if reply.headers and not any(line.startswith(">") for line in lines):
            break
        own += ["" if line.startswith(">") else line for line in lines]
    return "\n".join(own).partition("\n--\n")[0]  # a signature is typed once, never dictated


def _text_of_html(html: str) -> str:
    parser = lxml.html.HTMLParser(encoding="utf-8")
    try:
        root = lxml.html.document_fromstring(" ".join(html.split()).encode(), parser)
    except LxmlError:  # there is nothing in it
        return ""
    for element in root.xpath(_NOT_PROSE):
        element.drop_tree()
    for element in root.iter("br", "div", *_BLOCKS):
        element.tail = ("\n\n" if element.tag in _BLOCKS else "\n") + (element.tail or "").lstrip()
    return str(root.text_content())


_READERS: dict[str, Callable[[Path], list[str]]] = {
    ".txt": _read_plain,
    ".md": _read_markdown,
    ".docx": _read_word,
    ".eml": _read_message,
    ".mbox": _read_mailbox,
}
