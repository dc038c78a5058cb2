"""Which words of a text are worth matching on."""

import re

from costa_bot.root.text import fold

STOP_WORDS = frozenset(
    """a about after again all also am an and any are as at be because been before being both but
    by can could d did do does doing don each for from get had has have having he her here hers him
    his how i if in into is it its just ll m me more most my no nor not now of off on once only or
    other our out over own please re s same she should so some such t than that the their them then
    there these they this those through to too under until up us ve very was we were what when where
    which while who whom why will with would you your""".split()  # noqa: SIM905
)

# Thai, Japanese and Chinese put no spaces between words.
UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff"
# Compiled when first used: such wide ranges would slow every start.
_WORD = rf"(?P<unspaced>[{UNSPACED}]+)|[^\W_{UNSPACED}]+"
_UNSPACED_RUN = f"[{UNSPACED}]+"


def keywords(text: str) -> list[str]:
    """Folded words less the stop list. A run of unspaced script gives overlapping pairs."""
    found = []
    for match in re.finditer(_WORD, fold(text)):
        word = match[0]
        if match["unspaced"]:
            found += [word[at : at + 2] for at in range(max(len(word) - 1, 1))]
        elif word not in STOP_WORDS:
            found.append(word)
    return found


def spaced(text: str) -> str:
    """Folded text in which each character of an unspaced script is a word, as SQLite needs."""
    if text.isascii():
        return text
    return re.sub(_UNSPACED_RUN, lambda run: f" {' '.join(run[0])} ", fold(text))
