"""What can be done with somebody else's Slack message: save it, or draft a reply."""

import asyncio
from dataclasses import replace

from costa_bot.assembly.parts import Part, fence, quote_part
from costa_bot.assembly.prompt import Plan
from costa_bot.engine.action import Action, Result
from costa_bot.engine.arguments import free_text
from costa_bot.engine.outcome import Button
from costa_bot.engine.plans import packaged_command
from costa_bot.engine.transaction import Transaction
from costa_bot.engine.turn import converse
from costa_bot.errors import CostaError, UsageError
from costa_bot.features.saved.keeping import named_in_comment, will_come_back
from costa_bot.notes import saved
from costa_bot.notes.saved import Quote
from costa_bot.root.text import literal, one_line

_COMMENT_KEPT = "Your comment is kept with it. For an answer or a draft, ask in a new message."
_HAND_IT_OVER = (
    "You answered as above and made no draft call, so the owner has no draft. "
    "Call draft now, or say in one line why there should be no reply."
)


class Save(Action):
    """Save a message."""

    effect = "write"
    jumps_queue = True
    harmless_twice = True
    text: str = free_text("[COMMENT]")

    def run(self, work: Transaction) -> Result:
        overlay = work.overlay
        target = named_in_comment(work, self.text)
        lines, paths = [], []
        for quote in _quotes(work):
            path, is_new = saved.save(overlay, quote, self.text, work.now)
            lines.append(f"{'Saved' if is_new else 'Already saved'}{_described(quote)}")
            paths.append(path)
            if target:
                saved.keep_for(overlay, path, target)
        data = [{"path": path} for path in paths]
        if target:
            lines.append(will_come_back(target))
        offers = (
            () if target else tuple(Button("For…", "saved-for", each, once=False) for each in paths)
        )
        footer = (_COMMENT_KEPT,) if self.text and not target else ()
        return Result("\n\n".join(lines), data=data, buttons=offers[:5], footer=footer)


class DraftReply(Action, name="reply"):
    """Draft a reply to a message."""

    effect = "produce"
    calls_model = True
    text: str = free_text("[HINT]")

    async def perform(self, work: Transaction) -> Result:
        if not any(quote.text for quote in _quotes(work)):
            raise CostaError(
                "Slack gave no text for that message. Paste its words and ask for a draft."
            )
        quotes = tuple(map(quote_part, work.request.quotes))
        command = await asyncio.to_thread(packaged_command, work, "reply")
        plan = Plan("reply", self.text, command, quotes, access="draft")
        result = await converse(work, plan)
        if not result.drafts and result.status == "done":
            # A model may write the reply as its answer, among remarks, where it cannot be copied.
            answer = Part(fence("data", result.text, about="your first answer"))
            material = (*quotes, answer, Part(fence("record", _HAND_IT_OVER)))
            result = await converse(work, replace(plan, material=material))
        if result.drafts:
            return result
        footer = ("No draft was written.", *result.footer)
        return replace(result, footer=footer, buttons=(work.run.retry, *result.buttons))


def _quotes(work: Transaction) -> tuple[Quote, ...]:
    if not work.request.quotes:
        raise UsageError("Use the shortcut on a Slack message, or forward the message to me.")
    return work.request.quotes


def _described(quote: Quote) -> str:
    # Only a bare link has no author. For the rest, the shortcut would give no more.
    if not quote.text and quote.author:
        return f" as a link. Slack gave no text for this message from {literal(quote.author)}."
    if not quote.text:
        return " as a link. Slack gave no text for it: use the Save to COSTA shortcut to add that."
    author = f" from {literal(quote.author)}" if quote.author else ""
    return f"{author}: {literal(one_line(quote.text, 120))}"
