"""The ledger's items. A box that is carried from note to note counts once."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Literal

from costa_bot.notes.checkboxes import Task
from costa_bot.notes.people import Person

Standing = Literal["live", "old", "closed", "on a page"]
"""`on a page` is a box with no owner or date on a person's page. It shows only with them."""


@dataclass(frozen=True, slots=True)
class Item:
    task: Task
    standing: Standing
    people: tuple[Person, ...]
    """Whom it concerns."""
    gist: str
    """Equal for the same words with the same person."""
    copies: tuple[Task, ...] = ()
    """The other open lines with its words."""


def rank(task: Task, task_file: str) -> date:
    """How new a copy is. An open one with no date may be the newest, and so is taken to be."""
    if task.path == task_file:
        return date.max if task.is_open else task.closed_on or task.created or date.min
    return task.note_day or (date.max if task.is_open else task.closed_on or date.min)


def each_once(items: Sequence[Item], task_file: str, conflict_copies: Container[str]) -> list[Item]:
    """The items in the same order, less the open ones that a newer copy has replaced."""
    gists, copies = Counter(item.gist for item in items), defaultdict(list)
    for item in items:
        if gists[item.gist] > 1:
            copies[item.gist].append(item)
    kept: dict[int, Item] = {}
    for same in copies.values():
        # A sync tool's conflict copy adds only what no note has.
        same = [item for item in same if item.task.path not in conflict_copies] or same
        kept |= {id(item.task): item for item in _newest(same, task_file)}
    found = (kept.get(id(item.task)) if item.gist in copies else item for item in items)
    return [item for item in found if item]


def _newest(same: list[Item], task_file: str) -> Iterator[Item]:
    """The closed copies, and the newest if it is open. Two due dates make two tasks."""
    yield from (item for item in same if not item.task.is_open)
    if not (opened := [item for item in same if item.task.is_open]):
        return
    newest = max(rank(item.task, task_file) for item in same)
    chosen: dict[date | None, Item] = {}
    for item in (item for item in opened if rank(item.task, task_file) == newest):
        if item.task.path == task_file and item.task.day in chosen:
            yield item
        elif item.task.day or not chosen or item.task.path == task_file:
            chosen.setdefault(item.task.day, item)
    copies = tuple(item.task for item in opened)
    yield from (replace(item, copies=copies) for item in chosen.values())
