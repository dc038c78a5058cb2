"""Reminders: lines of the task file that ring at a time."""

from costa_bot.engine.registry import Feature
from costa_bot.features.reminders.changing import Remind, RemindSaved, SnoozeReminder, StopReminder
from costa_bot.features.reminders.listing import Reminders, check_reminders
from costa_bot.features.reminders.ringing import Ring, due_jobs

FEATURE = Feature(
    (Remind, Reminders, RemindSaved, SnoozeReminder, StopReminder, Ring),
    jobs=due_jobs,
    checks=(check_reminders,),
    is_punctual=True,
)
