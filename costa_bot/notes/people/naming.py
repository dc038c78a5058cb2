"""Whose name a file or a folder bears, if anybody's."""

import re
import unicodedata
from functools import lru_cache

from costa_bot.dates.spelling import DAY_OF_MONTH, MONTH, YEAR_LAST, without_dates
from costa_bot.notes.attendance import ONE_ON_ONE
from costa_bot.notes.copies import as_named
from costa_bot.notes.dating import date_of_name
from costa_bot.notes.people.roster import Words, words_of

_NOBODY = re.compile(r"readme|index|agents|templates?|attachments|untitled( \d+)?|org( chart)?")
# Folders that hold several people's notes. The first kind may also be a surname.
_GROUPING = re.compile(
    r"archived?|former|old|past|alumni|current|others?|peers|skips|mentees|stakeholders|team .*"
    r"|people|persons|contacts|(.* )?(reports|directs|managers|levels?|teams?)"
)
_TOPICS = re.compile(
    r"(?i)(?:(?:^|[ _-]+)(?:goals?|okrs?|notes?|feedback|reviews?|plans?|agendas?|profiles?"
    r"|transcripts?|meetings?|sessions?|career|performance|tasks|actions|assets|drafts))+$"
)
_STANDING = re.compile(r"(?i)(?<![^\W_])(?:goals?|okrs?|plans?|profile|reviews?|feedback)$")
# As in `Priya 2026.md`, `Priya 05.01.2027.md` and the folders `12-December` and `2026 Q4`.
_PERIOD = re.compile(rf"(?i)(?<![^\W_])(?:{YEAR_LAST}|20\d\d|q[1-4]|^\d\d\W+{MONTH}$)(?![^\W_])")
# As in `Priya 3 March` and `Priya November`. May, April, June, March and August are names too.
_NO_YEAR = re.compile(
    rf"(?i)(?<![^\W_])(?:{DAY_OF_MONTH}[ _-]{MONTH}|{MONTH}[ _-]{DAY_OF_MONTH})(?![^\W_])"
    rf"|(?<=\w)[ _-]+(?!may|april|june|march|august|jan\b|mar\b|jun\b){MONTH}\W*$"
)
_JOINT = re.compile(r"(?i)<->|<>|[&+↔]|\s(?:x|and|-|_)\s")


def stem_of(path: str) -> str:
    return as_named(path).rpartition("/")[2].rpartition(".")[0]


@lru_cache(maxsize=65_536)
def name_in(part: str, owner: frozenset[Words]) -> str:
    """Of a folder, a running file, or a file such as `2027-01-05 1-1 with Priya`. Else empty."""
    rest = ONE_ON_ONE.sub(" ", _NO_YEAR.sub(" ", _PERIOD.sub(" ", without_dates(part))))
    sides = [side for side in _JOINT.split(rest) if words_of(side)]
    # In `Priya & Robin`, one side is the owner.
    if len(sides) == 2 and len(others := [s for s in sides if not _is_among(s, owner)]) == 1:
        rest = others[0]
    name = " ".join(re.sub(r"(?i)^[\W_]*with\b", "", rest).split()).strip(" -_.,@")
    name = unicodedata.normalize("NFC", _TOPICS.sub("", name))
    plain = " ".join(words_of(name))
    is_nobody = _GROUPING.fullmatch(plain) or _NOBODY.fullmatch(plain) or words_of(name) in owner
    return name if any(map(str.isalpha, name)) and not is_nobody else ""


def is_nobodys(path: str) -> bool:
    """As a README or a template is."""
    return bool(_NOBODY.fullmatch(" ".join(words_of(stem_of(path))))) or "template" in path.lower()


def is_standing(path: str) -> bool:
    """Whether it is named like a page of goals, which may have a date but tells of no meeting."""
    return not date_of_name(path) and bool(_STANDING.search(stem_of(path)))


def spelled(stem: str) -> str:
    name = stem if " " in stem else re.sub(r"[-_.]+", " ", stem).strip()
    return name.title() if name.islower() else name


def _is_among(side: str, owner: frozenset[Words]) -> bool:
    return any(words_of(side) in (name, name[:1]) for name in owner)
