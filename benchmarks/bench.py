"""COSTA beside the floor: `python -m benchmarks.bench`. Exits 1 if a target is missed."""

import argparse
import asyncio
import compileall
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from benchmarks.archive import NOW, make_root
from benchmarks.rig import Rig, environment, resident_mib, running
from tests.servers.local import until

PROJECT = Path(__file__).parent.parent
NOWHERE = "http://127.0.0.1:9"
WARM_DMS = 25
STARTS = 7
CONVERSATIONS = 20
SERVE = ("costa_bot", "serve")


@dataclass(frozen=True)
class Row:
    what: str
    costa: float
    target: float
    unit: str
    floor: float | None = None

    def __str__(self) -> str:
        floor = "" if self.floor is None else f"{self.floor:,.1f} {self.unit}"
        met = "" if self.costa <= self.target else " MISSED"
        return (
            f"| {self.what} | {floor} | {self.costa:,.1f} {self.unit} | {self.target:,.1f}{met} |"
        )


def shell(folder: Path, *args: str) -> float:
    """Runs `costa`, and returns the seconds that it took."""
    began, env = time.perf_counter(), environment(folder, NOWHERE, NOWHERE)
    subprocess.run(
        [sys.executable, "-m", "costa_bot", *args], env=env, check=True, capture_output=True
    )
    return time.perf_counter() - began


def archive(scratch: Path, notes: int) -> Path:
    folder = scratch / str(notes)
    make_root(folder / "root", notes, datetime.now(NOW.tzinfo))
    shell(folder, "trust")
    return folder


async def warm(costa: Rig, floor: Rig) -> tuple[float, float]:
    """In turns, so that both meet the same noise. Medians, in ms."""
    times = []
    for _ in range(WARM_DMS):
        await costa.dm("!new", "afresh")
        times.append((await costa.dm(), await floor.dm()))
    ours, theirs = (1000 * statistics.median(each) for each in zip(*times, strict=True))
    return ours, theirs


async def at_size(scratch: Path, notes: int, times_floor: int) -> list[Row]:
    folder = await asyncio.to_thread(archive, scratch, notes)
    async with running(scratch, "benchmarks.floor") as floor, running(folder, *SERVE) as costa:
        # This waits for the index, so that building it is no part of the times.
        await asyncio.to_thread(_await_index, folder)
        for _ in range(9):
            await costa.dm()
            await floor.dm()
        memory, floors = resident_mib(costa.process.pid), resident_mib(floor.process.pid)
        hello = costa.model.requests[0].size
        ours, theirs = await warm(costa, floor)
        await _check_freshness(costa, folder / "root")
        for verb in (("!search Beaconly Pagewell", "vendor-review"), ("!usage", "In all")):
            await costa.dm(*verb)
        later = resident_mib(costa.process.pid)
    print(f"{notes:,} notes: {later:.1f} MiB after 35 DMs, a search and `usage`", file=sys.stderr)
    rows = [Row(f"DM to model request, {notes:,} notes", ours, times_floor * theirs, "ms", theirs)]
    if notes == 2_000:
        return [*rows, Row('Request for "hello", 2,000 notes', hello / 1000, 14, "KB")]
    return [
        *rows,
        Row(f"Memory after nine DMs, {notes:,} notes", memory, 1.25 * floors, "MiB", floors),
    ]


def _await_index(folder: Path) -> None:
    while not any(folder.glob("home/state/*/search.db")):
        time.sleep(0.1)
    shell(folder, "search", "Beaconly")


async def _check_freshness(costa: Rig, root: Path) -> None:
    (root / "documents" / "2099-01-01-just-saved.md").write_text("New.\n")
    await costa.dm()
    if "just-saved.md" not in costa.model.last.system:
        raise SystemExit("A file saved a moment ago was not in the next prompt.")


