"""What a search finds, and the part of it to show in a list."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from Stemmer import Stemmer

from costa_bot.root.text import one_line
from costa_bot.search.words import keywords

SNIPPET_CHARS = 300

_CHUNK = re.compile(r"\S{1,40}")


@dataclass(frozen=True)
class Hit:
    path: str
    day: date
    start_line: int
    end_line: int
    score: float
    snippet: str
    """One line: the part of `text` that is closest to the question."""
    text: str


def snippet_of(text: str, terms: Sequence[str]) -> str:
    line = " ".join(text.split())
    stemmer = Stemmer("porter", 0)
    asked = set(stemmer.stemWords(terms))
    found = [
        (chunk.start(), stem)
        for chunk in _CHUNK.finditer(line)
        for stem in asked.intersection(stemmer.stemWords(keywords(chunk[0])))
    ]
    lead = SNIPPET_CHARS // 5

    def covered(start: int) -> int:
        return len({stem for at, stem in found if 0 <= at - start < SNIPPET_CHARS - 2 * lead})

    best = max((at for at, _ in found), key=covered, default=0)
    start = min(best - lead, len(line) - SNIPPET_CHARS + 1)
    if start <= 0:
        return one_line(line, SNIPPET_CHARS)
    start = line.find(" ", start, best) + 1 or start
    return one_line(f"…{line[start:]}", SNIPPET_CHARS)
