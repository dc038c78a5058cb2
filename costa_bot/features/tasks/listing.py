"""`tasks`: the ledger, or one person's part of it."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from datetime import date

from costa_bot.cards.tasks import file_suffix, task_data, task_line
from costa_bot.engine.action import Action, Result
from costa_bot.engine.arguments import free_text, switch
from costa_bot.engine.outcome import Button
from costa_bot.engine.transaction import Transaction
from costa_bot.notes.checkboxes import plain_title
from costa_bot.notes.tasks import Task, priorities
from costa_bot.notes.tasks.duplicates import likely_duplicates
from costa_bot.notes.tasks.ledger import Ledger, ledger
from costa_bot.root.markdown import literal
from costa_bot.root.text import count, one_line

LINES_SHOWN = 40
"""Of each group. `data` has them all."""
LINES_SHOWN_WITH_ALL = 500
PROBLEMS_SHOWN = 5
COMPARED = 200
"""The most tasks among which to look for duplicates."""

TIDY = Button("Tidy", "tidy", once=False)

_WITH_A_PERSON = {"owe": "You owe", "waiting": "They owe", "raise": "To raise", None: "Open"}
_PROMISED = {"owe": "You owe", "waiting": "You are waiting for", "raise": "To raise"}
_FIRST_GROUPS = ("Overdue", "Today", "Coming up", *_PROMISED.values())
_LAST_GROUPS = ("Later", "In your notes", "Not started", "Old")


class ListTasks(Action, name="tasks"):
    """List what is open in all your notes, or with one person."""

    effect = "read"
    group = "The day"
    hint = "Open tasks and promises."
    text: str = free_text("[PERSON]")
    all: bool = switch("Also the boxes left open in old notes.")

    def run(self, work: Transaction) -> Result:
        items = ledger(work.view, work.today)
        unlogged = items.unlogged
        if self.text:
            person = items.person(self.text)
            live, old = unlogged.with_person(person), unlogged.with_person(person, old=True)
            groups = _grouped(live, lambda task: _WITH_A_PERSON[task.promise])
            groups = {title: groups[title] for title in _WITH_A_PERSON.values()}
            first = f"{len(live) or 'Nothing'} open with {literal(person.name)}."
        else:
            live, old, groups = unlogged.live, unlogged.old, _by_time_and_kind(work, unlogged)
            first = (
                f"{count(len(live), 'open task')}." if live else "No open tasks. `todo` adds one."
            )
        # Only among those at the top of each group, since `tidy` looks through them all.
        leading = [task for tasks in groups.values() for task in tasks[:LINES_SHOWN]]
        repeats = likely_duplicates(leading[:COMPARED], items.people, work.today)
        if self.all:
            groups["Old"] = sorted(old, key=lambda task: task.note_day or date.min, reverse=True)
        # A script gets every open line of the task file.
        given = [*live, *(task for task in old if self.all or task.path == work.root.tasks)]
        items.counted([*live, *old])
        blocks, buttons = [first, *self._blocks(work, items, groups)], []
        if repeats:
            sets = count(len(repeats), "set")
            blocks.append(f"I see {sets} of likely duplicates, which `tidy` can settle.")
        if old and not self.all:
            blocks.append(f"{old_boxes_are(old)} not shown.")
            buttons.append(Button("Show old", "tasks", self.text, {"all": ""}, once=False))
        if old or repeats:
            buttons.append(TIDY)
        return Result(
            "\n\n".join([*blocks, *problem_lines(items)]),
            data=list(map(task_data, given)),
            buttons=tuple(buttons),
        )

    def _blocks(
        self, work: Transaction, items: Ledger, groups: Mapping[str, list[Task]]
    ) -> list[str]:
        most, blocks = LINES_SHOWN_WITH_ALL if self.all else LINES_SHOWN, []
        for title, tasks in groups.items():
            lines = [
                task_line(task, work.today, with_person=self._names_person(task))
                + file_suffix(task, work.root)
                for task in items.used(tasks[:most])
            ]
            lines += [f"and {len(tasks) - most:,} more"] if len(tasks) > most else []
            if lines:
                blocks.append("\n- ".join([f"**{literal(one_line(title, 80))}**", *lines]))
        return blocks

    def _names_person(self, task: Task) -> bool:
        """Whether to add its person to its line. A plain task's link already names them."""
        return not self.text and bool(task.promise or not task.links)


def old_boxes_are(old: Sequence[Task]) -> str:
    return "1 old box is" if len(old) == 1 else f"{len(old):,} old boxes are"


def problem_lines(items: Ledger) -> list[str]:
    problems = items.problems
    more = len(problems) - PROBLEMS_SHOWN
    rest = [f"⚠️ {count(more, 'more note')} could not be read in full."] if more > 0 else []
    return [*(f"⚠️ {literal(problem)}" for problem in problems[:PROBLEMS_SHOWN]), *rest]


def _by_time_and_kind(work: Transaction, items: Ledger) -> dict[str, list[Task]]:
    today, task_file = work.today, work.root.tasks
    near = priorities.near_until(today, work.root.config.working_days)

    def title_of(task: Task) -> str:
        if not task.has_started(today):
            return "Not started"
        if task.is_overdue(today):
            return "Overdue"
        if priorities.is_for(task, today):
            return "Today"
        if task.day and task.day <= near:
            return "Coming up"
        if task.promise:
            return _PROMISED[task.promise]
        if task.path != task_file:
            return "In your notes"
        is_misplaced = task.day and plain_title(task.section) in ("today", "now", "overdue")
        return "Later" if is_misplaced else task.section or "Tasks"

    groups = _grouped(items.by_urgency, title_of)
    sections = (task.section or "Tasks" for task in items.live if task.path == task_file)
    return {title: groups[title] for title in (*_FIRST_GROUPS, *sections, *_LAST_GROUPS)}


def _grouped(tasks: list[Task], title_of: Callable[[Task], str]) -> dict[str, list[Task]]:
    groups = defaultdict(list)
    for task in tasks:
        groups[title_of(task)].append(task)
    return groups
