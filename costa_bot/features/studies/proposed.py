"""Promises that a digest proposes, and the buttons that put them in tasks.md."""

from dataclasses import asdict, dataclass
from datetime import date

from pydantic import TypeAdapter

from costa_bot.cards.tasks import task_line
from costa_bot.engine import records
from costa_bot.engine.action import Action, Result
from costa_bot.engine.arguments import Day, flag, free_text
from costa_bot.engine.outcome import Button
from costa_bot.engine.transaction import Transaction
from costa_bot.errors import CostaError
from costa_bot.notes.tasks import Promise, Task, add_task, parse_tasks
from costa_bot.root import layout
from costa_bot.root.markdown import literal
from costa_bot.root.overlay import Overlay
from costa_bot.root.text import fold


@dataclass(frozen=True)
class Proposed:
    text: str
    source: str
    person: str = ""
    promise: Promise | None = None
    """None for something that the owner took on for nobody in particular."""
    due: date | None = None

    @property
    def fields(self) -> dict[str, str]:
        return {name: str(value) for name, value in asdict(self).items() if value}

    @property
    def accept(self) -> Button:
        """Its button, which holds the whole promise and can be pressed again after an undo."""
        options = {name: value for name, value in self.fields.items() if name != "text"}
        return Button("Accept", "accept-promise", self.text, options, once=False)

    def line(self, today: date) -> str:
        task = Task(self.text, layout.TASKS, 0, "", True, self.due, self.person, self.promise)
        return task_line(task, today)

    def add_to(self, overlay: Overlay, today: date) -> Task:
        return add_task(
            overlay,
            self.text,
            today=today,
            due=self.due,
            person=self.person,
            promise=self.promise,
            source=self.source,
        )


def accept_all_button(work: Transaction) -> Button:
    """Accepts all of a digest's promises. They would not fit in it, so it names their run."""
    return Button("Accept all", "accept-promises", work.run.id, once=False)


class AcceptPromise(Action):
    """Add a proposed promise."""

    effect = "write"
    harmless_twice = True
    text: str = free_text("TEXT")
    source: str = flag("PATH", "The note that it is from.", "")
    person: str = flag("PERSON", "The other party.", "", phrase=True)
    promise: Promise | None = flag("KIND", "owe, waiting or raise.")
    due: Day | None = flag("DATE", "Its due date.")

    def run(self, work: Transaction) -> Result:
        return _accept(
            work, [Proposed(self.text, self.source, self.person, self.promise, self.due)]
        )


class AcceptPromises(Action):
    """Add all that a digest proposed."""

    effect = "write"
    harmless_twice = True
    text: str = free_text("RUN")

    def run(self, work: Transaction) -> Result:
        digest = records.outcome_of(work.store, self.text)
        data = digest.data if digest else None
        if not isinstance(data, dict) or not data.get("promises"):
            raise CostaError("I no longer have that list. Each promise's own Accept still works.")
        return _accept(work, TypeAdapter(list[Proposed]).validate_python(data["promises"]))


def _accept(work: Transaction, promises: list[Proposed]) -> Result:
    """Adds the promises that tasks.md does not hold yet, whether open or done."""
    overlay, today, lines = work.overlay, work.asked_at.date(), []
    already = f"Already in {literal(overlay.root.tasks)}"
    there = set(map(_identity, parse_tasks(overlay.read(overlay.root.tasks) or "", layout.TASKS)))
    for each in promises:
        # Only writing the line shows how it will read back.
        identity = _identity(each.add_to(Overlay(overlay.root), today))
        if identity not in there:
            each.add_to(overlay, today)
        lines.append(f"{already if identity in there else 'Added'}: {each.line(today)}")
        there.add(identity)
    for each in promises:
        work.view.uses(each.source)  # Their words are that note's.
    return Result(
        "\n\n".join(lines), subject=f"Accept: {'; '.join(each.text for each in promises)}"
    )


def _identity(task: Task) -> tuple[str, str | None, str]:
    return fold(task.text), task.person, task.source
