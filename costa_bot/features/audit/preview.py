"""`preview`: what a request would be given."""

import re
from dataclasses import asdict

from costa_bot.agents.entry import CALLABLE_NAME
from costa_bot.agents.selection import BUDGET
from costa_bot.assembly.prompt import Plan, choose
from costa_bot.engine.action import Action, Result
from costa_bot.engine.arguments import free_text, switch
from costa_bot.engine.outcome import Attachment
from costa_bot.engine.plans import chat_plan, command_plan
from costa_bot.engine.preparing import prepare
from costa_bot.engine.receipt import EntryLine
from costa_bot.engine.transaction import Transaction
from costa_bot.errors import UsageError
from costa_bot.features.audit.entries import entry_lists
from costa_bot.root.markdown import as_code, escape_outside_code
from costa_bot.root.text import fold

LISTED = 30


class Preview(Action):
    """What a message or a verb would be given."""

    group = "Audit"
    wraps_a_verb = True
    text: str = free_text("[TEXT]")
    full: bool = switch("Add the exact text.")

    def run(self, work: Transaction) -> Result:
        plan = _plan(work, self.text)
        selection = choose(plan, work.catalog_for(plan.reach), work.today)
        lines = [EntryLine.of(choice) for choice in selection.choices]
        if command := plan.command:
            lines = [line.given("invoked") if line.id == command.id else line for line in lines]
        data = {"entries": list(map(asdict, lines)), "used": selection.used, "budget": BUDGET}
        lists = entry_lists(lines, None if self.full else LISTED)
        budget = f"Budget: {selection.used:,} of {BUDGET:,} bytes."
        if selection.overflow:
            failure = f"It would fail. {escape_outside_code(selection.overflow)}"
            return Result("\n\n".join([failure, *lists]), data=data)
        prompt = prepare(work, plan).prompt
        texts = (*prompt.system, prompt.ranked.text, prompt.remembered)
        whole = "\n\n".join(filter(None, texts))
        size = f"The prompt is {len(whole.encode()):,} bytes, less tools and earlier turns."
        others = [path for path in prompt.sources if path not in {line.id for line in lines}]
        if others:
            lists.append("\n- ".join(["**Other files quoted**", *map(as_code, others)]))
        return Result(
            "\n\n".join([f"{budget} {size}", *lists]),
            data=data,
            attachments=(Attachment("preview.txt", whole),) if self.full else (),
        )


def _plan(work: Transaction, text: str) -> Plan:
    """An artefact's verb, a command, or else a chat message."""
    first, *rest = re.sub(r"^/costa\s+", "!", text).split(None, 1) or [""]
    name, said = fold(first.removeprefix("!")), "".join(rest)
    kind = work.registry.typed(work, name)
    if kind and kind.group and kind.plan is not Action.plan:
        try:
            if plan := kind.bind(said, None, lambda: work.today).plan(work):
                return plan
        except UsageError:
            if first.startswith("!"):  # Without it, "brief me on the launch" is chat.
                raise
    command = work.registry.owners_commands(work).get(name)
    if command and (first.startswith("!") or not said):
        return command_plan(work, command, said)
    if re.fullmatch(f"!{CALLABLE_NAME}", first):
        raise UsageError(f"`{name}` cannot be previewed. Give a message, an artefact or a command.")
    return chat_plan(work, text)
