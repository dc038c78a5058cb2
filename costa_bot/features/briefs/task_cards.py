"""The open tasks and promises that go under an artefact, with their buttons."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta

from costa_bot.cards.reading_order import as_bullet
from costa_bot.cards.tasks import done_button, snooze_button, task_line
from costa_bot.engine.outcome import Card
from costa_bot.features.briefs.facts import facts
from costa_bot.notes.tasks import Task, priorities

MAX_CARDS = 8


@dataclass(frozen=True)
class TaskCards:
    groups: Mapping[str, Sequence[Task]] = field(default_factory=dict)
    with_person: bool = True

    def cards(self, text: str, day: date) -> Iterator[Card]:
        """A card for each task, under its group's heading unless `text` lists the group already."""
        lines = set(text.split("\n"))
        for title, tasks in self.groups.items():
            cards = [self._card(task, day) for task in tasks[:MAX_CARDS]]
            if all(as_bullet(card) in lines for card in cards):
                yield from cards
                continue
            yield from (Card(f"**{title}**"), *cards)
            if len(tasks) > MAX_CARDS:
                yield Card(f"And {len(tasks) - MAX_CARDS} more: `tasks` lists them all.")

    def appendix(self, day: date) -> str:
        """The same lines to follow the model's text in its file, where there are no cards."""
        lines = {
            title: [self._card(task, day).text for task in tasks]
            for title, tasks in self.groups.items()
        }
        return facts("", lines)

    def _card(self, task: Task, day: date) -> Card:
        # Snoozing gives a date, which must not make an undated item come up sooner.
        is_pressing = task.due is not None or priorities.needs_chasing(task, day)
        later = None if is_pressing else day + timedelta(days=priorities.OLD_PROMISE_DAYS)
        snooze = (snooze_button(task, later),) if is_pressing or task.promise else ()
        line = task_line(task, day, with_person=self.with_person)
        return Card(line, (done_button(task), *snooze))
