"""`journal`: a line in today's daily note."""

from costa_bot.assembly.parts import inert
from costa_bot.dates.spelling import say_day
from costa_bot.engine.action import Action, Result
from costa_bot.engine.arguments import free_text
from costa_bot.engine.registry import Feature
from costa_bot.engine.transaction import Transaction
from costa_bot.notes import journal


class Journal(Action):
    """Add a line to today's journal."""

    effect = "write"
    group = "The day"
    text: str = free_text("TEXT")

    def run(self, work: Transaction) -> Result:
        path = journal.add_entry(work.overlay, work.asked_at, self.text)
        text = f"Added to your journal for {say_day(work.asked_at.date(), work.today)}."
        return Result(text, data={"path": path}, for_model=inert(f"Added to {path}."))


FEATURE = Feature((Journal,))
