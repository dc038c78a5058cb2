"""A reminder as the owner is shown it."""

import re
from contextlib import suppress
from datetime import datetime

from costa_bot.cards.saved import saved_line
from costa_bot.cards.tasks import done_button
from costa_bot.engine.outcome import Button
from costa_bot.errors import CostaError
from costa_bot.notes import saved
from costa_bot.notes.archive import newest_first
from costa_bot.notes.reminders import Reminder
from costa_bot.notes.tasks.finding import reference
from costa_bot.root import layout
from costa_bot.root.markdown import literal
from costa_bot.root.text import one_line
from costa_bot.root.view import View

# The model may write a source too, so no other address is made a link.
_SLACK_LINK = re.compile(r"https://[\w.-]+\.slack(?:-gov)?\.com/archives/[\w./?=&%-]+")


def reminder_text(reminder: Reminder) -> str:
    person = f" ({literal(reminder.task.person)})" if reminder.task.person else ""
    return literal(one_line(reminder.text, 500)) + person


def reminder_buttons(reminder: Reminder, *, can_snooze: bool = True) -> tuple[Button, ...]:
    task, ref = reminder.task, reference(reminder.task)
    snoozes = (
        Button("Snooze an hour", "reminder-snooze", ref, {"until": "in an hour"}),
        Button("Snooze until tomorrow", "reminder-snooze", ref, {"until": "tomorrow"}),
    )
    while_open = (done_button(task), *(snoozes if can_snooze else ())) if task.is_open else ()
    stop = (Button("Stop repeating", "reminder-stop", ref),) if reminder.repeat else ()
    return while_open + stop


def linked_message(view: View, reminder: Reminder) -> str:
    """The message that it is about, if any, to follow its words."""
    source = reminder.task.source
    if not layout.is_under(source, layout.SAVED):
        return f" ([open]({source}))" if _SLACK_LINK.fullmatch(source) else ""
    message = saved_message(view, source)
    return f"\n> {saved_line(message)}" if message else "\nThe message is no longer saved."


def saved_message(view: View, name: str) -> saved.SavedMessage | None:
    with suppress(CostaError):
        for note in newest_first(view, [saved.locate(view.root, name)]):
            return saved.read(view, note) if view.shows(note.path) else None
    return None


def reminder_data(reminder: Reminder, at: datetime, now: datetime) -> dict[str, object]:
    """As `--json` gives it."""
    return {
        "text": reminder.text,
        "at": at.replace(tzinfo=now.tzinfo).isoformat(),
        "every": reminder.task.every or None,
        "path": reminder.task.path,
        "line": reminder.task.line,
    }
