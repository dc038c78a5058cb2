"""Which of the scored passages are worth a place in the list."""

import re
from collections.abc import Iterable
from datetime import date

from costa_bot.root.text import folded_words
from costa_bot.search.ranking import Candidate

_SAME_SPOT, _SAME_SPOT_KEEPS = 2, 0.85
_ALIKE = 0.8
"""The share of two passages' words that are in both, from which one repeats the other."""
_FEWEST_TO_REPEAT = 6
"""Fewer words than this, such as "Budget agreed", take their meaning from their file."""
_AS_GOOD = 0.9
_DIGITS = re.compile(r"\d")


def chosen(candidates: Iterable[Candidate], limit: int) -> list[Candidate]:
    """Best first, with repeats shown once, and at most one secondary passage ahead of a note."""
    left, picks = list(candidates), list[Candidate]()
    while left and len(picks) < limit:
        notes = [each for each in left if not each.is_secondary]
        has_secondary = any(each.is_secondary for each in picks)
        best = max(notes if notes and has_secondary else left, key=_merit)
        twins = [each for each in left if are_alike(each, best)]
        # If they differ in a figure, it is the newest that still holds.
        pick = max((t for t in twins if t.score >= _AS_GOOD * best.score), key=_newness)
        pick.score, pick.repeats = best.score, len(twins) - 1
        picks.append(pick)
        gone, spot = set(twins), pick.within(_SAME_SPOT)
        left = [each for each in left if each not in gone]
        for each in left:
            each.score *= _SAME_SPOT_KEEPS if each.id in spot else 1
    return picks


def distinct(candidates: Iterable[Candidate]) -> list[Candidate]:
    kept: list[Candidate] = []
    for each in candidates:
        if not any(are_alike(each, other) for other in kept):
            kept.append(each)
    return kept


def are_alike(one: Candidate, other: Candidate) -> bool:
    both = len(one.words & other.words)
    either = len(one.words) + len(other.words) - both
    is_repeat = both >= _FEWEST_TO_REPEAT and both >= _ALIKE * either
    return one.id == other.id or is_repeat or _are_one_chore(one, other)


def _are_one_chore(one: Candidate, other: Candidate) -> bool:
    """Whether only the same items match, in notes of one series, as "- invoices" in a journal."""
    has_same_items = bool(one.matching_items) and one.matching_items == other.matching_items
    return has_same_items and _DIGITS.sub("", one.path) == _DIGITS.sub("", other.path)


class Known:
    """Text that the reader has before them already, such as the model's prompt."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._words = _in_a_row(text)

    def holds(self, passage: Candidate) -> bool:
        """Whether it names the file, and has every line of the passage but for headings."""
        lines = (line for line in passage.text.split("\n") if not line.startswith("# "))
        rows = (row for row in map(_in_a_row, lines) if row.strip())
        return passage.path in self._text and all(row in self._words for row in rows)


def _in_a_row(text: str) -> str:
    return f" {' '.join(folded_words(text))} "


def _merit(passage: Candidate) -> tuple[float, date]:
    return round(passage.score, 4), passage.day or date.min


def _newness(passage: Candidate) -> tuple[bool, date, float]:
    return not passage.is_secondary, passage.day or date.min, passage.score
