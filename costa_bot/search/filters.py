"""Narrowing a search to a person, a place or a span of days."""

import sqlite3
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache

from costa_bot.root.globs import escape, matcher
from costa_bot.root.view import Reach, everywhere
from costa_bot.search.query import any_of


@dataclass(frozen=True)
class Filters:
    names: Sequence[str] = ()
    """A person's names. A passage must hold one, or be in one of their `files`."""
    files: Collection[str] = ()
    path: str = ""
    """A folder, a file or a glob."""
    since: date | None = None
    until: date | None = None

    def sql(self, db: sqlite3.Connection, reach: Reach) -> tuple[str, dict[str, object]]:
        """A condition on `passages`, empty if all pass, and its values."""
        conditions = []
        if self.since or self.until:
            conditions.append("day BETWEEN :since AND :until")
        if self.path or reach is not everywhere:
            is_inside = matcher((self.path or "**", escape(self.path)))
            db.create_function("wanted", 1, cache(lambda path: is_inside(path) and reach(path)))
            conditions.append("wanted((SELECT path FROM files WHERE id = file))")
        if self.names:
            db.create_function("theirs", 1, frozenset(self.files).__contains__)
            conditions.append(
                "(+passages.id IN (SELECT rowid FROM words WHERE words MATCH :names)"
                " OR theirs((SELECT path FROM files WHERE id = file)))"
            )
        return " AND ".join(conditions), {
            "since": (self.since or date.min).toordinal(),
            "until": (self.until or date.max).toordinal(),
            "names": any_of(self.names),
        }
