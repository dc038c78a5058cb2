"""`reminders`, and what `doctor` says of them."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime

from costa_bot.cards.reading_order import as_bullet
from costa_bot.dates.clock import instant, say_time
from costa_bot.engine.action import Action, Result
from costa_bot.engine.findings import Finding
from costa_bot.engine.heartbeat import not_serving_warning
from costa_bot.engine.outcome import Card
from costa_bot.engine.snapshot import Snapshot
from costa_bot.engine.transaction import Transaction
from costa_bot.errors import CostaError
from costa_bot.features.reminders.showing import reminder_buttons, reminder_data, reminder_text
from costa_bot.notes.reminders import Reminder, read_reminders
from costa_bot.notes.tasks.ledger import ledger
from costa_bot.root.markdown import escape_outside_code, literal
from costa_bot.root.text import one_line
from costa_bot.root.view import OwnersView, View

WITH_BUTTONS = 15
LISTED = 200

_NONE = "There are no reminders. Set one: `remind call Owen at 3pm`."


class Reminders(Action):
    """The reminders, the soonest first."""

    effect = "read"
    group = "Time"
    hint = "List."

    def run(self, work: Transaction) -> Result:
        found = read_reminders(work.view).all
        timed = sorted(((r.next_after(work.now) or r.at, r) for r in found), key=lambda t: t[0])
        cards = [_card(work, reminder, at) for at, reminder in timed[:LISTED]]
        more = len(timed) - LISTED
        problems = [
            f"- {literal(path)}: {escape_outside_code(fault)}"
            for path, fault in _problems(work, work.view)
        ]
        parts = (
            "\n".join(map(as_bullet, cards)) or _NONE,
            f"And {more:,} more in {literal(work.root.tasks)}." if more > 0 else "",
            "\n".join(["To mend:", *problems[:LISTED]]) if problems else "",
            not_serving_warning(work.settings) if found else "",
        )
        return Result(
            "\n\n".join(filter(None, parts)),
            data=[reminder_data(reminder, at, work.now) for at, reminder in timed],
            cards=tuple(cards[:WITH_BUTTONS]),
        )


def check_reminders(snapshot: Snapshot) -> Iterator[Finding]:
    with suppress(CostaError):  # Another check names a task file that cannot be read.
        for path, fault in _problems(snapshot, OwnersView.of(snapshot.root)):
            yield Finding("warning", path, fault)


def _problems(snapshot: Snapshot, view: View) -> Iterator[tuple[str, str]]:
    task_file = view.root.tasks
    yield from ((task_file, problem) for problem in read_reminders(view).problems)
    everything = ledger(view, snapshot.today)
    elsewhere = (t for t in everything.unlogged.live if t.at and t.path != task_file)
    for task in everything.used(elsewhere):
        words = one_line(task.text, 80)
        yield task.path, f"Line {task.line}, “{words}”, will not ring. Move it to {task_file}."


def _card(snapshot: Snapshot, reminder: Reminder, at: datetime) -> Card:
    has_passed = instant(at, snapshot.now.tzinfo) <= snapshot.now
    facts = [f"{'was for ' if has_passed else ''}{say_time(at, snapshot.today)}"]
    facts += [f"then {reminder.repeat}"] if reminder.repeat else []
    text = f"{reminder_text(reminder)} ({'; '.join(facts)})"
    return Card(text, reminder_buttons(reminder, can_snooze=has_passed))
