"""`people`: who has gone longest without a 1-on-1."""

from dataclasses import dataclass
from datetime import date

from costa_bot.dates.spelling import say_ago, say_day
from costa_bot.engine.action import Action, Result
from costa_bot.engine.transaction import Transaction
from costa_bot.notes.confidential import people_with_all_notes
from costa_bot.notes.people import (
    OneOnOne,
    People,
    Person,
    last_one_on_one,
    one_on_ones,
    unclear_date,
)
from costa_bot.notes.tasks import PROMISES, Task, all_tasks, open_with
from costa_bot.notes.tasks.ledger import by_person
from costa_bot.root.text import literal, one_line
from costa_bot.root.view import View

_UNDATED = "Notes with no date that I can read. Head each meeting like 2027-01-05 or 5 Jan 2027"
_COUNTED = {"owe": "you owe {}", "waiting": "they owe {}", "raise": "{} to raise"}


@dataclass(frozen=True)
class _Standing:
    person: Person
    last: OneOnOne | None
    tasks: list[Task]
    is_undated: bool
    """There are notes, and none has a date that can be read."""
    unclear: str
    """A date that cannot be read beside others that can, so that `last` may be wrong."""

    def number(self, promise: str | None) -> int:
        return sum(task.promise == promise for task in self.tasks)


class ListPeople(Action, name="people"):
    """Show who has gone longest without a 1-on-1, and what is open with each."""

    effect = "read"
    group = "The day"
    hint = "Last 1-on-1 with each."

    def run(self, work: Transaction) -> Result:
        view, today = work.view, work.today
        people = people_with_all_notes(view)
        if not people.all:
            return Result("I know nobody yet. Start with `note NAME: TEXT`.", data=[])
        listed = by_person(people, all_tasks(view))
        standings = [
            _standing(view, people, person, listed[person], today) for person in people.all
        ]
        standings.sort(key=lambda each: each.last.day if each.last else date.max)
        groups = {
            "Longest since a 1-on-1": [each for each in standings if each.last],
            _UNDATED: [each for each in standings if each.is_undated],
            "No 1-on-1 on file": [each for each in standings if not (each.last or each.is_undated)],
        }
        lists = (
            "\n".join([f"**{title}**", *(_line(each, today) for each in group)])
            for title, group in groups.items()
            if group
        )
        data = [_data(each, today) for each in standings]
        return Result("\n\n".join(lists), data=data)


def _standing(
    view: View, people: People, person: Person, listed: list[Task], today: date
) -> _Standing:
    last = last_one_on_one(view, person, today)
    is_undated = not last and any(n.text and not n.is_dated for n in one_on_ones(view, person))
    unclear = unclear_date(view, person) if last else ""
    return _Standing(person, last, open_with(view, people, person, listed), is_undated, unclear)


def _line(standing: _Standing, today: date) -> str:
    counts = [words.format(n) for key, words in _COUNTED.items() if (n := standing.number(key))]
    if others := standing.number(None):
        counts.append(f"{others} {'more ' if counts else ''}open")
    late = sum(task.is_overdue(today) for task in standing.tasks)
    still_open = ", ".join(counts) + (f" ({late} overdue)" if late else "")
    last = standing.last
    met = f"{say_ago(last.day, today)} ({say_day(last.day, today)})" if last else ""
    unclear = literal(one_line(standing.unclear, 80))
    doubt = unclear and f"“{unclear}” is not counted. Date it like 2027-01-05"
    facts = "; ".join(filter(None, (met, still_open, doubt)))
    return f"- {literal(standing.person.name)}{facts and ': '}{facts}"


def _data(standing: _Standing, today: date) -> dict[str, object]:
    last = standing.last
    return {
        "name": standing.person.name,
        "last_met": str(last.day) if last else None,
        "days": (today - last.day).days if last else None,
        "open": len(standing.tasks),
        **{promise: standing.number(promise) for promise in PROMISES},
    }
