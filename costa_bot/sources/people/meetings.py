"""A person's 1-on-1s, kept as a file each or as one running file with dated headings."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from heapq import merge

from costa_bot.errors import CostaError
from costa_bot.root import front_matter
from costa_bot.root.overlay import Overlay
from costa_bot.root.text import lines_of
from costa_bot.root.view import View
from costa_bot.sources.dates import UNCLEAR_DATE, WEEKDAY, YEAR_LAST, date_in, without_dates
from costa_bot.sources.notes import date_of_name, note_date, note_text
from costa_bot.sources.people.roster import Person
from costa_bot.sources.prose import (
    Heading,
    end_of_words,
    headings,
    hiding_nothing,
    inserted,
    prose_lines,
)

_DATE_LINE = re.compile(r"[*_\[#]*+\w.{0,36}\s*$")
_AROUND_A_DATE = re.compile(rf"(?i)[\W_]*+(?:{WEEKDAY}\b[\W_]*+)?")


@dataclass(frozen=True)
class OneOnOne:
    day: date
    path: str
    text: str
    """Empty when the file cannot be read. `problem` then says why."""
    is_dated: bool = True
    """Otherwise `day` is only when the file was last changed."""
    problem: str = ""


@dataclass(frozen=True)
class DatedSection:
    day: date
    level: int
    """0 for a date on a line of its own."""
    start: int
    stop: int


def one_on_ones(view: View, person: Person) -> Iterator[OneOnOne]:
    """Newest first. A file with a date in its name is opened only when it is reached."""
    named = sorted(((day, p) for p in person.files if (day := date_of_name(p))), reverse=True)
    running = [each for p in person.files if not date_of_name(p) for each in _read(view, p, None)]
    return merge(
        (each for day, path in named for each in _read(view, path, day)),
        sorted(running, key=lambda each: each.day, reverse=True),
        key=lambda each: each.day,
        reverse=True,
    )


def last_one_on_one(view: View, person: Person, until: date) -> OneOnOne | None:
    """A note dated ahead is an agenda, and one with no date may be goals: neither was a meeting."""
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
            levels = {section.level for section in dated_sections(text)}
            is_dated = levels or front_matter.parse(text).text("date")
            if not is_dated and UNCLEAR_DATE.search(path.rpartition("/")[2]):
                return path
            for title in (each.title for each in headings(text) if each.level in levels):
                found = None if date_in(title) else UNCLEAR_DATE.search(title)
                if found and _AROUND_A_DATE.fullmatch(title[: found.start()]):
                    return title
    return ""


def text_above(text: str, sections: list[DatedSection]) -> str:
    """Empty when it is only a title."""
    above = lines_of(text)[: sections[0].start]
    has_words = any(line.strip() and not line.startswith("#") for line in above)
    return "".join(above) if has_words else ""


def dated_sections(text: str) -> list[DatedSection]:
    """Meetings are at the level with most dates. One at another is a title or a topic."""
    dated = [(heading, day) for heading in headings(text) if (day := date_in(heading.title))]
    if [heading.level for heading, _ in dated] in ([], [1]):
        dated = _date_lines(text) or dated
    if not dated:
        return []
    levels = Counter(heading.level for heading, _ in dated)
    level = min(levels) if levels[min(levels)] > 1 else levels.most_common(1)[0][0]
    dated = [(heading, day) for heading, day in dated if heading.level <= level]
    stops = [*(heading.index for heading, _ in dated[1:]), len(lines_of(text))]
    return [
        DatedSection(day, heading.level, heading.index, stop)
        for (heading, day), stop in zip(dated, stops, strict=True)
    ]


def file_note(overlay: Overlay, person: Person, day: date, text: str) -> str:
    """Adds to that day's 1-on-1, in the layout that the person's notes have. Returns the file."""
    folder, text = overlay.root.config.folders.one_on_ones, hiding_nothing(text.strip())
    named = sorted((dated, path) for path in person.files if (dated := date_of_name(path)))
    path = next((path for dated, path in named if dated == day), None)
    if path is None:
        # It is looked for again, because a private one is not among the person's files.
        undated = (*(p for p in person.files if not date_of_name(p)), f"{folder}/{person.slug}.md")
        if running := _running_file(overlay, undated, named[-1][0] if named else None):
            overlay.write(running, _under_heading(overlay.read(running) or "", day, text))
            return running
        home = (named[-1][1] if named else next(iter(person.files), "")).rpartition("/")[0]
        if not home or home == folder or home.rpartition("/")[2].isdigit():
            home = f"{folder}/{person.slug}"
        path = f"{home}/{day}.md"
    opening = "" if overlay.read(path) else f"# {person.name}, {day}\n"
    if opening and named and all(overlay.root.marks_private(each) for _, each in named):
        opening = front_matter.compose({"private": "true"}, opening)
    overlay.append(path, f"{opening}\n{text}")
    return path


def _date_lines(text: str) -> list[tuple[Heading, date]]:
    """Lines that are only a date, bold or not, stand in for headings. One alone may be anything."""
    lines = (
        Heading(i, 0, line) for i, line in enumerate(prose_lines(text)) if _DATE_LINE.match(line)
    )
    dated = [
        (line, day)
        for line in lines
        if (day := date_in(line.title)) and _AROUND_A_DATE.fullmatch(without_dates(line.title))
    ]
    return dated if len(dated) > 1 else []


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


def _running_file(overlay: Overlay, paths: tuple[str, ...], newest: date | None) -> str | None:
    """The one in use: a person may have moved from a running file to a file a day."""
    folder, found = overlay.root.config.folders.one_on_ones, []
    for path in paths:
        if (text := overlay.read(path)) is not None:
            days = [section.day for section in dated_sections(text)]
            parent, _, name = path.rpartition("/")
            if len(days) > 1 or (parent == folder and not re.search(YEAR_LAST, name)):
                found.append((max(days, default=date.min), path))
    last, path = max(found, default=(date.min, ""))
    return path if path and last >= (newest or date.min) else None


def _starting_no_meeting(note: str) -> str:
    lines = lines_of(note)
    for heading in headings(note):
        if date_in(heading.title):
            lines[heading.index] = lines[heading.index].replace("#", "\\#", 1)
    return "".join(lines)


def _under_heading(text: str, day: date, note: str) -> str:
    sections, note = dated_sections(text), _starting_no_meeting(note)
    if same := next((section for section in sections if section.day == day), None):
        # A standing part, such as goals, may follow the last meeting.
        ends = (h.index for h in headings(text) if h.index > same.start and h.level <= same.level)
        return inserted(text, end_of_words(text, same.start, next(ends, same.stop)), f"\n{note}")
    level = sections[0].level if sections else 2
    entry = f"{'#' * level} {day}\n\n{note}" if level else f"**{day}**\n\n{note}"
    newest_on_top = len(sections) > 1 and sections[0].day > sections[-1].day
    following = next((s for s in sections if (s.day < day) == newest_on_top), None)
    if following:
        return inserted(text, following.start, f"{entry}\n")
    return inserted(text, len(lines_of(text)), f"\n{entry}" if text.strip() else entry)
