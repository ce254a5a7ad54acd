"""What the senders of messages wrote themselves: no headers, attachments, quotes or signatures."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator
from email import message_from_bytes
from email.message import Message
from itertools import chain
from pathlib import Path
from typing import BinaryIO

from mailparser_reply import EmailReplyParser

from tangora.errors import TangoraError
from tangora.folders import log_warning
from tangora.text.documents.kinds import POSTMARK
from tangora.text.documents.markup import text_of_html
from tangora.textfiles import decode_text

_POSTMARK = re.compile(POSTMARK)
_ESCAPED_FROM = re.compile(rb"^>(>*From )", re.MULTILINE)
_APPLE_LENGTH = re.compile(rb"(\d{1,12}) *\n")
# Thunderbird marks a deleted message, and keeps it until the folder is compacted.
_DELETED = re.compile(r"[\da-f]{3}[89a-f]")
# Mail programs give these names to Windows-1252, and at times to UTF-8.
_LOOSE_CHARSETS = {"us-ascii", "iso-8859-1"}
# Gmail's own class is also around answers that stand between quotations.
_QUOTED = (
    "//blockquote | //*[contains(@class, 'gmail_quote') and not(.//blockquote)]"
    "| //*[contains(@class, 'yahoo_quoted') or contains(@class, 'moz-forward')]"
    "| //*[contains(@class, 'gmail_signature') or contains(@class, 'moz-signature')]"
)
_ENCODED = re.compile(
    r"^-----BEGIN PGP SIGNED MESSAGE-----\n(?:.+\n)*"
    r"|^-----BEGIN [A-Z ]+-----\n(?s:.*?)(?:^-----END .*|\Z)"
    r"|^begin \d{3} .+\nM(?s:.*?)(?:^end$|\Z)",
    re.MULTILINE,
)
# "On Monday the tenant wrote:" is prose. A program gives a date, an address or a subject.
_ATTRIBUTION = re.compile(r"\d:\d\d|\d{4}|\d/\d|@|^\W*Subject:|Original Message", re.I | re.M)
_ADVERTISEMENT = re.compile(r"^(?:Sent from my \w+|Get Outlook for \w+(?: ?<.*>)?) *$", re.M)
_FORWARDED = re.compile(r"^(?:-+ ?Forwarded message ?-+|Begin forwarded message:)", re.I | re.M)


def texts_of_mailbox(head: bytes, rest: BinaryIO, path: Path) -> list[str]:
    """One message that cannot be read does not spoil the others."""
    texts = []
    lines = chain(io.BytesIO(head.removeprefix(codecs.BOM_UTF8) + rest.readline()), rest)
    for number, raw in enumerate(_messages(lines), 1):
        try:
            texts.append(
                text_of_message(_ESCAPED_FROM.sub(rb"\1", raw), f"{path}, message {number}")
            )
        except TangoraError as error:
            log_warning(f"left out {error}")
    return texts


def _messages(lines: Iterable[bytes]) -> Iterator[bytes]:
    """Unlike `mailbox`, this does not cut a message at "From now on" where that is not escaped."""
    message = None
    for line in (each + b"\n" for piece in lines for each in piece.splitlines()):
        if line.startswith(b"From ") and (message is None or _POSTMARK.match(line)):
            if message:
                yield bytes(message)
            message = bytearray()
        elif message is not None:
            message += line
    if message:
        yield bytes(message)


def text_of_message(raw: bytes, source: object) -> str:
    if raw.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raw = decode_text(raw, source).encode()  # as an editor saved it
    if length := _APPLE_LENGTH.match(raw):
        raw = raw[length.end() :][: int(length[1])]
    message = message_from_bytes(raw.lstrip())
    if _DELETED.fullmatch(str(message.get("X-Mozilla-Status", "")).strip().lower()):
        return ""
    return _without_quotes(_ENCODED.sub("", _text_of_part(message, source)))


def _text_of_part(part: Message, source: object) -> str:
    if part.get_content_disposition() == "attachment":
        return ""
    if part.get_content_maintype() == "multipart" and part.is_multipart():
        parts = [each for each in part.get_payload() if isinstance(each, Message)]
        texts = (_text_of_part(each, source) for each in parts)
        if part.get_content_subtype() == "alternative":  # of which the plainest is first
            return next(filter(str.strip, texts), "")
        return "\n\n".join(texts)  # Apple Mail goes on after a picture
    content = part.get_payload(decode=True)
    is_text = part.get_content_type() in ("text/plain", "text/html") and not part.get_filename()
    if not is_text or not isinstance(content, bytes):
        return ""
    charset = part.get_content_charset()
    text = decode_text(content, source, None if charset in _LOOSE_CHARSETS else charset)
    if part.get_content_subtype() == "html":
        return text_of_html(text, _QUOTED, ">")
    if str(part.get_param("format")).lower() == "flowed":
        return _unflowed(text, "" if str(part.get_param("delsp")).lower() == "yes" else " ")
    return text


def _unflowed(text: str, joint: str) -> str:
    """By RFC 3676, a line that ends in a space goes on, unless it opens the signature."""
    lines: list[str] = []
    goes_on = False
    for line in text.split("\n"):
        is_own = not line.startswith(">") and line != "-- "
        line = line if line.startswith(" >") else line.removeprefix(" ")
        if goes_on and is_own:
            lines[-1] = lines[-1][:-1] + joint + line
        else:
            lines.append(line)
        goes_on = is_own and line.endswith(" ")
    return "\n".join(lines)


def _without_quotes(message: str) -> str:
    own = []
    for reply in EmailReplyParser(languages=["en"]).read(_FORWARDED.split(message)[0]).replies:
        lines = reply.content.replace(reply.headers, "", 1).split("\n")
        # Answers may stand between lines marked ">"; an unmarked quotation runs to the end.
        if reply.headers and not any(line.startswith(">") for line in lines):
            if _ATTRIBUTION.search(reply.headers):
                break
            lines = ["", *reply.content.split("\n")]
        own += ["" if line.startswith(">") else line for line in lines]
    # A signature is typed once, and never dictated.
    return _ADVERTISEMENT.sub("", "\n".join(own).partition("\n--\n")[0])
