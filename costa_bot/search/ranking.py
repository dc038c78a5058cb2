"""Which passages answer a question best.

FTS5's BM25 picks candidates. Each is then scored with its surroundings, because a talk names its
subject once and goes on about "it".
"""

import json
import math
import sqlite3
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from costa_bot.root import layout
from costa_bot.search.filters import Condition
from costa_bot.search.query import Query, any_of

CANDIDATES = 50
MATCHES_TO_SCORE = 5_000
"""Past this many, commoner words still count in a score but no longer bring in candidates."""

_SAME_SPOT, _SAME_SPOT_KEEPS = 2, 0.7
_STRETCH, _STRETCH_WEIGHT = 16, 0.4
_BRIEF_KEEPS = 0.5
"""A brief repeats a note under a later date, and it is the note that should be cited."""


@dataclass(frozen=True)
class _Surroundings:
    offsets: range
    fade: float
    """What is left of a term's strength with each passage of distance."""
    weight: float


_SURROUNDINGS = (_Surroundings(range(-3, 4), 0.7, 0.8), _Surroundings(range(-5, 0), 0.8, 0.4))


@dataclass
class _Candidate:
    id: int
    day: int
    path: str
    file: range
    """The ids of all its file's passages."""
    score: float = 0

    def within(self, reach: int) -> range:
        return range(
            max(self.id - reach, self.file.start), min(self.id + reach + 1, self.file.stop)
        )


def ranked(
    db: sqlite3.Connection, query: Query, condition: Condition, wanted: int
) -> Iterator[tuple[int, float]]:
    """Passages' ids and scores, best first."""
    (total,) = db.execute("SELECT count(*) FROM passages").fetchone()
    holders = {term: n for term in (*query.terms, *query.pairs) if (n := _holders(db, term))}
    terms = sorted((term for term in query.terms if term in holders), key=holders.__getitem__)
    candidates = _candidates(db, terms, holders, condition, max(CANDIDATES, 2 * wanted))
    around = json.dumps(sorted({id for each in candidates for id in each.within(_STRETCH)}))
    for term, held_by in holders.items():
        odds = (total - held_by + 0.5) / (held_by + 0.5)
        weight = math.log(1 + odds) * query.weight_of(term)
        # Dividing by FTS5's own measure of rarity leaves how strongly a passage holds the term.
        strength = dict(
            db.execute(
                "SELECT rowid, -bm25(words) / ? FROM words WHERE words MATCH ?"
                " AND +rowid IN (SELECT value FROM json_each(?))",
                (math.log(odds) if odds > 1 else 1e-6, any_of([term]), around),
            )
        )
        ids = sorted(strength)
        for each in candidates:
            each.score += weight * _evidence(each, strength, ids)
    for each in candidates:
        if layout.is_under(each.path, layout.BRIEFS):
            each.score *= _BRIEF_KEEPS
    return _spread_out(candidates)


def _holders(db: sqlite3.Connection, term: str) -> int:
    sql = "SELECT count(*) FROM words WHERE words MATCH ?"
    return int(db.execute(sql, (any_of([term]),)).fetchone()[0])


def _candidates(
    db: sqlite3.Connection,
    rarest_first: Sequence[str],
    holders: Mapping[str, int],
    condition: Condition,
    how_many: int,
) -> list[_Candidate]:
    narrowing = f"CROSS JOIN passages ON passages.id = words.rowid AND {condition.sql}"
    sql = f"""
        SELECT best.id, day, (SELECT path FROM files WHERE id = this.file),
            (SELECT min(id) FROM passages WHERE file = this.file),
            (SELECT max(id) FROM passages WHERE file = this.file)
        FROM (
            SELECT words.rowid AS id FROM words {narrowing if condition.sql else ""}
            WHERE words MATCH :match ORDER BY bm25(words), words.rowid DESC LIMIT {how_many}
        ) AS best JOIN passages AS this USING (id)"""

    def best(match: str) -> list[_Candidate]:
        rows = db.execute(sql, {**condition.values, "match": match})
        return [
            _Candidate(id, day, path, range(low, high + 1)) for id, day, path, low, high in rows
        ]

    matches = 0
    for number, term in enumerate(rarest_first):
        if matches >= how_many and matches + holders[term] > MATCHES_TO_SCORE:
            found = best(f"({any_of(rarest_first[:number])}) AND ({any_of(rarest_first)})")
            if len(found) == how_many:
                return found
            break
        matches += holders[term]
    return best(any_of(rarest_first))


def _evidence(passage: _Candidate, strength: Mapping[int, float], ids: Sequence[int]) -> float:
    """How strongly one term is in the passage, its neighbours and that stretch of the file."""
    stretch = passage.within(_STRETCH)
    holding = ids[bisect_left(ids, stretch.start) : bisect_left(ids, stretch.stop)]
    if not holding:
        return 0
    evidence = strength.get(passage.id, 0) + _STRETCH_WEIGHT * _levelled(len(holding))
    for around in _SURROUNDINGS:
        near = (id for id in holding if id - passage.id in around.offsets)
        faded = sum(around.fade ** abs(id - passage.id) * strength[id] for id in near)
        evidence += around.weight * _levelled(faded)
    return evidence


def _levelled(amount: float) -> float:
    """As in BM25, each repeat adds less than the last."""
    return amount * 2.5 / (amount + 1.5)


def _spread_out(candidates: list[_Candidate]) -> Iterator[tuple[int, float]]:
    """Best first, marking down each pick's neighbours, which would otherwise fill the list."""
    while candidates:
        best = max(candidates, key=lambda each: (round(each.score, 4), each.day))
        candidates.remove(best)
        yield best.id, round(best.score, 4)
        spot = best.within(_SAME_SPOT)
        for each in candidates:
            if each.id in spot:
                each.score *= _SAME_SPOT_KEEPS
