"""The index's tables, and putting a file into them or taking it out."""

import re
import sqlite3
import unicodedata
from collections.abc import Iterable
from datetime import date

from costa_bot.notes.copies import as_named, original_of
from costa_bot.root import layout
from costa_bot.search.passages import Passage
from costa_bot.search.words import spaced, with_spellings

# Raise the first number when the tables, or how text is cut or folded, change: the index rebuilds.
VERSION = 4_000 + int(unicodedata.unidata_version.partition(".")[0])

# Passages of notes, of secondary files and of briefs each have a range of ids to themselves, so
# that FTS5 can skip a range at no cost.
_RANGE = 1 << 40
FIRST_SECONDARY, _FIRST_BRIEF = _RANGE, 2 * _RANGE
NOTES, SECONDARY = f"< {FIRST_SECONDARY}", f">= {FIRST_SECONDARY}"
SECONDARY_BUT_BRIEFS = f"BETWEEN {FIRST_SECONDARY} AND {_FIRST_BRIEF - 1}"

# A passage has one id in `passages`, `texts` and `words`, and a file's ids are consecutive.
# `passages` is kept narrow because a filtered search reads it for every match.
SCHEMA = f"""
PRAGMA page_size = 16384;
BEGIN;
CREATE TABLE files (
    id INTEGER PRIMARY KEY, path TEXT NOT NULL UNIQUE, stamp INTEGER, digest BLOB, skipped TEXT,
    has_identity INTEGER NOT NULL, folder TEXT NOT NULL
);
CREATE INDEX files_with_identity ON files (path) WHERE has_identity;
CREATE INDEX files_by_folder ON files (folder);
-- While a folder's names and stamps have this digest, its files need not be compared one by one.
CREATE TABLE current_folders (path TEXT PRIMARY KEY, digest BLOB NOT NULL);
CREATE TABLE passages (id INTEGER PRIMARY KEY, file INTEGER NOT NULL, day INTEGER);
CREATE INDEX passages_by_file ON passages (file);
CREATE TABLE texts (id INTEGER PRIMARY KEY, start_line, end_line, about, text);
CREATE VIRTUAL TABLE words USING fts5(
    text, about, content = '', tokenize = 'porter unicode61 remove_diacritics 2'
);
CREATE VIRTUAL TABLE vocabulary USING fts5vocab(words, 'row');
-- Merging less often makes the first build quicker, and costs a search little.
INSERT INTO words (words, rank) VALUES ('automerge', 16);
PRAGMA user_version = {VERSION};
COMMIT;
"""

_MONTHS = """january february march april may june july august september october november
    december""".split()  # noqa: SIM905

_SECONDARY = re.compile(
    rf"^{layout.BRIEFS}/|\.ics$|/agent\.json$|^{layout.AGENTS}/index\.md$"
    r"|(?:^|/)_?(?:bak|backups?)/|[ ._(-](?:bak|backup|copy)(?: \d+)?\)?\.\w+$",
    re.IGNORECASE,
)


def is_secondary(path: str) -> bool:
    """A calendar, an agent's description, or what repeats a note, as a brief or a backup does."""
    return bool(_SECONDARY.search(path) or original_of(path, [as_named(path)]))


def put(
    db: sqlite3.Connection,
    path: str,
    passages: Iterable[Passage],
    *,
    stamp: int | None = None,
    digest: bytes | None = None,
    skipped: str | None = None,
    has_identity: bool = False,
) -> None:
    remove(db, path)
    file = db.execute(
        "INSERT INTO files VALUES (NULL, ?, ?, ?, ?, ?, ?)",
        (path, stamp, digest, skipped, has_identity, path.rpartition("/")[0]),
    ).lastrowid
    name = path.rpartition(".")[0] or path
    first = _first_id(path)
    (last,) = db.execute(
        "SELECT ifnull(max(id), :first) FROM passages WHERE id >= :first AND id < :stop",
        {"first": first, "stop": first + _RANGE},
    ).fetchone()
    rows = [
        (id, each, f"{name} {each.heading} {_in_words(each.day)}")
        for id, each in enumerate(passages, last + 1)
    ]
    db.executemany(
        "INSERT INTO passages VALUES (?, ?, ?)",
        ((id, file, each.day and each.day.toordinal()) for id, each, _ in rows),
    )
    db.executemany(
        "INSERT INTO texts VALUES (?, ?, ?, ?, ?)",
        ((id, each.start_line, each.end_line, about, each.text) for id, each, about in rows),
    )
    db.executemany(
        "INSERT INTO words (rowid, text, about) VALUES (?, ?, ?)",
        ((id, _indexed(each.text), _indexed(about)) for id, each, about in rows),
    )


def remove(db: sqlite3.Connection, path: str) -> None:
    for (file,) in db.execute("SELECT id FROM files WHERE path = ?", (path,)).fetchall():
        rows = db.execute(
            "SELECT id, text, about FROM passages JOIN texts USING (id) WHERE file = ?", (file,)
        )
        # `words` keeps no text, so it must be told what it is to forget.
        db.executemany(
            "INSERT INTO words (words, rowid, text, about) VALUES ('delete', ?, ?, ?)",
            ((id, _indexed(text), _indexed(about)) for id, text, about in rows),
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


def _first_id(path: str) -> int:
    if layout.is_under(path, layout.BRIEFS):
        return _FIRST_BRIEF
    return FIRST_SECONDARY if is_secondary(path) else 0


def _indexed(text: str) -> str:
    return spaced(with_spellings(text))


def _in_words(day: date | None) -> str:
    return f"{_MONTHS[day.month - 1]} {day.year}" if day else ""
