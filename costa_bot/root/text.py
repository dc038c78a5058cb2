"""The one place where the owner's bytes become text, and text becomes bytes again."""

import codecs
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress

from costa_bot.errors import CostaError

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
"""What editors, Notepad and Excel save. With more to choose from, Windows-1252 is misread."""


def decode(data: bytes, name: str) -> str:
    """The text, less any byte-order mark."""
    if encoding := encoding_of(data):
        return data.decode(encoding).removeprefix("\ufeff")
    raise CostaError(f"{name} is not UTF-8, UTF-16 or Windows-1252 text. Save it as UTF-8.")


def legible(data: bytes) -> str:
    """As `decode`, for showing a file that may be no text at all."""
    return data.decode(encoding_of(data) or "utf_8", errors="replace").removeprefix("\ufeff")


def possible_texts(data: bytes) -> Iterator[str]:
    """Whatever `decode` might make of a file that starts with these bytes."""
    for encoding in _ENCODINGS:
        yield data.decode(encoding, errors="replace").replace("\0", "")


def encode(text: str, like: bytes | None, name: str = "The file") -> bytes:
    """In the encoding, and with the byte-order mark, of the file that the text replaces."""
    old = like or b""
    encoding = encoding_of(old) or "utf_8"
    if encoding == "utf_16":
        encoding = "utf_16_be" if old.startswith(codecs.BOM_UTF16_BE) else "utf_16_le"
    if encoding != "cp1252":
        mark = "\ufeff".encode(encoding)
        # JSON can carry half an emoji, which no file can.
        return (mark if old.startswith(mark) else b"") + text.encode(encoding, errors="replace")
    try:
        return text.encode(encoding)
    except UnicodeEncodeError as error:
        raise CostaError(
            f"{name} is saved as Windows-1252, which cannot hold {text[error.start]!r}. "
            "Save it as UTF-8, and try again."
        ) from None


def encoding_of(data: bytes) -> str | None:
    """None for bytes that are no text that COSTA reads."""
    # The library takes some real UTF-8 notes for Windows-1252, so it is not asked about those.
    with suppress(UnicodeDecodeError):
        data.decode()
        return "utf_8"
    from charset_normalizer import from_bytes

    best = from_bytes(data, cp_isolation=_ENCODINGS).best()
    return best.encoding if best else None


def with_line_ends(text: str, like: str) -> str:
    """New text, in the line ends of the file that it joins."""
    return re.sub(r"\r?\n", "\r\n" if "\r\n" in like else "\n", text)


def appended(text: str, more: str) -> str:
    """The text with whole lines added at its end, in its own line ends."""
    gap = "" if not text or text.endswith(("\n", "\r")) else "\n"
    return text + with_line_ends(gap + more.removesuffix("\n") + "\n", like=text)


def lines_of(text: str) -> list[str]:
    """Lines with their ends, counted as editors do. `str.splitlines` also breaks at form feeds."""
    return re.findall(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+", text)


def one_line(text: str, limit: int = 200) -> str:
    line = " ".join(text.split())
    return line if len(line) <= limit else line[: limit - 1].rstrip() + "…"


def fold(text: str) -> str:
    """For comparing names, whatever their case or accents."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def folded_words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", fold(text))


def slug(text: str, limit: int = 48) -> str:
    """Words joined by hyphens, safe in a file name."""
    return "-".join(folded_words(text))[:limit].strip("-")


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
