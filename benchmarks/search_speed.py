"""What indexing and searching cost on a large archive, against one stat walk of the same tree.

    python -m benchmarks.search_speed [--notes 20000]

The notes are generated: 3 KB each, of words whose frequencies follow Zipf's law.
"""

import argparse
import os
import random
import resource
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from datetime import date, timedelta
from functools import partial
from itertools import accumulate
from multiprocessing import get_context
from pathlib import Path
from statistics import median, quantiles
from typing import Any

from costa_bot.features.search import MODELS_LIMIT
from costa_bot.root.folder import Root
from costa_bot.root.stamps import SETTLE_NS
from costa_bot.root.view import View
from costa_bot.search.filters import Filters
from costa_bot.search.finding import Asked
from costa_bot.search.index import SearchIndex
from costa_bot.search.words import STOP_WORDS

NOTE_CHARS = 3_000
_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]

chance = random.Random(1)
WORDS = sorted(STOP_WORDS) + [
    "".join(chance.choices(_SYLLABLES, k=chance.randint(2, 4))) for _ in range(30_000)
]
_WEIGHTS = list(accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))


def sentence(words: int) -> str:
    return " ".join(chance.choices(WORDS, cum_weights=_WEIGHTS, k=words))


def write_notes(root: Path, how_many: int) -> None:
    for number in range(how_many):
        day = date(2016, 1, 1) + timedelta(days=number * 3_650 // how_many)
        folder = root / (f"1-1s/person-{number % 40}" if number % 3 else "meeting-notes")
        text = f"# {sentence(3)}\n\n"
        while len(text) < NOTE_CHARS:
            text += f"- {sentence(16)}\n"
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{day}-{number}.md").write_text(text)


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def stat_walk(root: Path) -> None:
    for folder, _, names in os.walk(root):
        for name in names:
            os.stat(f"{folder}/{name}")  # noqa: PTH116 - Path would flatter the comparison


def search(root: Path, state: Path, question: str, **filters: Any) -> None:
    asked = Asked([question], Filters(**filters), with_unmatched=False)
    SearchIndex(state).find(View(Root.open(root)), asked)


def as_the_model_asks(root: Path, state: Path, phrasings: list[str]) -> None:
    view = View(Root.open(root))
    asked = Asked(phrasings, limit=MODELS_LIMIT, with_aliases=True, with_follow_ups=True)
    SearchIndex(state).find(view, asked)


def against_a_walk(root: Path, work: Callable[[], object]) -> tuple[float, float]:
    Root.open(root)  # Pydantic finishes loading here, which is part of any command's start.
    return seconds(work), seconds(partial(stat_walk, root))


def peak_mib() -> float:
    # On Linux getrusage also counts the peak of the process that started this one.
    if sys.platform == "linux":
        return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 2**10
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20


def build(root: Path, state: Path) -> str:
    memory, cpu = peak_mib(), time.process_time()
    took = seconds(partial(search, root, state, sentence(12)))
    return (
        f"First build: {took:.1f} s, {time.process_time() - cpu:.1f} s of CPU, "
        f"{peak_mib() - memory:.0f} MiB more memory, "
        f"{(state / 'search.db').stat().st_size / 2**20:.0f} MiB on disk"
    )


def in_a_new_process(work: Callable[..., Any], *arguments: object) -> Any:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def report(title: str, times: list[tuple[float, float]]) -> None:
    ratios = [took / walk for took, walk in times]
    took, walk = (median(column) * 1000 for column in zip(*times, strict=True))
    worst = quantiles(ratios, n=10, method="inclusive")[-1]
    print(f"| {title} | {took:.0f} ms | {walk:.0f} ms | {median(ratios):.2f} | {worst:.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--notes", type=int, default=20_000)
    how_many = parser.parse_args().notes
    with tempfile.TemporaryDirectory() as notes, tempfile.TemporaryDirectory() as home:
        root, state = Path(notes), Path(home)
        write_notes(root, how_many)
        time.sleep(SETTLE_NS / 1e9)
        print(in_a_new_process(build, root, state))
        print("\n| Search | Median | Stat walk | Ratio | Ratio, 90th percentile |")
        print("|---|---|---|---|---|")
        asking = [partial(search, root, state, sentence(12)) for _ in range(30)]
        report("In a running bot", [against_a_walk(root, each) for each in asking])
        phrasings = ([f"decided {sentence(5)}", sentence(5), sentence(5)] for _ in range(15))
        fully = [partial(as_the_model_asks, root, state, each) for each in phrasings]
        report("Three phrasings of a decision", [against_a_walk(root, each) for each in fully])
        fresh = [in_a_new_process(against_a_walk, root, each) for each in fully[:4]]
        report("The same, first in a new process", fresh)
        for name, value in (("since", date(2024, 1, 1)), ("path", "1-1s"), ("person", "person 7")):
            narrowed = (partial(each, **{name: value}) for each in asking[:15])
            report(f"With `--{name}`", [against_a_walk(root, each) for each in narrowed])
        edited = []
        for each, note in zip(asking[:15], root.glob("meeting-notes/*"), strict=False):
            note.write_text(f"{note.read_text()}- {sentence(16)}\n")
            edited.append(against_a_walk(root, each))
        report("After an edit", edited)


if __name__ == "__main__":
    main()
