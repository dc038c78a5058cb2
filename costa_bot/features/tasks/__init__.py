"""Tasks and promises: listing, adding, closing, snoozing and tidying them."""

from costa_bot.engine.registry import Feature
from costa_bot.features.tasks.adding import Owe, Raise, Todo, Waiting
from costa_bot.features.tasks.changing import Done, Drop, Keep, Snooze
from costa_bot.features.tasks.listing import ListTasks
from costa_bot.features.tasks.panels import PANELS
from costa_bot.features.tasks.tidying import Tidy

FEATURE = Feature(
    (ListTasks, Todo, Done, Snooze, Tidy, Drop, Keep, Owe, Waiting, Raise), panels=PANELS
)
