"""`preview`: what a request would be given."""

import re
from dataclasses import asdict

from costa_bot.agents.entry import CALLABLE_NAME
from costa_bot.agents.selection import BUDGET
from costa_bot.assembly.prompt import Plan, choose
from costa_bot.assistant.audit.entries import entry_lists
from costa_bot.assistant.briefing import prepare
from costa_bot.assistant.outcome import Attachment, Outcome
from costa_bot.assistant.receipt import EntryLine
from costa_bot.assistant.run import Run
from costa_bot.assistant.verbs.commands import command_plan
from costa_bot.assistant.verbs.conversation import chat_plan
from costa_bot.assistant.verbs.verb import Args
from costa_bot.errors import UsageError
from costa_bot.root.text import fold

LISTED = 30


def preview(run: Run, args: Args) -> Outcome:
    plan = _plan(run, args.text)
    selection = choose(plan, run.catalog_for(plan.reach), run.today)
    lines = [EntryLine.of(choice) for choice in selection.choices]
    if command := plan.command:
        lines = [line.given("invoked") if line.id == command.id else line for line in lines]
    data = {"entries": list(map(asdict, lines)), "used": selection.used, "budget": BUDGET}
    lists = entry_lists(lines, None if args.has("full") else LISTED)
    budget = f"Budget: {selection.used:,} of {BUDGET:,} bytes."
    if selection.overflow:
        return run.outcome("\n\n".join([f"It would fail. {selection.overflow}", *lists]), data=data)
    prompt = prepare(run, plan).prompt
    texts = (*prompt.system, prompt.ranked.text, prompt.remembered)
    whole = "\n\n".join(filter(None, texts))
    size = f"The prompt is {len(whole.encode()):,} bytes, less tools and earlier turns."
    others = [path for path in prompt.sources if path not in {line.id for line in lines}]
    files = (
        ["**Other files quoted**\n" + "\n".join(f"- `{path}`" for path in others)] if others else []
    )
    return run.outcome(
        "\n\n".join([f"{budget} {size}", *lists, *files]),
        data=data,
        attachments=(Attachment("preview.txt", whole),) if args.has("full") else (),
        sources=prompt.sources if args.has("full") else (),
    )


def _plan(run: Run, text: str) -> Plan:
    """An artefact's verb, a command, or else a chat message."""
    # The table imports this module.
    from costa_bot.assistant.verbs.table import VERBS, owners_commands

    first, *rest = re.sub(r"^/costa\s+", "!", text).split(None, 1) or [""]
    name, words = fold(first.removeprefix("!")), "".join(rest)
    if (verb := VERBS.get(name)) and verb.plan:
        try:
            return verb.plan(run, verb.args(words, None))
        except UsageError:
            if first.startswith("!"):  # Without it, "brief me on the launch" is chat.
                raise
    command = owners_commands(run).get(name)
    if command and (first.startswith("!") or not words):
        return command_plan(run, command, words)
    if re.fullmatch(f"!{CALLABLE_NAME}", first):
        raise UsageError(f"`{name}` cannot be previewed. Give a message, an artefact or a command.")
    return chat_plan(run, text)
