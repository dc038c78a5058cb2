"""What can be done with somebody else's Slack message: save it, or draft a reply."""

import asyncio
from dataclasses import replace

from costa_bot.assembly.prompt import Plan
from costa_bot.cards.reading_order import as_bullet
from costa_bot.engine.action import Action, Result
from costa_bot.engine.arguments import free_text
from costa_bot.engine.drafting import converse_for_a_draft
from costa_bot.engine.outcome import Button, Card
from costa_bot.engine.plans import packaged_command, with_its_thread
from costa_bot.engine.request import Request
from costa_bot.engine.transaction import Transaction
from costa_bot.errors import CostaError, UsageError
from costa_bot.features.saved.canvases import filing_verb
from costa_bot.features.saved.keeping import named_in_comment, will_come_back
from costa_bot.notes import saved
from costa_bot.notes.saved import Quote
from costa_bot.root.markdown import literal
from costa_bot.root.text import one_line

_COMMENT_KEPT = "Your comment is kept with it. For an answer or a draft, ask in a new message."


class Save(Action):
    """Save a message."""

    effect = "write"
    jumps_queue = True
    harmless_twice = True
    text: str = free_text("[COMMENT]")

    def run(self, work: Transaction) -> Result:
        target = named_in_comment(work, self.text)
        cards, data = [], []
        for quote in _quotes(work):
            path, is_new = saved.save(work.overlay, quote, self.text, work.now)
            offers = [Button("Remind me", "remind-saved", path, once=False)]
            if target:
                saved.keep_for(work.overlay, path, target)
            else:
                offers.insert(0, Button("For…", "saved-for", path, once=False))
            said = f"{'Saved' if is_new else 'Already saved'}{_described(quote)}"
            cards.append(Card(said, tuple(offers)))
            data.append({"path": path})
        if uploads := work.request.uploads:
            # A run of their own, so that the message stays whatever becomes of its files.
            work.start_after(Request(verb=filing_verb(uploads), uploads=uploads, builtin=True))
        footer = (*_unread(work), *([_COMMENT_KEPT] if self.text and not target else []))
        later = f"\n\n{will_come_back(target)}" if target else ""
        if len(cards) > 1:
            listed = "\n".join(map(as_bullet, cards))
            return Result(listed + later, data=data, cards=tuple(cards), footer=footer)
        return Result(cards[0].text + later, data=data, buttons=cards[0].actions, footer=footer)


class DraftReply(Action, name="reply"):
    """Draft a reply to a message."""

    effect = "produce"
    calls_model = True
    text: str = free_text("[HINT]")

    async def perform(self, work: Transaction) -> Result:
        if not any(quote.text for quote in _quotes(work)):
            none = "Slack gave no text for that message. Paste its words and ask for a draft."
            raise CostaError(" ".join((none, *_unread(work))))
        quotes = tuple(map(with_its_thread, work.request.quotes))
        command = await asyncio.to_thread(packaged_command, work, "reply")
        plan = Plan("reply", self.text, command, quotes, access="draft")
        result = await converse_for_a_draft(work, plan)
        return replace(result, footer=(*_unread(work), *result.footer))


def _quotes(work: Transaction) -> tuple[Quote, ...]:
    if not work.request.quotes:
        raise UsageError("Use the shortcut on a Slack message, or forward the message to me.")
    return work.request.quotes


def _unread(work: Transaction) -> tuple[str, ...]:
    return tuple(dict.fromkeys(line for quote in work.request.quotes for line in quote.unread))


def _described(quote: Quote) -> str:
    # Only a bare link has no author. For the rest, the shortcut would give no more.
    if not quote.text and quote.author:
        return f" as a link. Slack gave no text for this message from {literal(quote.author)}."
    if not quote.text:
        return " as a link. Slack gave no text for it: use the Save to COSTA shortcut to add that."
    author = f" from {literal(quote.author)}" if quote.author else ""
    thread = ", with its thread" if quote.thread else ""
    return f"{author}{thread}: {literal(one_line(quote.text, 120))}"
