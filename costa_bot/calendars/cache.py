"""Expansions kept by content, in memory and on disk, since a large export takes seconds to parse.

A file is a checksum, a line of JSON for the problems and revisions, then a line for each event that
starts with its days and + (on) or - (cancelled), so that a request decodes only what it needs.
"""

import hashlib
import json
import threading
import time
import zlib
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import date, datetime
from functools import lru_cache
from pathlib import Path
from typing import Self
from zoneinfo import ZoneInfo

from costa_bot.calendars.events import Attendee, Event, Expansion, Owner, Window
from costa_bot.calendars.private_files import write_private
from costa_bot.errors import CostaError
from costa_bot.root.stamps import ByStamp

# Raise it whenever the same calendar would be read differently.
FORMAT = 2
DAYS_BEFORE = 35
DAYS_AFTER = 70
WINDOWS_KEPT = 4
KEPT_SECONDS = 90 * 24 * 3600


@dataclass(frozen=True)
class Source:
    """One calendar to read: a file of the root, or the copy of a feed or an account."""

    name: str
    file: Path
    read: Callable[[], bytes]
    expand: Callable[[bytes, str, Owner, Window], Expansion]
    """From those bytes and its name to its events."""


@dataclass(frozen=True)
class _Packed:
    """An expansion as its file holds it, with the events not yet decoded."""

    problems: list[tuple[Window, str]]
    revisions: dict[str, int]
    rows: list[bytes]

    @classmethod
    def parse(cls, data: bytes) -> Self:
        """Raises ValueError for a damaged file."""
        checksum, _, body = data.partition(b"\n")
        if int(checksum) != zlib.crc32(body) or not body:
            raise ValueError("damaged")
        head, *rows = body.split(b"\n")
        problems, revisions = json.loads(head)
        days = date.fromisoformat
        return cls([(Window(days(a), days(b)), text) for a, b, text in problems], revisions, rows)

    def within(self, window: Window, zone: ZoneInfo) -> Expansion:
        first, last = str(window.first).encode(), str(window.last).encode()
        rows = [row[20:] for row in self.rows if row[:10] <= last and first <= row[10:20]]
        on, off = ([_event(row[1:], zone) for row in rows if row[0] == sign] for sign in b"+-")
        problems = [problem for problem in self.problems if problem[0].touches(window)]
        return Expansion(on, problems, self.revisions, off)


class Cache:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._digests = ByStamp[str]()
        self._recent: dict[str, list[tuple[str, Window, _Packed]]] = defaultdict(list)
        self._expanding = threading.Lock()

    def expansion(self, source: Source, owner: Owner, window: Window) -> Expansion:
        digest = self._digests.get(str(source.file), lambda: _digest(source.read(), owner), owner)
        packed = self._find(source.name, digest, window) or self._expand_and_store(
            source, source.read(), owner, window
        )
        return packed.within(window, owner.zone)

    def prepare(self, source: Source, data: bytes, owner: Owner, window: Window) -> None:
        """Expands content before it is put in place, so that no request waits for it."""
        self._expand_and_store(source, data, owner, window)

    def forget(self, name: str) -> None:
        self._recent.pop(name, None)
        for file in self._folder.glob(f"{_file_prefix(name)}.*"):
            file.unlink(missing_ok=True)

    def _find(self, name: str, digest: str, wanted: Window) -> _Packed | None:
        for kept, window, packed in self._recent[name]:
            if kept == digest and window.covers(wanted):
                return packed
        for file in self._folder.glob(f"{_file_prefix(name)}.{digest}.*"):
            with suppress(OSError, ValueError):
                first, last = map(date.fromisoformat, file.name.split(".")[2:4])
                if (window := Window(first, last)).covers(wanted):
                    return self._remember(name, digest, window, _Packed.parse(file.read_bytes()))
        return None

    def _expand_and_store(
        self, source: Source, data: bytes, owner: Owner, wanted: Window
    ) -> _Packed:
        name = source.name
        digest, window = _digest(data, owner), wanted.widened(DAYS_BEFORE, DAYS_AFTER)
        with self._expanding:
            if packed := self._find(name, digest, wanted):
                return packed
            try:
                expansion = source.expand(data, name, owner, window)
            except CostaError as error:
                expansion = Expansion(problems=[(Window(), str(error))])
            file = (
                self._folder / f"{_file_prefix(name)}.{digest}.{window.first}.{window.last}.events"
            )
            stored = _pack(expansion)
            with suppress(OSError):  # A full disk costs only speed.
                write_private(file, stored)
                self._delete_old(name)
            return self._remember(name, digest, window, _Packed.parse(stored))

    def _remember(self, name: str, digest: str, window: Window, packed: _Packed) -> _Packed:
        self._recent[name] = [(digest, window, packed), *self._recent[name]][:WINDOWS_KEPT]
        return packed

    def _delete_old(self, name: str) -> None:
        written = {file: file.stat().st_mtime for file in self._folder.glob("*.events")}
        own = [file for file in written if file.name.startswith(_file_prefix(name))]
        surplus = sorted(own, key=written.__getitem__)[:-WINDOWS_KEPT]
        for file, when in written.items():
            if file in surplus or time.time() - when > KEPT_SECONDS:
                file.unlink()


def _file_prefix(name: str) -> str:
    return hashlib.sha256(name.encode()).hexdigest()[:12]


def _digest(data: bytes, owner: Owner) -> str:
    digest = hashlib.sha256(repr((FORMAT, str(owner.zone), owner.emails)).encode())
    digest.update(data)
    return digest.hexdigest()[:24]


def _pack(expansion: Expansion) -> bytes:
    problems = [(days.first, days.last, text) for days, text in expansion.problems]
    rows = (
        f"{event.start.date()}{event.last_day}{sign}{json.dumps(asdict(event), default=str)}"
        for sign, events in (("+", expansion.events), ("-", expansion.cancelled))
        for event in events
    )
    body = "\n".join([json.dumps([problems, expansion.revisions], default=str), *rows]).encode()
    return b"%d\n%s" % (zlib.crc32(body), body)


@lru_cache(maxsize=1024)
def _event(row: bytes, zone: ZoneInfo) -> Event:
    fields = json.loads(row)
    for key in ("start", "end"):
        fields[key] = datetime.fromisoformat(fields[key]).astimezone(zone)
    fields["attendees"] = tuple(Attendee(**person) for person in fields["attendees"])
    return Event(**fields)
