"""The ledger on the Home tab. Every live task belongs to one panel."""

from collections.abc import Callable, Sequence
from datetime import date

from costa_bot.cards.tasks import task_card
from costa_bot.engine.outcome import Card
from costa_bot.engine.registry import Panel
from costa_bot.engine.snapshot import Snapshot
from costa_bot.features.tasks.listing import TIDY, old_boxes_are, problem_lines
from costa_bot.notes.tasks import Task, priorities
from costa_bot.notes.tasks.ledger import ledger

Choice = Callable[[list[Task], date], list[Task]]
"""A panel's tasks in its order, from those that have started."""


def _panel(title: str, choose: Choice, most: int, place: int) -> Panel:
    def cards(snapshot: Snapshot) -> Sequence[Card]:
        items, today = ledger(snapshot.view, snapshot.today), snapshot.today
        tasks = choose([t for t in items.unlogged.by_urgency if t.has_started(today)], today)
        shown = [task_card(task, today) for task in items.used(tasks[:most])]
        # The rest are only counted, and there may be thousands.
        return shown + [Card("")] * (len(tasks) - len(shown))

    return Panel(title, cards, most, "tasks", place)


def _for_today(tasks: list[Task], today: date) -> list[Task]:
    return priorities.most_pressing((task for task in tasks if not task.promise), today)


def _promised(promise: str) -> Choice:
    def choose(tasks: list[Task], today: date) -> list[Task]:
        promises = (task for task in tasks if task.promise == promise)
        return sorted(promises, key=lambda task: not priorities.needs_chasing(task, today))

    return choose


def _the_rest(tasks: list[Task], today: date) -> list[Task]:
    return [
        task
        for task in tasks
        if task.promise == "raise" or not (task.promise or priorities.is_for(task, today))
    ]


def _left_out(snapshot: Snapshot) -> list[Card]:
    items = ledger(snapshot.view, snapshot.today)
    old = items.unlogged.old
    offer = [Card(f"{old_boxes_are(old)} still open.", (TIDY,))] if old else []
    return [*offer, *map(Card, problem_lines(items))]


PANELS = (
    _panel("Tasks for today", _for_today, most=8, place=20),
    _panel("Promises you made", _promised("owe"), most=10, place=30),
    _panel("Promises made to you", _promised("waiting"), most=8, place=31),
    _panel("Also open", _the_rest, most=8, place=32),
    Panel("Not in these lists", _left_out, most=3, verb="tasks", place=33),
)
