"""Setting a reminder, putting one off and ending one."""

import re
from datetime import date

from costa_bot.assembly.parts import fence
from costa_bot.dates.clock import say_time
from costa_bot.dates.times import EXAMPLES, moment_from, move_time_into_flag
from costa_bot.engine.action import Action, Exchange, Result
from costa_bot.engine.arguments import flag, free_text
from costa_bot.engine.heartbeat import not_serving_warning
from costa_bot.engine.outcome import Button
from costa_bot.engine.transaction import Transaction
from costa_bot.errors import CostaError, UsageError
from costa_bot.features.reminders.ring_log import RingLog
from costa_bot.features.reminders.showing import reminder_data, saved_message
from costa_bot.features.reminders.when import When, split_when
from costa_bot.notes import saved
from costa_bot.notes.checkboxes import Task
from costa_bot.notes.reminders import Reminder, read_reminders
from costa_bot.notes.tasks.adding import MAX_TASK_CHARS, add_task
from costa_bot.notes.tasks.edits import drop_task, snooze_task
from costa_bot.notes.tasks.finding import referred_to
from costa_bot.root.markdown import literal
from costa_bot.root.text import fold, one_line

_OFFERED = ("In an hour", "In 3 hours", "Tomorrow", "Next week")
_OPENING = re.compile(r"(?i)^(?:please )?(?:remind )?me\b[,:]?\s*")
_LINKING = re.compile(r"(?i)^[\s,:]*(?:(?:to|that|about)\s+)?")
_WHEN = "Such as `3pm`, `in two hours`, `2027-03-01 15:00` or `before my next meeting with Priya`."


class Remind(Action):
    """Be reminded, as in “call Owen at 3” or “every Monday at 9 to plan the week”."""

    effect = "write"
    group = "Time"
    hint = "at: 3pm, in 2 hours, YYYY-MM-DD 15:00, before my next meeting with X. every: Monday"
    examples = ("call Owen --at Friday 3pm", "plan the week --every Monday --at 09:00")
    reads_calendar = True
    text: str = free_text("TEXT")
    at: str = flag("WHEN", _WHEN, "", phrase=True)
    every: str = flag("RULE", "Such as `day`, `weekday`, `mon,fri` or `2 weeks`.", "", phrase=True)

    def run(self, work: Transaction) -> Result:
        if len(self.text + self.at + self.every) > MAX_TASK_CHARS:
            raise UsageError(f"A reminder has up to {MAX_TASK_CHARS:,} characters. Shorten it.")
        # The signs would give the line a second time or rule.
        text = _OPENING.sub("", " ".join(re.sub("[⏰🔁]\ufe0f?", " ", self.text).split()))
        text, at = (text, self.at) if work.by_model else move_time_into_flag(text, self.at)
        words, when = split_when(work, text, at, self.every)
        words = _LINKING.sub("", words).strip(" ,")
        if not words:
            raise self.signature().misuse("Say what to remind you of.")
        if when is None and work.by_model:
            raise UsageError(f"No reminder is set. {EXAMPLES}")
        if when is None:
            return self._asking_when(words)
        link = next((quote.permalink for quote in work.request.quotes if not work.by_model), "")
        return _add(work, re.sub(r"([\[(]\w+:):", r"\1\\:", words), when, link)

    def _asking_when(self, words: str) -> Result:
        """Asks when. The answer may be a button, a reply in the thread or the next message."""
        asked = fence("data", f"remind {words}", about="a command that the owner ran")
        return Result(
            f"When should I remind you? {EXAMPLES}",
            "failed",
            buttons=_choices(self.name, words),
            on_reply=Button("", self.name, words),
            exchange=Exchange(asked),
        )


