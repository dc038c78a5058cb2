"""Tasks and promises: listing, adding, closing and snoozing them."""

from costa_bot.engine.registry import Feature
from costa_bot.features.tasks.changing import Done, Owe, Raise, Snooze, Todo, Waiting
from costa_bot.features.tasks.listing import PANELS, ListTasks

FEATURE = Feature((ListTasks, Todo, Done, Snooze, Owe, Waiting, Raise), panels=PANELS)
