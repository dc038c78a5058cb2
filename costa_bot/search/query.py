"""Turning any question into terms that FTS5 accepts."""

import re
from collections.abc import Iterable

from costa_bot.search.words import keywords, spaced

MAX_TERMS = 32
MAX_CHARS = 2_000

# They say what kind of answer is wanted, and are seldom in it.
_ASKING = frozenset(
    """discuss discussed discusses discussing discussion discussions mention mentioned mentions
    say said says talk talked talking talks tell told think thinks thought opinion opinions
    summarise summarize summary regarding remind""".split()  # noqa: SIM905
)
_ANY_WORD = re.compile(r"[^\W_]+")


def terms_of(question: str) -> list[str]:
    """Its telling words, or all its words if none tells."""
    question = question[:MAX_CHARS]
    words = keywords(question)
    telling = [word for word in words if word not in _ASKING]
    return list(dict.fromkeys(telling or words or _ANY_WORD.findall(question)))[:MAX_TERMS]


def any_of(phrases: Iterable[str]) -> str:
    """Inside quotes nothing is an operator."""
    words = (" ".join(_ANY_WORD.findall(spaced(phrase))) for phrase in phrases)
    return " OR ".join(f'"{each}"' for each in words) or '""'
