"""Adding, closing and snoozing a task or a promise."""

from dataclasses import replace
from datetime import date, timedelta
from typing import ClassVar

from costa_bot.assembly.parts import fence
from costa_bot.cards.tasks import task_card, task_data, task_line
from costa_bot.dates.phrases import next_working_day, split_due, still_to_come
from costa_bot.dates.spelling import say_day
from costa_bot.engine.action import Action, Result
from costa_bot.engine.arguments import Day, FutureDay, flag, free_text
from costa_bot.engine.transaction import Transaction
from costa_bot.errors import CostaError
from costa_bot.notes.checkboxes import Promise
from costa_bot.notes.people import load_people
from costa_bot.notes.people.addressing import addressed, if_new
from costa_bot.notes.tasks import Task, add_task, all_tasks
from costa_bot.notes.tasks.edits import close_task, snooze_task
from costa_bot.notes.tasks.finding import matching, no_match, referred_to
from costa_bot.notes.tasks.task_file import candidates, people_of
from costa_bot.root.text import lines_of, literal, one_line
from costa_bot.root.view import View

CHOICES_SHOWN = 5


class _Adding(Action):
    effect = "write"
    promise: ClassVar[Promise | None] = None
    # The `task` tool gives these apart, where the owner types them into the text.
    person: str = flag("PERSON", default="")
    due: Day | None = flag("DATE")
    source: str = flag("PATH", default="")

    def run(self, work: Transaction) -> Result:
        today, person, text, new = work.asked_at.date(), None, self.text, ""
        if self.person or self.promise:
            people = load_people(work.view)
            if self.person:
                person = people.find_or_new(self.person)
            else:
                person, text = addressed(people, self.name, text)
            new = if_new(people, person)
        text, due = (text, self.due) if self.due else split_due(text, today)
        forwarded = (quote.permalink for quote in work.request.quotes if not work.by_model)
        source = one_line(self.source, 300) or next(forwarded, "")
        task = add_task(
            work.overlay,
            text,
            today=today,
            due=due,
            person=person,
            promise=self.promise,
            source=source,
        )
        when = f", due {say_day(task.due, work.today)}" if task.due else ""
        line = task_line(replace(task, due=None, created=None), work.today)
        where = f"It went under “{task.section}”." if task.section else ""
        return _changed(work, task, "Add", f"Added: {line}{when}.{new}", where)


class Todo(_Adding):
    """Add a task. It may end with a day, as in “by Friday”."""

    group = "The day"
    tool = "task"
    text: str = free_text("TEXT")


class _Promising(_Adding):
    group = "Promises"
    tool = "task"
    text: str = free_text("PERSON: TEXT")


class Owe(_Promising):
    """Record something that you owe someone."""

    promise = "owe"


class Waiting(_Promising):
    """Record something that someone owes you."""

    promise = "waiting"


class Raise(_Promising):
    """Record something to bring up when you next meet."""

    promise = "raise"


class _Editing(Action):
    effect = "write"
    group = "The day"
    tool = "task"
    text: str = free_text("TEXT")
    at: str = flag("REF", "The exact task, as its button gives it.", "")
    person: str = flag("PERSON", default="")

    def _meant(self, view: View, said: str) -> list[Task]:
        if self.at:
            return [referred_to(view.read, self.at)]
        listed = all_tasks(view)
        found = candidates(view, listed, said)
        if self.person:
            people = load_people(view)
            whom = people.find(self.person)
            found = [task for task in found if whom in people_of(people, task)]
        if not found:
            raise no_match(listed, said)
        return found

    def _unchanged(self, work: Transaction, found: list[Task], until: date | None = None) -> Result:
        if len(found) == 1:
            return Result(f"Already closed: {literal(one_line(found[0].text))}")
        shown = found[:CHOICES_SHOWN]
        some = f" Here are {len(shown)}; more words would narrow it." if found != shown else ""
        names = " or ".join(f"“{literal(one_line(task.text, 60))}”" for task in shown)
        cards = tuple(task_card(task, work.today, until) for task in shown)
        choices = tuple(
            replace(button, label=" ".join(filter(None, (one_line(task.text, 60), task.person))))
            for task, card in zip(shown, cards, strict=True)
            for button in card.actions
            if button.verb == self.name
        )
        text = f"{len(found):,} tasks match.{some} Which one: {names}?"
        return Result(text, "failed", cards=cards, choices=choices)


class Done(_Editing):
    """Close the task that has these words."""

    def run(self, work: Transaction) -> Result:
        found = self._meant(work.view, self.text)
        if len(found) > 1 or not found[0].is_open:
            return self._unchanged(work, found)
        task = close_task(work.overlay, found[0], work.asked_at.date())
        text = f"Done: {literal(one_line(task.text))}"
        return _changed(work, task, "Done", text)


class Snooze(_Editing):
    """Put a task off, as in “plan until Monday”."""

    until: FutureDay | None = flag("DATE", "The new due date. Default: one working day later.")

    def run(self, work: Transaction) -> Result:
        today, said, until = work.asked_at.date(), self.text, self.until
        if not until and not self.at:
            said, until = _split_until(work.view, self.text, today)
        found = self._meant(work.view, said)
        if len(found) > 1 or not found[0].is_open:
            return self._unchanged(work, found, until)
        was = found[0].due
        until = still_to_come(until, today) if until else next_working_day(max(today, was or today))
        task = snooze_task(work.overlay, found[0], until)
        text = f"Snoozed to {say_day(until, work.today)}: {literal(one_line(task.text))}"
        before = f"It was due {say_day(was, work.today)}." if was else "It had no due date."
        return _changed(work, task, "Snooze", text, before)


def _split_until(view: View, text: str, today: date) -> tuple[str, date | None]:
    said, until = split_due(text, today, loosely=True)
    # "Move standup to Friday" may be the task's whole name.
    if until and matching([task for task in all_tasks(view) if task.is_open], text):
        return text, None
    # On a Friday, nobody snoozes "until Friday" and means today.
    if until == today and f"{today:%a}".lower() in text[len(said) :].lower():
        return said, today + timedelta(days=7)
    return said, until


def _changed(work: Transaction, task: Task, doing: str, text: str, detail: str = "") -> Result:
    if not (work.by_model or work.view.shows(task.path)):
        raise CostaError(
            f"{task.path} is a link that leaves the root. Move the file into the root."
        )
    line = lines_of(work.overlay.read(task.path) or "")[task.line - 1].strip()
    told = fence("data", f"{text} {detail}".strip())
    return Result(
        text,
        data=task_data(task),
        for_model=f"{told}\nThe line is now: {fence('file', line, path=task.path)}",
        subject=f"{doing}: {one_line(task.text, 60)}",
    )
