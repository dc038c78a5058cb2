"""Changing costa.toml, with the owner's comments, layout and line ends kept."""

import tomllib
from collections.abc import Iterator, Mapping, MutableMapping, Sequence
from contextlib import contextmanager
from typing import Any

from costa_bot.errors import CostaError
from costa_bot.root.changes import Change
from costa_bot.root.config import CONFIG_FILE, FORMAT, bare_key, plain_key
from costa_bot.root.markdown import literal
from costa_bot.root.overlay import Overlay
from costa_bot.root.text import decode, one_line, with_line_ends

_MEANINGS = {
    "schedule.brief": "the morning brief",
    "schedule.eod": "the end-of-day brief",
    "schedule.weekly": "the weekly review",
    "schedule.prep_minutes": "the minutes that a prep comes before its meeting",
    "schedule.days": "your working days",
    "hours": "your working hours",
    "timezone": "your time zone",
    "name": "your name",
    "emails": "your addresses",
    "tasks": "your task file",
    "folders.one_on_ones": "your folder of 1-on-1s",
    "folders.people": "your folder of people",
    "folders.meetings": "your folder of meeting notes",
    "folders.projects": "your folder of projects",
    "folders.journal": "your folder of daily notes",
    "save_emoji": "the emoji that saves a message",
}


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


def set_value(overlay: Overlay, key: str, value: object) -> None:
    """Sets a dotted key, in whatever spelling the file has it."""
    *tables, name = key.split(".")
    with _editing(overlay) as table:
        for each in tables:
            table = table.setdefault(_as_typed(table, each), {})
        table[_as_typed(table, name)] = value


def describe(change: Change) -> list[str]:
    """A change to costa.toml in sentences. Empty if those would not be the whole of it."""
    try:
        before, after = (
            dict(_settings(tomllib.loads(decode(data or b"", CONFIG_FILE))))
            for data in (change.before, change.after)
        )
    except (tomllib.TOMLDecodeError, CostaError):
        return []
    if before.keys() - after.keys():
        return []
    changed = (key for key in after if after[key] != before.get(key) and key != "format")
    return [_sentence(key, before.get(key), after[key]) for key in changed]


def say_value(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(map(say_value, value)) or "nothing"
    return str(value).lower() if isinstance(value, bool) else literal(one_line(str(value), 2_000))


def _settings(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, object]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _settings(value, f"{prefix}{plain_key(key)}.")
        else:
            yield prefix + plain_key(key), value


def _sentence(key: str, old: object, new: object) -> str:
    kept = old if isinstance(old, list) else [old] if old else []
    if key == "private" and isinstance(new, list) and all(each in new for each in kept):
        return f"Keep {say_value([each for each in new if each not in kept])} from the model."
    what = f"{_MEANINGS[key]} (`{key}`)" if key in _MEANINGS else literal(key)
    was = "" if old is None else f" from {say_value(old)}"
    return f"{'Set' if old is None else 'Change'} {what}{was} to {say_value(new)}."


@contextmanager
def _editing(overlay: Overlay) -> Iterator[MutableMapping[str, Any]]:
    import tomlkit  # Slow to import, and few verbs write here.

    text = overlay.read(CONFIG_FILE) or f"format = {FORMAT}\n"
    document = tomlkit.parse(text)
    yield document
    overlay.write(CONFIG_FILE, with_line_ends(tomlkit.dumps(document), like=text))


def _as_typed(document: Mapping[str, Any], name: str) -> str:
    return next((key for key in document if bare_key(key) == bare_key(name)), name)
