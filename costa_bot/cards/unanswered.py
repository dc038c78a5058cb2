"""Unanswered Slack messages as the owner is shown them, and as the model is."""

import re
from collections.abc import Sequence
from datetime import date

from costa_bot.assembly.parts import Part, fence
from costa_bot.cards.saved import open_link
from costa_bot.dates.spelling import say_ago
from costa_bot.engine.outcome import Button, Card
from costa_bot.engine.unanswered import Unanswered, Waiting
from costa_bot.root.markdown import literal
from costa_bot.root.text import one_line

LINE_CHARS = 140
MODEL_CHARS = 500

# Slack's marks for bold, italics and strikethrough, which the sender did not mean to be seen.
_STYLED = re.compile(r"(?<!\S)([*_~])([^\W_][^\n]{0,200}?)(?<!\s)\1(?!\w)")
# Punctuation after an address belongs to the sentence.
_ADDRESS = re.compile(r"https?://(?:[^\s/@]*@)?(?:www\.)?(?P<host>[\w.-]*\w)(?:\S*[^\s.,;:!?)])?")


def excerpt(text: str, chars: int) -> str:
    """A message on one line. An address would fill a phone's screen, so only its host is kept."""
    shortened = _ADDRESS.sub(r"\g<host>", text.replace("`", ""))
    return one_line(_STYLED.sub(r"\2", shortened), chars)


def unanswered_card(waiting: Waiting, today: date) -> Card:
    quote, link = waiting.quote, waiting.quote.permalink
    author = literal(one_line(quote.author, 60) or "Someone")
    facts, words = literal(_facts(waiting, today)), literal(excerpt(quote.text, LINE_CHARS))
    buttons = (
        Button("Draft a reply", "unanswered-reply", link, once=False),
        Button("Make it a task", "unanswered-task", link, {"ref": waiting.reference}),
        Button("Dismiss", "unanswered-dismiss", waiting.reference),
    )
    return Card(f"**{author}** ({facts}): {words}{open_link(link, 'Open')}", buttons)


def unanswered_part(found: Unanswered, today: date, most: int) -> Part:
    """The first few for a prompt, fenced as other people's words. Empty with nothing to say."""
    lines = [_fenced(each, today) for each in found.waiting[:most]]
    if left := len(found.waiting[most:]):
        lines.append(f"[{left} more not shown: the owner's `unanswered` lists them]")
    lines += [fence("record", problem) for problem in found.problems]
    heading = "# Slack messages that the owner has not answered"
    return Part("\n".join([heading, *lines]) if lines else "")


def unanswered_data(waiting: Sequence[Waiting]) -> list[dict[str, str]]:
    """As `--json` gives it."""
    keys = ("author", "channel", "ts", "permalink", "text")
    return [{key: getattr(each.quote, key) for key in keys} for each in waiting]


def _fenced(waiting: Waiting, today: date) -> str:
    quote = waiting.quote
    words, about = one_line(quote.text, MODEL_CHARS), _facts(waiting, today)
    return fence("data", words, author=quote.author, about=about, link=quote.permalink)


def _facts(waiting: Waiting, today: date) -> str:
    is_direct = waiting.quote.channel_id.startswith("D")
    facts = (
        "" if is_direct else one_line(waiting.quote.channel, 40),
        say_ago(waiting.sent_at.date(), today),
        f"{waiting.more + 1} messages" if waiting.more else "",
    )
    return ", ".join(filter(None, facts))
