"""Saving what is new in Slack's Later list."""

from costa_bot.engine.action import Action, Result
from costa_bot.engine.arguments import switch
from costa_bot.engine.transaction import Transaction
from costa_bot.notes import saved
from costa_bot.root import layout
from costa_bot.root.text import count

SHOWN_OF_FIRST_IMPORT = 5


class ImportLater(Action):
    """Save from the Later list."""

    effect = "write"
    jumps_queue = True
    harmless_twice = True
    first: bool = switch()

    def run(self, work: Transaction) -> Result:
        paths = tuple(work.view.root.walk(layout.SAVED))
        new = [
            quote
            for quote in work.request.quotes
            if not any(path.endswith(saved.file_ending(quote)) for path in paths)
        ]
        new.sort(key=lambda quote: quote.ts, reverse=True)
        # The list holds years of bookmarks, and Slack does not say when each was made.
        backlog = new[SHOWN_OF_FIRST_IMPORT:] if self.first else []
        for number, quote in enumerate(new):
            folder = layout.SAVED if number < len(new) - len(backlog) else saved.BACKLOG
            saved.save(work.overlay, quote, "", work.now, folder)
        subject = f"Import {count(len(new), 'message')} from the Later list"
        text = f"Saved {count(len(new), 'message')} from your Later list." if new else ""
        if backlog:
            text += (
                f" All but the newest {SHOWN_OF_FIRST_IMPORT} are in `{saved.BACKLOG}/`, "
                "where search finds them."
            )
        return Result(text, subject=subject)
