"""`people` and `note`."""

import re
from dataclasses import dataclass
from datetime import date

from costa_bot.assistant.outcome import Outcome
from costa_bot.assistant.owners_view import discreet, naming, owners_view
from costa_bot.assistant.run import Run
from costa_bot.assistant.verbs.verb import Args, Option, Verb
from costa_bot.errors import UsageError
from costa_bot.root.overlay import Overlay
from costa_bot.root.text import literal, one_line
from costa_bot.root.view import View
from costa_bot.sources.confidential import people_with_all_notes
from costa_bot.sources.dates import say_ago, say_day
from costa_bot.sources.people import (
    OneOnOne,
    People,
    Person,
    file_note,
    last_one_on_one,
    load_people,
    one_on_ones,
    unclear_date,
)
from costa_bot.sources.tasks import PROMISES, Task, all_tasks, open_with
from costa_bot.sources.tasks.ledger import by_person

# The colons of "<mailto:…>", "1:1" and "10:30" do not end a name.
_ADDRESSED = re.compile(r"(<[^<>]+>|(?:[^:：\n]|(?<=\d):(?=\d))++)\s*[:：]\s*(\S.*)", re.DOTALL)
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


def addressed(people: People, verb: str, text: str) -> tuple[Person, str]:
    """The two halves of `PERSON: TEXT`."""
    found = _ADDRESSED.fullmatch(text)
    if not found:
        raise UsageError(f"`{verb}` needs a name, a colon and text. Usage: `{verb} PERSON: TEXT`")
    return people.find_or_new(found[1]), found[2]


def if_new(people: People, person: Person) -> str:
    return "" if person in people.all else f" {literal(person.name)} is new to me."


@discreet
def write_note(run: Run, args: Args) -> Outcome:
    view, today = owners_view(run), run.asked_at.date()
    people, overlay = load_people(view), Overlay(view.root)
    person, words = addressed(people, "note", args.text)
    day = args.past_day("date", today) or today
    path = file_note(overlay, person, day, words)
    run.write(overlay.changes())
    text = f"Noted for {literal(person.name)}, {say_day(day, run.today)}.{if_new(people, person)}"
    return run.outcome(text, data={"path": path, "person": person.name}, sources=(path,))


def list_people(run: Run, args: Args) -> Outcome:
    view, today = owners_view(run), run.today
    people = people_with_all_notes(view)
    if not people.all:
        return run.outcome("I know nobody yet. Start with `note NAME: TEXT`.", data=[])
    listed = by_person(people, all_tasks(view))
    standings = [_standing(view, people, person, listed[person], today) for person in people.all]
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
    sources = [path for each in standings for path in _sources(view, each)]
    data = [_data(each, today) for each in standings]
    return run.outcome("\n\n".join(lists), data=data, sources=tuple(dict.fromkeys(sources)))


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


def _sources(view: View, standing: _Standing) -> list[str]:
    last = [standing.last.path] if standing.last else []
    noted = standing.person.files if standing.unclear else last
    return [*naming(view, standing.person), *noted, *(task.path for task in standing.tasks)]


def _data(standing: _Standing, today: date) -> dict[str, object]:
    last = standing.last
    return {
        "name": standing.person.name,
        "last_met": str(last.day) if last else None,
        "days": (today - last.day).days if last else None,
        "open": len(standing.tasks),
        **{promise: standing.number(promise) for promise in PROMISES},
    }


NOTE = Verb(
    "note",
    "Add to someone's 1-on-1 notes.",
    write_note,
    "PERSON: TEXT",
    (Option("date", "DATE", "The day that you met, if not today."),),
)
PEOPLE = Verb(
    "people",
    "Show who has gone longest without a 1-on-1, and what is open with each.",
    list_people,
    harmless_twice=True,
)
