"""Turning any question into terms that FTS5 accepts."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

from costa_bot.root.text import fold
from costa_bot.search.words import keywords, spaced

MAX_TERMS = 32
MAX_CHARS = 2_000

# They say what kind of answer is wanted, and are seldom in it.
_ASKING = frozenset(
    """discuss discussed discusses discussing discussion discussions mention mentioned mentions
    say said says talk talked talking talks tell told think thinks ended opinion opinions
    summarise summarize summary regarding remind""".split()  # noqa: SIM905
)
# These are as often the question's frame as its subject.
_VAGUE = frozenset(
    """decide decided decision decisions agree agreed disagree disagreed conclusion conclude suggest
    suggested suggestion propose proposed proposal recommend recommended explain explained describe
    team group meeting idea ideas view views want need know like make made give gave go went thing
    things one ago last first many much long often kind type""".split()  # noqa: SIM905
)
_VAGUE_WEIGHT, _PAIR_WEIGHT = 0.3, 0.4
_ANY_WORD = re.compile(r"[^\W_]+")
# SQLite drops these, so a pair of characters that held one would match as a single letter.
_THAI_MARKS = re.compile("[\u0e31\u0e34-\u0e3a\u0e47-\u0e4e]")
# Every passage is indexed with its month's name.
_MAY_THE_VERB = re.compile(r"\bmay (?=(?:i|we|be|have|not|need)\b)")


@dataclass(frozen=True)
class Query:
    terms: tuple[str, ...]
    """The telling words, or all the words if none tells."""
    pairs: tuple[str, ...]
    """Two words that stood side by side, as in "on-call" or "budget review"."""

    @classmethod
    def parse(cls, question: str) -> Self:
        text = _MAY_THE_VERB.sub("", _THAI_MARKS.sub("", fold(question[:MAX_CHARS])))
        every, words = _ANY_WORD.findall(text), keywords(text)
        telling = [word for word in words if word not in _ASKING]
        terms = _distinct(telling or words or every)
        pairs = (
            f"{first} {second}"
            for first, second in pairwise(every)
            if second in terms and (first in terms or f"{first}-{second}" in text)
        )
        return cls(terms, _distinct(pairs))

    def weight_of(self, term: str) -> float:
        return _PAIR_WEIGHT if term in self.pairs else _VAGUE_WEIGHT if term in _VAGUE else 1


def any_of(phrases: Iterable[str]) -> str:
    """An FTS5 query for any of the phrases. They are quoted, so that nothing is an operator."""
    words = (" ".join(_ANY_WORD.findall(spaced(phrase))) for phrase in phrases)
    return " OR ".join(f'"{each}"' for each in words) or '""'


def _distinct(words: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(words))[:MAX_TERMS]
