"""Bringing the index into line with the files."""

import hashlib
import os
import sqlite3
import time
from collections.abc import Callable, Iterator, Mapping
from datetime import date
from zlib import crc32

from costa_bot.errors import CostaError
from costa_bot.root import layout
from costa_bot.root.folder import Root
from costa_bot.root.stamps import SETTLE_NS
from costa_bot.root.zones import is_denied
from costa_bot.search import tables
from costa_bot.search.passages import cut
from costa_bot.sources.formats import is_readable, text_of
from costa_bot.sources.notes import date_of_name, note_date

OnProgress = Callable[[int, int], None]
"""Given the files done, and the files to do."""

BATCH = 500


def catch_up(
    db: sqlite3.Connection, root: Root, on_progress: OnProgress, should_stop: Callable[[], bool]
) -> bool:
    """False if it was stopped. What it had done by then is kept."""
    changed, gone = _differences(db, root)
    with db:
        for path in gone:
            tables.remove(db, path)
        if any(map(root.hides_name, gone)):
            tables.purge(db)
    for done in range(0, len(changed), BATCH):
        on_progress(done, len(changed))
        with db:
            for path in changed[done : done + BATCH]:
                if should_stop():
                    return False
                _read_in(db, root, path)
    return True


def add_pending(db: sqlite3.Connection, pending: Mapping[str, bytes | None], today: date) -> None:
    """A turn's unsaved writes, for the caller to roll back."""
    for path, data in pending.items():
        if data is None:
            tables.remove(db, path)
        elif is_readable(path):
            named = date_of_name(path)
            tables.put(db, path, cut(text_of(data, path), named or today, running=not named))


def _differences(db: sqlite3.Connection, root: Root) -> tuple[list[str], list[str]]:
    """The files to read, and those to forget. This is most of what a search costs."""
    unseen = {stamp for (stamp,) in db.execute("SELECT stamp FROM files WHERE stamp NOTNULL")}
    changed = []
    for path, stamp in _stamps(root):
        if stamp in unseen:
            unseen.remove(stamp)
        else:
            changed.append(path)
    outdated = {
        path
        for stamp in (None, *unseen)
        for (path,) in db.execute("SELECT path FROM files WHERE stamp IS ?", (stamp,))
    }
    return sorted(changed), sorted(outdated.difference(changed))


def _stamps(root: Root) -> Iterator[tuple[str, int]]:
    for folder in ("", layout.PERSONAL) if root.config.personal_agents else ("",):
        base = f"{root.locate(folder).parent.parent if folder else root.path}/"
        for path in root.walk(folder):
            try:
                yield path, _stamp(path, os.lstat(base + (path[2:] if folder else path)))
            except OSError:
                continue


def _stamp(path: str, status: os.stat_result) -> int:
    # Unlike that of a string, the hash of numbers is the same in every process.
    times = (status.st_mtime_ns, status.st_ctime_ns)
    return hash((crc32(path.encode()), times, status.st_size, status.st_ino))


def _read_in(db: sqlite3.Connection, root: Root, path: str) -> None:
    try:
        status = root.locate(path).lstat()
    except OSError:
        tables.remove(db, path)
        return
    # A file this young could change again under the same stamp, so the next search reads it too.
    settled = abs(time.time_ns() - status.st_ctime_ns) > SETTLE_NS
    stamp = _stamp(path, status) if settled else None
    known = db.execute("SELECT digest FROM files WHERE path = ?", (path,)).fetchone()
    try:
        data = _contents(root, path)
        named = date_of_name(path)
        day = named or note_date(root, path)
        digest = hashlib.sha256(data + day.isoformat().encode()).digest()[:16]
        if known == (digest,):
            db.execute("UPDATE files SET stamp = ? WHERE path = ?", (stamp, path))
        else:
            passages = cut(text_of(data, path), day, running=not named)
            tables.put(db, path, passages, stamp=stamp, digest=digest)
    except CostaError as error:
        tables.put(db, path, (), stamp=stamp, skipped=str(error))
        if known and known[0] and is_denied(root, path):
            tables.purge(db)


def _contents(root: Root, path: str) -> bytes:
    if root.locate(path).is_symlink():
        raise CostaError(f"{path} is a link. What it leads to is searched under its own name.")
    if not is_readable(path):
        raise CostaError(f"{path} is not a kind of file that COSTA reads.")
    data = root.read_bytes(path) or b""
    if root.marks_private(path):
        raise CostaError(f"{path} is marked private.")
    return data
