"""One connection, shared by threads, at the newest schema."""

import logging
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock

from costa_bot.errors import CostaError
from costa_bot.state.migrations import MIGRATIONS

log = logging.getLogger(__name__)

_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class Database:
    def __init__(self, file: Path) -> None:
        self._file = file
        self._lock = threading.RLock()
        # Two first starts at once would race to switch the journal mode, which does not wait.
        with FileLock(f"{file}.lock", mode=0o600):
            try:
                self._connect()
            except sqlite3.DatabaseError as error:
                if error.sqlite_errorcode not in _DAMAGED:
                    raise
                self._set_aside()
                self._connect()

    def rows(self, sql: str, *values: object) -> list[Any]:
        with self._lock:
            return self._connection.execute(sql, values).fetchall()

    def value(self, sql: str, *values: object) -> Any:
        """The first column of the first row, or None."""
        rows = self.rows(sql, *values)
        return rows[0][0] if rows else None

    def change(self, sql: str, *values: object) -> int:
        """Returns the number of rows changed."""
        with self._lock:
            return self._connection.execute(sql, values).rowcount

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._lock, self._connection:
            self._connection.execute("BEGIN IMMEDIATE")
            yield

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    def _connect(self) -> None:
        self._file.touch(mode=0o600)
        self._connection = sqlite3.connect(
            self._file, timeout=10, isolation_level=None, check_same_thread=False
        )
        self.rows("PRAGMA journal_mode = WAL")
        self.rows("PRAGMA synchronous = NORMAL")
        self.rows("PRAGMA secure_delete = FAST")
        version = self.value("PRAGMA user_version")
        if version > len(MIGRATIONS):
            raise CostaError(f"{self._file} was written by a newer COSTA. Upgrade COSTA.")
        for number, statements in enumerate(MIGRATIONS[version:], version + 1):
            with self.transaction():
                for statement in (*statements, f"PRAGMA user_version = {number}"):
                    self.change(statement)

    def _set_aside(self) -> None:
        self.close()
        kept = self._file.replace(self._file.with_suffix(".damaged"))
        for suffix in ("-wal", "-shm"):
            Path(f"{self._file}{suffix}").unlink(missing_ok=True)
        log.warning("The state was damaged and is set aside as %s. Chat history starts anew.", kept)
