"""`tidy`: old boxes and likely duplicates, a few at a time."""

from datetime import date

from costa_bot.cards.tasks import done_button, file_suffix, task_data, task_line
from costa_bot.engine.action import Action, Result
from costa_bot.engine.outcome import Button, Card
from costa_bot.engine.transaction import Transaction
from costa_bot.features.tasks.listing import old_boxes_are, problem_lines
from costa_bot.notes.tasks import Task
from costa_bot.notes.tasks.duplicates import likely_duplicates
from costa_bot.notes.tasks.ledger import ledger
from costa_bot.root.text import count

OLD_OFFERED = 5
SETS_OFFERED = 4


class Tidy(Action):
    """Go through old boxes and likely duplicates, a few at a time."""

    effect = "read"
    group = "The day"
    hint = "Old and duplicate tasks."

    def run(self, work: Transaction) -> Result:
        items = ledger(work.view, work.today)
        # The newest are the likeliest still to matter.
        old = sorted(items.unlogged.old, key=lambda task: task.note_day or date.min, reverse=True)
        sets = likely_duplicates(items.unlogged.live, items.people, work.today)
        groups = [("Old", old[:OLD_OFFERED])] if old else []
        groups += [("These may be the same", each) for each in sets[:SETS_OFFERED]]
        cards = [
            card
            for title, tasks in groups
            for card in (Card(f"**{title}**"), *(_card(work, task) for task in items.used(tasks)))
        ]
        has_more = len(old) > OLD_OFFERED or len(sets) > SETS_OFFERED
        told = (
            f"{old_boxes_are(old)} still open." if old else "",
            f"I see {count(len(sets), 'set')} of likely duplicates." if sets else "",
            "Here are the first few: deal with them to get the next." if has_more else "",
            "Done ticks a line, Drop cancels it, and Keep says that it still counts."
            if groups
            else "Nothing to tidy: no old boxes, and no likely duplicates.",
        )
        return Result(
            "\n\n".join([" ".join(filter(None, told)), *problem_lines(items)]),
            data={
                "old": list(map(task_data, old[:OLD_OFFERED])),
                "duplicates": [list(map(task_data, each)) for each in sets[:SETS_OFFERED]],
            },
            cards=tuple(cards),
            buttons=(Button("Next few", self.name, once=False),) if has_more else (),
        )


def _card(work: Transaction, task: Task) -> Card:
    done = done_button(task)
    others = (Button(label, label.lower(), done.text, done.options) for label in ("Drop", "Keep"))
    return Card(task_line(task, work.today) + file_suffix(task, work.root), (done, *others))
