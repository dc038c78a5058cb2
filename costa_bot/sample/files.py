"""The files of `costa init --sample`, made from those in data/."""

import re
import tomllib
from collections.abc import Mapping
from datetime import date, datetime, time
from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic import BaseModel

from costa_bot.notes.saved import Quote, save
from costa_bot.root import layout
from costa_bot.root.folder import Root
from costa_bot.root.overlay import Overlay
from costa_bot.sample.calendar import Meeting, calendar_file
from costa_bot.sample.days import dated, day

_DATA = Path(__file__).parent / "data"
_FILE_HEADING = re.compile(r"^==> (.+) <==\n", re.MULTILINE)


class Message(BaseModel, frozen=True, extra="forbid"):
    day: int
    at: time
    author: str
    channel: str
    text: str
    comment: str = ""


class Week(BaseModel, frozen=True, extra="forbid"):
    names: Mapping[str, str]
    channels: Mapping[str, str]
    meetings: list[Meeting]
    saved: list[Message]


def sample_files(now: datetime) -> dict[str, str]:
    """Text by path, to be laid over the starter files."""
    today = now.date()
    week = Week.model_validate(tomllib.loads(_read(_DATA / "week.toml", today)))
    files = {f"{layout.CALENDARS}/work.ics": calendar_file(week.meetings, week.names, now)}
    for bundle in sorted(_DATA.glob("*.txt")):
        _, *parts = _FILE_HEADING.split(_read(bundle, today))
        for path, text in zip(parts[::2], parts[1::2], strict=True):
            files[path] = f"{text.strip()}\n"
    return files | _saved_files(week, now)


def _read(file: Path, today: date) -> str:
    return dated(file.read_text("utf-8"), today)


def _saved_files(week: Week, now: datetime) -> dict[str, str]:
    # An overlay on an empty folder, so that these are made just as the owner's own are.
    with TemporaryDirectory() as empty:
        overlay = Overlay(Root.open(Path(empty).resolve()))
        for message in week.saved:
            sent = datetime.combine(day(now.date(), message.day), message.at, now.tzinfo)
            channel_id, ts = week.channels[message.channel], f"{sent.timestamp():.6f}"
            link = f"https://slack.example.com/archives/{channel_id}/p{ts.replace('.', '')}"
            author = week.names[message.author]
            quote = Quote(message.text, author, f"#{message.channel}", channel_id, ts, link)
            save(overlay, quote, message.comment, sent)
        return {path: overlay.read(path) or "" for path in overlay.pending}
