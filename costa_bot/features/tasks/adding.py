"""Adding a task or a promise."""

from dataclasses import replace
from typing import ClassVar

from costa_bot.cards.tasks import task_line
from costa_bot.dates.clock import say_time
from costa_bot.dates.spelling import say_day
from costa_bot.engine.action import Action, Result
from costa_bot.engine.arguments import flag, free_text
from costa_bot.engine.transaction import Transaction
from costa_bot.features.tasks.changing import edit_result, ring_warning
from costa_bot.features.tasks.when import unset_warning, when_added
from costa_bot.notes.people import load_people
from costa_bot.notes.people.addressing import new_person_notice, person_and_text
from costa_bot.notes.people.roster import bare_name
from costa_bot.notes.tasks import Promise, add_task
from costa_bot.notes.tasks.adding import check_length
from costa_bot.root.markdown import literal
from costa_bot.root.text import one_line


class _Adding(Action):
    effect = "write"
    promise: ClassVar[Promise | None] = None
    # The `task` tool gives these apart, where the owner types them into the text.
    person: str = flag("PERSON", default="")
    due: str = flag("DATE", default="")
    source: str = flag("PATH", default="")

    def run(self, work: Transaction) -> Result:
        today, person, text, new = work.asked_at.date(), None, self.text, ""
        if self.person or self.promise:
            people = load_people(work.view)
            if self.person:
                person = people.find_or_new(self.person)
            else:
                person, text = person_and_text(people, self.name, text)
            new = new_person_notice(people, person)
            if not new and not load_people(work.view.public).matching(person.name):
                # Their name is in private files only, and the task file is shown to the model.
                typed = self.person or self.text.removesuffix(text).rstrip(" :：")
                person = replace(person, name=bare_name(typed))
        check_length(text)
        when = when_added(text, self.due, work.asked_at)
        forwarded = (quote.permalink for quote in work.request.quotes if not work.by_model)
        task = add_task(
            work.overlay,
            when.text,
            today=today,
            due=when.day,
            person=person,
            promise=self.promise,
            source=one_line(self.source, 300) or next(forwarded, ""),
            at=when.at,
            every=when.every,
        )
        line = task_line(replace(task, due=None, created=None, at=None, every=""), work.today)
        told = (
            f"Added: {line}{f', due {say_day(task.due, work.today)}' if task.due else ''}.{new}",
            f"I will remind you {say_time(task.at, work.today)}." if task.at else "",
            task.every and f"It repeats {literal(task.every)}.",
            unset_warning(task, today),
        )
        where = f"It went under “{task.section}”." if task.section else ""
        text = " ".join(filter(None, told)) + ring_warning(work, task)
        return edit_result(work, task, "Add", text, where)


class Todo(_Adding):
    """Add a task. It may end with a day or a time, as in “by Friday” or “at 3pm”."""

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
