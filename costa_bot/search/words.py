"""Which words of a text are worth matching on."""

import re
import unicodedata

from costa_bot.root.text import fold

STOP_WORDS = frozenset(
    """a about after again all also am an and any are as at be because been before being both but
    by can could d did do does doing don each for from get had has have having he her here hers him
    his how i if in into is it its just ll m me more most my no nor not now of off on once only or
    other our out over own please re s same she should so some such t than that the their them then
    there these they this those through to too under until up us ve very was we were what when where
    which while who whom why will with would you your""".split()  # noqa: SIM905
)

# Thai, Japanese and Chinese put no spaces between words, nor Korean before a word's particle.
UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3\uf900-\ufaff"
# Compiled when first used: such wide ranges would slow every start.
_WORD = rf"(?P<unspaced>[{UNSPACED}]+)|[^\W_{UNSPACED}]+"
_UNSPACED_RUN = f"[{UNSPACED}]+"
ANY_WORD = re.compile(r"[^\W_]+")

# Unicode does not count these as letters with accents, but people type them so.
_STROKED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_SPELLED_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})


def plain(text: str) -> str:
    """Without case, accents or strokes. Korean syllables, which `fold` takes apart, stay whole."""
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFC", fold(text)).translate(_STROKED)


def as_written(text: str) -> list[str]:
    """The words in lower case, with their accents."""
    return ANY_WORD.findall(unicodedata.normalize("NFC", text).lower())


def spelled_out(word: str) -> str:
    """A word of `as_written` as on an English keyboard: Müller is also typed Mueller."""
    return plain(word.translate(_SPELLED_OUT))


def with_spellings(text: str) -> str:
    """The text, and then the other spelling of each word that has one."""
    if text.isascii():
        return text
    changed = (word for word in as_written(text) if word.translate(_SPELLED_OUT) != word)
    return " ".join((text, *map(spelled_out, changed)))


def keywords(text: str) -> list[str]:
    """Plain words less the stop list. A run of unspaced script gives overlapping pairs."""
    if text.isascii():  # The same, in a third of the time.
        return [word for word in ANY_WORD.findall(text.lower()) if word not in STOP_WORDS]
    found = []
    for match in re.finditer(_WORD, plain(text)):
        word = match[0]
        if match["unspaced"]:
            found += [word[at : at + 2] for at in range(max(len(word) - 1, 1))]
        elif word not in STOP_WORDS:
            found.append(word)
    return found


def spaced(text: str) -> str:
    """Plain text in which each character of an unspaced script is a word, as SQLite needs."""
    if text.isascii():
        return text
    return re.sub(_UNSPACED_RUN, lambda run: f" {' '.join(run[0])} ", plain(text))
