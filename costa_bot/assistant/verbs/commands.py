"""Running a command file, the owner's or a packaged one."""

import asyncio

from costa_bot.agents.entry import Entry
from costa_bot.assembly.knowledge import resources_part
from costa_bot.assembly.parts import quote_part
from costa_bot.assembly.prompt import Plan
from costa_bot.assistant.outcome import Outcome
from costa_bot.assistant.run import Run
from costa_bot.assistant.turn import converse
from costa_bot.root.text import fold


async def run_command(run: Run, command: Entry, arguments: str) -> Outcome:
    return await converse(run, await asyncio.to_thread(command_plan, run, command, arguments))


def command_plan(run: Run, command: Entry, arguments: str) -> Plan:
    material = (*map(quote_part, run.request.quotes), resources_part(run.view, command))
    return Plan(command.name, arguments, command, material, access="all", with_history=True)


def packaged_command(run: Run, name: str) -> Entry:
    """The prompt behind a built-in verb. The owner's command file of that name replaces it."""
    named = [e for e in run.catalog.entries if e.role == "command" and fold(e.name) == name]
    in_force = (entry for entry in named if not run.catalog.why_inactive(entry, run.today))
    return next(in_force, named[0])
