"""Spelling a path in the case that it has on disk, as a Mac cannot hold both Daily and daily."""

import os
import unicodedata
from functools import partial
from pathlib import Path

from costa_bot.root.stamps import ByStamp

_spellings = ByStamp[dict[str, list[str]]]()


def as_on_disk(root: Path, path: str) -> str:
    """The path with each part spelt as it is on disk, as far as the path exists."""
    parts: list[str] = []
    for part in path.split("/"):
        folder = "/".join((str(root), *parts))
        try:
            alike = _spellings.get(folder, partial(_names_in, folder)).get(_key(part), [part])
        except (OSError, ValueError):
            alike = [part]
        parts.append(part if part in alike else min(alike))
    return "/".join(parts)


def _names_in(folder: str) -> dict[str, list[str]]:
    names: dict[str, list[str]] = {}
    for name in os.listdir(folder):  # noqa: PTH208 - only names are wanted
        names.setdefault(_key(name), []).append(name)
    return names


def _key(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
