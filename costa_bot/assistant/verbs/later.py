"""Saving what is new in Slack's Later list."""

from costa_bot.assistant.outcome import Outcome
from costa_bot.assistant.run import Run
from costa_bot.assistant.verbs.verb import Args, Verb
from costa_bot.root import layout
from costa_bot.root.overlay import Overlay
from costa_bot.root.text import count
from costa_bot.sources import saved

SHOWN_OF_FIRST_IMPORT = 5


def import_later(run: Run, args: Args) -> Outcome:
    have = tuple(run.root.walk(layout.SAVED))
    new = [q for q in run.request.quotes if not any(p.endswith(saved.file_ending(q)) for p in have)]
    new.sort(key=lambda quote: quote.ts, reverse=True)
    # The list holds years of bookmarks, and Slack does not say when each was made.
    backlog = new[SHOWN_OF_FIRST_IMPORT:] if args.has("first") else []
    overlay = Overlay(run.root)
    for number, quote in enumerate(new):
        folder = layout.SAVED if number < len(new) - len(backlog) else saved.BACKLOG
        saved.save(overlay, quote, "", run.now, folder)
    run.write(overlay.changes(f"Import {count(len(new), 'message')} from the Later list"))
    text = f"Saved {count(len(new), 'message')} from your Later list." if new else ""
    if backlog:
        text += (
            f" All but the newest {SHOWN_OF_FIRST_IMPORT} are in `{saved.BACKLOG}/`, "
            "where search finds them."
        )
    return run.outcome(text)


VERBS = (
    Verb(
        "import-later",
        "Save from the Later list.",
        import_later,
        jumps_queue=True,
        harmless_twice=True,
    ),
)
