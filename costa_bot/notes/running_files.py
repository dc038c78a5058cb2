"""A running file: many meetings in one note, each under a heading with its date."""

import re
from collections import Counter
from dataclasses import dataclass
from datetime import date

from costa_bot.dates.spelling import UNCLEAR_DATE, WEEKDAY, date_in, without_dates
from costa_bot.notes.dating import date_of_heading
from costa_bot.notes.prose import Heading, headings, prose_lines
from costa_bot.root.text import lines_of

# A line short enough to be only a date, perhaps bold or a link.
_DATE_LINE = re.compile(r"[*_\[#]*+\w.{0,36}\s*$")
# What may stand beside a date that starts a meeting: punctuation and a weekday.
_AROUND_A_DATE = re.compile(rf"(?i)[\W_]*+(?:{WEEKDAY}\b[\W_]*+)?")
_UNKNOWN_MONTH = re.compile(r"\b\d\d?\.? [^\W\d_]+\.? 20\d\d\b")


@dataclass(frozen=True)
class DatedSection:
    day: date
    level: int
    """0 for a date on a line of its own."""
    start: int
    stop: int


def dated_sections(text: str, path: str = "") -> list[DatedSection]:
    """The file's meetings: its dated headings at the level with most dates.

    One at another level is a title or a topic. A year in `path` is that of headings with none.
    """
    dated = [(each, day) for each in headings(text) if (day := date_of_heading(each.title, path))]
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


def text_above(text: str, sections: list[DatedSection]) -> str:
    """What stands above the first meeting. Empty when it is only a title."""
    above = lines_of(text)[: sections[0].start]
    has_words = any(line.strip() and not line.startswith("#") for line in above)
    return "".join(above) if has_words else ""


def unclear_heading(text: str, path: str = "") -> str:
    """The first heading that seems to start a meeting, with a date that is not guessed at."""
    levels = {section.level for section in dated_sections(text, path)}
    for title in (each.title for each in headings(text) if each.level in levels or not levels):
        if date_of_heading(title, path):
            continue
        found = UNCLEAR_DATE.search(title) or _UNKNOWN_MONTH.search(title)
        if found and _AROUND_A_DATE.fullmatch(title[: found.start()]):
            return title
    return ""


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
