"""Small files as other programs write them. The people in them are fictional."""

from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import docx
from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

PNG = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + b"a whiteboard"
ZOOM = """WEBVTT

1
00:00:01.000 --> 00:00:03.000
Priya Nair: We pick the vendor

2
00:00:03.000 --> 00:00:05.000
Priya Nair: on Friday.

3
00:01:05.000 --> 00:01:09.000
Sam Ode: Only if p99 < 200ms and > 5 nodes.
"""


def word(*paragraphs, edit=None):
    document = docx.Document()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    if edit:
        edit(document)
    document.save(saved := BytesIO())
    return saved.getvalue()


def pdf(*pages, password=None):
    """A page is a line of text, or a list of (x, y, text)."""
    writer = PdfWriter()
    font = _names(Type="/Font", Subtype="/Type1", BaseFont="/Courier")
    for content in pages:
        placed = [(50, 700, content)] if isinstance(content, str) else content
        shown = (f"BT /F1 10 Tf {x} {y} Td ({text}) Tj ET" for x, y, text in placed)
        page, stream = writer.add_blank_page(612, 792), DecodedStreamObject()
        stream.set_data("\n".join(shown).encode())
        page[NameObject("/Resources")] = _names(Font=_names(F1=font))
        page.replace_contents(stream)
    if password is not None:
        writer.encrypt(password, "owner", algorithm="RC4-128")
    writer.write(saved := BytesIO())
    return saved.getvalue()


def zipped(members):
    with ZipFile(saved := BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return saved.getvalue()


def ics(title):
    event = f"UID:1\nDTSTART:20270112T100000Z\nDTEND:20270112T103000Z\nSUMMARY:{title}"
    text = f"BEGIN:VCALENDAR\nVERSION:2.0\nBEGIN:VEVENT\n{event}\nEND:VEVENT\nEND:VCALENDAR\n"
    return text.encode()


def _names(**entries):
    return DictionaryObject(
        {
            NameObject(f"/{k}"): NameObject(v) if isinstance(v, str) else v
            for k, v in entries.items()
        }
    )
