"""The tool that changes one task's line."""

from datetime import date
from typing import Literal

from pydantic import Field

from costa_bot.assembly.parts import fence
from costa_bot.errors import CostaError
from costa_bot.root.text import lines_of, one_line
from costa_bot.sources.dates import say_day
from costa_bot.sources.day_phrases import day_from, next_working_day, split_due
from costa_bot.sources.people import load_people
from costa_bot.sources.tasks import Promise, Task, add_task, close_task, parse_tasks, snooze_task
from costa_bot.sources.tasks.finding import reference, referred_to
from costa_bot.sources.tasks.ledger import candidates, people_of
from costa_bot.tools.tool import Tool
from costa_bot.tools.workspace import Workspace

CHOICES_SHOWN = 8


class ChangeTask(Tool):
    """Add, close or snooze one task or promise; prefer it to editing tasks.md. To close or snooze,
    `text` is words from the task.
    """

    name = "task"
    action: Literal["add", "done", "snooze"]
    text: str
    due: str = Field("", description='As the owner said it ("Friday"), or YYYY-MM-DD')
    person: str = ""
    promise: Promise | None = Field(None, description="The owner owes, awaits or will raise it")
    source: str = Field("", description="The file or link it came from")

    def step(self) -> str:
        doing = {"add": "Adding", "done": "Closing", "snooze": "Snoozing"}[self.action]
        return f"{doing} “{self.text}”"

    def run(self, workspace: Workspace) -> str:
        today = workspace.asked_at.date()
        due = day_from(self.due.removeprefix("by "), today) if self.due else None
        if self.action == "add":
            task = self._add(workspace, today, due)
        elif self.action == "done":
            task = close_task(workspace.overlay, self._meant(workspace), today)
        else:
            task = self._meant(workspace)
            until = due or next_working_day(max(today, task.due or today))
            task = snooze_task(workspace.overlay, task, until)
        text = workspace.overlay.read(task.path) or ""
        workspace.write(task.path, text)
        workspace.saw(task.path)
        line = fence("file", lines_of(text)[task.line - 1].strip(), path=task.path)
        echo = (
            f"\nTell the owner it is due {say_day(task.due)}." if task.due and task.is_open else ""
        )
        return f"The line is now:\n{line}{echo}"

    def _add(self, workspace: Workspace, today: date, due: date | None) -> Task:
        path = workspace.writable(workspace.view.root.tasks)
        if self.promise and not self.person:
            raise CostaError("A promise needs `person`.")
        person = load_people(workspace.view).find_or_new(self.person) if self.person else None
        words, due = (self.text, due) if due else split_due(self.text, today)
        return add_task(
            workspace.overlay,
            words,
            today=today,
            due=due,
            person=person,
            promise=self.promise,
            source=one_line(self.source, 300),
            path=path,
        )

    def _meant(self, workspace: Workspace) -> Task:
        view, read = workspace.view, workspace.overlay.read
        path = view.admit(view.root.tasks) if view.shows(view.root.tasks) else None
        listed = parse_tasks(read(path) or "", path) if path else []
        found = candidates(view, listed, self.text)
        if self.person:
            people = load_people(view)
            whom = people.find(self.person)
            found = [task for task in found if whom in people_of(people, task)]
        if not found:
            raise CostaError("No open task has those words. Give fewer, copied from its line.")
        if len(found) > 1:
            shown = found[:CHOICES_SHOWN]
            workspace.sources += [task.path for task in shown]
            lines = (f"{t.path}:{t.line} {one_line(t.text)} {t.person or ''}" for t in shown)
            choices = fence("data", "\n".join(lines))
            raise CostaError(f"{len(found)} tasks match. Give more words, or ask which.\n{choices}")
        workspace.writable(found[0].path)
        # This turn may already have moved or closed the line.
        task = referred_to(read, reference(found[0]))
        if not task.is_open:
            raise CostaError("That task is already closed.")
        return task
