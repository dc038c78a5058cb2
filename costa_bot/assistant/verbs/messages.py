"""What can be done with somebody else's Slack message: save it, or draft a reply."""

import asyncio

from costa_bot.assembly.parts import quote_part
from costa_bot.assembly.prompt import Plan
from costa_bot.assistant.outcome import Action, Outcome
from costa_bot.assistant.run import Run
from costa_bot.assistant.turn import converse
from costa_bot.assistant.verbs.commands import packaged_command
from costa_bot.assistant.verbs.saved_for import named_in_comment, will_come_back
from costa_bot.assistant.verbs.verb import Args, Verb
from costa_bot.errors import UsageError
from costa_bot.root.overlay import Overlay
from costa_bot.root.text import literal, one_line
from costa_bot.sources import saved
from costa_bot.sources.saved import Quote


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
    return run.outcome("\n\n".join(lines), data=data, sources=tuple(paths), actions=offers[:5])


async def reply(run: Run, args: Args) -> Outcome:
    quotes = tuple(map(quote_part, _quotes(run)))
    command = await asyncio.to_thread(packaged_command, run, "reply")
    return await converse(run, Plan("reply", args.text, command, quotes, access="draft"))


def _quotes(run: Run) -> tuple[Quote, ...]:
    if not run.request.quotes:
        raise UsageError("Use the shortcut on a Slack message, or forward the message to me.")
    return run.request.quotes


def _described(quote: Quote) -> str:
    if not quote.text:
        return " as a link. Slack gave no text for it: use the Save to COSTA shortcut to add that."
    author = f" from {quote.author}" if quote.author else ""
    return f"{author}: {literal(one_line(quote.text, 120))}"


VERBS = (
    Verb("save", "Save a message.", save, "[COMMENT]", jumps_queue=True, harmless_twice=True),
    Verb("reply", "Draft a reply to a message.", reply, "[HINT]", thinks=True),
)
