"""Telling what a file holds from its first bytes or, where they do not say, from its name."""

import re
from enum import Enum, auto
from pathlib import Path

from tangora.textfiles import unpacked_name

HEAD_BYTES = 1 << 13

# The line between two messages: "From ann@example.org Mon Jan  4 10:00:00 2027", or less.
_DAY = rb"(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? +\w+ +\w+ "
POSTMARK = rb"From (?:(?:.*?\b" + _DAY + rb"|\S+@\S+ +\d{4}-).*\d:\d\d.*|-? *)\n"
CUE_TIMES = r"(?:\d+:)?\d+:\d\d[,.]\d+ *--> *\d"


class FileKind(Enum):
    PLAIN = auto()
    MARKDOWN = auto()
    HTML = auto()
    RTF = auto()
    SUBTITLES = auto()
    OFFICE = auto()
    MESSAGE = auto()
    MAILBOX = auto()
    FOREIGN = auto()


_HEADER = rb"[!-9;-~]+:.*\n(?:[ \t].*\n)*+"
# A note that someone typed may have "From:", "Subject:", "Received:" or "X-ray:", but not these.
_MACHINES_HEADER = (
    rb"(?i:(?:Message-ID|MIME-Version|Return-Path|Content-Type):|Delivered-To: *\S+@"
    rb"|Received: *(?:from|by) \S+\.\w|X-(?:Mailer|Unsent|\w+-[\w-]+):)"
)
_BEGINNINGS = {
    FileKind.OFFICE: rb"PK\x03\x04(?s:.*)(?:word/|opendocument\.text)",
    FileKind.RTF: rb"\s*\{\\rtf",
    FileKind.MAILBOX: rb"\s*" + POSTMARK + rb"[!-9;-~]+:",
    # Apple Mail's .emlx has the message's length on its first line.
    FileKind.MESSAGE: rb"\s*(?:\d+ *\n)?(?:" + _HEADER + rb")*?" + _MACHINES_HEADER,
    FileKind.HTML: rb"(?is)\s*(?:<\?xml.*?>\s*)?(?:<!--.*?-->\s*)?<(?:!doctype html|html)",
    FileKind.SUBTITLES: rb"WEBVTT\b|\s*\d+\s*\n" + CUE_TIMES.encode(),
    FileKind.FOREIGN: rb"%PDF-|\xd0\xcf\x11\xe0|!BDN|\s*<\?xml",
}
_SUFFIXES = {
    FileKind.MARKDOWN: ".md .markdown",
    FileKind.HTML: ".htm .html",
    FileKind.OFFICE: ".docm .docx .dotx .odt .ott",
    FileKind.MESSAGE: ".eml .emlx",
    FileKind.MAILBOX: ".mbox",
    FileKind.FOREIGN: ".doc .epub .msg .ods .pages .pdf .pptx .pst .wpd .xls .xlsx .zip",
}
_NO_LETTERS = b"\0\xef\xbb\xbf\xfe\xff"  # without these, UTF-16 begins as ASCII does


def kind_of(head: bytes, path: Path) -> FileKind:
    suffix = unpacked_name(path).suffix.lower()
    unmarked = head.lstrip(_NO_LETTERS)
    plain = unmarked.replace(b"\0", b"") if unmarked != head else head
    plain = b"\n".join(plain.splitlines())
    kinds = [
        *(kind for kind, beginning in _BEGINNINGS.items() if re.match(beginning, plain)),
        *(kind for kind, suffixes in _SUFFIXES.items() if suffix in suffixes.split()),
    ]
    if not suffix and re.match(rb"(?:" + _HEADER + rb")*?From: .*@", plain):  # in a maildir
        kinds.append(FileKind.MESSAGE)
    return next(iter(kinds), FileKind.FOREIGN if head.startswith(b"PK\3\4") else FileKind.PLAIN)
