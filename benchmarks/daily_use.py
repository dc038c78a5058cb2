"""A running bot on a busy root: what each request takes, and its memory after a day."""

import asyncio
import os
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from datetime import date
from functools import partial
from itertools import cycle
from pathlib import Path
from statistics import median

from benchmarks.archive import MEETINGS, REPORTS, save_messages
from benchmarks.day import DAY
from benchmarks.rig import ANSWER, Rig, Took
from benchmarks.rows import Row
from costa_bot.root.stamps import SETTLE_NS
from tests.harness.folder import Folder
from tests.servers.script import call

DMS = 15
TIMES = 5
WALKS = 3
ARTEFACTS = {
    "prep": REPORTS,
    "meeting": MEETINGS,
    "brief": ("",),
    "weekly": ("",),
    "project": ("Lantern", "Beaconly", "billing"),
}
SAVED_FOR_A_PREP = 300


def walk(root: Path) -> float:
    """The unit: the processor seconds of a walk that stats every file but git's own."""
    began = time.process_time()
    for folder, folders, files in os.walk(root):
        folders[:] = (name for name in folders if name != ".git")
        for name in files:
            os.stat(f"{folder}/{name}")  # noqa: PTH116 - a Path would make the unit larger
    return time.process_time() - began


async def dm_row(costa: Rig, floor: Rig, notes: int, *, plus_a_walk: bool) -> Row:
    """In turns, so that all three meet the same noise."""
    times = []
    for _ in range(DMS):
        await costa.dm("!new", "afresh")
        times.append(((await costa.dm()).processor, (await floor.dm()).processor, walk(costa.root)))
    ours, theirs, walked = (1000 * median(each) for each in zip(*times, strict=True))
    await _check_freshness(costa)
    target, against = 10 * theirs, f"10 times the floor's {theirs:.1f} ms"
    if plus_a_walk:
        target, against = target + walked, f"{against}, and a walk of {walked:.0f} ms"
    return Row(f"DM to model request, {notes:,} notes", ours, target, "ms", against)


async def _check_freshness(costa: Rig) -> None:
    (costa.root / "documents" / "2099-01-01-just-saved.md").write_text("New.\n")
    with min(costa.root.glob("meeting-notes/*.md")).open("a") as oldest:
        oldest.write("- [ ] Just typed 🔺 📅 2001-01-01 [kept:: 2099-01-01]\n")
    await costa.dm()
    if not all(words in costa.model.last.system for words in ("just-saved.md", "Just typed")):
        raise SystemExit("A file or a task saved a moment ago was not in the next prompt.")


async def walk_rows(costa: Rig) -> AsyncIterator[Row]:
    async def ask(verb: str, subjects: Iterator[str]) -> Took:
        return await costa.dm(f"!{verb} {next(subjects)} --fresh")

    await _files_settled()
    for verb, subjects in ARTEFACTS.items():
        asking = partial(ask, verb, cycle(subjects))
        yield await _in_walks(costa, f"`{verb}`, to the model request", asking)
    for verb, answer in (("people", "1-on-1"), ("tasks", "Overdue")):
        yield await _in_walks(costa, f"`{verb}`", partial(costa.verb, f"!{verb}", answer))

    async def after_writing(name: Callable[[], str]) -> Took:
        await costa.dm("!new", "afresh")
        with (costa.root / name()).open("a") as file:
            file.write(f"- [ ] Check {time.time_ns()}\n")
        return await costa.dm()

    for what, name in (
        ("an edit to the task file", lambda: "tasks.md"),
        ("a new note", lambda: f"meeting-notes/2026-01-05-review-{time.time_ns()}.md"),
    ):
        yield await _in_walks(costa, f"A DM just after {what}", partial(after_writing, name), None)
    await _files_settled()
    await costa.settle()
    # Last, since an open Home is drawn again after every answer.
    yield await _in_walks(costa, "Home", costa.home)


async def _files_settled() -> None:
    """A file that has just been written is read at each request, which has rows of its own."""
    await asyncio.sleep(SETTLE_NS / 1e9)


async def _in_walks(
    costa: Rig, what: str, request: Callable[[], Awaitable[Took]], target: float | None = WALKS
) -> Row:
    times = [((await request()).processor, walk(costa.root)) for _ in range(TIMES)]
    ours, walked = (1000 * median(each) for each in zip(*times, strict=True))
    against = (
        f"{ours:,.0f} ms, and a walk of {walked:.0f}. The first took {1000 * times[0][0]:,.0f}"
    )
    return Row(what, ours / walked, target, "walks", against)


async def memory_row(costa: Rig, floor: Rig, notes: int) -> Row:
    """The simulated day, with Home open. The floor gets as many DMs."""
    await costa.home()
    for _, words, tool_call in DAY:
        costa.model.will(*[call("search", query=words)] * bool(tool_call))
        await costa.verb(words, "" if words.startswith("!") else ANSWER)
        await floor.dm()
    for words in ("!people", "!tasks", "!usage", "!search Beaconly"):
        await costa.verb(words)
    await costa.settle()
    ours, theirs = costa.resident_mib(), floor.resident_mib()
    against = f"1.35 times the floor's {theirs:.0f} MiB"
    return Row(f"Memory after a day, {notes:,} notes", ours, 1.35 * theirs, "MiB", against)


async def saved_row(costa: Rig) -> Row:
    save_messages(Folder(costa.root), [date(2026, 1, 5)] * SAVED_FOR_A_PREP, 400, "Priya Nair")
    await costa.dm("!prep Priya --fresh")
    if "Saved for this 1-on-1" not in costa.model.last.everything:
        raise SystemExit("The messages that were saved for a prep were not in it.")
    what = f"A prep's request, with {SAVED_FOR_A_PREP} messages saved for it"
    return Row(what, costa.model.last.size / 1000, 60, "KB")
