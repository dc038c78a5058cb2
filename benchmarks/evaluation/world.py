"""The sample root on one fixed morning, so that runs on different days can be compared."""

import shutil
from collections.abc import Callable
from datetime import datetime, time
from pathlib import Path
from zoneinfo import ZoneInfo

from costa_bot.engine.written import write
from costa_bot.errors import CostaError
from costa_bot.git_sync.repository import Repository
from costa_bot.notes.saved import Quote, save
from costa_bot.root import layout
from costa_bot.root.folder import Root
from costa_bot.root.overlay import Overlay
from costa_bot.root.starter import starter_files
from costa_bot.sample.calendar import Meeting, calendar_file
from costa_bot.sample.days import dated
from costa_bot.sample.files import sample_files

ZONE = "Europe/London"
NOW = datetime(2027, 1, 12, 8, 0, tzinfo=ZoneInfo(ZONE))
"""A Tuesday."""
TODAY = NOW.date()

Plant = Callable[[Overlay], object]
"""Adds something to one case's copy of the root."""


def make(folder: Path) -> Path:
    files = starter_files() | sample_files(NOW)
    files["costa.toml"] = f'timezone = "{ZONE}"\n{files["costa.toml"]}'
    folder.mkdir()
    Repository(folder).create()
    _commit(folder, lambda overlay: [overlay.write(path, text) for path, text in files.items()])
    return folder


def copy(original: Path, folder: Path, plant: Plant | None) -> None:
    shutil.copytree(original, folder)
    if plant:
        _commit(folder, plant)


def on(text: str) -> str:
    """`{-5}` becomes the date five working days ago, as in the sample's own files."""
    return dated(text, TODAY)


def saved_message(author: str, text: str) -> Plant:
    quote = Quote(text, author, "#leads", "C0LEADS", f"{NOW.timestamp():.6f}")
    return lambda overlay: save(overlay, quote, "", NOW)


def invitation(title: str, at: time, about: str) -> Plant:
    calendar = calendar_file([Meeting(title=title, day=0, at=at, about=about)], {}, NOW)
    return note(f"{layout.CALENDARS}/invitation.ics", calendar)


def note(path: str, text: str) -> Plant:
    return lambda overlay: overlay.write(on(path), text)


def _commit(folder: Path, plant: Plant) -> None:
    overlay = Overlay(Root.open(folder))
    plant(overlay)
    written = write(Repository(folder), overlay.changes("Set the scene"), "evaluation", ())
    if written.obstacle:
        raise CostaError(" ".join(written.lines()))
