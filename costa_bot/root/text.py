"""The one place where the owner's bytes become text, and text becomes bytes again."""

import codecs
import re
import unicodedata

from costa_bot.errors import CostaError


def decode(data: bytes, name: str) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise CostaError(f"{name} is not UTF-8 text. Save it as UTF-8.") from None


def encode(text: str, like: bytes | None) -> bytes:
    """Keeps the byte-order mark of the file that the text replaces."""
    encoding = "utf-8-sig" if like and like.startswith(codecs.BOM_UTF8) else "utf-8"
    # JSON can carry half an emoji, which UTF-8 cannot.
    return text.encode(encoding, errors="replace")


def with_line_ends(text: str, like: str) -> str:
    """New text, in the line ends of the file that it joins."""
    return re.sub(r"\r?\n", "\r\n" if "\r\n" in like else "\n", text)


def appended(text: str, more: str) -> str:
    """Adds whole lines."""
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


def fenced(text: str, language: str = "") -> str:
    """A markdown code block that nothing in the text can close."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text.rstrip()}\n{fence}"


def literal(text: str) -> str:
    """Somebody's words inside our markdown, where they must not become a link or emphasis."""
    return re.sub(r"[\\`*~]|(?<!\w)_|_(?!\w)|\](?=[(\[:])", r"\\\g<0>", text)
