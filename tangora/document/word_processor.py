"""A Word document, with real lists, and the doubtful words highlighted for proofreading."""

import io
import itertools
import re
from collections.abc import Iterator
from datetime import UTC, datetime

import docx
from docx.document import Document
from docx.enum.text import WD_COLOR_INDEX
from docx.oxml.ns import qn
from docx.shared import Mm
from docx.text.paragraph import Paragraph

from tangora.document.letter import BULLET, Letter
from tangora.document.locales import locale_named

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_LONGEST_TITLE = 255
_MARKER = re.compile(rf"(?:{BULLET}|([1-9]\d?\d?)\.) (?=\S)")
_A4 = Mm(210), Mm(297)


def write_docx(letter: Letter, name: str) -> bytes:
    document = docx.Document()
    properties = document.core_properties
    properties.title = _NOT_XML.sub("", name)[:_LONGEST_TITLE]
    properties.author = properties.comments = ""  # the template names its library
    properties.created = properties.modified = datetime.now(UTC)  # and has its own date
    for language in document.styles.element.iter(qn("w:lang")):  # for the spelling checker
        language.set(qn("w:val"), letter.locale)
    if locale_named(letter.locale).is_british:
        document.sections[0].page_width, document.sections[0].page_height = _A4

    text, doubts = _characters(letter)
    last_number, numbering = 0, 0
    for start, end, marker in _paragraphs(text):
        if not marker:
            paragraph = document.add_paragraph()
        elif not marker[1]:
            paragraph = document.add_paragraph(style="List Bullet")
        else:
            if not numbering or int(marker[1]) != last_number + 1:
                numbering = _new_numbering(document, int(marker[1]))
            paragraph, last_number = _numbered(document, numbering), int(marker[1])
        for is_doubtful, places in itertools.groupby(range(start, end), doubts.__getitem__):
            run = paragraph.add_run("".join(text[place] for place in places))
            run.font.highlight_color = WD_COLOR_INDEX.YELLOW if is_doubtful else None

    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def _characters(letter: Letter) -> tuple[str, list[bool]]:
    """The text, and for each character whether it is doubtful."""
    spans = [
        (_NOT_XML.sub("", text), is_doubtful)
        for piece in letter.pieces
        for text, is_doubtful in [(piece.space_before, False), (piece.text, piece.is_doubtful)]
    ]
    doubts = [is_doubtful for text, is_doubtful in spans for _ in text]
    return "".join(text for text, _ in spans), doubts


def _paragraphs(text: str) -> Iterator[tuple[int, int, re.Match[str] | None]]:
    """Where each one's words are. A line that opens with a marker is a paragraph of its own."""
    position = 0
    for block in text.split("\n\n"):
        markers = [(line, _MARKER.match(line)) for line in block.split("\n")]
        for marker, alike in itertools.groupby(markers, key=lambda pair: pair[1]):
            end = position + len("\n".join(line for line, _ in alike))
            yield position + (marker.end() if marker else 0), end, marker
            position = end + 1
        position += 1


def _new_numbering(document: Document, first: int) -> int:
    """A list of its own, or Word would count on from the one before."""
    numberings = document.part.numbering_part.element
    usual = numberings.num_having_numId(document.styles["List Number"].element.pPr.numPr.numId.val)
    numbering = numberings.add_num(usual.abstractNumId.val)
    numbering.add_lvlOverride(0).add_startOverride(first)
    return int(numbering.numId)


def _numbered(document: Document, numbering: int) -> Paragraph:
    paragraph = document.add_paragraph(style="List Number")
    properties = paragraph._p.get_or_add_pPr().get_or_add_numPr()
    properties.get_or_add_ilvl().val, properties.get_or_add_numId().val = 0, numbering
    return paragraph
