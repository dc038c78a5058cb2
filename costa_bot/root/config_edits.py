"""Changing costa.toml, with the owner's comments, layout and line ends kept."""

from collections.abc import Iterator, Mapping, MutableMapping, Sequence
from contextlib import contextmanager
from typing import Any

from costa_bot.root.config import CONFIG_FILE, FORMAT, plain_key
from costa_bot.root.overlay import Overlay
from costa_bot.root.text import with_line_ends


def set_disabled(overlay: Overlay, names: Sequence[str]) -> None:
    with _editing(overlay) as document:
        key = _as_typed(document, "disabled")
        if not isinstance(listed := document.get(key), list):
            document[key] = list(names)
            return
        for gone in [name for name in listed if name.strip() not in names]:
            listed.remove(gone)
        kept = {name.strip() for name in listed}
        listed.extend(name for name in names if name not in kept)


def set_folders(overlay: Overlay, folders: Mapping[str, str]) -> None:
    with _editing(overlay) as document:
        document.setdefault(_as_typed(document, "folders"), {}).update(folders)


def set_schedule(overlay: Overlay, job: str, time: str) -> None:
    with _editing(overlay) as document:
        table = document.setdefault(_as_typed(document, "schedule"), {})
        table[_as_typed(table, job)] = time


@contextmanager
def _editing(overlay: Overlay) -> Iterator[MutableMapping[str, Any]]:
    import tomlkit  # Slow to import, and few verbs write here.

    text = overlay.read(CONFIG_FILE) or f"format = {FORMAT}\n"
    document = tomlkit.parse(text)
    yield document
    overlay.write(CONFIG_FILE, with_line_ends(tomlkit.dumps(document), like=text))


def _as_typed(document: Mapping[str, Any], name: str) -> str:
    return next((key for key in document if plain_key(key) == name), name)
