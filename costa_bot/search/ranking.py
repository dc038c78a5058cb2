"""Which passages answer a question best."""

import sqlite3
from collections.abc import Iterator, Mapping, Sequence

from costa_bot.search.query import any_of

CANDIDATES = 400


def ranked(
    db: sqlite3.Connection, terms: Sequence[str], condition: str, values: Mapping[str, object]
) -> Iterator[tuple[int, float]]:
    """Passages' ids and scores, best first."""
    narrowing = f"CROSS JOIN passages ON passages.id = words.rowid AND {condition}"
    yield from db.execute(
        f"SELECT words.rowid, -bm25(words) AS score FROM words {narrowing if condition else ''}"
        f" WHERE words MATCH :terms ORDER BY score DESC LIMIT {CANDIDATES}",
        {**values, "terms": any_of(terms)},
    ).fetchall()
