"""Bringing the index into line with the files."""

import hashlib
import os
import sqlite3
import stat
import time
from array import array
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from itertools import takewhile

from costa_bot.errors import CostaError
from costa_bot.formats import is_readable, text_of
from costa_bot.notes.dating import date_of_name
from costa_bot.notes.identity import NO_IDENTITY, identity_of
from costa_bot.root import front_matter, layout
from costa_bot.root.folder import Root
from costa_bot.root.stamps import stamp_of, stamps_in
from costa_bot.root.starter import is_unfilled
from costa_bot.search import tables
from costa_bot.search.passages import cut

OnProgress = Callable[[int, int], None]
"""Given the files done, and the files to do."""

BATCH = 500


def catch_up(
    db: sqlite3.Connection,
    root: Root,
    on_progress: OnProgress,
    should_stop: Callable[[], bool],
    but: str | None = None,
) -> bool:
    """Indexes what has changed. False if it was stopped, and what it did by then is kept.

    `but` is a folder to leave as it is.
    """
    with db:
        changed, gone = _differences(db, root, but)
        for path in gone:
            tables.remove(db, path)
        if any(map(root.hides_name, gone)):
            tables.purge(db)
    for done in range(0, len(changed), BATCH):
        on_progress(done, len(changed))
        with db:
            batch = takewhile(lambda path: not should_stop(), changed[done : done + BATCH])
            turned_private = [_read_in(db, root, path) for path in batch]
            if any(turned_private):
                tables.purge(db)
        if should_stop():
            return False
    return True


def add_pending(db: sqlite3.Connection, pending: Mapping[str, bytes | None]) -> None:
    """A turn's unsaved writes, for the caller to roll back."""
    for path, data in pending.items():
        tables.remove(db, path)
        if data is not None and _is_searchable(path):
            with suppress(CostaError):
                _put(db, path, data)


def _differences(
    db: sqlite3.Connection, root: Root, but: str | None
) -> tuple[list[str], list[str]]:
    """The files to read, and those to forget. A folder with none of either is marked as current."""
    changed, gone = list[str](), list[str]()
    current = dict(db.execute("SELECT path, digest FROM current_folders"))
    for folder, (paths, stamps) in _folders(db, root, but).items():
        digest = hashlib.sha256("\0".join(paths).encode() + array("q", stamps)).digest()
        if digest == current.get(folder):
            continue
        held = dict(db.execute("SELECT path, stamp FROM files WHERE folder = ?", (folder,)))
        new = [path for path, s in zip(paths, stamps, strict=True) if held.pop(path, None) != s]
        changed += new
        gone += held
        if new or held:
            db.execute("DELETE FROM current_folders WHERE path = ?", (folder,))
        elif paths:
            db.execute("REPLACE INTO current_folders VALUES (?, ?)", (folder, digest))
    return sorted(changed), sorted(gone)


def _folders(
    db: sqlite3.Connection, root: Root, but: str | None
) -> dict[str, tuple[Sequence[str], Sequence[int]]]:
    """Each folder's files and their stamps. One that is only in the index has none."""
    folders: dict[str, tuple[Sequence[str], Sequence[int]]] = {
        folder: ((), ())
        for (folder,) in db.execute("SELECT DISTINCT folder FROM files")
        if not (but and layout.is_under(f"{folder}/", but))
    }
    for top in ("", layout.PERSONAL) if root.config.personal_agents else ("",):
        for each in root.stamped(top, but):
            paths, stamps = each.files, each.stamps
            if each.links:
                paths = [*paths, *each.links]
                stamps = [*stamps, *stamps_in(root.where(each.folder), each.links)]
            folders[each.folder] = paths, stamps
    return folders


def _read_in(db: sqlite3.Connection, root: Root, path: str) -> bool:
    """Indexes one file. True if the index held words of it that are private now."""
    now = time.time_ns()
    try:
        status = root.locate(path).lstat()
    except OSError:
        tables.remove(db, path)
        return False
    # A young file could change again under the same stamp, so the next search reads it too.
    stamp = stamp_of(status, now) or None
    known = tables.digest_of(db, path)
    try:
        data = _contents(root, path, status)
        digest = hashlib.sha256(data).digest()[:16]
        if digest == known:
            db.execute("UPDATE files SET stamp = ? WHERE path = ?", (stamp, path))
        else:
            _put(db, path, data, stamp, digest)
    except CostaError as error:
        tables.put(db, path, (), stamp=stamp, skipped=str(error))
        return known is not None and root.marks_private(path)
    return False


def _put(
    db: sqlite3.Connection,
    path: str,
    data: bytes,
    stamp: int | None = None,
    digest: bytes | None = None,
) -> None:
    text = text_of(data, path)
    # A note that is named for a day is nobody's page, and parsing front matter is slow.
    is_named = not date_of_name(path) and identity_of(front_matter.parse(text)) is not NO_IDENTITY
    is_blank = layout.steers(path) and is_unfilled(front_matter.parse(text).body)
    passages = () if is_blank else cut(text, path)
    tables.put(db, path, passages, stamp=stamp, digest=digest, has_identity=is_named)


def _contents(root: Root, path: str, status: os.stat_result) -> bytes:
    if stat.S_ISLNK(status.st_mode):
        raise CostaError(f"{path} is a link. What it leads to is searched under its own name.")
    if not _is_searchable(path):
        raise CostaError(f"{path} is not a kind of file that COSTA reads.")
    data = root.read_bytes(path) or b""
    if front_matter.bytes_mark_private(data):
        raise CostaError(f"{path} is marked private.")
    return data


def _is_searchable(path: str) -> bool:
    """The catalog has endings of its own, such as .mdc and agent.json."""
    return is_readable(path) or (
        layout.steers_in_any_scope(path) and path.endswith((".mdc", ".json", ".cursorrules"))
    )
