"""What is kept of one note, and reading that from its bytes."""

import re
import sys
import unicodedata
from dataclasses import dataclass, replace
from datetime import date
from functools import lru_cache

from pydantic import with_config

from costa_bot import formats
from costa_bot.errors import CostaError
from costa_bot.formats import transcripts
from costa_bot.notes.attendance import NOBODY, Attendance, attendance_of
from costa_bot.notes.checkboxes import Task, parse_tasks
from costa_bot.notes.dating import date_of_name, day_of
from costa_bot.notes.identity import NO_IDENTITY, Identity, identity_of
from costa_bot.notes.running_files import DatedSection, dated_sections, unclear_heading
from costa_bot.notes.stored import SharedDay, SharedText
from costa_bot.root import front_matter, layout
from costa_bot.root.text import one_line

_TITLE = re.compile(r"\A\s*+(#{1,6})[ \t]+([^\r\n]+)")
_WIKILINK = re.compile(r"\[\[(?:[^\[\]|#\n]*/)?([^\[\]|#/\n]+)")
# Each is much quicker than the parser that it stands before.
_HINT_OF_A_BOX = re.compile(r"\[[^\[\]]{0,3}\]|TODO|DOING|LATER|NOW|WAITING|DONE|CANCEL")
_HINT_OF_A_DATED_SECTION = re.compile(
    r"(?m)^(?: {0,3}#[^\n\d]*+\d|[*_\[]*+\w[^\n]{0,36}(?<=\d{4}))"
)


@with_config(cache_strings=False)  # Or loading stored notes would leave a copy of each path behind.
@dataclass(frozen=True, slots=True)
class Note:
    path: SharedText
    day: SharedDay | None = None
    title: SharedText = ""
    """From its front matter or its opening heading. Empty when it has only its file's name."""
    tasks: tuple[Task, ...] = ()
    """Each is as old as it says, else as the dated heading above it, else as the note."""
    links: tuple[str, ...] = ()
    problem: str = ""
    """Why it could not be read. Then only its name has been."""
    meetings: tuple[date, ...] = ()
    """The days of a running file's dated headings, in the file's order."""
    unclear_heading: str = ""
    """The first that seems to start a meeting, with a date that cannot be read."""
    is_transcript: bool = False
    is_private: bool = False
    """By its own mark. `private` patterns are the root's business."""
    is_for_later: bool = False
    """A saved message that is kept for a person or a meeting, and is not done."""
    attendance: Attendance = NOBODY
    identity: Identity = NO_IDENTITY

    @property
    def last_day(self) -> date | None:
        """A running file's front matter may give the day on which it was begun."""
        return max(self.day, *self.meetings) if self.day and self.meetings else self.day

    @property
    def attendees(self) -> tuple[str, ...]:
        """Those listed and those who spoke, as written. The owner may be among them."""
        return self.attendance.names


@lru_cache(maxsize=2)  # A file that was just saved is read at each request, until it settles.
def parse_note(path: str, data: bytes) -> Note:
    is_private = front_matter.bytes_mark_private(data)
    try:
        text = formats.text_of(data, path)
        plain = re.sub(r"\r\n?", "\n", text) if "\r" in text else text
        page = front_matter.parse(plain) if "---" in plain else front_matter.Page({}, plain)
        transcript = transcripts.in_file(path, data, page.body)
    except CostaError as error:
        return Note(path, date_of_name(path), problem=str(error), is_private=is_private)
    may_run = not date_of_name(path) and _HINT_OF_A_DATED_SECTION.search(plain)
    sections = dated_sections(text, path) if may_run else []
    day = day_of(path, page, (section.day for section in sections))
    title = one_line(page.text("title") or _opening_heading(page.body))
    has_boxes = _HINT_OF_A_BOX.search(text) and not formats.is_converted(path)
    return Note(
        path,
        day,
        sys.intern(unicodedata.normalize("NFC", title)),
        _dated(parse_tasks(text, path), sections, day) if has_boxes else (),
        tuple(dict.fromkeys(each.strip() for each in _WIKILINK.findall(text))),
        meetings=tuple(section.day for section in sections),
        unclear_heading=unclear_heading(text, path) if may_run else "",
        is_transcript=bool(transcript) or page.text("type") == "transcript",
        is_private=is_private,
        is_for_later=bool(layout.is_under(path, layout.SAVED) and page.text("for"))
        and (not page.text("done") or page.flag("done") is False),
        attendance=attendance_of(path, page, title, transcript),
        identity=identity_of(page),
    )


def _opening_heading(body: str) -> str:
    """The first of several `##` headings is only a section's."""
    found = _TITLE.match(body)
    is_section = found and found[1] != "#" and f"\n{found[1]} " in body[found.end() :]
    return found[2] if found and not is_section else ""


def _dated(tasks: list[Task], sections: list[DatedSection], day: date | None) -> tuple[Task, ...]:
    days = {index + 1: each.day for each in sections for index in range(each.start, each.stop)}
    return tuple(_dated_task(task, days.get(task.line) if sections else day) for task in tasks)


def _dated_task(task: Task, day: date | None) -> Task:
    return replace(task, created=day) if day and not task.created else task
