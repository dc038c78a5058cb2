"""Promises that a digest proposes, and the buttons that put them in tasks.md."""

from dataclasses import asdict, dataclass
from datetime import date

from pydantic import TypeAdapter, ValidationError

from costa_bot.assistant import records
from costa_bot.assistant.cards.tasks import task_line
from costa_bot.assistant.outcome import Action, Outcome
from costa_bot.assistant.run import Run
from costa_bot.assistant.verbs.verb import Args, Option, Verb
from costa_bot.errors import CostaError, UsageError
from costa_bot.root import layout
from costa_bot.root.overlay import Overlay
from costa_bot.root.text import fold
from costa_bot.sources.tasks import Promise, Task, add_task, parse_tasks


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
    def accept(self) -> Action:
        """Its button, which holds the whole promise and can be pressed again after an undo."""
        options = {name: value for name, value in self.fields.items() if name != "text"}
        return Action("Accept", "accept-promise", self.text, options, once=False)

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


def accept_all_action(run: Run) -> Action:
    """A button is too small for them all, so it names the run whose outcome has them."""
    return Action("Accept all", "accept-promises", run.id, once=False)


def accept_one(run: Run, args: Args) -> Outcome:
    try:
        proposed = TypeAdapter(Proposed).validate_python({**args.options, "text": args.text})
    except ValidationError as error:
        fault = error.errors()[0]
        raise UsageError(f"--{fault['loc'][0]}: {fault['msg']}.") from None
    return _accept(run, [proposed])


def accept_all(run: Run, args: Args) -> Outcome:
    digest = records.outcome_of(run.store, args.text)
    data = digest.data if digest else None
    if not isinstance(data, dict) or not data.get("promises"):
        raise CostaError("I no longer have that list. Each promise's own Accept still works.")
    return _accept(run, TypeAdapter(list[Proposed]).validate_python(data["promises"]))


def _accept(run: Run, promises: list[Proposed]) -> Outcome:
    """Adds the promises that tasks.md does not hold yet, whether open or done."""
    overlay, today, lines = Overlay(run.root), run.asked_at.date(), []
    there = set(map(_identity, parse_tasks(overlay.read(overlay.root.tasks) or "", layout.TASKS)))
    for each in promises:
        # Only writing the line shows how it will read back.
        identity = _identity(each.add_to(Overlay(run.root), today))
        if identity not in there:
            each.add_to(overlay, today)
        lines.append(
            f"{'Already in tasks.md' if identity in there else 'Added'}: {each.line(today)}"
        )
        there.add(identity)
    run.write(overlay.changes(f"Accept: {'; '.join(each.text for each in promises)}"))
    sources = tuple(dict.fromkeys(each.source for each in promises))
    return run.outcome("\n\n".join(lines), sources=sources)


def _identity(task: Task) -> tuple[str, str | None, str]:
    return fold(task.text), task.person, task.source


_FIELDS = (
    Option("source", "PATH"),
    Option("person", "PERSON", phrase=True),
    Option("promise", "KIND"),
    Option("due", "DATE"),
)

VERBS = (
    Verb(
        "accept-promise",
        "Add a proposed promise.",
        accept_one,
        "TEXT",
        _FIELDS,
        harmless_twice=True,
    ),
    Verb(
        "accept-promises", "Add all that a digest proposed.", accept_all, "RUN", harmless_twice=True
    ),
)
