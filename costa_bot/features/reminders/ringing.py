"""Ringing: one message for all the reminders that are due."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta
from hashlib import sha256

from costa_bot.dates.clock import say_time
from costa_bot.engine.action import Action, Result
from costa_bot.engine.outcome import Card
from costa_bot.engine.registry import Job
from costa_bot.engine.request import Request
from costa_bot.engine.snapshot import Snapshot
from costa_bot.engine.transaction import Transaction
from costa_bot.errors import CostaError
from costa_bot.features.reminders.ring_log import KEPT, Occurrence, RingLog
from costa_bot.features.reminders.showing import linked_message, reminder_buttons, reminder_text
from costa_bot.notes.reminders import read_reminders
from costa_bot.root.text import count
from costa_bot.root.view import OwnersView

LATE = timedelta(minutes=3)
MOST_SHOWN = 12
"""With their buttons, these fit in one Slack message."""

_LAST_RUN = "reminder last run"


def due_jobs(snapshot: Snapshot) -> Iterator[Job]:
    """One job if any reminder is due. It picks them when it runs, which may be days later."""
    marks, reminders = snapshot.store.marks, read_reminders(OwnersView.of(snapshot.root)).all
    if unrung := RingLog(marks).unrung(reminders, snapshot.now):
        # A key runs once, so what an earlier run left unrung needs a new one.
        key = sha256(repr((marks.get(_LAST_RUN), [each.name for each in unrung])).encode())
        request = Request(verb=Ring.name, options={}, builtin=True)
        yield Job(f"reminders {key.hexdigest()[:16]}", request, snapshot.now + KEPT)


class Ring(Action, name="reminders-ring"):
    """Say which reminders are due."""

    effect = "read"
    jumps_queue = True

    def run(self, work: Transaction) -> Result:
        ring_log, due = RingLog(work.store.marks), []
        with suppress(CostaError):  # They ring when the file can be read again.
            due = ring_log.claim(read_reminders(work.view).all, work.now, work.run.id)
        work.store.marks.set(_LAST_RUN, work.run.id)
        late = [each for each in due if work.now - ring_log.moment_of(each.at, work.now) > LATE]
        cards = tuple(_card(work, each, is_late=each in late) for each in due[-MOST_SHOWN:])
        if len(cards) > 1:
            return Result(_headline(len(due), len(late)), cards=cards)
        return Result(f"⏰ {cards[0].text}", buttons=cards[0].actions) if cards else Result("")


def _card(work: Transaction, due: Occurrence, *, is_late: bool) -> Card:
    lateness = f" (late: it was for {say_time(due.at, work.today)})" if is_late else ""
    text = reminder_text(due.reminder) + lateness + linked_message(work.view, due.reminder)
    return Card(text, reminder_buttons(due.reminder))


def _headline(due: int, late: int) -> str:
    missed = f", {'all' if late == due else late} of them late" if late else ""
    headline = f"⏰ {count(due, 'reminder')}{missed}."
    if due > MOST_SHOWN:
        headline += f" Here are the last {MOST_SHOWN}; `reminders` lists them all."
    return headline
