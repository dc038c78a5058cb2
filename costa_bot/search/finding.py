"""One search of a fresh index, from the question to the list of hits."""

import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import accumulate, zip_longest

from costa_bot.root.view import View
from costa_bot.search import ranking
from costa_bot.search.choosing import Known, chosen, distinct
from costa_bot.search.decisions import follow_ups
from costa_bot.search.filters import Filters
from costa_bot.search.forms import is_found, people_with_pages, with_aliases, with_other_forms
from costa_bot.search.hits import Hit
from costa_bot.search.query import Query
from costa_bot.search.ranking import Candidate

MOST_CANDIDATES = 3_200
MOST_FOLLOW_UPS = 3


@dataclass(frozen=True)
class Asked:
    phrasings: Sequence[str]
    filters: Filters = field(default_factory=Filters)
    limit: int = 5
    with_aliases: bool = False
    """A person's name stands for all their names."""
    with_follow_ups: bool = False
    """For a decision, the last places go to later notes on its subject."""
    known: str = ""
    """What the reader has before them already, and need not be shown again."""
    with_unmatched: bool = True


@dataclass(frozen=True)
class Found:
    hits: list[Hit]
    unmatched: list[str]
    """The question's words that are in no passage that was searched."""
    known: list[str]
    """The files whose matching passages were left out, as the reader has them."""


def find(db: sqlite3.Connection, view: View, asked: Asked) -> Found:
    finder = _Finder(db, view, asked)
    queries = list(map(finder.query, asked.phrasings))
    # Each phrasing in turn, since the scores of different words cannot be compared.
    rounds = zip_longest(*map(finder.best, queries))
    best = distinct(each for picks in rounds for each in picks if each)[: asked.limit]
    later = finder.follow_ups(best) if asked.with_follow_ups else []
    best = distinct([*later, *best])[: asked.limit]
    best = [*best[len(later) :], *later]
    view.log.add(*(each.path for each in best))
    scores = accumulate((round(each.score, 4) for each in best), min)
    unmatched = (word for query in queries for word in finder.unmatched(query))
    return Found(
        [_hit(each, score, each in later) for each, score in zip(best, scores, strict=True)],
        list(dict.fromkeys(unmatched if asked.with_unmatched else ())),
        list(finder.known_paths),
    )


class _Finder:
    def __init__(self, db: sqlite3.Connection, view: View, asked: Asked) -> None:
        self._db, self._asked = db, asked
        self._condition = asked.filters.condition(db, view)
        self._shows, self._known = cache(view.shows), Known(asked.known)
        self._people = people_with_pages(db, view) if asked.with_aliases else None
        self.known_paths: dict[str, None] = {}

    def query(self, phrasing: str) -> Query:
        query = Query.parse(phrasing)
        query = with_aliases(query, self._people) if self._people else query
        return with_other_forms(self._db, query, self._condition)

    def best(self, query: Query) -> list[Candidate]:
        """Looks further while repeats leave places empty, as a line in every daily note would."""
        limit = self._asked.limit
        how_many = max(ranking.CANDIDATES, 2 * limit)
        while True:
            found = ranking.scored(self._db, query, self._condition, how_many)
            picks = chosen(filter(self._is_worth_showing, found), limit)
            has_more = sum(not each.is_secondary for each in found) == how_many
            is_full = len(picks) == limit and sum(each.is_secondary for each in picks) <= 1
            if is_full or not has_more or how_many >= MOST_CANDIDATES:
                return picks
            how_many = min(8 * how_many, MOST_CANDIDATES)

    def follow_ups(self, best: Sequence[Candidate]) -> list[Candidate]:
        """Those that would not be listed anyway. They take about a third of the places at most."""
        limit, question = self._asked.limit, " ".join(self._asked.phrasings)
        places = min((limit + 1) // 3, MOST_FOLLOW_UPS)
        found = follow_ups(self._db, best, question, self._condition) if places else []
        safe = best[: limit - places]
        return distinct([*safe, *filter(self._is_worth_showing, found)])[len(safe) :][:places]

    def unmatched(self, query: Query) -> list[str]:
        return [
            word
            for term, word in query.written.items()
            if not is_found(self._db, query, term, self._condition)
        ]

    def _is_worth_showing(self, passage: Candidate) -> bool:
        if not self._shows(passage.path):
            return False
        if is_known := self._known.holds(passage):
            self.known_paths[passage.path] = None
        return not is_known


def _hit(passage: Candidate, score: float, is_follow_up: bool) -> Hit:
    return Hit(
        passage.path,
        passage.day,
        passage.start_line,
        passage.end_line,
        score,
        passage.text,
        passage.query,
        passage.repeats,
        is_follow_up,
    )
