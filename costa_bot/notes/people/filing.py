"""Filing a note of a 1-on-1, in the layout that the person's notes already have."""

import re
from datetime import date

from costa_bot.dates.spelling import YEAR_LAST, date_in
from costa_bot.notes.archive import date_of_name
from costa_bot.notes.people.roster import Person
from costa_bot.notes.prose import end_of_words, headings, hiding_nothing, inserted
from costa_bot.notes.running_files import dated_sections
from costa_bot.root import front_matter
from costa_bot.root.overlay import Overlay
from costa_bot.root.text import lines_of


def file_note(overlay: Overlay, person: Person, day: date, text: str) -> str:
    """Adds to that day's 1-on-1, and returns the file."""
    folder, text = overlay.root.config.folders.one_on_ones, hiding_nothing(text.strip())
    named = sorted((dated, path) for path in person.files if (dated := date_of_name(path)))
    path = next((path for dated, path in named if dated == day), None)
    if path is None:
        newest_day, beside = named[-1] if named else (None, next(iter(person.files), ""))
        # It is looked for again, because a private one is not among the person's files.
        undated = (*(p for p in person.files if not date_of_name(p)), f"{folder}/{person.slug}.md")
        if running := _running_file(overlay, undated, newest_day):
            overlay.write(running, _under_heading(overlay.read(running) or "", day, text))
            return running
        path = f"{_own_folder(folder, person, beside)}/{day}.md"
    opening = "" if overlay.read(path) else f"# {person.name}, {day}\n"
    if opening and named and all(overlay.root.marks_private(each) for _, each in named):
        opening = front_matter.compose({"private": "true"}, opening)
    overlay.append(path, f"{opening}\n{text}")
    return path


def _own_folder(folder: str, person: Person, beside: str) -> str:
    """The folder of their note `beside`, unless that is everybody's or one year's."""
    home = beside.rpartition("/")[0]
    is_theirs = home and home != folder and not home.rpartition("/")[2].isdigit()
    return home if is_theirs else f"{folder}/{person.slug}"


def _running_file(overlay: Overlay, paths: tuple[str, ...], newest: date | None) -> str | None:
    """The running file in use, if any. A person may have moved from one to a file a day."""
    folder, found = overlay.root.config.folders.one_on_ones, []
    for path in paths:
        if (text := overlay.read(path)) is not None:
            days = [section.day for section in dated_sections(text)]
            parent, _, name = path.rpartition("/")
            if len(days) > 1 or (parent == folder and not re.search(YEAR_LAST, name)):
                found.append((max(days, default=date.min), path))
    last, path = max(found, default=(date.min, ""))
    return path if path and last >= (newest or date.min) else None


def _under_heading(text: str, day: date, note: str) -> str:
    """The running file with the note in that day's section, which is made if need be."""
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


def _starting_no_meeting(note: str) -> str:
    """The note with its dated headings escaped, as each would start a meeting."""
    lines = lines_of(note)
    for heading in headings(note):
        if date_in(heading.title):
            lines[heading.index] = lines[heading.index].replace("#", "\\#", 1)
    return "".join(lines)
