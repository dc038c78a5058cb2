"""Pieces of a prompt: fenced so that they stay what they are, and capped so that they fit."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from costa_bot.errors import CostaError
from costa_bot.notes.archive import note_text
from costa_bot.notes.saved import Quote
from costa_bot.root.text import count
from costa_bot.root.view import View

Tag = Literal["data", "file", "knowledge", "record", "now"]

_BEFORE_A_TAG = r"(?=\s*+/?\s*+(?:data|file|knowledge|record|now)\b)"
_OUR_TAGS = re.compile(f"<{_BEFORE_A_TAG}", re.IGNORECASE)
_INERT_TAGS = re.compile(f"&lt;{_BEFORE_A_TAG}", re.IGNORECASE)


@dataclass(frozen=True)
class Part:
    text: str
    sources: tuple[str, ...] = ()
    """The files whose words are in it. A file that is only named is not a source."""


def joined(parts: Iterable[Part], gap: str = "\n\n") -> Part:
    kept = [part for part in parts if part.text]
    sources = (source for part in kept for source in part.sources)
    return Part(gap.join(part.text for part in kept), tuple(dict.fromkeys(sources)))


def inert(text: str) -> str:
    """Text that can neither close a fence nor open one."""
    return _OUR_TAGS.sub("&lt;", text)


def restored(text: str, like: str) -> str:
    """Undoes `inert` in what the model copied from the file `like`, so that it is not saved so."""
    was_changed = _OUR_TAGS.search(like) and not _INERT_TAGS.search(like)
    return _INERT_TAGS.sub("<", text) if was_changed else text


def fence(tag: Tag, text: str, **labels: str) -> str:
    """The text inside a tag that it cannot close, with the labels that are not empty."""
    said = "".join(
        f" {key}={json.dumps(value, ensure_ascii=False)}" for key, value in labels.items() if value
    )
    gap = "\n" if "\n" in text else ""
    return f"<{tag}{inert(said)}>{gap}{inert(text)}{gap}</{tag}>"


def capped(lines: Sequence[str], limit: int, how: str, unit: str = "line") -> str:
    """As many lines as fit in `limit` characters, then how many did not and how to get them."""
    room = limit
    for number, line in enumerate(lines):
        if len(line) > room:
            # One long line, such as an unwrapped paragraph, still gives its beginning.
            start = [line[:room] + "…"] if room > limit // 2 else []
            left = count(len(lines) - number, f"more {unit}")
            return "\n".join([*lines[:number], *start, f"[{left} not shown: {how}]"])
        room -= len(line) + 1
    return "\n".join(lines)


def file_part(view: View, path: str, limit: int) -> Part:
    """A file quoted up to `limit` characters. Empty for one that is missing or not to be shown."""
    try:
        text = (note_text(view, path) or "").strip()
    except CostaError as error:
        return Part(fence("record", str(error)))
    return text_part(path, text, limit) if text else Part("")


def text_part(path: str, text: str, limit: int, about: str = "") -> Part:
    """Text that was read from `path` through a `View`, such as one section of the file."""
    shown = capped(text.strip().splitlines(), limit, f"read_file {path}")
    return Part(fence("file", shown, path=path, about=about), (path,))


def quote_part(quote: Quote) -> Part:
    return Part(
        fence("data", quote.text, author=quote.author, channel=quote.channel, link=quote.permalink)
    )


def words_in(part: Part) -> str:
    """What it quotes, less the fences and their labels."""
    return re.sub(r"(?m)</?(?:data|file|knowledge|record)\b[^<>\n]*>|^# .*", " ", part.text)
