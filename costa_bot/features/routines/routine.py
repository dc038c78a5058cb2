"""`Routine`: a command with a schedule, and what is remembered of its runs."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Literal

from costa_bot.agents.entry import Entry, Problem
from costa_bot.dates.clock import instant
from costa_bot.dates.repeats import LAST, WEEKDAYS, Repeat, repeat_from
from costa_bot.engine import records
from costa_bot.engine.snapshot import Snapshot
from costa_bot.errors import CostaError, UsageError
from costa_bot.root.config_values import DAYS
from costa_bot.root.text import one_line
from costa_bot.state.marks import Marks

FOLDER = ".agents/commands"
TOO_LATE = timedelta(hours=12)
MAX_FAILURES = 3

RunEnding = Literal["reported", "nothing to report", "failed", "over the daily limit", "stopped"]


@dataclass(frozen=True)
class Schedule:
    repeat: Repeat
    at: time

    @classmethod
    def of(cls, repeat: Repeat, at: time) -> "Schedule":
        """A routine has no first occurrence to count from, so its rule must name its days."""
        if repeat.interval > 1 or repeat.unit == "year":
            raise UsageError(f"A routine runs daily, weekly or monthly, and not {repeat}.")
        if repeat.unit != "day" and not (repeat.weekdays or repeat.places):
            example = "fri" if repeat.unit == "week" else "monthly 1"
            raise UsageError(f"Say on which day of the {repeat.unit}: `{example} {at:%H:%M}`.")
        return cls(repeat, at)

    def __str__(self) -> str:
        return f"{self.repeat} at {self.at:%H:%M}".replace("every week on", "every")

    @property
    def written(self) -> str:
        """As front matter has it."""
        repeat = self.repeat
        days = ",".join(DAYS[each] for each in repeat.weekdays)
        if repeat.places:
            place, *others = repeat.places
            if others or repeat.months or place < LAST or len(repeat.weekdays) > 1:
                return f"{repeat} {self.at:%H:%M}"
            days = f"monthly {'last' if place == LAST else place} {days}".strip()
            return f"{days} {self.at:%H:%M}"
        return f"{'weekdays' if repeat.weekdays == WEEKDAYS else days or 'daily'} {self.at:%H:%M}"

    def latest_by(self, now: datetime) -> datetime | None:
        return self.repeat.latest_by(datetime.combine(date.min, self.at), now)

    def next_after(self, now: datetime) -> datetime:
        return self.repeat.next_after(datetime.combine(date.min, self.at), now)


@dataclass(frozen=True)
class LastRun:
    run: str
    at: datetime
    ending: RunEnding
    why: str = ""
    """If it failed."""


@dataclass(frozen=True)
class PastRuns:
    """What is remembered of a routine's runs.

    It is kept in the state, since a scheduled run may not write to the root.
    """

    last: LastRun | None = None
    day: date | None = None
    """That of its latest scheduled run."""
    failures: int = 0
    """Of scheduled runs, in a row."""
    resumed: datetime | None = None

    @classmethod
    def of(cls, marks: Marks, entry: Entry) -> "PastRuns":
        kept = marks.get(f"routine {entry.id}")
        return records.load(cls, kept) if kept else cls()

    def keep(self, marks: Marks, entry: Entry) -> None:
        marks.set(f"routine {entry.id}", records.dump(self))


@dataclass(frozen=True)
class Routine:
    entry: Entry
    schedule: Schedule
    past: PastRuns
    is_switched_off: bool
    why_inactive: str
    """Why the catalog does not use its file, such as that it has expired."""

    @property
    def is_paused(self) -> bool:
        """Whether Resume is what it needs."""
        has_failed = self.past.failures >= MAX_FAILURES
        return self.is_switched_off or (has_failed and not self.why_inactive)

    @property
    def why_idle(self) -> str:
        """In words for the owner. Empty while it runs by itself."""
        if self.is_switched_off:
            return "paused"
        return f"paused after {MAX_FAILURES} failures" if self.is_paused else self.why_inactive

    def due(self, now: datetime) -> datetime | None:
        """The occurrence that should run now, on the owner's clock."""
        at = self.schedule.latest_by(now)
        if self.why_idle or at is None or at.date() == self.past.day:
            return None
        moment = instant(at, now.tzinfo)
        # What was set up or resumed at ten has not missed nine o'clock.
        starts = filter(None, (self._created(now), self.past.resumed))
        return at if now < moment + TOO_LATE and all(each <= moment for each in starts) else None

    def next_run(self, now: datetime) -> datetime | None:
        if self.why_idle:
            return None
        at = self.due(now) or self.schedule.next_after(now)
        if at.date() == self.past.day:  # Its time was changed after today's run.
            return self.schedule.next_after(at.replace(tzinfo=now.tzinfo))
        return at

    def _created(self, now: datetime) -> datetime | None:
        with suppress(ValueError, OverflowError):
            return instant(datetime.fromisoformat(self.entry.page.text("created")), now.tzinfo)
        return None


def load_routines(snapshot: Snapshot) -> tuple[list[Routine], list[Problem]]:
    """The routines, paused ones included, and the files whose `schedule` is not followed."""
    routines, problems = [], []
    for entry in snapshot.catalog.entries:
        if said := " ".join(entry.page.items("schedule")):
            try:
                routines.append(_routine(snapshot, entry, said))
            except UsageError as error:
                problems.append(Problem(entry.id, f"Its `schedule` is ignored. {error}"))
    return routines, problems


def find_routine(snapshot: Snapshot, name: str) -> Routine:
    routines, problems = load_routines(snapshot)
    ids = [entry.id for entry in snapshot.catalog.meant_by(name)]
    if routine := next((each for each in routines if each.entry.id in ids), None):
        return routine
    missing = f"There is no routine called {one_line(name, 80)}. `routines` lists them."
    raise CostaError(next((each.message for each in problems if each.path in ids), missing))


def _routine(snapshot: Snapshot, entry: Entry, said: str) -> Routine:
    # Other tools write there, and it is shared by every root.
    if entry.scope != "root" or entry.role != "command":
        raise UsageError(f"Only a file in the root's {FOLDER}/ runs by itself. Move it there.")
    if not entry.body.strip():
        raise UsageError("It asks for nothing. Write the request under its front matter.")
    repeat, at = repeat_from(said)
    schedule = Schedule.of(repeat, at or snapshot.root.config.hours[0])
    catalog, past = snapshot.catalog, PastRuns.of(snapshot.store.marks, entry)
    is_switched_off = catalog.trusted and catalog.is_switched_off(entry)
    why_inactive = catalog.why_inactive(entry, snapshot.today)
    return Routine(entry, schedule, past, is_switched_off, why_inactive)
