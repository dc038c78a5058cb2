"""`saved`: the messages saved lately, and those kept for a prep."""

from datetime import date

from costa_bot.assistant.cards.saved import saved_line
from costa_bot.assistant.outcome import Outcome
from costa_bot.assistant.owners_view import owners_view
from costa_bot.assistant.run import Run
from costa_bot.assistant.verbs.verb import Args, Verb
from costa_bot.root.text import count, literal, one_line
from costa_bot.sources import saved
from costa_bot.sources.dates import say_day

SAVED_SHOWN = 30


def list_saved(run: Run, args: Args) -> Outcome:
    view, window = owners_view(run), f"in the last {saved.WINDOW_DAYS} days"
    messages = [saved.read(view, note) for note in saved.recent(view, run.today)]
    recent = {message.path for message in messages}
    older = [message for message in saved.kept_for_later(view) if message.path not in recent]
    if not messages and not older:
        hint = "Forward me a Slack message, or use the Save to COSTA shortcut on one."
        return run.outcome(f"Nothing was saved {window}. {hint}", data=[])
    lines = [_listed(message, run.today) for message in messages[:SAVED_SHOWN]]
    if len(messages) > SAVED_SHOWN:
        lines.append(f"- and {len(messages) - SAVED_SHOWN:,} more, which `search` finds")
    blocks = [f"**{count(len(messages), 'message')} saved {window}**", "\n".join(lines)]
    if older:
        kept = (_listed(message, run.today) for message in older)
        blocks += ["**Older, and kept for a person or meeting**", "\n".join(kept)]
    messages += older
    keys = ("path", "author", "channel", "permalink", "text", "comment", "kept_for")
    return run.outcome(
        "\n\n".join(filter(None, blocks)),
        data=[{"day": str(m.day), **{key: getattr(m, key) for key in keys}} for m in messages],
        sources=tuple(message.path for message in messages),
    )


def _listed(message: saved.SavedMessage, today: date) -> str:
    facts = (
        say_day(message.day, today),
        message.channel and f"in {literal(one_line(message.channel, 60))}",
        message.kept_for and f"for {literal(one_line(message.kept_for, 60))}",
        message.comment and f"you: {literal(one_line(message.comment, 80))}",
    )
    return f"- {saved_line(message)} · {', '.join(filter(None, facts))}"


SAVED = Verb("saved", "List the messages that you saved lately.", list_saved, harmless_twice=True)
