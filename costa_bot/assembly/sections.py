"""The working set: the half of the system prompt that changes through the day."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import islice

from costa_bot.assembly.commitments import ledger_part
from costa_bot.assembly.parts import Part, capped, fence, file_part, inert, joined
from costa_bot.calendars import Calendars, Event
from costa_bot.dates.spelling import say_day
from costa_bot.errors import CostaError
from costa_bot.notes import archive, journal, saved
from costa_bot.root import front_matter, layout
from costa_bot.root.stamps import ByStamp
from costa_bot.root.text import count, one_line
from costa_bot.root.view import View


@dataclass(frozen=True)
class SectionInput:
    """What a section is drawn from."""

    view: View
    today: date
    calendars: Calendars


Section = Callable[[SectionInput], Part]

TASKS_CHARS = 8_000
CALENDAR_CHARS = 6_000
ATTENDEES_NAMED = 2
JOURNAL_CHARS = 8_000
JOURNAL_ENTRIES = 7
SAVED_CHARS = 8_000
SAVED_MESSAGE_CHARS = 400
NEWEST_FILES = 15

_HEADING = re.compile(r"#{1,6}(\s|$)")
_saved_parts = ByStamp[Part]()


def tasks_section(given: SectionInput) -> Part:
    return ledger_part(given.view, given.today, TASKS_CHARS)


def calendar_section(given: SectionInput) -> Part:
    """From Monday, and always seven days ahead, since Friday's questions are about next week."""
    view, today = given.view, given.today
    days = [today + timedelta(days=offset) for offset in range(-today.weekday(), 7)]
    week = given.calendars.agenda(view, days[0], len(days))
    # The days to come are listed first, so that a cut takes the past.
    lines = [
        f"{_day(day, today)}: {'; '.join(_event(each, day) for each in events)}"
        for day in sorted(days, key=lambda day: day < today)
        if (events := week.on(day))
    ]
    shown = capped(lines, CALENDAR_CHARS, "run agenda", "day")
    heading = f"# Calendar, {say_day(days[0], today)} to {say_day(days[-1], today)}"
    empty = "" if week.problems else "No events."
    # A problem quotes titles and zone names, which are other people's words.
    caveats = "\n".join((*week.problems, *week.notes))
    body = (
        f"Meetings may be missing: {fence('data', caveats)}" if caveats else "",
        fence("data", shown) if lines else empty,
    )
    return Part("\n".join(filter(None, (heading, *body))))


def journal_section(given: SectionInput) -> Part:
    view, today = given.view, given.today
    folder = f"{view.root.config.folders.journal}/"
    whole, openings = [], []
    for note in journal.entries(view, today):
        if note.day == today:
            whole.append(file_part(view, note.path, JOURNAL_CHARS))
            continue
        openings.append(_opening_lines(view, note.path, note.path.removeprefix(folder)))
        if len(openings) == JOURNAL_ENTRIES:
            break
    earlier = joined(openings, gap="\n")
    fenced = Part(earlier.text and fence("file", earlier.text, path=folder), earlier.sources)
    heading = Part("# Journal (today whole, earlier days in three lines)")
    return joined([heading, *whole, fenced], gap="\n") if whole or openings else Part("")


def saved_section(given: SectionInput) -> Part:
    view, today = given.view, given.today
    recent = saved.recent(view, today)
    parts, room = [], SAVED_CHARS
    for note in recent:
        part = _saved_part(view, note)
        if (room := room - len(part.text)) < 0:
            break
        parts.append(part)
    if left := len(recent) - len(parts):
        parts.append(Part(f"[{left} older ones not shown: list_files {layout.SAVED}]"))
    heading = f"# Slack messages saved in the last {saved.WINDOW_DAYS} days"
    return joined([Part(heading), *parts], gap="\n") if parts else Part("")


def _saved_part(view: View, note: archive.Listed) -> Part:
    """Every prompt has dozens of these, and their front matter is slow to parse."""

    def read() -> Part:
        return saved_message_part(saved.read(view, note))

    if note.path not in view.pending and view.uses(note.path):
        with suppress(OSError):
            return _saved_parts.get(view.root.where(note.path), read, note.path)
    return read()


def saved_message_part(message: saved.SavedMessage) -> Part:
    words = one_line(message.text, SAVED_MESSAGE_CHARS)
    if left := len(" ".join(message.text.split())) - len(words):
        words += f" [{left} more characters: read_file]"
    if message.thread:
        words += " [its thread: read_file]"
    who = one_line(" in ".join(filter(None, (message.author, message.channel))))
    quoted = fence("data", f"{who}: {words}" if who else words, path=message.path)
    if message.comment:
        quoted += f"\nOwner's comment: {inert(one_line(message.comment, SAVED_MESSAGE_CHARS))}"
    return Part(quoted, (message.path,))


def newest_files_section(given: SectionInput) -> Part:
    view = given.view
    lines = []
    for title, folder in archive.categories(view.root).items():
        newest = list(islice(archive.newest_in(view, folder), NEWEST_FILES))
        if not newest:
            continue
        total = archive.number_in(view, folder) if len(newest) == NEWEST_FILES else len(newest)
        lines.append(f"## {title}: {folder}/ ({len(newest)} of {total:,})")
        for note in newest:
            name = note.path.removeprefix(f"{folder}/")
            is_bare = not note.is_dated or archive.date_of_name(note.path)
            lines.append(name if is_bare else f"{name} ({note.day})")
    heading = "# Newest files, by folder (list_files for the rest)"
    return Part(inert("\n".join([heading, *lines])) if lines else "")


WORKING_SET: tuple[Section, ...] = (
    tasks_section,
    calendar_section,
    journal_section,
    saved_section,
    newest_files_section,
)


def _day(day: date, today: date) -> str:
    return say_day(day, today) + (" (past)" if day < today else " (today)" if day == today else "")


def _event(event: Event, day: date) -> str:
    details = (
        _company(event),
        "tentative" if event.tentative else "",
        "" if event.busy or event.all_day else "marked free",
    )
    said = ", ".join(filter(None, details))
    return f"{_hours(event, day)} {one_line(event.title, 100)}" + (f" ({said})" if said else "")


def _company(event: Event) -> str:
    names = [person.name or person.email for person in event.attendees]
    if len(names) > ATTENDEES_NAMED:
        return count(len(names), "other")
    return f"with {' and '.join(names)}" if names else ""


def _hours(event: Event, day: date) -> str:
    """The part of the event that falls on this day."""
    starts, ends = event.start.date() == day, event.last_day == day
    if event.all_day or not (starts or ends):
        return "all day"
    if not (starts and ends):
        return f"from {event.start:%H:%M}" if starts else f"until {event.end:%H:%M}"
    return f"{event.start:%H:%M}" + (f"-{event.end:%H:%M}" if event.end != event.start else "")


def _opening_lines(view: View, path: str, name: str) -> Part:
    try:
        body = front_matter.parse(view.read(path) or "").body
    except CostaError as error:
        return Part(f"{name}: [{error}]")
    lines = [line for line in body.splitlines() if line.strip() and not _HEADING.match(line)]
    shown = [one_line(line, 160) for line in lines[:3]]
    if len(lines) > 3:
        shown.append(f"[{count(len(lines) - 3, 'more line')}: read_file]")
    return Part(f"{name}: {' / '.join(shown)}", (path,)) if shown else Part("")
