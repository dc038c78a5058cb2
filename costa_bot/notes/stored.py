"""What was read of each note, in the state folder, so that a new process need not read it again."""

import logging
import sqlite3
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from datetime import date
from functools import cache, cached_property
from pathlib import Path
from typing import Annotated, Generic, TypeVar
from zlib import crc32

from pydantic import AfterValidator, TypeAdapter

log = logging.getLogger(__name__)

T = TypeVar("T")

# Values that many notes repeat. However many are loaded, each is in memory once.
SharedText = Annotated[str, AfterValidator(sys.intern)]
SharedDay = Annotated[date, AfterValidator(cache(lambda day: day))]

_PARSERS = ("dates", "formats", "notes", "root")
_WAIT_SECONDS = 1


class Stored(Generic[T]):
    """Values by path, each with its file's stamp. It is only a cache, so a fault is no error."""

    def __init__(self, file: Path, kind: type[T]) -> None:
        self.file, self._kind = file, kind

    def load(self, take: Callable[[int, T], None]) -> None:
        def read(db: sqlite3.Connection) -> None:
            for stamp, data in db.execute("SELECT stamp, data FROM notes"):
                with suppress(ValueError):
                    take(stamp, self._adapter.validate_json(data))

        self._using(read)

    def change(self, put: Iterable[tuple[str, int, T]], keep: Callable[[str, int], bool]) -> None:
        """Erases all but those to keep, and adds these."""

        def rows() -> Iterator[tuple[str, int, bytes]]:
            for path, stamp, value in put:
                with suppress(ValueError):  # Half an emoji is no JSON.
                    yield path, stamp, self._adapter.dump_json(value, exclude_defaults=True)

        def write(db: sqlite3.Connection) -> None:
            held = db.execute("SELECT path, stamp FROM notes INDEXED BY stamps")
            outdated = [(path,) for path, stamp in held if not keep(path, stamp)]
            db.executemany("DELETE FROM notes WHERE path = ?", outdated)
            db.executemany("INSERT OR REPLACE INTO notes VALUES (?, ?, ?)", rows())

        self._using(write)

    @cached_property
    def _adapter(self) -> TypeAdapter[T]:
        return TypeAdapter(self._kind)

    def _using(self, use: Callable[[sqlite3.Connection], None]) -> None:
        try:
            self.file.touch(mode=0o600)
            with closing(sqlite3.connect(self.file, timeout=_WAIT_SECONDS)) as db, db:
                _prepare(db)
                use(db)
        except (sqlite3.Error, OSError) as error:
            log.info("%s cannot be used, so it starts again: %s", self.file, error)
            # Also when it is only busy: it may hold words that were to be erased.
            for suffix in ("", "-journal"):
                with suppress(OSError):
                    Path(f"{self.file}{suffix}").unlink()


def _prepare(db: sqlite3.Connection) -> None:
    # A note that turns private, or is deleted, must not linger in the file's free pages.
    db.execute("PRAGMA secure_delete = ON")
    db.execute("PRAGMA synchronous = NORMAL")
    if db.execute("PRAGMA user_version").fetchone() != (_version(),):
        db.executescript(f"""
            BEGIN IMMEDIATE;
            DROP TABLE IF EXISTS notes;
            CREATE TABLE notes (path TEXT PRIMARY KEY, stamp INTEGER NOT NULL, data BLOB NOT NULL);
            CREATE INDEX stamps ON notes (path, stamp);
            PRAGMA user_version = {_version()};
            COMMIT;
        """)


@cache
def _version() -> int:
    """Of the code that reads notes, so that nobody has to remember to raise a number."""
    package, digest = Path(__file__).parents[1], crc32(sys.version.encode())
    for file in sorted(file for room in _PARSERS for file in (package / room).glob("*.py")):
        digest = crc32(file.read_bytes(), digest)
    return digest >> 1
