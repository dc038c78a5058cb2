"""Finding where a text repeats a note's words or figures."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise

from Stemmer import Stemmer

from costa_bot.root import front_matter
from costa_bot.search.words import keywords

MIN_WEIGHT = 3
"""What two sentences must share. A word counts one, as does being about the note's person, and two
words side by side in both count a half more."""

# Any message about work may share these with any note, so they count for half.
_EVERYDAY = """ask back call chat come day design discuss doc draft end feel first give go good
great help hope keep know last let like look make meet meeting month move need new next one plan
project quarter ready review say see send set share start take talk team tell thank think three time
today tomorrow two update want way week well work write year"""
_CALENDAR = """january february march april may june july august september october november december
jan feb mar apr jun jul aug sep sept oct nov dec monday tuesday wednesday thursday friday saturday
sunday mon tue wed thu fri"""
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|[。！？]|\n(?=\s*(?:[-*+#>\n]|\d+\.|[A-Z]))")
_ADDRESS_OR_MOMENT = re.compile(
    r"\w+://\S+|\d{4}-\d\d-\d\d|\b\d\d?:\d\d?\b|\b\d\d?/\d\d?(?:/\d+)?\b|\b20\d\d\b(?![,.]\d)"
)
_NUMBER = re.compile(
    r"(?<![\w.,])([$€£]?)(\d+(?:,\d{3})*(?:\.\d+)?)(?: ?(k\b|m\b|%|percent))?", re.I
)
_SCALES = {"k": 1_000, "m": 1_000_000}


@dataclass(frozen=True)
class Sentence:
    text: str
    terms: frozenset[str]
    """Its words' stems and its numbers."""
    figures: frozenset[str]
    """The numbers that say something alone: a sum, a share, or a large or exact one."""
    pairs: frozenset[frozenset[str]]
    """The words that stand side by side."""


@dataclass(frozen=True)
class Echo:
    """What a sentence has in common with one sentence of a note."""

    sentence: Sentence
    """The one that repeats the note."""
    shared: frozenset[str]
    pairs: frozenset[frozenset[str]]
    is_about_them: bool

    @property
    def weight(self) -> float:
        figures = self.sentence.figures
        each = (MIN_WEIGHT if t in figures else 0.5 if t in _everyday() else 1 for t in self.shared)
        has_phrase = any(pair <= self.shared for pair in self.pairs)
        return sum(each) + self.is_about_them + has_phrase / 2

    def less(self, other: Sentence) -> "Echo":
        """The echo without the terms that another sentence accounts for."""
        common = self.shared & other.terms
        # One word in common is chance, unless it is a figure.
        is_chance = len(common) < 2 and not common & other.figures
        return self if is_chance else replace(self, shared=self.shared - common)


def sentences(text: str) -> Iterator[Sentence]:
    for each in _SENTENCE_END.split(text[front_matter.body_offset(text) :]):
        plain = _ADDRESS_OR_MOMENT.sub(" ", each)
        numbers = dict(map(_number, _NUMBER.finditer(plain)))
        words = stems(_NUMBER.sub(" ", plain))
        pairs = frozenset(frozenset(pair) for pair in pairwise(words) if pair[0] != pair[1])
        if terms := frozenset((*words, *numbers)):
            yield Sentence(each.strip(), terms, frozenset(filter(numbers.get, numbers)), pairs)


def stems(text: str) -> list[str]:
    return list(Stemmer("english", 0).stemWords(keywords(text)))


def echoes(
    said: Sentence, note: Iterable[Sentence], names: frozenset[str], *, is_about_them: bool
) -> Iterator[Echo]:
    """One for each of the note's sentences that `said` shares enough with, besides `names`."""
    for noted in note:
        shared = (said.terms & noted.terms) - names
        echo = Echo(said, shared, said.pairs & noted.pairs, is_about_them)
        if shared and echo.weight >= MIN_WEIGHT:
            yield echo


def unexplained(echo: Echo, others: Iterable[Sentence]) -> bool:
    """Whether it still counts as an echo after allowing for any one of the other sentences."""
    return all(echo.less(other).weight >= MIN_WEIGHT for other in others)


def _number(found: re.Match[str]) -> tuple[str, bool]:
    """Spelled so that 185k is $185,000, and whether it is a figure."""
    unit = (found[3] or "").lower()
    value = float(found[2].replace(",", "")) * _SCALES.get(unit, 1)
    is_share = unit in ("%", "percent")
    is_hundred_percent = is_share and value == 100
    is_figure = bool(found[1] or unit or value > 100 or value % 1) and not is_hundred_percent
    return f"{value:.2f}{'%' * is_share}", is_figure


@cache
def _everyday() -> frozenset[str]:
    return frozenset(stems(f"{_EVERYDAY} {_CALENDAR}"))
