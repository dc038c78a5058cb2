"""`SearchIndex`: a disposable copy of the root's words, checked against the files at each use."""

import logging
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from filelock import FileLock, Timeout

from costa_bot.errors import CostaError
from costa_bot.root import layout
from costa_bot.root.folder import Root
from costa_bot.root.view import View
from costa_bot.search import tables
from costa_bot.search.finding import Asked, Found, find
from costa_bot.search.freshness import OnProgress, add_pending, catch_up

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

    def __init__(self, folder: Path, *, shares_walk: bool = False) -> None:
        """With `shares_walk`, files count as they were when the view's request first looked."""
        self._file, self._shares_walk = folder / "search.db", shares_walk

    def find(
        self,
        view: View,
        asked: Asked,
        on_progress: OnProgress = _quietly,
        should_stop: Callable[[], bool] = _never,
    ) -> Found:
        """Private files are never indexed, whoever asks."""
        view = view.public

        def look(db: sqlite3.Connection) -> Found:
            # Never committed, so closing the connection takes them out again.
            add_pending(db, view.pending)
            return find(db, view, asked)

        but = None if asked.filters.with_briefs else layout.BRIEFS
        return self._when_fresh(view, look, on_progress, should_stop, but)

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
        but: str | None = None,
    ) -> T:
        root = view.public.root

        def update(db: sqlite3.Connection, files: Root) -> None:
            if not catch_up(db, files, on_progress, should_stop, but):
                raise StillIndexingError

        def attempt() -> T:
            with closing(self._connect()) as db:
                is_new = _prepare(db)
                files = root if self._shares_walk and not is_new else root.afresh()
                files.once(("indexed", self._file, but), lambda: update(db, files))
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


def _prepare(db: sqlite3.Connection) -> bool:
    """True if the index is new, and so empty."""
    # A note that turns private, or is deleted, must not linger in the file's free pages.
    db.execute("PRAGMA secure_delete = ON")
    db.execute("PRAGMA synchronous = NORMAL")
    (version,) = db.execute("PRAGMA user_version").fetchone()
    if version == 0:
        db.executescript(tables.SCHEMA)
    elif version != tables.VERSION:
        raise sqlite3.DatabaseError("another version of COSTA made it")
    return bool(version == 0)
