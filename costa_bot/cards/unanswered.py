"""Unanswered Slack messages as the owner is shown them, and as the model is."""

import re
from collections.abc import Sequence
from datetime import date

from costa_bot.assembly.parts import Part, fence
from costa_bot.cards.saved import open_link
from costa_bot.dates.spelling import say_ago
from costa_bot.engine.outcome import Button, Card
from costa_bot.engine.unanswered import Unanswered, Waiting
from costa_bot.root.text import literal, one_line

LINE_CHARS = 140
MODEL_CHARS = 500

# Slack's own marks for bold, italics and code, which the sender did not mean to be seen.
_STYLED = re.compile(r"(?<!\S)([*_~`])(\w[^*_~`\n]{0,200})\1(?!\w)")


def unanswered_line(waiting: Waiting, today: date) -> str:
    quote = waiting.quote
    author, facts = (
        literal(one_line(quote.author, 60) or "Someone"),
        literal(_facts(waiting, today)),
    )
    words = literal(one_line(_STYLED.sub(r"\2", quote.text), LINE_CHARS))
    return f"**{author}** ({facts}): {words}{open_link(quote.permalink, 'Open')}"


def unanswered_card(waiting: Waiting, today: date) -> Card:
    link, which = waiting.quote.permalink, {"ref": waiting.reference}
    buttons = (
        Button("Draft a reply", "unanswered-reply", link, once=False),
        Button("Make it a task", "unanswered-task", link, which),
        Button("Dismiss", "unanswered-dismiss", waiting.reference),
    )
    return Card(unanswered_line(waiting, today), buttons)


def unanswered_part(found: Unanswered, today: date, most: int) -> Part:
    """The first few for a prompt, fenced as other people's words. Empty if there is no news."""
    lines = [_fenced(each, today) for each in found.waiting[:most]]
    if left := len(found.waiting[most:]):
        lines.append(f"[{left} more not shown: the owner's `unanswered` lists them]")
    lines += [fence("record", problem) for problem in found.problems]
    return Part(
        "\n".join(["# Slack messages that the owner has not answered", *lines]) * bool(lines)
    )


def unanswered_data(waiting: Sequence[Waiting]) -> list[dict[str, str]]:
    """As `--json` gives it."""
    keys = ("author", "channel", "ts", "permalink", "text")
    return [{key: getattr(each.quote, key) for key in keys} for each in waiting]


def _fenced(waiting: Waiting, today: date) -> str:
    quote = waiting.quote
    words, about = one_line(quote.text, MODEL_CHARS), _facts(waiting, today)
    return fence("data", words, author=quote.author, about=about, link=quote.permalink)


def _facts(waiting: Waiting, today: date) -> str:
    channel = waiting.quote.channel
    facts = (
        "" if channel == "a direct message" else one_line(channel, 40),
        say_ago(waiting.sent_at.date(), today),
        f"and {waiting.more} more" if waiting.more else "",
    )
    return ", ".join(filter(None, facts))
