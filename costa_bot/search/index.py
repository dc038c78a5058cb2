"""`SearchIndex`: a disposable copy of the root's words, checked against the files at each use."""

import logging
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import date, datetime
from itertools import islice
from pathlib import Path
from typing import TypeVar

from filelock import FileLock, Timeout

from costa_bot.errors import CostaError
from costa_bot.root.view import View
from costa_bot.search import tables
from costa_bot.search.filters import Filters
from costa_bot.search.freshness import OnProgress, add_pending, catch_up
from costa_bot.search.hits import Hit, snippet_of
from costa_bot.search.query import Query
from costa_bot.search.ranking import ranked

log = logging.getLogger(__name__)

T = TypeVar("T")

# The disk's fault or a neighbour's, which starting again would not mend.
_NOT_DAMAGE = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_BUSY, sqlite3.SQLITE_NOMEM)


class StillIndexingError(CostaError):
    def __init__(self) -> None:
        super().__init__("The search index is still being built. Try again in a moment.")


def _quietly(done: int, total: int) -> None:
    pass


def _never() -> bool:
    return False


class SearchIndex:
    """Every method blocks, so call it from a thread. Threads and processes take turns."""

    def __init__(self, folder: Path) -> None:
        self._file = folder / "search.db"

    def search(
        self,
        view: View,
        query: str,
        *,
        limit: int = 5,
        person: str = "",
        path: str = "",
        since: date | None = None,
        until: date | None = None,
        on_progress: OnProgress = _quietly,
        should_stop: Callable[[], bool] = _never,
    ) -> list[Hit]:
        """The best passages, best first. Private files are never indexed, whoever asks."""
        view = view.public
        filters = Filters(person, path, since, until)

        def find(db: sqlite3.Connection) -> list[Hit]:
            # Never committed, so closing the connection takes them out again.
            add_pending(db, view.pending, datetime.now(view.root.config.zone).date())
            return list(islice(_hits(db, view, Query.parse(query), filters, limit), limit))

        return self._when_fresh(view, find, on_progress, should_stop)

    def refresh(
        self,
        view: View,
        on_progress: OnProgress = _quietly,
        should_stop: Callable[[], bool] = _never,
    ) -> None:
        """Does now what the next search would have to. If stopped, it keeps what it has done."""
        with suppress(StillIndexingError):
            self._when_fresh(view, lambda db: None, on_progress, should_stop)

    def skipped(self, view: View) -> list[tuple[str, str]]:
        """Each file that cannot be searched, and why. Private files are not named."""
        sql = "SELECT path, skipped FROM files WHERE skipped NOTNULL ORDER BY path"
        rows = self._when_fresh(view, lambda db: db.execute(sql).fetchall(), _quietly, _never)
        return [(path, reason) for path, reason in rows if view.shows(path)]

    def _when_fresh(
        self,
        view: View,
        use: Callable[[sqlite3.Connection], T],
        on_progress: OnProgress,
        should_stop: Callable[[], bool],
    ) -> T:
        def attempt() -> T:
            with closing(self._connect()) as db:
                _prepare(db)
                if not catch_up(db, view.public.root, on_progress, should_stop):
                    raise StillIndexingError
                return use(db)

        with self._turn(should_stop):
            try:
                return self._rebuilding_if_damaged(attempt)
            except sqlite3.OperationalError as error:
                raise CostaError(
                    f"The search index {self._file} cannot be used: {error}. "
                    "Check that its disk has room and can be written to."
                ) from None

    def _rebuilding_if_damaged(self, attempt: Callable[[], T]) -> T:
        try:
            return attempt()
        except sqlite3.DatabaseError as error:
            if getattr(error, "sqlite_errorcode", 0) & 0xFF in _NOT_DAMAGE:
                raise
            log.info("Rebuilding the search index: %s", error)
        for suffix in ("", "-journal"):
            Path(f"{self._file}{suffix}").unlink(missing_ok=True)
        return attempt()

    @contextmanager
    def _turn(self, should_stop: Callable[[], bool]) -> Iterator[None]:
        lock = FileLock(f"{self._file}.lock", mode=0o600)
        while not lock.is_locked:
            try:
                lock.acquire(timeout=0.1, poll_interval=0.01)
            except Timeout:
                if should_stop():
                    raise StillIndexingError from None
        try:
            yield
        finally:
            lock.release()

    def _connect(self) -> sqlite3.Connection:
        self._file.touch(mode=0o600)
        return sqlite3.connect(self._file)


def _prepare(db: sqlite3.Connection) -> None:
    # A note that turns private, or is deleted, must not linger in the file's free pages.
    db.execute("PRAGMA secure_delete = ON")
    db.execute("PRAGMA synchronous = NORMAL")
    (version,) = db.execute("PRAGMA user_version").fetchone()
    if version == 0:
        db.executescript(tables.SCHEMA)
    elif version != tables.VERSION:
        raise sqlite3.DatabaseError("another version of COSTA made it")


def _hits(
    db: sqlite3.Connection, view: View, query: Query, filters: Filters, wanted: int
) -> Iterator[Hit]:
    for id, score in ranked(db, query, filters.condition(db, view), wanted):
        row = db.execute(
            "SELECT path, day, start_line, end_line, text FROM passages JOIN texts USING (id)"
            " JOIN files ON files.id = file WHERE passages.id = ?",
            (id,),
        ).fetchone()
        if row is None:
            raise sqlite3.DatabaseError("a passage has lost its text")
        path, day, start, end, text = row
        if view.uses(path):
            snippet = snippet_of(text, query.terms)
            yield Hit(path, date.fromordinal(day), start, end, score, snippet, text)
