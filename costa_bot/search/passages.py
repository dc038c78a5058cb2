"""Cutting a file's text into passages that know their lines, heading and date."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from costa_bot.dates.spelling import date_in
from costa_bot.root import front_matter
from costa_bot.root.text import lines_of

PASSAGE_CHARS = 800

_HEADING = re.compile(r"(#{1,6})[ \t]+(\S.{0,200})")
_CODE_FENCES = ("```", "~~~")


@dataclass(frozen=True, slots=True)
class Passage:
    start_line: int
    end_line: int
    day: date
    heading: str
    """The headings that it stands under, outermost first."""
    text: str


@dataclass(frozen=True)
class _Heading:
    level: int
    words: str
    day: date


def cut(text: str, day: date, *, running: bool = False) -> Iterator[Passage]:
    """The text as passages. In a `running` file, a dated heading dates what is under it."""
    body_line = len(lines_of(text[: front_matter.body_offset(text)])) + 1
    above = [_Heading(0, "", day)]
    opening: list[_Heading] = above
    held: list[str] = []
    start = end = size = 0
    in_code = False
    for number, line in _pieces(text):
        if not held and line.isspace():
            continue
        breaks = size + len(line) // 2 > PASSAGE_CHARS
        if line.startswith(_CODE_FENCES):
            in_code = not in_code
        elif not in_code and number >= body_line and (found := _HEADING.match(line)):
            outer = [each for each in above if each.level < len(found[1])]
            dated = (running and date_in(found[2])) or outer[-1].day
            breaks = breaks or dated != above[-1].day or size > PASSAGE_CHARS // 2
            above = [*outer, _Heading(len(found[1]), found[2].strip(), dated)]
        if held and breaks:
            yield _passage(start, end, opening, held)
            held, size = [], 0
        if not line.isspace():
            if not held:
                start, opening = number, above
            end = number
        elif not held:
            continue
        held.append(line)
        size += len(line)
    if held:
        yield _passage(start, end, opening, held)


def _passage(start: int, end: int, above: list[_Heading], lines: list[str]) -> Passage:
    heading = " › ".join(each.words for each in above[1:])
    text = "".join(lines).rstrip().replace("\r\n", "\n").replace("\r", "\n")
    return Passage(start, end, above[-1].day, heading, text)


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
