"""Reading a person's 1-on-1s, kept as a file each or as one running file."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from heapq import merge

from costa_bot.dates.spelling import UNCLEAR_DATE
from costa_bot.errors import CostaError
from costa_bot.notes.archive import note_date, note_text
from costa_bot.notes.people.naming import is_standing
from costa_bot.notes.people.roster import Person
from costa_bot.notes.reading import Note, reading_of
from costa_bot.notes.running_files import dated_sections, text_above
from costa_bot.root import front_matter
from costa_bot.root.text import lines_of
from costa_bot.root.view import View


@dataclass(frozen=True)
class OneOnOne:
    day: date
    path: str
    text: str
    """Empty when the file cannot be read. `problem` then says why."""
    is_dated: bool = True
    """Otherwise `day` is only when the file was last changed."""
    problem: str = ""


def one_on_ones(view: View, person: Person) -> Iterator[OneOnOne]:
    """Their 1-on-1s, newest first. A file that holds only one is opened when it is reached."""
    days = {n.path: None if n.meetings else day_met(n) for n in _notes(view, person)}
    single = sorted(((day, path) for path, day in days.items() if day), reverse=True)
    running = [each for path, day in days.items() if not day for each in _read(view, path, None)]
    return merge(
        (each for day, path in single for each in _read(view, path, day)),
        sorted(running, key=lambda each: each.day, reverse=True),
        key=lambda each: each.day,
        reverse=True,
    )


def day_met(note: Note) -> date | None:
    return None if is_standing(note.path) else note.day


def last_one_on_one(view: View, person: Person, until: date) -> OneOnOne | None:
    """The newest up to that day. A later note is an agenda, and an undated one may be goals."""
    return next((n for n in one_on_ones(view, person) if n.is_dated and n.day <= until), None)


def standing_notes(view: View, person: Person) -> Iterator[OneOnOne]:
    """What is above a running file's first dated heading, such as goals. It is no meeting."""
    for path in (note.path for note in _notes(view, person) if note.meetings):
        with suppress(CostaError):  # `one_on_ones` gives the reason.
            body = front_matter.parse(view.read(path) or "").body
            if (sections := dated_sections(body, path)) and (text := text_above(body, sections)):
                yield OneOnOne(max(each.day for each in sections), path, text, is_dated=False)


def unclear_date(view: View, person: Person) -> str:
    """The first file name or heading that dates a meeting in a way that is not guessed at."""
    for note in _notes(view, person):
        is_in_name = not note.day and UNCLEAR_DATE.search(note.path.rpartition("/")[2])
        if (is_in_name or note.unclear_heading) and view.uses(note.path):
            return note.path if is_in_name else note.unclear_heading
    return ""


def _notes(view: View, person: Person) -> list[Note]:
    """Their notes, hidden ones too. The view checks each when it is read."""
    notes = reading_of(view).notes
    return [notes[path] for path in person.files if path in notes]


def _read(view: View, path: str, day: date | None) -> list[OneOnOne]:
    try:
        text = note_text(view, path)
    except CostaError as error:
        return [OneOnOne(day or note_date(view.root, path), path, "", bool(day), str(error))]
    if text is None:
        return []
    if day is None and (sections := dated_sections(text, path)):
        lines = lines_of(text)
        return [OneOnOne(s.day, path, "".join(lines[s.start : s.stop]).strip()) for s in sections]
    page = front_matter.parse(text)
    return [OneOnOne(day or note_date(view.root, path), path, page.body, bool(day))]