class RemindSaved(Action):
    """Have a saved message brought back."""

    effect = "write"
    reads_calendar = True
    text: str = free_text("FILE [WHEN]")
    at: str = flag("WHEN", _WHEN, "", phrase=True)

    def run(self, work: Transaction) -> Result:
        # A reply in the question's thread comes after the file's name.
        name, ending, typed = self.text.partition(".md")
        path = saved.locate(work.view.root, name + ending)
        at = self.at or typed.strip()
        when = split_when(work, "", at, "")[1] if at else None
        if when is None:
            question = "When should I bring it back? For another time, reply in this thread."
            again = Button("", self.name, path)
            return Result(question, buttons=_choices(self.name, path), on_reply=again)
        # The task file reaches the model as the owner's own words, so the message's stay out.
        message = saved_message(work.view.public, path)
        author = " ".join(re.findall(r"[^\W_][\w.'’-]*", message.author)[:3]) if message else ""
        return _add(work, f"Saved message from {author}" if author else "Saved message", when, path)


class SnoozeReminder(Action, name="reminder-snooze"):
    """Have a reminder ring again later."""

    effect = "write"
    text: str = free_text("REF")
    until: str = flag("WHEN", "Default: in an hour.", "in an hour", phrase=True)

    def run(self, work: Transaction) -> Result:
        task = referred_to(work.view.read, self.text)
        if not task.is_open:
            return Result(f"Already closed: {_words(task)}")
        at = moment_from(self.until, work.asked_at, work.root.config.hours[0])
        task = snooze_task(work.overlay, task, at.date(), at=at)
        RingLog(work.store.marks).remember_second_pass(at)
        text = f"Snoozed to {say_time(at, work.today)}: {_words(task)}"
        return Result(text, subject=f"Snooze: {one_line(task.text, 60)}")


class StopReminder(Action, name="reminder-stop"):
    """End a reminder that repeats."""

    effect = "write"
    text: str = free_text("REF")

    def run(self, work: Transaction) -> Result:
        task = _still_ringing(work, referred_to(work.view.read, self.text))
        if task is None:
            return Result("It has already ended.")
        drop_task(work.overlay, task, work.today)
        text = f"It will not ring again: {_words(task)}"
        return Result(text, subject=f"Stop: {one_line(task.text, 60)}")


def _still_ringing(work: Transaction, task: Task) -> Task | None:
    """The series' present line, since Done leaves the one that a button names behind."""
    tasks = [each.task for each in read_reminders(work.view).all]
    same = (
        each for each in tasks if (each.fingerprint, each.every) == (task.fingerprint, task.every)
    )
    return task if task in tasks else next(same, None)


def _choices(verb: str, text: str) -> tuple[Button, ...]:
    return tuple(Button(label, verb, text, {"at": label.lower()}) for label in _OFFERED)


def _add(work: Transaction, words: str, when: When, source: str) -> Result:
    every, today = str(when.repeat or ""), work.asked_at.date()
    twins = [each for each in read_reminders(work.view).all if fold(each.text) == fold(words)]
    task = add_task(work.overlay, words, today=today, source=source, at=when.at, every=every)
    if not (work.by_model or work.view.shows(task.path)):
        raise CostaError(
            f"{task.path} is a link that leaves the root. Move the file into the root."
        )
    RingLog(work.store.marks).remember_second_pass(when.at)
    repeats = f", and then {every}" if every else ""
    said = f"I will remind you {_on(when, work.today)}{repeats}: {_words(task)}"
    others = [say_time(at, work.today) for each in twins if (at := each.next_after(work.now))]
    also = f"It is also set for {', '.join(others)}. To move a reminder, snooze it."
    text = "\n\n".join(filter(None, (said, when.remark, also if others else "")))
    warning = not_serving_warning(work.settings)
    return Result(
        f"{text}\n\n{warning}".strip(),
        data=reminder_data(Reminder(task, task.text, when.at, when.repeat), when.at, work.now),
        for_model=f"{fence('data', text)}\nGive the owner that exact time. {warning}".strip(),
        subject=f"Remind: {one_line(task.text, 60)}",
    )


def _on(when: When, today: date) -> str:
    said = say_time(when.at, today)
    is_today_or_tomorrow = (when.at.date() - today).days in (0, 1)
    return said if is_today_or_tomorrow else f"on {said}"


def _words(task: Task) -> str:
    return literal(one_line(task.text, 300))
