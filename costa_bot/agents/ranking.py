"""BM25 of short records against a request."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from Stemmer import Stemmer

from costa_bot.search.words import keywords

_K1, _B = 1.2, 0.75


def scores(request: str, records: Sequence[str]) -> list[float]:
    """A score for each record. Zero for one that shares no keyword with the request."""
    if not records:
        return []
    counted = [_terms(record) for record in records]
    asked = _terms.__wrapped__(request).keys()
    records_with = Counter(term for terms in counted for term in terms.keys() & asked)
    mean_length = sum(terms.total() for terms in counted) / len(counted) or 1

    def score(terms: Counter[str]) -> float:
        damping = _K1 * (1 - _B + _B * terms.total() / mean_length)
        return sum(
            math.log(1 + (len(counted) - records_with[term] + 0.5) / (records_with[term] + 0.5))
            * (terms[term] * (_K1 + 1) / (terms[term] + damping))
            for term in sorted(terms.keys() & asked)
        )

    return [score(terms) for terms in counted]


@lru_cache(maxsize=4096)
def _terms(text: str) -> Counter[str]:
    # A stemmer must not be shared between threads.
    return Counter(Stemmer("english", 0).stemWords(keywords(text)))
