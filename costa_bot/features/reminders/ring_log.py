"""`RingLog`: which occurrences have rung, so that each rings once whatever the clock does."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from difflib import get_close_matches

from costa_bot.dates.clock import instant
from costa_bot.notes.reminders import Reminder
from costa_bot.state.marks import Marks

KEPT = timedelta(days=90)

_RUNG, _SECOND_PASS = "reminder rung ", "reminder second pass "
_REWORDED = 0.6
"""A reminder this much like one that rang at the same time is that one, edited."""


@dataclass(frozen=True)
class Occurrence:
    reminder: Reminder
    at: datetime

    @property
    def name(self) -> str:
        """Its time on the owner's clock and its words, which outlast a move within the file."""
        return f"{self.at:%Y-%m-%dT%H:%M} {self.reminder.text} {self.reminder.task.source}".strip()


@dataclass(frozen=True)
class RingLog:
    marks: Marks

    def unrung(
        self, reminders: Sequence[Reminder], now: datetime, run: str = ""
    ) -> list[Occurrence]:
        """Those that are due and that no run but `run` has rung, the oldest first."""
        due = {each.name: each for each in self._due(reminders, now)}
        rung = {name for name, by in self.marks.under(_RUNG).items() if by != run} if due else set()
        gone: defaultdict[str, list[str]] = defaultdict(list)
        for at, _, words in (name.partition(" ") for name in rung - due.keys()):
            gone[at].append(words)

        def is_reworded(name: str) -> bool:
            at, _, words = name.partition(" ")
            return bool(get_close_matches(words, gone[at], 1, _REWORDED))

        unrung = (each for name, each in due.items() if not (name in rung or is_reworded(name)))
        return sorted(unrung, key=lambda each: each.at)

    def claim(self, reminders: Sequence[Reminder], now: datetime, run: str) -> list[Occurrence]:
        """What this run is to ring. It gets the same again if it is repeated after a crash."""
        with self.marks.db.transaction():
            unrung = self.unrung(reminders, now, run)
            self._forget_old(reminders, now)
            return [each for each in unrung if self.marks.claim(_RUNG + each.name, run)]

    def remember_second_pass(self, at: datetime) -> None:
        """Marks a time in the repeated hour when the clocks go back, which a line cannot say."""
        if at.fold:
            self.marks.set(f"{_SECOND_PASS}{at}", "")

    def moment_of(self, at: datetime, now: datetime) -> datetime:
        first, second = (instant(at.replace(fold=fold), now.tzinfo) for fold in (0, 1))
        is_second = second > first and self.marks.get(f"{_SECOND_PASS}{at}") is not None
        return second if is_second else first

    def _due(self, reminders: Iterable[Reminder], now: datetime) -> list[Occurrence]:
        latest = ((each, each.latest_by(now)) for each in reminders)
        return [
            Occurrence(each, at) for each, at in latest if at and self.moment_of(at, now) <= now
        ]

    def _forget_old(self, reminders: Sequence[Reminder], now: datetime) -> None:
        oldest = f"{now - KEPT:%Y-%m-%d}"
        current = {each.name.partition(" ")[0] for each in self._due(reminders, now)}
        for name in self.marks.under(_RUNG):
            if name < oldest and name.partition(" ")[0] not in current:
                self.marks.clear(_RUNG + name)
