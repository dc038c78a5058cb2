"""How long loading and selecting take among 500 entries: `python -m benchmarks.catalog`.

Cold is the first request of a new process, after its imports. Warm is a later request, which
still reads every file. Reading the same files and doing nothing else is the yardstick.
"""

import argparse
import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from datetime import date
from pathlib import Path

from costa_bot.agents.loader import load_catalog
from costa_bot.agents.selection import select
from costa_bot.root.folder import Root
from costa_bot.root.view import View

REQUEST = "What did we decide about the hiring budget for the platform team?"
WORDS = """hiring budget platform team roadmap incident review launch vendor contract migration
quarter promotion feedback offsite security latency pricing customer renewal oncall headcount
the of and to we is for with that on""".split()  # noqa: SIM905
# In ten entries: the path, the front matter, and the number of words.
MIX = [
    *[(".agents/notes/note-{n}.md", "kind: decision\nreview_by: 2030-01-01", 40)] * 5,
    (".agents/rules/rule-{n}.mdc", 'description: "{about}"\nglobs: team-{n}/**/*.md', 150),
    (".agents/references/reference-{n}.md", "kind: runbook\ndescription: {about}", 600),
    (".agents/skills/skill-{n}/SKILL.md", "name: skill-{n}\ndescription: {about}", 400),
    (".agents/commands/command-{n}.md", "description: {about}\nargument-hint: [who]", 200),
    ("context/agents/agent-{group}/file-{n}.md", "description: {about}", 400),
]


def write_root(folder: Path, entries: int) -> None:
    chance = random.Random(1)
    for n in range(entries):
        path, fields, length = MIX[n % len(MIX)]
        about, body = (" ".join(chance.choices(WORDS, k=k)) for k in (12, length))
        file = folder / path.format(n=n, group=n // 50)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"---\n{fields.format(n=n, about=about)}\n---\n\n{body}\n")


def milliseconds(work: Callable[[], object]) -> float:
    """Of processor time: the files are in the page cache, and other programs do not count."""
    start = time.process_time()
    work()
    return (time.process_time() - start) * 1000


def measure(folder: Path) -> dict[str, float]:
    def request() -> None:
        catalog = load_catalog(View(Root.open(folder)), trusted=True)
        selection = select(catalog, date(2027, 1, 12), REQUEST)
        assert selection.entries("ranked") and not catalog.problems

    def read() -> None:
        for file in folder.rglob("*.md*"):
            file.read_bytes()

    Root.open(folder)  # Pydantic finishes loading here, which is part of any command's start.
    return {
        "cold": milliseconds(request),
        "warm": statistics.median(milliseconds(request) for _ in range(9)),
        "reading alone": statistics.median(milliseconds(read) for _ in range(9)),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entries", type=int, default=500)
    parser.add_argument("--processes", type=int, default=7)
    parser.add_argument("--measure", type=Path, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.measure:
        print(json.dumps(measure(args.measure)))
        return
    with tempfile.TemporaryDirectory() as folder:
        write_root(Path(folder), args.entries)
        command = [sys.executable, "-m", "benchmarks.catalog", "--measure", folder]
        runs = [json.loads(subprocess.check_output(command)) for _ in range(args.processes)]
    print(f"{args.entries} entries, {args.processes} processes")
    for name in runs[0]:
        times = [run[name] for run in runs]
        spread = f"{min(times):.0f} to {max(times):.0f}"
        print(f"{name}: median {statistics.median(times):.0f} ms ({spread})")


if __name__ == "__main__":
    main()
