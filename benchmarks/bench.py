"""COSTA beside the floor, on Linux: `python -m benchmarks.bench`. Exits 1 if a target is missed."""

import argparse
import asyncio
import compileall
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import AsyncIterator
from datetime import datetime
from pathlib import Path
from statistics import median

from benchmarks import daily_use, growth
from benchmarks.archive import NOW, make_root
from benchmarks.rig import PATIENCE, SERVE, environment, running
from benchmarks.rows import HEADING, Row
from tests.servers.local import until

PROJECT = Path(__file__).parent.parent
NOWHERE = "http://127.0.0.1:9"
SMALL, LARGE = 2_000, 20_000
STARTS = 5
CONVERSATIONS = 20


def shell(folder: Path, *args: str) -> float:
    """Runs `costa`, and returns its processor seconds."""

    def so_far() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before, env = so_far(), environment(folder, NOWHERE, NOWHERE)
    subprocess.run(
        [sys.executable, "-m", "costa_bot", *args], env=env, check=True, capture_output=True
    )
    return so_far() - before


def archive(scratch: Path, notes: int) -> Path:
    """A trusted root with its search index, so that building that is no part of the times."""
    folder = scratch / str(notes)
    if not folder.exists():
        make_root(folder / "root", notes, datetime.now(NOW.tzinfo), is_busy=True)
        shell(folder, "trust")
        shell(folder, "search", "Beaconly")
    return folder


async def small(scratch: Path) -> AsyncIterator[Row]:
    folder = archive(scratch, SMALL)
    async with running(scratch, "benchmarks.floor") as floor, running(folder, *SERVE) as costa:
        await costa.settle()
        yield await daily_use.dm_row(costa, floor, SMALL, plus_a_walk=False)
        yield await daily_use.memory_row(costa, floor, SMALL)


async def large(scratch: Path) -> AsyncIterator[Row]:
    folder = archive(scratch, LARGE)
    for what in ("the first time ever", "later"):
        yield Row(f"`costa tasks`, {LARGE:,} notes, {what}", shell(folder, "tasks"), None, "s")
    async with running(scratch, "benchmarks.floor") as floor, running(folder, *SERVE) as costa:
        yield Row(f"Start-up of `serve`, {LARGE:,} notes", costa.processor(), None, "s")
        await costa.settle()
        yield await daily_use.dm_row(costa, floor, LARGE, plus_a_walk=True)
        async for row in daily_use.walk_rows(costa):
            yield row
        yield await daily_use.memory_row(costa, floor, LARGE)
        yield await daily_use.saved_row(costa)


async def growing(scratch: Path) -> AsyncIterator[Row]:
    folder = archive(scratch, 0)
    yield await growth.streaming_row(folder)
    async for row in growth.proposal_rows(folder):
        yield row


async def starting(scratch: Path) -> AsyncIterator[Row]:
    folder, times = archive(scratch, SMALL), []
    for _ in range(STARTS):
        async with running(scratch, "benchmarks.floor") as floor:
            floors = floor.processor(), (await floor.dm()).processor
        async with running(folder, *SERVE) as costa:
            await costa.settle()
            dms = (await costa.dm()).processor, (await costa.dm()).processor
        times.append((*floors, *dms, shell(folder, "tasks"), shell(folder, "--help")))
    start, floors_first, first, second, tasks, helping = (
        1000 * median(each) for each in zip(*times, strict=True)
    )
    against = f"The floor's first, {floors_first:.0f} ms, and COSTA's second"
    yield Row("First DM after start-up", first, floors_first + second, "ms", against)
    against = f"A quarter of the floor's start-up, {start:,.0f} ms"
    yield Row(f"`costa tasks`, {SMALL:,} notes", tasks, start / 4, "ms", against)
    yield Row("`costa --help`", helping, start / 4, "ms", "Likewise")


async def under_load(scratch: Path) -> AsyncIterator[Row]:
    folder = archive(scratch, LARGE)
    async with running(folder, "benchmarks.watched") as costa:
        connected = time.time()
        for text, answer in (("hello", "Hello."), ("!brief", "Hello."), ("!todo Rest", "Rest")):
            await costa.dm(text, answer)
        parents = [costa.owner.message(f"thread {n}")["ts"] for n in range(CONVERSATIONS)]
        events = [costa.owner.message("hello", thread_ts=ts) for ts in parents]
        answered, began = costa.posts(), time.perf_counter()
        await asyncio.gather(*map(costa.slack.send_event, events))
        acknowledged = 1000 * (time.perf_counter() - began)
        await until(lambda: costa.posts() >= answered + CONVERSATIONS, "every answer", PATIENCE)
        await costa.settle()
        costa.slack.delay = 1
        slow = 1000 * (await costa.dm()).seconds
        lines = map(str.split, (folder / "out.txt").read_text().splitlines())
    held = max((1000 * float(took) for at, took in lines if float(at) > connected), default=10)
    yield Row("DM to model request when Slack takes 1 s a call", slow, 1000, "ms")
    yield Row(f"{CONVERSATIONS} conversations at once, all acknowledged", acknowledged, 1000, "ms")
    yield Row("Longest hold of the event loop (10 ms or more is seen)", held, 50, "ms")


async def installed(scratch: Path) -> AsyncIterator[Row]:
    venv = scratch / "venv"
    subprocess.run([sys.executable, "-m", "venv", venv], check=True)
    install = ("install", "-q", "-c", PROJECT / "requirements" / "run.txt", PROJECT)
    subprocess.run([venv / "bin" / "pip", *install], check=True, capture_output=True)
    [packages] = venv.glob("lib/python*/site-packages")
    ours = (each for each in packages.iterdir() if not each.name.startswith("pip"))
    size = sum(f.stat().st_size for each in ours for f in (each, *each.rglob("*")) if f.is_file())
    yield Row("Installed with pip, less pip", size / 2**20, 170, "MiB")


PARTS = {part.__name__: part for part in (small, large, growing, starting, under_load, installed)}


async def bench(scratch: Path, parts: list[str]) -> bool:
    """Prints each row as it comes, and says whether a target was missed."""
    print(HEADING)
    is_missed = False
    for part in parts:
        async for row in PARTS[part](scratch):
            print(row, flush=True)
            is_missed = is_missed or row.is_missed
    return is_missed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="run these parts")
    parser.add_argument("--no-install", action="store_true", help="skip the installed size")
    args = parser.parse_args()
    parts = [part for part in args.only if not (args.no_install and part == "installed")]
    # As an installer would, and as the floor's libraries are.
    compileall.compile_dir(PROJECT / "costa_bot", quiet=1)
    with tempfile.TemporaryDirectory() as scratch:
        return asyncio.run(bench(Path(scratch).resolve(), parts))


if __name__ == "__main__":
    raise SystemExit(main())
