"""One connection, shared by threads, at the newest schema. A lost or bad file is replaced."""

import logging
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock

from costa_bot.errors import CostaError
from costa_bot.state.migrations import MIGRATIONS

log = logging.getLogger(__name__)

_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_UNWRITABLE = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)
_KEPT_ON_DELETION = ("inbox", "marks")
"""The tables carried over if the file is deleted while open, so no waiting message is lost."""


class StateUnwritableError(CostaError, sqlite3.OperationalError):
    def __init__(self, file: Path) -> None:
        super().__init__(
            f"COSTA cannot write to {file.parent}: the disk is full or failing. "
            "Free some space, then try again."
        )


class Database:
    def __init__(self, file: Path) -> None:
        self._file = file
        self._lock = threading.RLock()
        with self._explaining_disk_errors(), self._opening_lock():
            self._open()

    def rows(self, sql: str, *values: object) -> list[Any]:
        return self._execute(sql, values)[0]

    def value(self, sql: str, *values: object) -> Any:
        """The first column of the first row, or None."""
        rows = self.rows(sql, *values)
        return rows[0][0] if rows else None

    def change(self, sql: str, *values: object) -> int:
        """Returns the number of rows changed."""
        return self._execute(sql, values)[1]

    @contextmanager
    def transaction(self) -> Iterator[None]:
        # Not `with connection`, as the connection may be replaced on the way.
        with self._lock:
            self.change("BEGIN IMMEDIATE")
            try:
                yield
                with self._explaining_disk_errors():
                    self._connection.commit()
            finally:
                self._connection.rollback()

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    def _execute(self, sql: str, values: Sequence[object]) -> tuple[list[Any], int]:
        """The rows, and how many changed. A file that is gone or damaged is replaced first.

        Damage shows only when its page is read, and a full check would slow each start.
        """
        with self._lock, self._explaining_disk_errors():
            if self._has_moved():
                self._start_new_file()
            try:
                cursor = self._connection.execute(sql, values)
                return cursor.fetchall(), cursor.rowcount
            except sqlite3.DatabaseError as error:
                if not _is_damage(error):
                    raise
            self._start_new_file()
            cursor = self._connection.execute(sql, values)
            return cursor.fetchall(), cursor.rowcount

    @contextmanager
    def _explaining_disk_errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.OperationalError as error:
            if getattr(error, "sqlite_errorcode", 0) & 0xFF in _UNWRITABLE:
                raise StateUnwritableError(self._file) from error
            raise

    def _has_moved(self) -> bool:
        try:
            return self._file.stat().st_ino != self._inode
        except FileNotFoundError:
            return True

    def _opening_lock(self) -> FileLock:
        """Without it, two first starts at once would race to switch the journal mode."""
        for folder in reversed(self._file.parents):
            if not folder.exists():
                folder.mkdir(mode=0o700, exist_ok=True)
        return FileLock(f"{self._file}.lock", mode=0o600)

    def _start_new_file(self) -> None:
        """Switches to a new file, with what can still be read of the old one."""
        with self._opening_lock():
            old, has_moved = self._connection, self._has_moved()
            if not has_moved:
                self._set_aside()
            self._open()
            new = self._connection
            listed = new.execute("SELECT tbl_name FROM sqlite_master WHERE type = 'table'")
            with closing(old):
                for table in _KEPT_ON_DELETION if has_moved else [name for (name,) in listed]:
                    _copy(table, old, new)

    def _open(self) -> None:
        try:
            self._connect()
        except sqlite3.DatabaseError as error:
            if not _is_damage(error):
                raise
            self.close()
            self._set_aside()
            self._connect()

    def _connect(self) -> None:
        if not self._file.exists():
            for suffix in ("-wal", "-shm"):
                Path(f"{self._file}{suffix}").unlink(missing_ok=True)
        self._file.touch(mode=0o600)
        self._inode = self._file.stat().st_ino
        self._connection = connection = sqlite3.connect(
            self._file, timeout=10, isolation_level=None, check_same_thread=False
        )
        for setting in ("journal_mode = WAL", "synchronous = NORMAL", "secure_delete = FAST"):
            connection.execute(f"PRAGMA {setting}").fetchall()
        [(version,)] = connection.execute("PRAGMA user_version")
        if version > len(MIGRATIONS):
            raise CostaError(f"{self._file} was written by a newer COSTA. Upgrade COSTA.")
        for number, statements in enumerate(MIGRATIONS[version:], version + 1):
            with connection:
                for sql in ("BEGIN IMMEDIATE", *statements, f"PRAGMA user_version = {number}"):
                    connection.execute(sql)

    def _set_aside(self) -> None:
        kept = self._file.replace(self._file.with_suffix(".damaged"))
        log.warning("The state was damaged and is set aside as %s. Chat history may be lost.", kept)


def _is_damage(error: sqlite3.DatabaseError) -> bool:
    """The low byte of an extended code is its kind. Python's own errors have no code."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGED


def _copy(table: str, old: sqlite3.Connection, new: sqlite3.Connection) -> None:
    """Copies a table, as far as the first row that cannot be read."""
    with new, suppress(sqlite3.DatabaseError):
        rows = old.execute(f"SELECT * FROM {table}")
        places = ", ".join("?" * len(rows.description))
        new.execute("BEGIN IMMEDIATE")
        new.executemany(f"INSERT OR IGNORE INTO {table} VALUES ({places})", rows)
