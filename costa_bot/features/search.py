"""Searching the archive."""

import math
import re
import time
from typing import Annotated

from pydantic import BeforeValidator

from costa_bot.assembly.parts import Tag, fence
from costa_bot.dates.spelling import say_day
from costa_bot.engine.action import Action, Result
from costa_bot.engine.arguments import LastDay, PastDay, flag, free_text
from costa_bot.engine.registry import Feature
from costa_bot.engine.snapshot import Snapshot
from costa_bot.engine.transaction import Transaction
from costa_bot.errors import StoppedError, UsageError
from costa_bot.events import Step
from costa_bot.root import layout
from costa_bot.root.text import literal
from costa_bot.search.hits import Hit
from costa_bot.search.index import SearchIndex, StillIndexingError

USUAL_LIMIT = 5
MAX_LIMIT = 100
PATIENCE_SECONDS = 30
"""How long a turn waits for the first build before it goes on without search."""
WORTH_SHOWING = 20
"""Fewer files than this are indexed before anyone could read a progress line."""

# On one line, a heading's or a list's mark would take over the whole snippet.
_MARKUP = re.compile(r"^(?:[-+*>#]+ )+|(?<= )#{1,6} |\*\*")


def _limit(said: str) -> int:
    if not (said.isdecimal() and len(said) < 9 and 1 <= int(said) <= MAX_LIMIT):
        raise UsageError(f"--limit {said} is not a number from 1 to {MAX_LIMIT}.")
    return int(said)


class SearchNotes(Action, name="search"):
    """Find passages in your notes, with their file, date and lines."""

    effect = "read"
    group = "Recall"
    tool = "search"
    text: str = free_text("TEXT")
    limit: Annotated[int, BeforeValidator(_limit)] = flag(
        "N", f"How many passages. Default {USUAL_LIMIT}.", USUAL_LIMIT
    )
    person: str = flag("PERSON", "Only their files, and passages that name them.", "", phrase=True)
    path: str = flag("PATH", "Only this folder, file or glob.", "")
    since: PastDay | None = flag("DATE", "Only from this day on.")
    until: LastDay | None = flag("DATE", "Only up to this day.")

    def run(self, work: Transaction) -> Result:
        hits = self._hits(work)
        is_narrowed = self.person or self.path or self.since or self.until
        nothing = f"Nothing matches. Try other words{', or fewer filters' if is_narrowed else ''}."
        return Result(
            "\n\n".join(_said(work, hit) for hit in hits) or nothing,
            data=list(map(_as_data, hits)),
            for_model="\n\n".join(_quoted(work, hit) for hit in hits) or nothing,
        )

    def _hits(self, work: Transaction) -> list[Hit]:
        run, deadline = (
            work.run,
            time.monotonic() + (PATIENCE_SECONDS if work.by_model else math.inf),
        )

        def show_progress(done: int, total: int) -> None:
            if total >= WORTH_SHOWING:
                run.emit(Step(f"Indexing files: {done:,} of {total:,}"))

        try:
            return SearchIndex(work.store.folder).search(
                work.view,
                self.text,
                limit=self.limit,
                person=self.person,
                path=self.path,
                since=self.since,
                until=self.until,
                on_progress=show_progress,
                should_stop=lambda: run.stop.is_set() or time.monotonic() > deadline,
            )
        except StillIndexingError:
            if run.stop.is_set():
                raise StoppedError from None
            raise


def _quoted(snapshot: Snapshot, hit: Hit) -> str:
    # Only a passage of an entry, so never `knowledge`, which the model would obey.
    tag: Tag = "data" if layout.is_under(hit.path, layout.SAVED) else "file"
    return fence(
        tag,
        hit.text,
        path=hit.path,
        date=hit.day.isoformat(),
        lines=f"{hit.start_line}-{hit.end_line}",
        not_current=_why_not_current(snapshot, hit),
    )


def _why_not_current(snapshot: Snapshot, hit: Hit) -> str:
    is_entry = layout.steers_in_any_scope(hit.path)
    return snapshot.catalog.why_not_current(hit.path, snapshot.today) if is_entry else ""


def _said(work: Transaction, hit: Hit) -> str:
    first, last = hit.start_line, hit.end_line
    facts = [
        f"**{literal(hit.path)}**",
        say_day(hit.day, work.today),
        f"line {first}" if first == last else f"lines {first}-{last}",
    ]
    if reason := _why_not_current(work, hit):
        facts.append(f"not current: {literal(reason)}")
    return f"{' · '.join(facts)}\n> {literal(_MARKUP.sub('', hit.snippet))}"


def _as_data(hit: Hit) -> dict[str, object]:
    return {
        "path": hit.path,
        "start_line": hit.start_line,
        "end_line": hit.end_line,
        "score": hit.score,
        "snippet": hit.snippet,
        "date": hit.day.isoformat(),
    }


FEATURE = Feature((SearchNotes,))
