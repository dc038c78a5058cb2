"""Reading a person's 1-on-1s, kept as a file each or as one running file."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from heapq import merge

from costa_bot.dates.spelling import UNCLEAR_DATE, date_in
from costa_bot.errors import CostaError
from costa_bot.notes.archive import date_of_name, note_date, note_text
from costa_bot.notes.people.roster import Person
from costa_bot.notes.running_files import dated_sections, text_above, unclear_heading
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
    """Their 1-on-1s, newest first. A file with a date in its name is opened only when reached."""
    named = sorted(((day, p) for p in person.files if (day := date_of_name(p))), reverse=True)
    running = [each for p in person.files if not date_of_name(p) for each in _read(view, p, None)]
    return merge(
        (each for day, path in named for each in _read(view, path, day)),
        sorted(running, key=lambda each: each.day, reverse=True),
        key=lambda each: each.day,
        reverse=True,
    )


def last_one_on_one(view: View, person: Person, until: date) -> OneOnOne | None:
    """The newest up to that day. A later note is an agenda, and an undated one may be goals."""
    return next((n for n in one_on_ones(view, person) if n.is_dated and n.day <= until), None)


def standing_notes(view: View, person: Person) -> Iterator[OneOnOne]:
    """What is above a running file's first dated heading, such as goals. It is no meeting."""
    for path in (path for path in person.files if not date_of_name(path)):
        with suppress(CostaError):  # `one_on_ones` gives the reason.
            body = front_matter.parse(view.read(path) or "").body
            if (sections := dated_sections(body)) and (text := text_above(body, sections)):
                yield OneOnOne(max(each.day for each in sections), path, text, is_dated=False)


def unclear_date(view: View, person: Person) -> str:
    """The first file name or heading that dates a meeting in a way that is not guessed at."""
    for path in (path for path in person.files if not date_of_name(path)):
        with suppress(CostaError):  # `one_on_ones` gives the reason.
            text = view.read(path) or ""
            is_dated = dated_sections(text) or front_matter.parse(text).text("date")
            if not is_dated and UNCLEAR_DATE.search(path.rpartition("/")[2]):
                return path
            if title := unclear_heading(text):
                return title
    return ""


def _read(view: View, path: str, day: date | None) -> list[OneOnOne]:
    try:
        text = note_text(view, path)
    except CostaError as error:
        return [OneOnOne(day or note_date(view.root, path), path, "", bool(day), str(error))]
    if text is None:
        return []
    if day is None and (sections := dated_sections(text)):
        lines = lines_of(text)
        return [OneOnOne(s.day, path, "".join(lines[s.start : s.stop]).strip()) for s in sections]
    page = front_matter.parse(text)
    day = day or date_in(page.text("date"))
    return [OneOnOne(day or note_date(view.root, path), path, page.body, bool(day))]
