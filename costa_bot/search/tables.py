"""The index's tables, and putting a file into them or taking it out."""

import sqlite3
import unicodedata
from collections.abc import Iterable
from datetime import date

from costa_bot.search.passages import Passage
from costa_bot.search.words import spaced

# Raise the first number when the tables, or how text is cut or folded, change: the index rebuilds.
VERSION = 1_000 + int(unicodedata.unidata_version.partition(".")[0])

# A passage has one id in `passages`, `texts` and `words`, and a file's ids are consecutive.
# `passages` is kept narrow because a filtered search reads it for every match.
SCHEMA = f"""
PRAGMA page_size = 16384;
BEGIN;
CREATE TABLE files (
    id INTEGER PRIMARY KEY, path TEXT NOT NULL UNIQUE, stamp INTEGER, digest BLOB, skipped TEXT
);
CREATE INDEX files_by_stamp ON files (stamp);
CREATE TABLE passages (id INTEGER PRIMARY KEY, file INTEGER NOT NULL, day INTEGER NOT NULL);
CREATE INDEX passages_by_file ON passages (file);
CREATE TABLE texts (id INTEGER PRIMARY KEY, start_line, end_line, about, text);
CREATE VIRTUAL TABLE words USING fts5(
    text, about, content = '', tokenize = 'porter unicode61 remove_diacritics 2'
);
-- Merging less often makes the first build quicker, and costs a search little.
INSERT INTO words (words, rank) VALUES ('automerge', 16);
PRAGMA user_version = {VERSION};
COMMIT;
"""

_MONTHS = """january february march april may june july august september october november
    december""".split()  # noqa: SIM905


def put(
    db: sqlite3.Connection,
    path: str,
    passages: Iterable[Passage],
    *,
    stamp: int | None = None,
    digest: bytes | None = None,
    skipped: str | None = None,
) -> None:
    remove(db, path)
    file = db.execute(
        "INSERT INTO files VALUES (NULL, ?, ?, ?, ?)", (path, stamp, digest, skipped)
    ).lastrowid
    name = path.rpartition(".")[0] or path
    (last,) = db.execute("SELECT ifnull(max(id), 0) FROM passages").fetchone()
    rows = [
        (id, each, f"{name} {each.heading} {_in_words(each.day)}")
        for id, each in enumerate(passages, last + 1)
    ]
    db.executemany(
        "INSERT INTO passages VALUES (?, ?, ?)",
        ((id, file, each.day.toordinal()) for id, each, _ in rows),
    )
    db.executemany(
        "INSERT INTO texts VALUES (?, ?, ?, ?, ?)",
        ((id, each.start_line, each.end_line, about, each.text) for id, each, about in rows),
    )
    db.executemany(
        "INSERT INTO words (rowid, text, about) VALUES (?, ?, ?)",
        ((id, spaced(each.text), spaced(about)) for id, each, about in rows),
    )


def remove(db: sqlite3.Connection, path: str) -> None:
    for (file,) in db.execute("SELECT id FROM files WHERE path = ?", (path,)).fetchall():
        rows = db.execute(
            "SELECT id, text, about FROM passages JOIN texts USING (id) WHERE file = ?", (file,)
        )
        # `words` keeps no text, so it must be told what it is to forget.
        db.executemany(
            "INSERT INTO words (words, rowid, text, about) VALUES ('delete', ?, ?, ?)",
            ((id, spaced(text), spaced(about)) for id, text, about in rows),
        )
        db.execute(
            "DELETE FROM texts WHERE id IN (SELECT id FROM passages WHERE file = ?)", (file,)
        )
        db.execute("DELETE FROM passages WHERE file = ?", (file,))
        db.execute("DELETE FROM files WHERE id = ?", (file,))


def digest_of(db: sqlite3.Connection, path: str) -> bytes | None:
    """None unless the file's words are in the index."""
    rows = db.execute("SELECT digest FROM files WHERE path = ?", (path,))
    return next((digest for (digest,) in rows), None)


def purge(db: sqlite3.Connection) -> None:
    """FTS5 only marks words as deleted. This rewrites it without them."""
    db.execute("INSERT INTO words (words) VALUES ('optimize')")


def _in_words(day: date) -> str:
    return f"{_MONTHS[day.month - 1]} {day.year}"
