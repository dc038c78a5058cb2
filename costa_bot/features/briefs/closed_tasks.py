"""What was closed in a span of days. `eod`, `weekly` and `update` all count it this way."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time

from costa_bot.dates.spelling import say_day
from costa_bot.engine.snapshot import Snapshot
from costa_bot.features.briefs.facts import task_names
from costa_bot.git_sync import status
from costa_bot.notes.tasks import Task, parse_tasks
from costa_bot.root.text import fold, legible
from costa_bot.root.view import View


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
    # Counted, since a chore may be in the file once for each time that it was done.
    already = Counter(t.fingerprint for t in earlier if not (t.is_open or t.closed_on))
    ticked = []
    for task in undated:
        if already[task.fingerprint]:
            already[task.fingerprint] -= 1
        else:
            ticked.append(task)
    since = say_day(committed_at.astimezone(zone).date(), snapshot.today)
    return {f"Ticked off since {since}": ticked}
