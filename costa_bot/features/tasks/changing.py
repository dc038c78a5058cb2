"""Closing, dropping, keeping and snoozing any line of the ledger, where it is written."""

from dataclasses import replace
from datetime import date, datetime

from costa_bot.assembly.parts import fence
from costa_bot.cards.tasks import file_suffix, task_card, task_data
from costa_bot.dates.clock import say_time
from costa_bot.dates.phrases import still_to_come
from costa_bot.dates.spelling import say_day
from costa_bot.dates.working_days import working_days_from
from costa_bot.engine.action import Action, Result
from costa_bot.engine.arguments import flag, free_text
from costa_bot.engine.heartbeat import not_serving_warning
from costa_bot.engine.outcome import Button, Card
from costa_bot.engine.transaction import Transaction
from costa_bot.errors import CostaError
from costa_bot.features.tasks.when import When, when_snoozed
from costa_bot.notes.tasks import Task
from costa_bot.notes.tasks.edits import close_task, drop_task, keep_task, snooze_task
from costa_bot.notes.tasks.finding import matching, no_match, reference, referred_to
from costa_bot.notes.tasks.gathering import LIVE_DAYS
from costa_bot.notes.tasks.ledger import Ledger, ledger
from costa_bot.notes.tasks.repeats import next_dates
from costa_bot.root.markdown import literal
from costa_bot.root.text import lines_of, one_line

CHOICES_SHOWN = 5


class _Editing(Action):
    effect = "write"
    group = "The day"
    text: str = free_text("TEXT")
    at: str = flag("REF", "The exact task, as its button gives it.", "", owners=True)
    person: str = flag("PERSON", default="")

    def _tasks_meant(self, work: Transaction, items: Ledger, said: str) -> list[Task]:
        if self.at:
            return [items.as_read(referred_to(work.view.read, self.at))]
        if found := self._matching(items, said):
            return items.used(found)
        unlogged = items.unlogged
        error, quoted = no_match([*unlogged.live, *unlogged.old, *unlogged.closed], said)
        items.used(quoted)
        raise CostaError(" ".join((error, *items.problems[:3])))

    def _matching(self, items: Ledger, said: str) -> list[Task]:
        """The live tasks that these words fit, else the old ones."""
        unlogged = items.unlogged
        if self.person:
            whom = items.person(self.person)
            lists = (unlogged.with_person(whom), unlogged.with_person(whom, old=True))
        else:
            lists = ([*unlogged.live, *unlogged.on_pages], unlogged.old)
        aliases = {person.name: person.aliases for person in items.people.all}
        return matching(lists[0], said, aliases) or matching(lists[1], said, aliases)

    def _closed_or_which(self, work: Transaction, found: list[Task], until: str = "") -> Result:
        """The reply when nothing is edited: the one match is closed, or several tasks match."""
        if len(found) == 1:
            return Result(f"Already closed: {literal(one_line(found[0].text))}")
        shown = found[:CHOICES_SHOWN]
        some = f" Here are {len(shown)}; more words would narrow it." if found != shown else ""
        names = " or ".join(f"“{one_line(task.text, 60)}”" for task in shown)
        cards, choices = [], []
        for task in shown:
            words, options = one_line(task.text, 60), {"at": reference(task)}
            options |= {"until": until} if until else {}
            button = Button(self.name.title(), self.name, words, options)
            card = task_card(task, work.today)
            buttons = {each.verb: each for each in card.actions} | {self.name: button}
            cards.append(Card(card.text + file_suffix(task, work.root), tuple(buttons.values())))
            choices.append(replace(button, label=" ".join(filter(None, (words, task.person)))))
        text = f"{len(found):,} tasks match.{some} Which one: {names}?"
        return Result(
            literal(text), "failed", cards=tuple(cards), choices=tuple(choices), error=text
        )


class _Deciding(_Editing):
    def run(self, work: Transaction) -> Result:
        items = ledger(work.view, work.today)
        found = self._tasks_meant(work, items, self.text)
        if len(found) > 1 or not found[0].is_open:
            return self._closed_or_which(work, found)
        return self._decide(work, items, found[0], work.asked_at.date())

    def _decide(self, work: Transaction, items: Ledger, task: Task, today: date) -> Result:
        raise NotImplementedError


