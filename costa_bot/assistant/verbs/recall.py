"""Searching the archive."""

import re

from costa_bot.assistant.outcome import Outcome
from costa_bot.assistant.run import Run
from costa_bot.assistant.verbs.verb import Args, Option, Verb
from costa_bot.errors import StoppedError, UsageError
from costa_bot.events import Step
from costa_bot.root import layout
from costa_bot.root.text import literal
from costa_bot.search.hits import Hit
from costa_bot.search.index import SearchIndex, StillIndexingError
from costa_bot.sources.dates import say_day

USUAL_LIMIT = 5
MAX_LIMIT = 100
WORTH_SHOWING = 20
"""Fewer files than this are indexed before anyone could read a progress line."""

# On one line, a heading's or a list's mark would take over the whole snippet.
_MARKUP = re.compile(r"^(?:[-+*>#]+ )+|(?<= )#{1,6} |\*\*")


def search(run: Run, args: Args) -> Outcome:
    def show_progress(done: int, total: int) -> None:
        if total >= WORTH_SHOWING:
            run.emit(Step(f"Indexing files: {done:,} of {total:,}"))

    try:
        hits = SearchIndex(run.store.folder).search(
            run.view,
            args.text,
            limit=_limit(args),
            person=args.get("person"),
            path=args.get("path"),
            since=args.past_day("since", run.today),
            until=args.last_day("until", run.today),
            on_progress=show_progress,
            should_stop=run.stop.is_set,
        )
    except StillIndexingError:
        raise StoppedError from None
    listed = "\n\n".join(_said(run, hit) for hit in hits)
    is_narrowed = any(name != "limit" for name in args.options)
    advice = "Try other words, or fewer filters." if is_narrowed else "Try other words."
    return run.outcome(
        listed or f"Nothing matches. {advice}",
        data=list(map(_as_data, hits)),
        sources=tuple(dict.fromkeys(hit.path for hit in hits)),
    )


def _limit(args: Args) -> int:
    said = args.get("limit") or str(USUAL_LIMIT)
    if not (said.isdecimal() and len(said) < 9 and 1 <= int(said) <= MAX_LIMIT):
        raise UsageError(f"--limit {said} is not a number from 1 to {MAX_LIMIT}.")
    return int(said)


def _said(run: Run, hit: Hit) -> str:
    first, last = hit.start_line, hit.end_line
    facts = [
        f"**{literal(hit.path)}**",
        say_day(hit.day, run.today),
        f"line {first}" if first == last else f"lines {first}-{last}",
    ]
    is_entry = layout.steers_in_any_scope(hit.path)
    if is_entry and (reason := run.catalog.why_not_current(hit.path, run.today)):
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


VERBS = (
    Verb(
        "search",
        "Find passages in your notes, with their file, date and lines.",
        search,
        "TEXT",
        (
            Option("limit", "N", f"How many passages. Default {USUAL_LIMIT}."),
            Option(
                "person", "PERSON", "Only their files, and passages that name them.", phrase=True
            ),
            Option("path", "PATH", "Only this folder, file or glob."),
            Option("since", "DATE", "Only from this day on."),
            Option("until", "DATE", "Only up to this day."),
        ),
        harmless_twice=True,
    ),
)
