"""The text layer of a PDF, page by page."""

import logging
from contextlib import suppress
from io import BytesIO
from statistics import median
from typing import TYPE_CHECKING

from costa_bot.errors import CostaError
from costa_bot.formats.limits import check_unpacked

if TYPE_CHECKING:
    from pypdf import PageObject

PROSE_LINE_CHARS = 65
NO_TEXT = "(This page has no text. It may be a picture.)"
_GLYPHS = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "\0": ""})

# pypdf warns of each flaw that it repairs, and the owner can do nothing about those.
logging.getLogger("pypdf").setLevel(logging.CRITICAL)


def text_of(data: bytes, name: str) -> str:
    from pypdf import errors

    try:
        pages = _pages(data, name)
    except CostaError:
        raise
    except (errors.FileNotDecryptedError, errors.DependencyError):
        raise CostaError(f"{name} is encrypted. Save a copy without a password.") from None
    except errors.LimitReachedError:
        raise CostaError(f"{name} unpacks to more than COSTA reads. Split it.") from None
    except Exception:  # A damaged file raises nearly any type.
        raise CostaError(f"{name} is damaged, or is not a PDF. Export it again.") from None
    if not any(pages):
        raise CostaError(
            f"{name} has no text: it is probably a scan. Run text recognition (OCR) on it first."
        )
    return "\n".join(f"[Page {n}]\n{page or NO_TEXT}\n" for n, page in enumerate(pages, 1))


def _pages(data: bytes, name: str) -> list[str]:
    from pypdf import PdfReader

    pages = PdfReader(BytesIO(data)).pages
    unpacked = 0
    for page in pages:
        contents = page.get_contents()
        unpacked += 0 if contents is None else len(contents.get_data())
        check_unpacked(unpacked, name)
    return [_text(page) for page in pages]


def _text(page: "PageObject") -> str:
    """A page's text. A table is laid out in its columns, unless that jumbles or drops text."""
    plain = "\n".join(" ".join(line.split()) for line in _lines(page.extract_text()))
    if not plain or median(map(len, plain.split("\n"))) > PROSE_LINE_CHARS:
        return plain
    with suppress(Exception):
        laid_out = _lines(page.extract_text(extraction_mode="layout"))
        rows = sum("   " in line.strip() for line in laid_out)
        if rows >= 3 and "".join("".join(laid_out).split()) == "".join(plain.split()):
            return "\n".join(laid_out)
    return plain


def _lines(text: str) -> list[str]:
    # A broken font can give half an emoji, and a ligature would hide "office" from a search.
    whole = text.encode(errors="replace").decode().translate(_GLYPHS)
    return [line.rstrip() for line in whole.splitlines() if line.strip()]
