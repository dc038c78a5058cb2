"""`saved`: the messages saved lately, and those kept for a prep."""

from datetime import date

from costa_bot.cards.saved import saved_line
from costa_bot.dates.spelling import say_day
from costa_bot.engine.action import Action, Result
from costa_bot.engine.outcome import Card
from costa_bot.engine.registry import Panel
from costa_bot.engine.snapshot import Snapshot
from costa_bot.engine.transaction import Transaction
from costa_bot.notes import saved
from costa_bot.root.markdown import literal
from costa_bot.root.text import count, one_line

SAVED_SHOWN = 30


class ListSaved(Action, name="saved"):
    """List the messages that you saved lately."""

    effect = "read"
    group = "The day"
    hint = "Saved Slack messages."

    def run(self, work: Transaction) -> Result:
        view, window = work.view, f"in the last {saved.WINDOW_DAYS} days"
        messages = [saved.read(view, note) for note in saved.recent(view, work.today)]
        recent = {message.path for message in messages}
        older = [message for message in saved.kept_for_later(view) if message.path not in recent]
        if not messages and not older:
            hint = "Forward me a Slack message, or use the Save to COSTA shortcut on one."
            return Result(f"Nothing was saved {window}. {hint}", data=[])
        lines = [_listed(message, work.today) for message in messages[:SAVED_SHOWN]]
        if len(messages) > SAVED_SHOWN:
            lines.append(f"- and {len(messages) - SAVED_SHOWN:,} more, which `search` finds")
        blocks = [f"**{count(len(messages), 'message')} saved {window}**", "\n".join(lines)]
        if older:
            kept = (_listed(message, work.today) for message in older)
            blocks += ["**Older, and kept for a person or meeting**", "\n".join(kept)]
        messages += older
        keys = ("path", "author", "channel", "permalink", "text", "comment", "kept_for")
        return Result(
            "\n\n".join(filter(None, blocks)),
            data=[{"day": str(m.day), **{key: getattr(m, key) for key in keys}} for m in messages],
        )


def _listed(message: saved.SavedMessage, today: date) -> str:
    facts = (
        say_day(message.day, today),
        message.channel and f"in {literal(one_line(message.channel, 60))}",
        message.kept_for and f"for {literal(one_line(message.kept_for, 60))}",
        message.comment and f"you: {literal(one_line(message.comment, 80))}",
    )
    return f"- {saved_line(message)} · {', '.join(filter(None, facts))}"


def _recent(snapshot: Snapshot) -> list[Card]:
    view = snapshot.view
    return [Card(saved_line(saved.read(view, note))) for note in saved.recent(view, snapshot.today)]


PANEL = Panel("Saved messages", _recent, most=3, verb="saved", place=60)
