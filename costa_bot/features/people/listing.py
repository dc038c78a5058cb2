"""`people`: who has gone longest without a 1-on-1, and who is overdue by their own rhythm."""

from dataclasses import dataclass
from datetime import date, timedelta

from costa_bot.dates.spelling import say_ago, say_day
from costa_bot.engine.action import Action, Result
from costa_bot.engine.outcome import Button, Card
from costa_bot.engine.registry import Panel
from costa_bot.engine.snapshot import Snapshot
from costa_bot.engine.transaction import Transaction
from costa_bot.notes.confidential import people_with_all_notes
from costa_bot.notes.people import People, Person, one_on_ones, unclear_date
from costa_bot.notes.people.rhythm import Rhythm, on_calendar, rhythm_of
from costa_bot.notes.tasks import PROMISES, Task
from costa_bot.notes.tasks.ledger import ledger
from costa_bot.root.markdown import literal
from costa_bot.root.text import one_line

CALENDAR_DAYS = 90
OVERDUE_SHOWN = 5

_OVERDUE = "Overdue for a 1-on-1"
_LONGEST = "Longest since a 1-on-1"
_UNDATED = "Notes with no date that I can read. Head each meeting like 2027-01-05 or 5 Jan 2027"
_NEVER = "No 1-on-1 on file"
_GROUPS = (_OVERDUE, _LONGEST, _UNDATED, _NEVER)
_COUNTED = {"owe": "you owe {}", "waiting": "they owe {}", "raise": "{} to raise"}


@dataclass(frozen=True)
class _Row:
    """One person in the list."""

    person: Person
    rhythm: Rhythm
    tasks: list[Task]
    is_undated: bool
    """There are notes, and none has a date that can be read."""
    unclear: str
    """A date that cannot be read, so that the last note may be a later one."""

    def number(self, promise: str | None) -> int:
        return sum(task.promise == promise for task in self.tasks)

    def group(self, today: date) -> str:
        if not self.rhythm.last_met:
            return _UNDATED if self.is_undated else _NEVER
        return _OVERDUE if self.rhythm.is_overdue(today) and not self.unclear else _LONGEST


class ListPeople(Action, name="people"):
    """Show who has gone longest without a 1-on-1, and what is open with each."""

    effect = "read"
    group = "The day"
    hint = "Last 1-on-1 with each."
    reads_calendar = True

    def run(self, work: Transaction) -> Result:
        view, today = work.view, work.today
        people = people_with_all_notes(view)
        if not people.all:
            return Result("I know nobody yet. Start with `note NAME: TEXT`.", data=[])
        commitments, rows = ledger(view, today), []
        for person, rhythm in _rhythms(work, people):
            notes = () if rhythm.last_note else one_on_ones(view, person)
            is_undated = any(note.text and not note.is_dated for note in notes)
            tasks, unclear = commitments.with_person(person), unclear_date(view, person)
            rows.append(_Row(person, rhythm, tasks, is_undated, unclear))
        lists = [
            "\n".join([f"**{title}**", *lines])
            for title in _GROUPS
            if (lines := [_line(each, today) for each in rows if each.group(today) == title])
        ]
        gone = len(people.all) - len(rows)
        left = [f"Not listed: {gone} who left. `search` still finds them."] if gone else []
        data = [_data(each, today) for each in rows]
        return Result("\n\n".join([*lists, *left]), data=data, footer=commitments.problems)


def _rhythms(snapshot: Snapshot, people: People) -> list[tuple[Person, Rhythm]]:
    """Each person who has not left, with their rhythm, from the longest since a 1-on-1."""
    today = snapshot.today
    events = snapshot.agenda(today - timedelta(days=CALENDAR_DAYS), CALENDAR_DAYS + 1).events
    scheduled = on_calendar(people, events, snapshot.now)
    found = [
        (person, rhythm_of(snapshot.view, person, today, scheduled.get(person, ())))
        for person in people.all
        if person.is_here(today)
    ]
    return sorted(found, key=lambda pair: pair[1].last_met or date.max)


def _overdue(snapshot: Snapshot) -> list[Card]:
    view, today = snapshot.view, snapshot.today
    return [
        Card(
            f"{literal(person.name)}: {_met(rhythm, today)}",
            (Button("Prep", "prep", person.name, once=False),),
        )
        for person, rhythm in _rhythms(snapshot, people_with_all_notes(view))
        if rhythm.is_overdue(today) and not unclear_date(view, person)
    ]


def _met(rhythm: Rhythm, today: date) -> str:
    last, noted = rhythm.last_met, rhythm.last_note
    if last is None:
        return ""
    said = f"{say_ago(last, today)} ({say_day(last, today)})"
    if last != noted:
        note = f"last note {say_day(noted, today)}" if noted else "no dated note"
        said += f" by the calendar, {note}"
    return said + (f", usually every {rhythm.every} days" if rhythm.is_overdue(today) else "")


def _line(row: _Row, today: date) -> str:
    counts = [words.format(n) for key, words in _COUNTED.items() if (n := row.number(key))]
    if others := row.number(None):
        counts.append(f"{others} {'more ' if counts else ''}open")
    late = sum(task.is_overdue(today) for task in row.tasks)
    still_open = ", ".join(counts) + (f" ({late} overdue)" if late else "")
    unclear = literal(one_line(row.unclear, 80)) if row.rhythm.last_met else ""
    doubt = unclear and f"“{unclear}” is not counted. Date it like 2027-01-05"
    facts = "; ".join(filter(None, (_met(row.rhythm, today), still_open, doubt)))
    return f"- {literal(row.person.name)}{facts and ': '}{facts}"


def _data(row: _Row, today: date) -> dict[str, object]:
    rhythm, last = row.rhythm, row.rhythm.last_met
    return {
        "name": row.person.name,
        "last_met": last and str(last),
        "days": (today - last).days if last else None,
        "open": len(row.tasks),
        **{promise: row.number(promise) for promise in PROMISES},
        "last_note": rhythm.last_note and str(rhythm.last_note),
        "last_on_calendar": rhythm.last_on_calendar and str(rhythm.last_on_calendar),
        "every": rhythm.every,
        "overdue": row.group(today) == _OVERDUE,
        "relation": row.person.relation or None,
    }


PANEL = Panel(_OVERDUE, _overdue, OVERDUE_SHOWN, "people", place=45)
