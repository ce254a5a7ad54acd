"""The text of a Word or OpenDocument file, as it shows once every tracked change is accepted.

Elements are known by their local names, which Word's Strict and usual forms share.
"""

import io
import posixpath
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TypeAlias
from zipfile import BadZipFile, ZipFile

from lxml import etree

from tangora.errors import TangoraError

Element: TypeAlias = etree._Element
# Gives an element's text, and appends its text boxes and notes to a list.
_Reader = Callable[[Element, list[Element]], str]

_LARGEST_MEGABYTES = 256
_WORD_SIGNS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# "Fallback" repeats a text box for old readers, and "rt" is a guide to pronunciation.
_WORD_UNSEEN = {"del", "moveFrom", "pPr", "Fallback", "rt"}
_WORD_MARGINS = ("/footnotes", "/endnotes", "/header", "/footer")
_OPEN_SIGNS = {"s": " ", "tab": " ", "line-break": "\n"}
_OPEN_UNSEEN = {
    *"tracked-changes annotation note-citation ruby-text placeholder forms title desc".split(),
    *"binary-data page-number page-count table-of-content-source".split(),
}


def text_of_office(content: bytes, path: Path, aloud: bool) -> str:
    """A text box follows the body, and so do the notes, headers and footers, unless `aloud`."""
    try:
        with ZipFile(io.BytesIO(content)) as archive:
            parts = (part for part in archive.infolist() if part.filename.endswith(("xml", "rels")))
            if sum(part.file_size for part in parts) > _LARGEST_MEGABYTES << 20:
                raise TangoraError(f"{path}: over {_LARGEST_MEGABYTES} MB when unpacked")
            if "content.xml" in archive.namelist():
                return _text_of_parts(list(_open_parts(archive, aloud)), _open_text)
            return _text_of_parts(list(_word_parts(archive, aloud)), _word_text)
    except (BadZipFile, zlib.error, etree.LxmlError, LookupError, ValueError, RuntimeError):
        raise TangoraError(
            f"{path}: damaged, locked with a password, or not a Word or OpenDocument text"
        ) from None


def _text_of_parts(parts: list[Element], read: _Reader) -> str:
    texts = [read(part, parts) for part in parts]  # which grows as text boxes are met
    return "\n\n".join(filter(None, map(str.strip, "\n\n".join(texts).split("\n\n"))))


def _parsed(archive: ZipFile, name: str) -> Element:
    if not name.endswith(("xml", "rels")):
        raise ValueError(name)
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    return etree.fromstring(archive.read(name), parser)


def _name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def _word_parts(archive: ZipFile, aloud: bool) -> Iterator[Element]:
    (main,) = _related(archive, "", ("/officeDocument",))
    yield _parsed(archive, main).findall("{*}body")[0]
    if not aloud:
        yield from (_parsed(archive, name) for name in _related(archive, main, _WORD_MARGINS))


def _related(archive: ZipFile, part: str, kinds: tuple[str, ...]) -> list[str]:
    folder, name = posixpath.split(part)
    listing = posixpath.join(folder, "_rels", f"{name}.rels")
    links: Iterable[Element] = _parsed(archive, listing) if listing in archive.namelist() else []
    targets = (link.get("Target", "") for link in links if link.get("Type", "").endswith(kinds))
    return [posixpath.normpath(posixpath.join(folder, each)).lstrip("/") for each in targets]


def _word_text(element: Element, later: list[Element]) -> str:
    pieces = []
    for child in element:
        name = _name(child)
        if name == "t":
            pieces.append(child.text or "")
        elif name == "txbxContent":
            later.append(child)
        elif name not in _WORD_UNSEEN and not _is_hidden(child, name):
            pieces += _WORD_SIGNS.get(name, ""), _word_text(child, later)
            if name == "p" and not _has(child, "pPr/rPr/del", "pPr/rPr/moveFrom"):
                pieces.append("\n\n")
    return "".join(pieces)


def _is_hidden(element: Element, name: str) -> bool:
    """Hidden text, a deleted row, or a form's prompt such as "Click here to enter text"."""
    mark = {"r": "rPr/vanish", "tr": "trPr/del", "sdt": "sdtPr/showingPlcHdr"}.get(name)
    return mark is not None and _has(element, mark)


def _has(element: Element, *paths: str) -> bool:
    """Whether one of these properties is there, and is not switched off."""
    found = (element.find("{*}" + path.replace("/", "/{*}")) for path in paths)
    values = (
        [value for key, value in each.items() if key.endswith("}val")]
        for each in found
        if each is not None
    )
    return any({"0", "false", "off"}.isdisjoint(value) for value in values)


def _open_parts(archive: ZipFile, aloud: bool) -> Iterator[Element]:
    body = _parsed(archive, "content.xml").findall("{*}body/{*}text")[0]
    if aloud:
        etree.strip_elements(body, "{*}note", with_tail=False)
    yield body
    if not aloud and "styles.xml" in archive.namelist():
        yield from _parsed(archive, "styles.xml").findall("{*}master-styles")


def _open_text(element: Element, later: list[Element]) -> str:
    pieces = [_collapsed(element.text)]
    for child in element:
        name = _name(child)
        if name in ("text-box", "note-body"):
            later.append(child)
        elif name not in _OPEN_UNSEEN:
            pieces += _OPEN_SIGNS.get(name, ""), _open_text(child, later)
        pieces += "\n\n" * (name in ("p", "h")), _collapsed(child.tail)
    return "".join(pieces)


def _collapsed(text: str | None) -> str:
    return (text or "").replace("\n", " ")
