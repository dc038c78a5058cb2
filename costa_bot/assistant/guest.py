"""`Guest`: what another assistant may ask of COSTA. It reads through the model's view."""

import asyncio
from collections.abc import Mapping
from typing import Any

from pydantic import SecretStr, ValidationError

from costa_bot.agents.entry import Entry
from costa_bot.agents.index import argument_hint
from costa_bot.agents.invocation import expand
from costa_bot.assembly.knowledge import entries_part, resources_part
from costa_bot.assembly.parts import Part, fence, joined
from costa_bot.assembly.prompt import Plan
from costa_bot.assistant.costa import FEEDS_STAY_FRESH
from costa_bot.assistant.registry import REGISTRY
from costa_bot.engine.action import Action
from costa_bot.engine.arguments import Flag
from costa_bot.engine.past_meetings import recent_events
from costa_bot.engine.preparing import prepare
from costa_bot.engine.request import Request
from costa_bot.engine.run import Run, new_run_id
from costa_bot.engine.services import Clock, Services
from costa_bot.engine.snapshot import Snapshot
from costa_bot.engine.transaction import Transaction
from costa_bot.errors import CostaError, UsageError
from costa_bot.loop.model import Json
from costa_bot.notes.confidential import without_one_on_ones
from costa_bot.root.text import fold
from costa_bot.settings import Settings
from costa_bot.tools.reading import ReadFile
from costa_bot.tools.tool import definition
from costa_bot.tools.workspace import Workspace

VERBS = ("search", "tasks", "agenda", "free", "people", "reminders")
"""Named one by one, so that a new action does not reach other programs by default."""
WITHHELD = (
    "1-on-1s, and what comes from them, are withheld. So there may be more notes, people and "
    "promises than are shown. The owner can include them with `costa mcp --one-on-ones`."
)

_UNUSED_SECRETS = ("slack_bot_token", "slack_app_token", "slack_user_token", "anthropic_api_key")
# It has the model rewrite steering files, which a guest would do with no review.
_NOT_FOR_GUESTS = ("builtin/commands/fill-in.md",)


class Guest:
    """Each call reads the files afresh. It commits nothing, and keeps no record of a run."""

    def __init__(self, settings: Settings, *, one_on_ones: bool, clock: Clock | None = None):
        self.one_on_ones = one_on_ones
        self.redactor = settings.redactor()
        keyless = settings.model_copy(update=dict.fromkeys(_UNUSED_SECRETS, SecretStr("")))
        self._services = Services(keyless, REGISTRY, None, clock)
        self.tools = {verb: _definition(REGISTRY.actions[verb]) for verb in VERBS}
        self.tools[ReadFile.name] = definition(ReadFile)

    async def close(self) -> None:
        await self._services.close()

    async def call(self, name: str, arguments: Mapping[str, object]) -> str:
        """One of `tools`. The answer is what COSTA's own model would be told."""
        run = _new_run()
        try:
            kind = REGISTRY.actions.get(name)
            # The calendar also says which notes are 1-on-1s.
            if not self.one_on_ones or (kind and kind.reads_calendar):
                await self._services.calendars.refresh(FEEDS_STAY_FRESH)
            if name == ReadFile.name:
                tool = _read_file(arguments)
                return await tool.run(await asyncio.to_thread(self._workspace, run))
            return await self._perform(REGISTRY.actions[name], arguments, run)
        finally:
            run.stop.set()  # If the call was cancelled, its thread may still be indexing.

    def prompts(self) -> dict[str, tuple[str, str]]:
        """The commands and skills by name, with what each does and what it takes."""
        commands = _commands(self._work(_new_run()))
        return {name: (each.summary, argument_hint(each)) for name, each in commands.items()}

    def prompt(self, name: str, arguments: str) -> str:
        """A command or skill with its arguments put in, after the files that it needs."""
        work = self._work(_new_run())
        if (command := _commands(work).get(fold(name))) is None:
            raise UsageError(f"There is no command or skill called {name}.")
        catalog = work.catalog
        needed = entries_part(
            entry
            for entry in catalog.follow_needs(command)[0]
            if not (entry.is_unfilled or catalog.why_inactive(entry, work.today))
        )
        body = Part(expand(command, arguments.strip()))
        return joined([needed, resources_part(work.view, command), body]).text

    async def _perform(self, kind: type[Action], arguments: Mapping[str, object], run: Run) -> str:
        options = dict(arguments)
        known = self.tools[kind.name]["input_schema"]["properties"]
        if unknown := options.keys() - known.keys():
            takes = ", ".join(known) or "no arguments"
            raise UsageError(f"`{kind.name}` has no {min(unknown)}. It takes {takes}.")
        text = options.pop(_text_name(kind), None)
        if not isinstance(text, str | None):
            raise UsageError(f"Give {_text_name(kind)} as a string.")
        workspace = await asyncio.to_thread(self._workspace, run)
        told = await workspace.actions.call(workspace, kind.name, text or "", options)
        is_whole = self.one_on_ones or kind.name in ("agenda", "free")
        return told if is_whole else f"{told}\n\n{fence('record', WITHHELD)}"

    def _work(self, run: Run) -> Transaction:
        work = Transaction(self._services, run)
        if not self.one_on_ones:
            work.view = work.view.narrowed(
                without_one_on_ones(work.view, None, recent_events(work))
            )
        return work

    def _workspace(self, run: Run) -> Workspace:
        return prepare(self._work(run), Plan("guest", sections=(), access="read")).workspace


def _new_run() -> Run:
    return Run(new_run_id(), Request(conversation="guest"), lambda event: None)


def _commands(snapshot: Snapshot) -> dict[str, Entry]:
    commands = snapshot.registry.owners_commands(snapshot)
    return {name: each for name, each in sorted(commands.items()) if each.id not in _NOT_FOR_GUESTS}


def _read_file(arguments: Mapping[str, object]) -> ReadFile:
    try:
        return ReadFile.model_validate(dict(arguments))
    except ValidationError as error:
        faults = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors())
        raise CostaError(f"Bad arguments. {'; '.join(faults)}.") from None


def _text_name(kind: type[Action]) -> str:
    """What its free text is called as an argument, such as `person` for `[PERSON]`."""
    name = kind.signature().takes.strip("[]").lower()
    return "query" if name == "text" else name


def _definition(kind: type[Action]) -> Json:
    signature, text = kind.signature(), _text_name(kind)
    properties: dict[str, Any] = {text: {"type": "string"}} if text else {}
    for each in signature.model_flags:
        properties[each.name] = {"type": _json_type(each), "description": each.help}
    schema = {
        "type": "object",
        "properties": properties,
        "required": [text] if signature.needs_text else [],
    }
    return {"name": kind.name, "description": signature.help, "input_schema": schema}


def _json_type(flag: Flag) -> str:
    return {"": "boolean", "N": "integer"}.get(flag.takes, "string")
