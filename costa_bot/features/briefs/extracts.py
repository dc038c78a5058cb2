"""Lines of a prep's material for the owner to read, when there is no model to sum it up."""

from collections.abc import Callable, Sequence
from datetime import date

from costa_bot.assembly.parts import Part
from costa_bot.calendars import Event
from costa_bot.dates.spelling import say_day
from costa_bot.features.briefs.facts import facts
from costa_bot.features.briefs.material import guests_of
from costa_bot.features.briefs.news import statements
from costa_bot.root.markdown import literal
from costa_bot.root.text import count, one_line
from costa_bot.search.hits import Hit

LAST_TIME_LINES = 6
MENTION_LINES = 4
LINE_CHARS = 160


def invited(event: Event) -> Part:
    guests = guests_of(event)
    lines = (one_line(event.description, 2 * LINE_CHARS), guests and f"With {guests}")
    return Part(facts("", {"Invitation": map(literal, filter(None, lines))}))


def last_time(path: str, text: str) -> Part:
    lines = [literal(one_line(line, LINE_CHARS)) for line in statements(text)]
    if (left := len(lines) - LAST_TIME_LINES) > 0:
        lines[LAST_TIME_LINES:] = [f"and {count(left, 'more line')}"]
    return Part(facts("", {"Last time": lines}), (path,))


def mentioned(hits: Sequence[Hit], names_it: Callable[[str], bool], today: date) -> Part:
    """The newest lines that name the subject. A hit may have only one word of its name."""
    found = [(hit, line) for hit in hits for line in statements(hit.text) if names_it(line)]
    newest = sorted(found, key=lambda pair: pair[0].day or date.min, reverse=True)[:MENTION_LINES]
    lines = (
        f"{say_day(hit.day, today) if hit.day else 'Undated'}: "
        + literal(one_line(line, LINE_CHARS))
        for hit, line in newest
    )
    return Part(facts("", {"Mentioned elsewhere": lines}), tuple(hit.path for hit, _ in newest))
