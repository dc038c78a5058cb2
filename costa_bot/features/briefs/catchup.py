"""Catching up after time away."""

from costa_bot.assembly import sections
from costa_bot.cards.events import say_event
from costa_bot.cards.saved import saved_line
from costa_bot.dates.phrases import past_day_from
from costa_bot.dates.spelling import say_day
from costa_bot.engine.arguments import free_text
from costa_bot.engine.snapshot import Snapshot
from costa_bot.errors import UsageError
from costa_bot.features.briefs.artefact import Artefact, Gathered
from costa_bot.features.briefs.facts import facts, possible_duplicates, task_lines
from costa_bot.features.briefs.material import saved_parts
from costa_bot.features.briefs.news import entries_between, quoted
from costa_bot.features.briefs.task_cards import TaskCards
from costa_bot.notes import saved
from costa_bot.notes.tasks import priorities
from costa_bot.notes.tasks.ledger import ledger
from costa_bot.root.text import count

NOTES_CHARS = 40_000
MAX_SAVED = 80


class Catchup(Artefact):
    """What happened while you were away, and what to do first."""

    hint = "After time away."
    text: str = free_text("SINCE")

    def gather(self, snapshot: Snapshot) -> Gathered:
        view, today = snapshot.view, snapshot.today
        since = past_day_from(self.text, today)
        if since > today:
            raise UsageError(
                f"{say_day(since, today)} is still to come. Give the day that you left."
            )
        items = ledger(view, today).unlogged
        tasks = items.live
        fell_due = [task for task in tasks if task.due and since <= task.due <= today]
        pressing = priorities.most_pressing(tasks, today)[:3]
        arrived = saved.since(view, since)
        messages = [saved.read(view, note) for note in arrived[:MAX_SAVED]]
        written = quoted("Written in that time", entries_between(view, since, today), NOTES_CHARS)
        calendar = snapshot.agenda(today)
        groups = {
            "First": task_lines(view, pressing, today),
            "Also fell due": task_lines(view, (t for t in fell_due if t not in pressing), today),
            **possible_duplicates(view, items.people, today, pressing, fell_due),
            "Saved": map(saved_line, messages),
            "Written": (f"`{path}`" for path in reversed(written.sources)),
            "Today": map(say_event, calendar.on(today)),
        }
        totals = f"{len(fell_due)} fell due, {count(len(arrived), 'message')} saved"
        left = len(arrived) - len(messages)
        uncovered = [f"The {left} oldest saved messages are not covered."] if left else []
        return Gathered(
            today,
            facts(f"Since {say_day(since, today)}: {totals}.", groups),
            f"since {since}",
            material=(written, saved_parts("Saved in that time", messages, NOTES_CHARS)),
            sections=(sections.tasks_section,),
            task_cards=TaskCards(
                {"Promises that fell due": [task for task in fell_due if task.promise]}
            ),
            cautions=(*uncovered, *calendar.problems, *calendar.notes, *items.problems),
        )
