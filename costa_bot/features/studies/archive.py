"""Every note of a period, as passages."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from itertools import chain
from typing import Self

from costa_bot import formats
from costa_bot.dates.phrases import past_day_from
from costa_bot.errors import CostaError, UsageError
from costa_bot.features.studies.passages import Passage
from costa_bot.notes import saved
from costa_bot.notes.archive import note_date
from costa_bot.notes.confidential import is_draft, is_made_from_one_on_ones
from costa_bot.notes.dating import date_of_name
from costa_bot.notes.people import Person, one_on_ones, standing_notes
from costa_bot.notes.people.mentions import GAP
from costa_bot.notes.reading import read_note
from costa_bot.notes.running_files import dated_sections, text_above
from costa_bot.root import front_matter, layout
from costa_bot.root.text import lines_of
from costa_bot.root.view import View

_NOT_PROSE = (".csv", ".tsv", ".ics")
# Filing a transcript adds escapes, and times that may fall in the middle of a sentence.
_ADDED_IN_FILING = re.compile(r"\\([\\`*~_\]])|(?:^|(?<=\*\* ))\(\d+:\d\d:\d\d\) ", re.MULTILINE)


@dataclass(frozen=True)
class Period:
    first: date
    last: date

    @classmethod
    def asked_for(cls, since: date | None, until: date | None, today: date) -> Self:
        last = min(until or today, today)
        first = since or past_day_from("6 months ago", last)
        if first > last:
            raise UsageError(
                f"The first day, {first}, is after the last, {last}. Give an earlier one."
            )
        return cls(first, last)

    def __contains__(self, day: date) -> bool:
        return self.first <= day <= self.last

    def __str__(self) -> str:
        return f"{self.first} to {self.last}"

    def months(self) -> Iterator[date]:
        """The first day of each."""
        month = self.first.replace(day=1)
        while month <= self.last:
            yield month
            month = (month + timedelta(days=31)).replace(day=1)


@dataclass
class Archive:
    view: View
    period: Period
    unreadable: list[str] = field(default_factory=list)
    """Filled as the notes are read."""

    def one_on_ones(self, person: Person) -> Iterator[Passage]:
        standing = (note for note in standing_notes(self.view, person) if note.day in self.period)
        for note in chain(standing, one_on_ones(self.view, person)):
            if note.day < self.period.first:
                return
            if note.day in self.period and note.problem:
                self.unreadable.append(note.problem)
            elif note.day in self.period and note.text.strip():
                about = f"1-on-1 with {person.name}"
                yield Passage(note.day, note.path, note.text, about, is_dated=note.is_dated)

    def saved_messages(self) -> Iterator[Passage]:
        for note in saved.since(self.view, self.period.first):
            if note.day in self.period and self._read(note.path):
                message = saved.read(self.view, note)
                kept = f", saved for {message.kept_for}" if message.kept_for else ""
                comment = message.comment and f"My comment: {message.comment}"
                text = GAP.join(filter(None, (message.text, comment)))
                about = f"Slack message from {message.author or 'somebody'}{kept}"
                if text.strip():  # A message that was saved as a link has none.
                    yield Passage(note.day, note.path, text, about)

    def other_notes(self) -> Iterator[Passage]:
        for path in filter(self._is_note, self.view.root.walk()):
            named = date_of_name(path)
            if (named and named not in self.period) or not self.view.shows(path):
                continue
            if whole := self._read(path):
                meetings = [whole] if named else by_heading(whole)
                yield from (m for m in meetings if m.day in self.period and m.text.strip())

    def _read(self, path: str) -> Passage | None:
        try:
            return whole_note(self.view, path)
        except CostaError as error:
            if note_date(self.view.root, path) in self.period:
                self.unreadable.append(str(error))
            return None

    def _is_note(self, path: str) -> bool:
        """Whether `other_notes` reads it. What COSTA wrote itself is no evidence of anything."""
        apart = [layout.SAVED, layout.PEOPLE, self.view.root.config.folders.people]
        # `one_on_ones` reads those, but not a transcript or a PDF that is filed among them.
        if formats.suffix_of(path) in layout.TEXT_SUFFIXES:
            apart.append(self.view.root.config.folders.one_on_ones)
        return formats.is_readable(path) and not (
            path.casefold() in (self.view.root.tasks.casefold(), "readme.md")
            or formats.suffix_of(path) in _NOT_PROSE
            or layout.is_under(path, *apart)
            or layout.steers(path)
            or is_draft(self.view, path)
            or is_made_from_one_on_ones(self.view, path)
        )


def whole_note(view: View, path: str) -> Passage:
    page = front_matter.parse(formats.text_of(view.read_bytes(view.admit(path)) or b"", path))
    text = (
        _ADDED_IN_FILING.sub(r"\1", page.body) if page.text("type") == "transcript" else page.body
    )
    said = note.day if (note := read_note(view, path)) else None
    return Passage(said or note_date(view.root, path), path, text, is_dated=bool(said))


def by_heading(note: Passage) -> list[Passage]:
    """A running file is one note for each dated heading, and one for what is above them."""
    sections, lines = dated_sections(note.text, note.path), lines_of(note.text)
    if not sections:
        return [note]
    dated = [Passage(s.day, note.path, "".join(lines[s.start : s.stop])) for s in sections]
    above = text_above(note.text, sections)
    return [replace(note, text=above, is_dated=False), *dated] if above else dated
