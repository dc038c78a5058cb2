"""Searching the archive."""

import math
import re
import time
from typing import Annotated

from pydantic import BeforeValidator

from costa_bot.assembly.parts import Tag, fence, inert
from costa_bot.dates.spelling import say_day
from costa_bot.engine.action import Action, Result
from costa_bot.engine.arguments import LastDay, PastDay, flag, free_text
from costa_bot.engine.links import as_words
from costa_bot.engine.registry import Feature
from costa_bot.engine.snapshot import Snapshot
from costa_bot.engine.transaction import Transaction
from costa_bot.errors import StoppedError, UsageError
from costa_bot.events import Step
from costa_bot.root import layout
from costa_bot.root.markdown import literal
from costa_bot.root.text import count
from costa_bot.root.view import everywhere
from costa_bot.search.filters import Filters
from costa_bot.search.finding import Asked, Found
from costa_bot.search.hits import Excerpt, Hit
from costa_bot.search.index import SearchIndex, StillIndexingError

USUAL_LIMIT = 5
MODELS_LIMIT = 10
QUOTED_WHOLE = 3
"""The model gets this many passages whole, and an excerpt of each later one."""
MAX_PHRASINGS = 6
MAX_LIMIT = 100
PATIENCE_SECONDS = 30
"""How long a turn waits for the first build before it goes on without search."""
MIN_FILES_FOR_PROGRESS = 20
"""Fewer files than this are indexed before anyone could read a progress line."""

# On one line, a heading's or a list's mark would take over the whole snippet.
_MARKUP = re.compile(r"^(?:[-+*>#]+ )+|(?<= )#{1,6} |\*\*")


def _limit(said: str) -> int:
    if not (said.isdecimal() and len(said) < 9 and 1 <= int(said) <= MAX_LIMIT):
        raise UsageError(f"--limit {said} is not a number from 1 to {MAX_LIMIT}.")
    return int(said)


class SearchNotes(Action, name="search"):
    """Find passages in your notes, with their file, date and lines. `|` splits phrasings."""

    effect = "read"
    group = "Recall"
    tool = "search"
    text: str = free_text("TEXT")
    limit: Annotated[int, BeforeValidator(_limit)] = flag(
        "N",
        f"How many passages. Default {USUAL_LIMIT}, or {MODELS_LIMIT} for a model.",
        USUAL_LIMIT,
    )
    person: str = flag("PERSON", "Only their files, and passages that name them.", "", phrase=True)
    path: str = flag("PATH", "Only this folder, file or glob.", "")
    since: PastDay | None = flag("DATE", "Only from this day on.")
    until: LastDay | None = flag("DATE", "Only up to this day.")
    known: str = flag("TEXT", default="")
    """From the tool: what the model's prompt holds, and so need not be found."""

    def run(self, work: Transaction) -> Result:
        found = self._search(work)
        said = [_for_owner(work, hit) for hit in found.hits]
        quoted = [_for_model(work, hit, place) for place, hit in enumerate(found.hits)]
        remarks = self._remarks(found, is_narrowed=work.view.reach is not everywhere)
        return Result(
            "\n\n".join([*said, *map(literal, remarks)]),
            data=list(map(_as_data, found.hits)),
            for_model="\n\n".join([*quoted, *map(inert, remarks)]),
        )

    @property
    def _phrasings(self) -> list[str]:
        return list(dict.fromkeys(filter(None, map(str.strip, self.text.split("|")))))

    def _remarks(self, found: Found, *, is_narrowed: bool) -> list[str]:
        """What was not found, or not shown."""
        has_dates = self.since or self.until
        filtered = " within the filters" if self.person or self.path or has_dates else ""
        remarks = []
        if not (found.hits or found.known):
            remarks.append(f"Nothing matches. Try other words{filtered and ', or fewer filters'}.")
        elif found.unmatched:
            remarks.append(f"No match{filtered} for: {', '.join(found.unmatched)}.")
        if remarks and is_narrowed:
            remarks.append("Notes that are withheld here, such as 1-on-1s, were not searched.")
        if found.known:
            remarks.append(f"Also matching, and in your prompt already: {', '.join(found.known)}.")
        if has_dates and not found.hits:
            remarks.append("Notes with no date were not searched.")
        if len(self._phrasings) > MAX_PHRASINGS:
            remarks.append(f"Only the first {MAX_PHRASINGS} phrasings were searched.")
        return remarks

    def _search(self, work: Transaction) -> Found:
        takes_models_limit = work.by_model and "limit" not in self.model_fields_set
        asked = Asked(
            self._phrasings[:MAX_PHRASINGS],
            Filters(self.person, self.path, self.since, self.until),
            MODELS_LIMIT if takes_models_limit else self.limit,
            with_aliases=True,
            with_follow_ups=True,
            known=self.known,
        )
        run = work.run
        deadline = time.monotonic() + (PATIENCE_SECONDS if work.by_model else math.inf)

        def show_progress(done: int, total: int) -> None:
            if total >= MIN_FILES_FOR_PROGRESS:
                run.emit(Step(f"Indexing files: {done:,} of {total:,}"))

        try:
            return SearchIndex(work.store.folder).find(
                work.view,
                asked,
                on_progress=show_progress,
                should_stop=lambda: run.stop.is_set() or time.monotonic() > deadline,
            )
        except StillIndexingError:
            if run.stop.is_set():
                raise StoppedError from None
            raise


def _for_model(snapshot: Snapshot, hit: Hit, place: int) -> str:
    # Only a passage of an entry, so never `knowledge`, which the model would obey.
    tag: Tag = "data" if layout.is_under(hit.path, layout.SAVED) else "file"
    whole = Excerpt(hit.start_line, hit.end_line, hit.text)
    shown = whole if place < QUOTED_WHOLE or hit.is_follow_up else hit.excerpt
    return fence(
        tag,
        shown.text,
        path=hit.path,
        date=str(hit.day or "none"),
        lines=f"{shown.start_line}-{shown.end_line}",
        about="; ".join(_labels(hit)),
        not_current=_why_not_current(snapshot, hit),
    )


def _labels(hit: Hit) -> list[str]:
    later = ["a later note, perhaps on the same subject"] if hit.is_follow_up else []
    return later + ([f"{count(hit.repeats, 'more passage')} like it"] if hit.repeats else [])


def _why_not_current(snapshot: Snapshot, hit: Hit) -> str:
    is_entry = layout.steers_in_any_scope(hit.path)
    return snapshot.catalog.why_not_current(hit.path, snapshot.today) if is_entry else ""


def _for_owner(work: Transaction, hit: Hit) -> str:
    first, last = hit.start_line, hit.end_line
    facts = [
        f"**{as_words(hit.path, 1_000)}**",
        say_day(hit.day, work.today) if hit.day else "no date",
        f"line {first}" if first == last else f"lines {first}-{last}",
        *_labels(hit),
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
        "date": hit.day and hit.day.isoformat(),
    }


FEATURE = Feature((SearchNotes,))
