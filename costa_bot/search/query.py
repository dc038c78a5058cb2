"""Turning any question into terms that FTS5 accepts."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import Self

from Stemmer import Stemmer

from costa_bot.search.words import ANY_WORD, as_written, keywords, plain, spaced, with_spellings

MAX_TERMS = 32
MAX_CHARS = 2_000

# They say what kind of answer is wanted, and are seldom in it.
_ASKING = frozenset(
    """discuss discussed discusses discussing discussion discussions mention mentioned mentions
    say said says talk talked talking talks tell told think thinks ended opinion opinions
    summarise summarize summary regarding remind""".split()  # noqa: SIM905
)
# SQLite drops these, so a pair of characters that held one would match as a single letter.
_THAI_MARKS = re.compile("[\u0e31\u0e34-\u0e3a\u0e47-\u0e4e]")
# Every passage is indexed with its month's name.
_MAY_THE_VERB = re.compile(r"\bmay (?=(?:i|we|be|have|not|need)\b)")


@dataclass(frozen=True)
class Query:
    terms: tuple[str, ...]
    """The telling words, or all the words if none tells. Then compounds, such as "on call"."""
    written: Mapping[str, str] = field(default_factory=dict)
    """The terms that are whole words of the question, each with its accents."""
    forms: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """By term, what counts as that term too: another spelling or ending, or a person's alias."""

    @classmethod
    def parse(cls, question: str) -> Self:
        question = _THAI_MARKS.sub("", question[:MAX_CHARS])
        text = _MAY_THE_VERB.sub("", plain(question))
        every, words = ANY_WORD.findall(text), keywords(text)
        terms = _distinct([word for word in words if word not in _ASKING] or words or every)
        compounds = (f"{a} {b}" for a, b in pairwise(every) if b in terms and f"{a}-{b}" in text)
        written = {plain(word): word for word in as_written(question) if plain(word) in terms}
        return cls((*terms, *_distinct(compounds)), written)

    def also(self, forms: Mapping[str, Iterable[str]]) -> Self:
        """The same question, with more forms of its terms."""
        merged = {t: _distinct((*self.forms.get(t, ()), *forms.get(t, ()))) for t in self.terms}
        return replace(self, forms=merged)

    def match(self, *terms: str) -> str:
        """An FTS5 query for any of these terms, in any of their forms."""
        return any_of(dict.fromkeys(f for term in terms for f in (term, *self.forms.get(term, ()))))

    def terms_in(self, text: str) -> set[str]:
        """The terms that a text holds, as FTS5 would find them. Compounds count as their words."""
        words = keywords(with_spellings(text))
        stems = self._terms_by_stem.keys() & self._stemmer.stemWords(words)
        return {term for stem in stems for term in self._terms_by_stem[stem]}

    @cached_property
    def _stemmer(self) -> Stemmer:
        return Stemmer("porter", 0)

    @cached_property
    def _terms_by_stem(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for term in (term for term in self.terms if " " not in term):
            words = keywords(" ".join((term, *self.forms.get(term, ()))))
            for stem in self._stemmer.stemWords(words):
                found.setdefault(stem, []).append(term)
        return found


def any_of(phrases: Iterable[str]) -> str:
    """An FTS5 query for any of the phrases. They are quoted, so that nothing is an operator."""
    words = (" ".join(ANY_WORD.findall(spaced(phrase))) for phrase in phrases)
    return " OR ".join(f'"{each}"' for each in words) or '""'


def _distinct(words: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(words))[:MAX_TERMS]
