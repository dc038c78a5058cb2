"""What a search finds, and the part of it to show in a list."""

import re
from dataclasses import dataclass, field
from datetime import date

from costa_bot.root.text import one_line
from costa_bot.search.query import Query

SNIPPET_CHARS = 300
EXCERPT_CHARS = 450

_CHUNK = re.compile(r"\S{1,40}")


@dataclass(frozen=True)
class Excerpt:
    start_line: int
    end_line: int
    text: str


@dataclass(frozen=True)
class Hit:
    path: str
    day: date | None
    start_line: int
    end_line: int
    score: float
    text: str
    query: Query = field(compare=False, repr=False)
    """What found it."""
    repeats: int = 0
    """How many nearly identical passages it stands for."""
    is_follow_up: bool = False
    """It is here as a later note on the subject of a decision."""

    @property
    def snippet(self) -> str:
        """One line: the part of `text` that is closest to the question."""
        return _snippet(self.text, self.query, SNIPPET_CHARS)

    @property
    def excerpt(self) -> Excerpt:
        """The lines of `text` that are closest to the question."""
        return _excerpt(self.text, self.start_line, self.query)


def _excerpt(text: str, start_line: int, query: Query) -> Excerpt:
    """The line with most of the question's terms, and as many lines around it as fit."""
    lines = text.split("\n")
    held = [len(query.terms_in(line)) for line in lines]
    first = last = held.index(max(held))
    if len(lines[first]) > EXCERPT_CHARS:
        part = _snippet(lines[first], query, EXCERPT_CHARS)
        return Excerpt(start_line + first, start_line + first, part)
    room = EXCERPT_CHARS - len(lines[first])
    # The next line first, as an answer follows its question.
    while near := [
        n for n in (last + 1, first - 1) if n in range(len(lines)) and len(lines[n]) < room
    ]:
        chosen = max(near, key=held.__getitem__)
        first, last, room = min(first, chosen), max(last, chosen), room - len(lines[chosen]) - 1
    return Excerpt(start_line + first, start_line + last, "\n".join(lines[first : last + 1]))


def _snippet(text: str, query: Query, size: int) -> str:
    line = " ".join(text.split())
    found = [(c.start(), term) for c in _CHUNK.finditer(line) for term in query.terms_in(c[0])]
    lead = size // 5

    def covered(start: int) -> int:
        return len({term for at, term in found if 0 <= at - start < size - 2 * lead})

    best = max((at for at, _ in found), key=covered, default=0)
    start = min(best - lead, len(line) - size + 1)
    if start <= 0:
        return one_line(line, size)
    start = line.find(" ", start, best) + 1 or start
    return one_line(f"…{line[start:]}", size)