class Done(_Deciding):
    """Close the task that has these words."""

    tool = "task"

    def _decide(self, work: Transaction, items: Ledger, task: Task, today: date) -> Result:
        for copy in items.copies_left_open(task, today):
            close_task(work.overlay, replace(copy, every=""), today)
        closed = _as_edited(task, close_task(work.overlay, task, today, work.asked_at.time()))
        text = f"Done: {_named(work, task)}{_about_the_next(task, work.asked_at)}"
        return edit_result(work, closed, "Done", text)


class Drop(_Deciding):
    """Cancel a task that will not be done."""

    hint = "Cancel a task."

    def _decide(self, work: Transaction, items: Ledger, task: Task, today: date) -> Result:
        for copy in items.copies_left_open(task, today):
            drop_task(work.overlay, copy, today)
        dropped = _as_edited(task, drop_task(work.overlay, task, today))
        return edit_result(work, dropped, "Drop", f"Dropped: {_named(work, task)}")


class Keep(_Deciding):
    """Say that a task which `tidy` offers still counts."""

    hint = "Keep an old task."

    def _decide(self, work: Transaction, items: Ledger, task: Task, today: date) -> Result:
        kept = _as_edited(task, keep_task(work.overlay, task, today))
        text = f"Kept in your lists, and out of `tidy` for {LIVE_DAYS} days: {_named(work, task)}"
        return edit_result(work, kept, "Keep", text)


class Snooze(_Editing):
    """Put a task off, as in “plan until Monday”."""

    tool = "task"
    until: str = flag("DATE", "The new due date. Default: one working day later.", "")

    def run(self, work: Transaction) -> Result:
        items, today = ledger(work.view, work.today), work.asked_at.date()
        when = self._when(work, items)
        found = self._tasks_meant(work, items, when.text)
        # A new time is meant for the reminder, and not for the task that it reminds of.
        found = [task for task in found if task.at and when.at] or found
        if len(found) > 1 or not found[0].is_open:
            return self._closed_or_which(
                work, found, f"{when.at:%F %H:%M}" if when.at else str(when.day or "")
            )
        task, was = found[0], found[0].due or found[0].day
        next_working_day = working_days_from(max(today, was or today), 1, work.root.config)
        until = still_to_come(when.day or next_working_day, today)
        moved = _as_edited(task, snooze_task(work.overlay, task, until, when.at))
        said = say_time(moved.at, work.today) if moved.at else say_day(until, work.today)
        before = f"It was due {say_day(was, work.today)}." if was else "It had no due date."
        if task.at:
            before += f" Its reminder was for {say_time(task.at, work.today)}."
        text = f"Snoozed to {said}: {_named(work, task)}{ring_warning(work, moved)}"
        return edit_result(work, moved, "Snooze", text, before)

    def _when(self, work: Transaction, items: Ledger) -> When:
        if self.at and not self.until:
            return When(self.text)
        when = when_snoozed(self.text, self.until, work.asked_at)
        # "Move standup to Friday" may be the task's whole name.
        if when.text != self.text and matching(items.unlogged.live, self.text):
            return When(self.text)
        return when


def edit_result(work: Transaction, task: Task, doing: str, text: str, detail: str = "") -> Result:
    """The result of adding or editing a line. `detail` is told to the model only."""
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


def ring_warning(work: Transaction, task: Task) -> str:
    """A paragraph to follow the reply, if the task has a time at which it will not ring."""
    if task.at and task.path != work.root.tasks:
        return f"\n\nIt will not ring: only the lines of {literal(work.root.tasks)} do."
    warning = not_serving_warning(work.settings) if task.at else ""
    return warning and f"\n\n{warning}"


def _as_edited(task: Task, line: Task) -> Task:
    """The edited line, with the words, person and dates that the ledger gave the task."""
    due, created = line.due or task.due, task.created
    return replace(
        line, text=task.text, person=task.person, promise=task.promise, due=due, created=created
    )


def _named(work: Transaction, task: Task) -> str:
    return literal(one_line(task.text)) + file_suffix(task, work.root)


def _about_the_next(task: Task, now: datetime) -> str:
    """A paragraph to follow the reply, if the task that was just done repeats."""
    if not task.every:
        return ""
    today, dates = now.date(), next_dates(task, now.date(), now.time())
    if dates is None:
        return f"\n\nI cannot read its repeat, “{literal(task.every)}”, so I added no next one."
    name, day = next(iter(dates.items()), ("", today))
    if isinstance(day, datetime):
        return f"\n\nThe next is {say_time(day, today)}."
    said = {"due": "is due", "scheduled": "is for", "start": "starts"}.get(name)
    return f"\n\nThe next {said} {say_day(day, today)}." if said else "\n\nI added the next."
