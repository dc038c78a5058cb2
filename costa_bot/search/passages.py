"""Cutting a file's text into passages that know their lines, heading and date."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from costa_bot.formats.ics import EVENT_START
from costa_bot.notes.dating import date_of_name, day_of
from costa_bot.notes.running_files import dated_sections
from costa_bot.root import front_matter
from costa_bot.root.text import lines_of

PASSAGE_CHARS = 800

_HEADING = re.compile(r"(#{1,6})[ \t]+(\S.{0,200})")
_CODE_FENCES = ("```", "~~~")


@dataclass(frozen=True, slots=True)
class Passage:
    start_line: int
    end_line: int
    day: date | None
    heading: str
    """The headings that it stands under, outermost first."""
    text: str


@dataclass(frozen=True)
class _Heading:
    level: int
    words: str


def cut(text: str, path: str) -> Iterator[Passage]:
    """A file's text as passages. In a running file, each has the day of its meeting."""
    body_line = len(lines_of(text[: front_matter.body_offset(text)])) + 1
    days = _days(text, path)
    day = days[0]
    above: list[_Heading] = []
    opening = above
    held: list[str] = []
    start = end = size = 0
    in_code, is_calendar = False, path.casefold().endswith(".ics")
    for number, line in _pieces(text):
        if not held and line.isspace():
            continue
        breaks = size + len(line) // 2 > PASSAGE_CHARS or days.get(number, day) != day
        if is_calendar and line.rstrip() == EVENT_START:
            breaks = True  # Or one event's title could be read with the next one's time.
        elif line.startswith(_CODE_FENCES):
            in_code = not in_code
        elif not in_code and number >= body_line and (found := _HEADING.match(line)):
            outer = [each for each in above if each.level < len(found[1])]
            breaks = breaks or size > PASSAGE_CHARS // 2
            above = [*outer, _Heading(len(found[1]), found[2].strip())]
        if held and breaks:
            yield _passage(start, end, day, opening, held)
            held, size = [], 0
        day = days.get(number, day)
        if not line.isspace():
            if not held:
                start, opening = number, above
            end = number
        elif not held:
            continue
        held.append(line)
        size += len(line)
    if held:
        yield _passage(start, end, day, opening, held)


def _days(text: str, path: str) -> dict[int, date | None]:
    """By line, the day that starts there. At 0 is that of what stands above any meeting."""
    if day := date_of_name(path):
        return {0: day}
    meetings = {each.start + 1: each.day for each in dated_sections(text, path)}
    above = "".join(lines_of(text)[: min(meetings) - 1]) if meetings else text
    return {0: day_of(path, front_matter.parse(above), ()), **meetings}


def _passage(
    start: int, end: int, day: date | None, above: list[_Heading], lines: list[str]
) -> Passage:
    text = "".join(lines).rstrip().replace("\r\n", "\n").replace("\r", "\n")
    return Passage(start, end, day, " › ".join(each.words for each in above), text)


def _pieces(text: str) -> Iterator[tuple[int, str]]:
    """Numbered lines. One much longer than a passage comes in parts, cut between words."""
    for number, line in enumerate(lines_of(text), 1):
        at = 0
        while len(line) - at > PASSAGE_CHARS * 3 // 2:
            earliest, latest = at + PASSAGE_CHARS * 3 // 4, at + PASSAGE_CHARS
            gaps = (line.rfind(gap, earliest, latest) + len(gap) for gap in (". ", "。", " "))
            end = next((gap for gap in gaps if gap > earliest), latest)
            yield number, line[at:end]
            at = end
        yield number, line[at:]
