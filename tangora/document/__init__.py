"""Spoken words -> a finished letter -> a file.

`formatter` runs the stages in order: `reading` tells commands from words, `sentences` supplies
unspoken stops, `cleaning` drops slips, `names`, `numbers` and `spelling` choose written forms,
and `layout` spaces them. `writers` then saves the `Letter`.
"""

from tangora.document.casing import Casing, default_casing
from tangora.document.formatter import STYLES, Formatter
from tangora.document.letter import Letter, Piece
from tangora.document.writers import FORMATS, Format, format_for, render

__all__ = [
    "FORMATS",
    "STYLES",
    "Casing",
    "Format",
    "Formatter",
    "Letter",
    "Piece",
    "default_casing",
    "format_for",
    "render",
]
