"""The prose of HTML, Markdown, RTF and subtitles."""

import html
import re
from pathlib import Path

import lxml.html
from lxml.etree import LxmlError

from tangora.errors import TangoraError
from tangora.text.documents.kinds import CUE_TIMES, FileKind
from tangora.textfiles import decode_text

_NOT_PROSE = (
    "//head | //style | //script | //template | //pre[code] | //del | //body//*[@hidden]"
    "| //body//*[contains(translate(@style, ' ', ''), 'display:none')]"
)
_LINES = {"br", "div"}
_PARAGRAPHS = {
    *"address article blockquote caption dd dt figcaption footer header hr li p pre".split(),
    *"section td th h1 h2 h3 h4 h5 h6".split(),
}
_FRONT_MATTER = re.compile(r"\A---\n\w+:.*?\n---\n", re.DOTALL)
# Struck out under tracked changes, or hidden: up to where that is switched off.
_RTF_UNSEEN = re.compile(
    rb"(?<!\\)\\(deleted|v)1?\b(?:\\[{}\\]|[^{}])*?(?=\\\1[0]|\\plain\b|\\pard\b|[{}])"
)
_RTF_FIELD_CODE = re.compile(rb"HYPERLINK(?= +\")")
# The library passes over these groups, unless they lose their names.
_RTF_TEXT_BOX = re.compile(rb"(?:\\\*)?\\shp(?:inst|txt)?\b")
_RTF_ASIDE = re.compile(rb"(?:\\\*)?\\(?:footnote|header[lrf]?|footer[lrf]?)\b")


def text_of_markup(content: bytes, kind: FileKind, path: Path, aloud: bool) -> str:
    if kind is FileKind.RTF:
        return _text_of_rtf(content, path, aloud)
    text = decode_text(content, path)
    if kind is FileKind.SUBTITLES:
        return _text_of_subtitles(text)
    if kind is FileKind.MARKDOWN:
        from markdown_it import MarkdownIt

        text = MarkdownIt("commonmark").enable("table").render(_FRONT_MATTER.sub("", text))
    return text_of_html(text, None if aloud else "//blockquote")


def text_of_html(markup: str, quoted: str | None, placeholder: str = "") -> str:
    """A line of `placeholder` stands for each element that the XPath `quoted` finds."""
    parser = lxml.html.HTMLParser(encoding="utf-8", huge_tree=True)
    try:
        root = lxml.html.document_fromstring(markup.encode(), parser)
    except LxmlError:  # there is nothing in it
        return ""
    for element in root.xpath(_NOT_PROSE):
        element.drop_tree()
    for element in root.xpath(quoted) if quoted else ():
        element.clear(keep_tail=True)
        element.tag, element.text = "p", placeholder
    # These two stand for breaks until the source's own line ends have become spaces.
    for element in root.iter(*_LINES, *_PARAGRAPHS):
        edge = "\ue000" if element.tag in _LINES else "\ue001"
        element.text, element.tail = edge + (element.text or ""), edge + (element.tail or "")
    text = re.sub(
        r"[\ue000 ]*\ue001[\ue000\ue001 ]*", "\n\n", " ".join(root.text_content().split())
    )
    # A <br> has two edges and so has a seam of <div>s; more than that leave a line blank.
    text = re.sub(r"(?: ?\ue000){4,} ?", "\n\n", text)
    return re.sub(r"(?: ?\ue000)+ ?", "\n", text).strip()


def _text_of_rtf(content: bytes, path: Path, aloud: bool) -> str:
    from striprtf.striprtf import rtf_to_text

    content = _RTF_FIELD_CODE.sub(b"", _RTF_UNSEEN.sub(b"", content))  # or a link's address is kept
    content = _RTF_TEXT_BOX.sub(rb"\\line", content)
    if not aloud:
        content = _RTF_ASIDE.sub(rb"\\par", content)
    content = re.sub(rb"(?<!\\)\\(?:par|cell)\b", rb"\\par\\par", content)
    try:
        text = rtf_to_text(content.decode("cp1252", "replace"), errors="replace")
    except (LookupError, ValueError):
        raise TangoraError(f"{path}: damaged, or not RTF") from None
    # RTF writes a character beyond 16 bits as two halves.
    return str(text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore"))


def _text_of_subtitles(text: str) -> str:
    cues = re.findall(rf"^ *{CUE_TIMES}.*\n((?:.*\S.*\n?)*)", text, re.MULTILINE)
    plain = re.sub(r"</?[A-Za-z\d][^<>\n]*>|\{\\.*?\}|\u2060", "", " ".join(cues))
    return " ".join(html.unescape(plain).split())
