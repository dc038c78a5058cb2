"""How well passages answer a question.

FTS5's BM25 picks candidates. Each is then scored with its neighbours, because a talk names its
subject once and goes on about "it", and by its best line, because a note says one thing a line.
"""

import json
import math
import re
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache, cached_property, partial
from itertools import compress, pairwise

from costa_bot.search.filters import Condition
from costa_bot.search.query import Query, any_of
from costa_bot.search.tables import FIRST_SECONDARY, NOTES
from costa_bot.search.words import keywords

CANDIDATES = 50
MATCHES_TO_SCORE = 5_000
"""Past this many, commoner words still count in a score but no longer bring in candidates."""

# docs/performance.md says how these were chosen.
_NEIGHBOURS, _NEIGHBOURS_WEIGHT = 3, 0.8
_FADE = 0.7
"""What is left of a term's strength with each passage of distance."""
_SECONDARY_KEEPS = 0.5
_EVERYWHERE = 0.4
_ITEM = re.compile(r"\s*[-*+] ")


@dataclass(eq=False)
class Candidate:
    id: int
    path: str
    day: date | None
    start_line: int
    end_line: int
    text: str
    file: range
    """The ids of all its file's passages."""
    query: Query
    """What found it."""
    score: float = 0
    repeats: int = 0

    @property
    def is_secondary(self) -> bool:
        return self.id >= FIRST_SECONDARY

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(keywords(self.text))

    @cached_property
    def terms_by_line(self) -> list[set[str]]:
        return list(map(self.query.terms_in, self.text.split("\n")))

    @cached_property
    def matching_items(self) -> tuple[str, ...] | None:
        """Its lines that match, if each is an item of a list with nothing indented below it."""
        lines = self.text.split("\n")
        found = list(compress(pairwise([*lines, ""]), self.terms_by_line))
        if not all(_ITEM.match(line) and _indent(below) <= _indent(line) for line, below in found):
            return None
        return tuple(line.strip() for line, _ in found)

    def within(self, reach: int) -> range:
        return range(
            max(self.id - reach, self.file.start), min(self.id + reach + 1, self.file.stop)
        )


def scored(
    db: sqlite3.Connection,
    query: Query,
    condition: Condition,
    how_many: int,
    *,
    newest: bool = False,
) -> list[Candidate]:
    """The best `how_many` passages of notes, or the `newest`, and as many of secondary files."""
    (total,) = db.execute("SELECT count(*) FROM passages").fetchone()
    count = cache(partial(holders, db))
    held = {term: n for term in query.terms if (n := count(query.match(term)))}
    for telling in _terms_to_try(held, total):
        for match in _matches(query, telling, held, how_many):
            candidates = _candidates(db, query, match, condition, how_many, NOTES, newest)
            if len(candidates) == how_many:
                break
        if candidates:
            break
    candidates += _candidates(db, query, match, condition, how_many, condition.secondary, newest)
    around = json.dumps(sorted({id for each in candidates for id in each.within(_NEIGHBOURS)}))
    weights = {term: math.log(1 + _odds(total, n)) for term, n in held.items()}
    for term in telling:
        forms = (any_of([form]) for form in (term, *query.forms.get(term, ())))
        strength = _strengths(db, {form: _odds(total, count(form)) for form in forms}, around)
        for each in candidates:
            each.score += weights[term] * _evidence(each, strength)
    for each in candidates:
        lines = each.terms_by_line
        each.score += max(sum(weights.get(term, 0) for term in sorted(line)) for line in lines)
        each.score *= _SECONDARY_KEEPS if each.is_secondary else 1
    return candidates


def holders(db: sqlite3.Connection, match: str, most: int | None = None) -> int:
    """How many passages an FTS5 query matches, counting no further than `most`."""
    matches = "SELECT 1 FROM words WHERE words MATCH ?" + (f" LIMIT {most}" if most else "")
    return int(db.execute(f"SELECT count(*) FROM ({matches})", (match,)).fetchone()[0])


def _terms_to_try(held: Mapping[str, int], total: int) -> Iterator[list[str]]:
    """First without any word that is nearly everywhere in a large index, and then with.

    Such a word is the slowest to look up, and BM25 gives it next to no weight.
    """
    rarer = [term for term, n in held.items() if n <= max(MATCHES_TO_SCORE, total * _EVERYWHERE)]
    if 0 < len(rarer) < len(held):
        yield rarer
    yield list(held)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _odds(total: int, held_by: int) -> float:
    return (total - held_by + 0.5) / (held_by + 0.5)


def _strengths(db: sqlite3.Connection, forms: Mapping[str, float], among: str) -> dict[int, float]:
    """How strongly each passage holds a term, in whichever form is strongest there."""
    found: dict[int, float] = {}
    for match, odds in forms.items():
        # Dividing by FTS5's own measure of rarity leaves the strength.
        for id, strength in db.execute(
            "SELECT rowid, -bm25(words) / ? FROM words WHERE words MATCH ?"
            " AND +rowid IN (SELECT value FROM json_each(?))",
            (math.log(odds) if odds > 1 else 1e-6, match, among),
        ):
            found[id] = max(strength, found.get(id, 0))
    return found


def _matches(
    query: Query, terms: Sequence[str], held: Mapping[str, int], how_many: int
) -> Iterator[str]:
    """The FTS5 queries to try in turn: for passages with one of the rarer terms, then for all."""
    rarest_first = sorted((term for term in terms if " " not in term), key=held.__getitem__)
    matches, everything = 0, query.match(*rarest_first)
    for number, term in enumerate(rarest_first):
        if matches >= how_many and matches + held[term] > MATCHES_TO_SCORE:
            yield f"({query.match(*rarest_first[:number])}) AND ({everything})"
            break
        matches += held[term]
    yield everything


def _candidates(
    db: sqlite3.Connection,
    query: Query,
    match: str,
    condition: Condition,
    how_many: int,
    ids: str,
    newest: bool,
) -> list[Candidate]:
    order = f"{'day DESC' if newest else 'bm25(words)'}, words.rowid DESC"
    sql = f"""
        SELECT best.id, (SELECT path FROM files WHERE id = this.file), day,
            start_line, end_line, text,
            (SELECT min(id) FROM passages WHERE file = this.file),
            (SELECT max(id) FROM passages WHERE file = this.file)
        FROM ({condition.matching(ids, order, how_many)}) AS best
        JOIN passages AS this USING (id) LEFT JOIN texts USING (id)"""
    rows = db.execute(sql, {**condition.values, "match": match}).fetchall()
    if any(row[5] is None for row in rows):
        raise sqlite3.DatabaseError("a passage has lost its text")
    return [
        Candidate(id, path, day and date.fromordinal(day), a, b, text, range(lo, hi + 1), query)
        for id, path, day, a, b, text, lo, hi in rows
    ]


def _evidence(passage: Candidate, strength: Mapping[int, float]) -> float:
    """How strongly one term is in the passage and its neighbours."""
    near = passage.within(_NEIGHBOURS)
    faded = sum(_FADE ** abs(id - passage.id) * strength.get(id, 0) for id in near)
    # As in BM25, each repeat adds less than the last.
    return strength.get(passage.id, 0) + _NEIGHBOURS_WEIGHT * faded * 2.5 / (faded + 1.5)
