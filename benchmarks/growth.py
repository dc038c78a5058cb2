"""What must not slow down out of proportion: many proposals, and a long answer."""

import random
import subprocess
from collections.abc import AsyncIterator, Iterable
from pathlib import Path
from statistics import median

from benchmarks.archive import prose
from benchmarks.rig import SERVE, running
from benchmarks.rows import Row
from costa_bot.git_sync import commits
from costa_bot.git_sync.repository import PROPOSAL_REFS
from tests.servers.script import say

FEW, MANY = 10, 300
TIMES = 5
AS_WITH_FEW = 1.5
"""Times the figure for few, which leaves room for noise."""
LAST_WORDS = "That is all."


async def proposal_rows(folder: Path) -> AsyncIterator[Row]:
    times, made, left = {}, 0, 0
    for waiting in (FEW, MANY):
        numbers = range(made, made + waiting - left + TIMES)  # With some to reject.
        made, left = numbers.stop, waiting
        _propose(folder / "root", numbers)
        async with running(folder, *SERVE) as costa:
            rejects = [await costa.verb(f"!reject {_id(n)}", "Rejected") for n in numbers[:TIMES]]
            homes = [await costa.home() for _ in range(TIMES)]
        times[waiting] = [1000 * median(t.processor for t in each) for each in (homes, rejects)]
    for what, few, many in zip(("Home", "`reject`"), times[FEW], times[MANY], strict=True):
        against = f"{AS_WITH_FEW} times the {few:.0f} ms with {FEW}"
        yield Row(f"{what} with {MANY} proposals", many, AS_WITH_FEW * few, "ms", against)


def _id(number: int) -> str:
    return f"p{number:05}"


def _propose(root: Path, numbers: Iterable[int]) -> None:
    def data(text: str) -> str:
        return f"data {len(text)}\n{text}\n"

    stream = "".join(
        f"commit {PROPOSAL_REFS}{name}\ncommitter COSTA <costa@example.com> now\n"
        + data(f"Add a rule\n\n{commits.RUN}: {name}\n{commits.PROPOSAL}: {name}\n")
        + f"from refs/heads/main\nM 100644 inline .agents/rules/{name}.md\n"
        + data(f"Keep to rule {name}.\n")
        for name in map(_id, numbers)
    )
    command = ["git", "-C", root, "fast-import", "--quiet", "--date-format=now"]
    subprocess.run(command, input=stream.encode(), check=True)


async def streaming_row(folder: Path) -> Row:
    chance, times = random.Random(1), {6: [], 60: []}
    async with running(folder, *SERVE) as costa:
        for kilobytes in [*times] * 3:
            await costa.dm("!new", "afresh")
            text = "".join(f"{prose(chance, 300)}\n\n" for _ in range(4 * kilobytes))
            costa.model.will(say(f"{text[: 1000 * kilobytes]} {LAST_WORDS}"))
            asked = await costa.dm("hello", LAST_WORDS)
            await costa.settle()
            times[kilobytes].append(costa.processor() - asked.processor_by_then)
    short, long = (1000 * median(each) for each in times.values())
    against = f"10 times the {short:.0f} ms of 6 KB"
    return Row("Streaming a 60 KB answer", long, 10 * short, "ms", against)
