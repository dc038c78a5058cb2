"""What each of a vault's folders seems to hold, judged by the notes in it and not by its name."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from costa_bot.dates.spelling import MONTH, WEEKDAY, without_dates
from costa_bot.notes.attendance import ONE_ON_ONE
from costa_bot.notes.dating import date_of_name
from costa_bot.notes.reading import Note, reading_of
from costa_bot.root.view import View

MAX_DEPTH = 4
SAMPLE_SIZE = 200
"""How many of a folder's notes are judged, spread evenly through it."""
# A folder is of a kind when at least this many of them, and this share, fit that kind.
MIN_VOTES = 3
MAJORITY = 0.6

_PERIOD = re.compile(
    rf"(?i)(?:[\W_]*+(?:(?:fy|q|h|w|week ?)?\d++|(?:{MONTH}|{WEEKDAY})(?![a-z])))*+[\W_]*"
)
_NAME = re.compile(r"@?[^\W\d_][^\W\d_]*+(?:[ _'’.,-]{1,2}[^\W\d_]++){0,3}")
_MEETING = re.compile(
    r"(?i)\b(?:meeting|minutes|stand-?up|sync|retro|steering|offsite|all.hands|kick-?off|call)\b"
)
_PROJECT = re.compile(r"(?i)project\b")


@dataclass(frozen=True)
class Contents:
    notes: int
    unmarked: int
    """The notes with no private mark of their own."""
    kinds: frozenset[str]
    """The keys of [folders] that most of its notes fit, or `running`: dated notes about someone
    or something, which may be 1-on-1s."""
    subjects: frozenset[str]
    """What its running notes are about, in lower case."""
    pages: frozenset[str]
    """The names of its undated notes, in lower case."""


def survey(view: View) -> Mapping[str, Contents]:
    """Each folder that has notes below it."""
    reading = reading_of(view)
    return reading.once("survey", lambda: _survey(list(reading.notes.values())))


@lru_cache(maxsize=4_096)
def is_period(name: str) -> bool:
    """As in `2026`, `11`, `11-November` or `2026 Q4`."""
    return any(map(str.isalnum, name)) and _PERIOD.fullmatch(name) is not None


def _survey(notes: Sequence[Note]) -> dict[str, Contents]:
    below = defaultdict(list)
    for note in notes:
        parts = note.path.split("/")[:-1][:MAX_DEPTH]
        for depth in range(len(parts)):
            below["/".join(parts[: depth + 1])].append(note)
    return {folder: _contents(folder, each) for folder, each in below.items()}


def _contents(folder: str, notes: list[Note]) -> Contents:
    shown = sorted((note for note in notes if not note.is_private), key=lambda note: note.path)
    judged = shown[:: 1 + len(shown) // SAMPLE_SIZE]
    votes: Counter[str] = Counter()
    subjects, pages = set(), set()
    for note in judged:
        parts = note.path[len(folder) + 1 :].rpartition(".")[0].split("/")
        named = [part for part in parts if not is_period(part)]
        if subject := _subject(note, named):
            subjects.add(subject.casefold())
            votes["running"] += 1
        elif not date_of_name(note.path):
            pages.add(parts[-1].casefold())
        votes.update(_kinds(note, named))
    kinds = {
        kind for kind, number in votes.items() if number >= max(MIN_VOTES, MAJORITY * len(judged))
    }
    if not _is_most_days(shown):
        kinds.discard("journal")
    if len(subjects) < 2:
        kinds.discard("running")
    unmarked = len(shown)
    return Contents(len(notes), unmarked, frozenset(kinds), frozenset(subjects), frozenset(pages))


def _subject(note: Note, named: list[str]) -> str:
    """The "Ann Ito" of `Ann Ito.md` with dated headings, or of `Ann Ito/2026-01-05.md`."""
    is_running = note.meetings or (date_of_name(note.path) and len(named) == 1)
    return named[-1] if is_running and named and _NAME.fullmatch(named[-1]) else ""


def _kinds(note: Note, named: list[str]) -> Iterator[str]:
    """The kind of folder that a note votes for. `named` is its path there, less any dates."""
    is_dated, name = date_of_name(note.path), without_dates(named[-1]) if named else ""
    if note.attendance.says_one_on_one or ONE_ON_ONE.search(name):
        # With the words in a folder's name, it is that folder that holds them.
        if not any(map(ONE_ON_ONE.search, named[:-1])):
            yield "one_on_ones"
    elif len(named) > 1:
        return
    elif note.day and (len(note.attendees) > 2 or (is_dated and _MEETING.search(name))):
        yield "meetings"
    elif is_dated and not named:
        yield "journal"
    elif note.identity.says_person or note.identity.emails or note.identity.relation:
        yield "people"
    elif not is_dated and (_PROJECT.match(name) or _PROJECT.match(note.title)):
        yield "projects"


def _is_most_days(notes: Sequence[Note]) -> bool:
    """Whether the notes are near daily, unlike one person's dated 1-on-1s, a week or more apart."""
    days = sorted({note.day for note in notes if note.day})
    return 2 * sum((later - day).days < 5 for day, later in pairwise(days)) >= len(days)
