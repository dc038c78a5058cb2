"""What can be done with somebody else's Slack message: save it, or draft a reply."""

import asyncio
from dataclasses import replace

from costa_bot.assembly.parts import Part, fence, quote_part
from costa_bot.assembly.prompt import Plan
from costa_bot.assistant.outcome import Action, Outcome
from costa_bot.assistant.run import Run
from costa_bot.assistant.turn import converse
from costa_bot.assistant.verbs.commands import packaged_command
from costa_bot.assistant.verbs.saved_for import named_in_comment, will_come_back
from costa_bot.assistant.verbs.verb import Args, Verb
from costa_bot.errors import CostaError, UsageError
from costa_bot.root.overlay import Overlay
from costa_bot.root.text import literal, one_line
from costa_bot.sources import saved
from costa_bot.sources.saved import Quote

_COMMENT_KEPT = "Your comment is kept with it. For an answer or a draft, ask in a new message."
_HAND_IT_OVER = (
    "You answered as above and made no draft call, so the owner has no draft. "
    "Call draft now, or say in one line why there should be no reply."
)


def save(run: Run, args: Args) -> Outcome:
    overlay = Overlay(run.root)
    target = named_in_comment(run, args.text)
    lines, paths = [], []
    for quote in _quotes(run):
        path, is_new = saved.save(overlay, quote, args.text, run.now)
        lines.append(f"{'Saved' if is_new else 'Already saved'}{_described(quote)}")
        paths.append(path)
        if target:
            saved.keep_for(overlay, path, target)
    run.write(overlay.changes())
    data = [{"path": path} for path in paths]
    if target:
        lines.append(will_come_back(target))
    offers = (
        () if target else tuple(Action("For…", "saved-for", each, once=False) for each in paths)
    )
    footer = (_COMMENT_KEPT,) if args.text and not target else ()
    return run.outcome(
        "\n\n".join(lines), data=data, sources=tuple(paths), actions=offers[:5], footer=footer
    )


async def reply(run: Run, args: Args) -> Outcome:
    if not any(quote.text for quote in _quotes(run)):
        raise CostaError(
            "Slack gave no text for that message. Paste its words and ask for a draft."
        )
    quotes = tuple(map(quote_part, run.request.quotes))
    command = await asyncio.to_thread(packaged_command, run, "reply")
    plan = Plan("reply", args.text, command, quotes, access="draft")
    outcome = await converse(run, plan)
    if not outcome.drafts and outcome.status == "done":
        # A model may write the reply as its answer, among remarks, where it cannot be copied.
        answer = Part(fence("data", outcome.text, about="your first answer"))
        material = (*quotes, answer, Part(fence("record", _HAND_IT_OVER)))
        outcome = await converse(run, replace(plan, material=material))
    if outcome.drafts:
        return outcome
    footer = ("No draft was written.", *outcome.footer)
    return replace(outcome, footer=footer, actions=(run.retry, *outcome.actions))


def _quotes(run: Run) -> tuple[Quote, ...]:
    if not run.request.quotes:
        raise UsageError("Use the shortcut on a Slack message, or forward the message to me.")
    return run.request.quotes


def _described(quote: Quote) -> str:
    # Only a bare link has no author. For the rest, the shortcut would give no more.
    if not quote.text and quote.author:
        return f" as a link. Slack gave no text for this message from {literal(quote.author)}."
    if not quote.text:
        return " as a link. Slack gave no text for it: use the Save to COSTA shortcut to add that."
    author = f" from {literal(quote.author)}" if quote.author else ""
    return f"{author}: {literal(one_line(quote.text, 120))}"


VERBS = (
    Verb("save", "Save a message.", save, "[COMMENT]", jumps_queue=True, harmless_twice=True),
    Verb("reply", "Draft a reply to a message.", reply, "[HINT]", thinks=True),
)
