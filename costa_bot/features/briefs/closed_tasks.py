"""What was closed in a span of days. `eod`, `weekly` and `update` all count it this way."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time

from costa_bot.dates.spelling import say_day
from costa_bot.engine.snapshot import Snapshot
from costa_bot.features.briefs.facts import task_names
from costa_bot.git_sync import status
from costa_bot.notes.tasks import Task, parse_tasks
from costa_bot.root.text import fold, folded_words, legible
from costa_bot.root.view import View

SAME_LINE = 0.5
"""How much of the shorter line's spelling another must share to be that line, edited."""


@dataclass(frozen=True)
class ClosedTasks:
    by_label: dict[str, list[Task]]
    """What was done, under the heading that it has in the facts."""
    dropped: list[Task]

    @property
    def number_done(self) -> int:
        return sum(map(len, self.by_label.values()))

    def groups(self, view: View) -> dict[str, list[str]]:
        groups = self.by_label | {"Dropped, not done": self.dropped}
        return {label: task_names(view, tasks) for label, tasks in groups.items()}


def closed_between(
    snapshot: Snapshot, closed: Sequence[Task], first: date, last: date
) -> ClosedTasks:
    """Those of the ledger's closed tasks that were closed from `first` to `last`."""
    task_file, reaches_today = snapshot.root.tasks, first <= snapshot.today <= last
    dated: list[Task] = []
    undated: list[Task] = []
    for task in closed:
        if task.closed_on or task.path != task_file:
            # A box ticked with no date in a dated note, such as a day's plan, was closed that day.
            if first <= (task.closed_on or task.created or date.min) <= last:
                dated.append(task)
        elif reaches_today:
            # A line that was added in this span can only have been ticked in it.
            (dated if task.created and task.created >= first else undated).append(task)
    found = {"Closed": _without_copies(dated)} | _ticked_by_hand(snapshot, undated, first)
    listed = [task for tasks in found.values() for task in tasks if task.path == task_file]
    found["Closed"] = [
        task
        for task in found["Closed"]
        if task.path == task_file or not any(_stands_for(line, task) for line in listed)
    ]
    return ClosedTasks(
        {label: [t for t in tasks if not t.is_dropped] for label, tasks in found.items()},
        [task for tasks in found.values() for task in tasks if task.is_dropped],
    )


def _without_copies(tasks: Iterable[Task]) -> list[Task]:
    """Done also ticks a task's copies in other notes, which must not count again."""
    first_copies: dict[tuple[str, str | None, date | None, date | None], Task] = {}
    for task in tasks:
        key = (fold(task.text), task.person, task.due, task.closed_on or task.created)
        first_copies.setdefault(key, task)
    return list(first_copies.values())


def _stands_for(line: Task, box: Task) -> bool:
    """Whether a note's box is a copy of a line of the task file. Either may lack a date."""
    dates = ((line.due, box.due), (line.closed_on, box.closed_on or box.created))
    agree = all(None in pair or pair[0] == pair[1] for pair in dates)
    return agree and line.person == box.person and fold(line.text) == fold(box.text)


def _ticked_by_hand(snapshot: Snapshot, undated: list[Task], first: date) -> dict[str, list[Task]]:
    """Those not yet closed in the task file's last commit before `first`, headed by its day."""
    if not (undated and snapshot.trusted):
        return {}
    task_file, zone = snapshot.root.tasks, snapshot.root.config.zone
    midnight = datetime.combine(first, time(), zone)
    found = status.as_committed_by(snapshot.repository, task_file, midnight)
    if found is None:
        return {}
    committed_at, content = found
    earlier = parse_tasks(legible(content), task_file)
    was = _earlier_lines(parse_tasks(snapshot.view.consult(task_file) or "", task_file), earlier)
    ticked = [task for task in undated if task.line not in was or was[task.line].is_open]
    since = say_day(committed_at.astimezone(zone).date(), snapshot.today)
    return {f"Ticked off since {since}": ticked}


def _earlier_lines(now: list[Task], earlier: list[Task]) -> dict[int, Task]:
    """What each line was, by its number: one that is the same, else the most like it that is gone.

    They pair off one to one, since a chore may be in the file once for each time that it was done.
    """
    same = defaultdict(list)
    for task in earlier:
        same[task.fingerprint, task.is_open, task.closed_on].append(task)
    was: dict[int, Task] = {}
    for task in now:
        if unchanged := same[task.fingerprint, task.is_open, task.closed_on]:
            was[task.line] = unchanged.pop()
    gone = {task.line: task for tasks in same.values() for task in tasks}
    spellings = [(task, _spelling(task)) for task in gone.values()]
    changed = ((task, _spelling(task)) for task in now if task.line not in was)
    pairs = (
        (shared / len(new | old), before.is_open, task.line, before.line)
        for task, new in changed
        for before, old in spellings
        if (shared := len(new & old)) >= SAME_LINE * min(len(new), len(old))
    )
    for *_, line, earlier_line in sorted(pairs, reverse=True):
        if line not in was and earlier_line in gone:
            was[line] = gone.pop(earlier_line)
    return was


def _spelling(task: Task) -> set[str]:
    """Its runs of three letters, most of which outlast a mended typo or some added words."""
    words = f" {' '.join(folded_words(task.text)) or task.text} "
    return {words[at : at + 3] for at in range(len(words) - 2)} or {words}
