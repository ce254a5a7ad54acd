"""A Word document, with the doubtful words highlighted for proofreading."""

import io
import itertools
import re
from datetime import UTC, datetime

import docx
from docx.enum.text import WD_COLOR_INDEX

from tangora.document.letter import Letter

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_LONGEST_TITLE = 255


def write_docx(letter: Letter, name: str) -> bytes:
    document = docx.Document()
    properties = document.core_properties
    properties.title = _NOT_XML.sub("", name)[:_LONGEST_TITLE]
    properties.author = properties.comments = ""  # the template names its library
    properties.created = properties.modified = datetime.now(UTC)  # and has its own date

    spans = []
    for piece in letter.pieces:
        spans += [(piece.space_before, False), (piece.text, piece.is_doubtful)]
    paragraph = document.add_paragraph()
    for doubtful, alike in itertools.groupby(spans, key=lambda span: span[1]):
        text = _NOT_XML.sub("", "".join(text for text, _ in alike))
        for number, part in enumerate(text.split("\n\n")):
            if number:
                paragraph = document.add_paragraph()
            if part:
                paragraph.add_run(part).font.highlight_color = (
                    WD_COLOR_INDEX.YELLOW if doubtful else None
                )

    file = io.BytesIO()
    document.save(file)
    return file.getvalue()