async def starting(scratch: Path) -> list[Row]:
    folder = scratch / "2000"
    floors, first_floors, firsts, seconds, tasks, helps = [], [], [], [], [], []
    for _ in range(STARTS):
        async with running(scratch, "benchmarks.floor") as floor:
            floors.append(floor.started_in)
            first_floors.append(await floor.dm())
        async with running(folder, *SERVE) as costa:
            firsts.append(await costa.dm())
            seconds.append(await costa.dm())
        tasks.append(await asyncio.to_thread(shell, folder, "tasks"))
        helps.append(await asyncio.to_thread(shell, folder, "--help"))
    start, first_floor, first, second, *verbs = (
        1000 * statistics.median(each)
        for each in (floors, first_floors, firsts, seconds, tasks, helps)
    )
    return [
        Row("First DM after start-up, 2,000 notes", first, first_floor + second, "ms", first_floor),
        Row("`costa tasks`, against the floor's start-up", verbs[0], start / 4, "ms", start),
        Row("`costa --help`, likewise", verbs[1], start / 4, "ms", start),
    ]


async def under_load(scratch: Path) -> list[Row]:
    folder = scratch / "20000"
    async with running(folder, "benchmarks.watched") as costa:
        connected = time.time()
        for text, answer in (("hello", "Hello."), ("!brief", "Hello."), ("!todo Rest", "Rest")):
            await costa.dm(text, answer)
        parents = [costa.owner.message(f"thread {n}")["ts"] for n in range(CONVERSATIONS)]
        events = [costa.owner.message("hello", thread_ts=ts) for ts in parents]
        answered, began = costa.posts(), time.perf_counter()
        await asyncio.gather(*map(costa.slack.send_event, events))
        acknowledged = time.perf_counter() - began
        await until(lambda: costa.posts() >= answered + CONVERSATIONS, "every answer", 120)
        await asyncio.sleep(1)
        costa.slack.delay = 1
        slow = await costa.dm()
        holds = [line.split() for line in (folder / "out.txt").read_text().splitlines()]
    held, late = (
        max(
            [
                10,
                *(
                    1000 * float(s)
                    for at, kind, s in holds
                    if kind == wanted and float(at) > connected
                ),
            ]
        )
        for wanted in ("held", "late")
    )
    print(f"Under load the event loop was at most {late:.0f} ms late", file=sys.stderr)
    return [
        Row("DM to model request when Slack takes 1 s a call", 1000 * slow, 1000, "ms"),
        Row(
            f"{CONVERSATIONS} conversations at once, all acknowledged",
            1000 * acknowledged,
            1000,
            "ms",
        ),
        Row("Longest hold of the event loop (10 ms or more is seen)", held, 50, "ms"),
    ]


def installed(scratch: Path) -> Row:
    venv = scratch / "venv"
    subprocess.run([sys.executable, "-m", "venv", venv], check=True)
    install = ("install", "-q", "-c", PROJECT / "requirements" / "run.txt", PROJECT)
    subprocess.run([venv / "bin" / "pip", *install], check=True, capture_output=True)
    [packages] = venv.glob("lib/python*/site-packages")
    ours = (each for each in packages.iterdir() if not each.name.startswith("pip"))
    size = sum(f.stat().st_size for each in ours for f in (each, *each.rglob("*")) if f.is_file())
    return Row("Installed with pip, less pip", size / 2**20, 160, "MiB")


async def bench(scratch: Path, with_install: bool) -> list[Row]:
    rows = [*await at_size(scratch, 2_000, 10), *await at_size(scratch, 20_000, 20)]
    rows += [*await starting(scratch), *await under_load(scratch)]
    return [*rows, installed(scratch)] if with_install else rows


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-install", action="store_true", help="skip the installed size")
    args = parser.parse_args()
    # As an installer would, and as the floor's libraries are.
    compileall.compile_dir(PROJECT / "costa_bot", quiet=1)
    with tempfile.TemporaryDirectory() as scratch:
        rows = asyncio.run(bench(Path(scratch).resolve(), not args.no_install))
    print("| | Floor | COSTA | Target |\n|---|---|---|---|", *rows, sep="\n")
    return any(row.costa > row.target for row in rows)


if __name__ == "__main__":
    raise SystemExit(main())
