"""Later notes on the subject of a decision, one of which may have reversed it."""

import re
import sqlite3
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date
from itertools import zip_longest

from costa_bot.search.filters import Condition
from costa_bot.search.query import Query, any_of
from costa_bot.search.ranking import CANDIDATES, Candidate, holders, scored

_DECIDING = re.compile(
    r"(?i)\b(?:(?:decid|agree|cho[os]|settl)\w*|decisions?|picked|opted"
    r"|approved|(?:went|go|going) with)\b"
)
_LEADING = 3
"""How many of the best passages say what the subject is."""
_TELLING_WORDS, _FEWEST_SHARED = 24, 3
_COMMON = 200
"""A word in this many passages says too little of a subject."""


def follow_ups(
    db: sqlite3.Connection, best: Sequence[Candidate], question: str, condition: Condition
) -> list[Candidate]:
    """Empty unless the question or one of the best passages speaks of deciding."""
    leading = _leading(_notes(best))
    deciding = [each for each in leading if _DECIDING.search(each.text)]
    if not (leading and (deciding or _DECIDING.search(question))):
        return []
    decision = (deciding or leading)[0]
    later = condition.after(decision.day or date.min)
    pairs = zip_longest(_in_other_words(db, leading, later), _newest(db, decision, later))
    return [each for pair in pairs for each in pair if each]


def _leading(notes: list[Candidate]) -> list[Candidate]:
    """The best passages of the first phrasing that found a decision, else the best of all."""
    by_phrasing = ([n for n in notes if n.query is each.query][:_LEADING] for each in notes)
    deciding = (found for found in by_phrasing if any(_DECIDING.search(n.text) for n in found))
    return next(deciding, notes[:_LEADING])


def _newest(db: sqlite3.Connection, decision: Candidate, later: Condition) -> list[Candidate]:
    """The last two passages with the rarest of the words that found the decision."""
    query = decision.query
    found_by = (term for term in query.terms_in(decision.text) if not _DECIDING.match(term))
    terms = sorted(found_by, key=lambda term: (holders(db, query.match(term)), term))[:2]
    found = _notes(scored(db, replace(query, terms=tuple(terms)), later, CANDIDATES, newest=True))
    enough = max((each.score for each in found), default=0) / 2
    good = (each for each in found if each.score >= enough)
    return sorted(good, key=lambda each: (each.day or date.min, each.score), reverse=True)[:2]


def _in_other_words(
    db: sqlite3.Connection, leading: Sequence[Candidate], later: Condition
) -> list[Candidate]:
    """A reversal seldom names what it reverses, but it names the same rivals and reasons."""
    words = {word for each in leading for word in each.words if not _DECIDING.match(word)}
    spread = {w: holders(db, any_of([w]), _COMMON) for w in words if w.isalpha() and len(w) > 1}
    # A word that only these passages hold can find no other.
    rare = (w for w, n in spread.items() if sum(w in each.words for each in leading) < n < _COMMON)
    query = Query(tuple(sorted(rare, key=lambda word: (spread[word], word))[:_TELLING_WORDS]))
    own = {each.id for each in leading}
    found = (
        each
        for each in _notes(scored(db, query, later, CANDIDATES // 2))
        if each.id not in own and len(query.terms_in(each.text)) >= _FEWEST_SHARED
    )
    return sorted(found, key=lambda each: each.score, reverse=True)[:2]


def _notes(found: Iterable[Candidate]) -> list[Candidate]:
    return [each for each in found if not each.is_secondary]
