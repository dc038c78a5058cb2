"""A Word document as markdown. python-docx's own text skips text boxes, footnotes and more."""

import re
from collections.abc import Iterator
from io import BytesIO
from typing import Any
from zipfile import ZipFile

from costa_bot.errors import CostaError
from costa_bot.formats.limits import check_archive

Element = Any
"""lxml's, which has no types."""

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_MATH_TEXT = "{http://schemas.openxmlformats.org/officeDocument/2006/math}t"
# Word keeps a second copy of each text box for older readers, and of text that was moved.
_UNSEEN = {
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback",
    *(_W + tag for tag in ("del", "moveFrom", "pPr", "rPr")),
}
_SIGNS = {"br": "\n", "cr": "\n", "tab": " ", "ptab": " ", "noBreakHyphen": "-"}
_MARKS = {"footnoteReference": "note", "endnoteReference": "endnote", "commentReference": "comment"}
_ASIDES = {"footnotes": "note", "endnotes": "endnote", "comments": "comment"}
_OLD_OR_ENCRYPTED = b"\xd0\xcf\x11\xe0"


def text_of(data: bytes, name: str) -> str:
    if data.startswith(_OLD_OR_ENCRYPTED):
        raise CostaError(
            f"{name} is encrypted, or in Word's old format. Save it as .docx without a password."
        )
    try:
        with ZipFile(BytesIO(data)) as archive:
            check_archive(archive, name)
        text = "\n\n".join(_Reader(data).everything())
    except CostaError:
        raise
    except Exception:  # A damaged file raises nearly any type.
        raise CostaError(f"{name} is damaged, or is not a Word file. Save it again.") from None
    if not text:
        raise CostaError(f"{name} has no text: it is empty, or holds only pictures.")
    return f"{text}\n"


class _Reader:
    def __init__(self, data: bytes) -> None:
        import docx

        self._document = docx.Document(BytesIO(data))
        self._styles = {s.style_id: (s.name or "").casefold() for s in self._document.styles}

    def everything(self) -> Iterator[str]:
        from docx.oxml import parse_xml

        yield from self._blocks(self._document.element)
        margins: dict[str, None] = {}
        for link in self._document.part.rels.values():
            kind = link.reltype.rpartition("/")[2]
            if kind in _ASIDES:
                yield from self._asides(parse_xml(link.target_part.blob), _ASIDES[kind])
            elif kind in ("header", "footer"):
                words = self._line(parse_xml(link.target_part.blob))
                margins |= {f"[page {kind}] {words}": None} if words else {}
        yield from margins

    def _asides(self, part: Element, kind: str) -> Iterator[str]:
        for aside in part:
            if words := self._line(aside):
                author = aside.get(f"{_W}author")
                yield f"[{kind} {aside.get(f'{_W}id')}] {f'{author}: ' if author else ''}{words}"

    def _blocks(self, parent: Element) -> Iterator[str]:
        for block in _within(parent, "p", "tbl"):
            if block.tag == f"{_W}tbl":
                yield from filter(None, ["\n".join(self._rows(block))])
                continue
            lines = (" ".join(line.split()) for line in "".join(_words(block)).splitlines())
            if text := "\n".join(filter(None, lines)):
                yield self._prefix(block) + text
            for box in _within(block, "txbxContent"):
                yield from self._blocks(box)

    def _rows(self, table: Element) -> Iterator[str]:
        for row in _within(table, "tr"):
            cells = []
            for cell in _within(row, "tc"):
                span = int(_value(cell, "tcPr", "gridSpan") or 1)
                cells += [self._line(cell).replace("|", "\\|"), *[""] * (min(span, 64) - 1)]
            if any(cells):
                yield f"| {' | '.join(cells)} |"

    def _line(self, parent: Element) -> str:
        return " ".join(" ".join(self._blocks(parent)).split())

    def _prefix(self, paragraph: Element) -> str:
        style = self._styles.get(_value(paragraph, "pPr", "pStyle"), "")
        if heading := re.fullmatch(r"title|heading ([1-6])", style):
            return "#" * int(heading[1] or 1) + " "
        numbered = _value(paragraph, "pPr", "numPr", "numId") not in ("", "0")
        if numbered or style.startswith(("list bullet", "list number")):
            return "  " * min(int(_value(paragraph, "pPr", "numPr", "ilvl") or 0), 8) + "- "
        return ""


def _within(parent: Element, *tags: str) -> Iterator[Element]:
    """The outermost of these, through wrappers such as content controls and tracked changes."""
    for child in parent.iterchildren("*"):
        if child.tag.removeprefix(_W) in tags:
            yield child
        elif child.tag not in _UNSEEN:
            yield from _within(child, *tags)


def _words(paragraph: Element) -> Iterator[str]:
    for part in _within(paragraph, "t", _MATH_TEXT, "txbxContent", *_SIGNS, *_MARKS):
        tag = part.tag.removeprefix(_W)
        if tag in _MARKS:
            yield f" [{_MARKS[tag]} {part.get(f'{_W}id')}]"
        elif tag != "txbxContent":
            yield _SIGNS.get(tag) or part.text or ""


def _value(element: Element, *path: str) -> str:
    found = element.find("/".join(_W + tag for tag in path))
    return "" if found is None else str(found.get(f"{_W}val", ""))
