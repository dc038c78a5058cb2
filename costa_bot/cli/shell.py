"""Carrying out a command line: the shell's own verbs here, and the rest through `Costa`."""

import asyncio
import re
import secrets
from dataclasses import replace
from datetime import date

from costa_bot.assistant import shell_verbs
from costa_bot.assistant.costa import Costa
from costa_bot.assistant.registry import REGISTRY
from costa_bot.cli import serving
from costa_bot.cli.arguments import Invocation, flags_help
from costa_bot.cli.chat import CONVERSATION, chat, run_one
from costa_bot.cli.local_files import add_request
from costa_bot.cli.terminal import Terminal
from costa_bot.engine.action import Action
from costa_bot.engine.outcome import Outcome
from costa_bot.engine.request import Request
from costa_bot.errors import UsageError
from costa_bot.features.audit.doctor import Doctor
from costa_bot.features.files.uploads import Add
from costa_bot.features.knowledge.export import export
from costa_bot.features.starting import new_root
from costa_bot.handlers.install.manifest import Manifest
from costa_bot.handlers.source import OwnersSlack
from costa_bot.root.folder import Root
from costa_bot.root.markdown import literal
from costa_bot.root.trust import trust
from costa_bot.settings import Settings

_SHELL_HELP = "In the shell, run `costa VERB`. `costa --help` adds the verbs that only it has."


def carry_out(invocation: Invocation, settings: Settings, terminal: Terminal) -> int:
    name = invocation.verb
    kind = REGISTRY.actions.get(name)
    if kind and name not in REGISTRY.reserved:
        kind = asyncio.run(_action_unless_a_command(name, settings))
    if kind and invocation.asks_for_help:
        print(flags_help(kind.signature()))
        return 0
    # The owner's commands and skills take all their arguments as text.
    pieces, options = (
        replace(kind.signature(), prefix="costa ").split(invocation.words)
        if kind
        else (list(invocation.words), {})
    )
    request = Request(" ".join(pieces), CONVERSATION, name, options)
    runs_here = kind and (kind.group == "Shell only" or "online" in options)
    action = kind.bind(request.text, options, date.today) if kind and runs_here else None
    match action:
        case shell_verbs.Init():
            settings = settings.at(action.text) if action.text else settings
            with terminal.progress("Looking through the folder"):
                outcome = new_root.init(settings, sample=action.sample, in_repo=action.in_repo)
        case shell_verbs.Trust():
            root = Root.open(settings.costa_root)
            trust(settings.costa_home, root.path)
            outcome = Outcome("", "done", f"{literal(str(root.path))} is now trusted.")
        case shell_verbs.Setup():
            from costa_bot.cli.setup.wizard import set_up  # Slack's SDKs are slow to import.

            outcome = set_up(settings, _manifest(action), terminal)
        case shell_verbs.PrintManifest():
            manifest = _manifest(action)
            if not invocation.as_json:
                terminal.say(manifest.as_yaml().rstrip())
                return 0
            outcome = Outcome("", "done", manifest.as_yaml(), data=manifest.as_data())
        case shell_verbs.Export():
            if len(pieces) != 2:
                raise UsageError("`export` needs an id and a path. Quote one that has spaces.")
            outcome = export(settings, *pieces)
        case shell_verbs.Connect():
            from costa_bot.cli.connect import connect

            outcome = connect(settings, action.text, terminal, remove=action.remove)
        case shell_verbs.Mcp():
            from costa_bot.cli.mcp_serving import serve_mcp

            return serve_mcp(settings, one_on_ones=action.one_on_ones)
        case shell_verbs.Serve(check=True):
            outcome = serving.health(settings)
        case Add():
            return asyncio.run(
                _through_costa(None, add_request(pieces, settings), settings, terminal)
            )
        case _:
            _check_text(request)
            return asyncio.run(_through_costa(action, request, settings, terminal))
    return terminal.show(outcome)


async def _action_unless_a_command(name: str, settings: Settings) -> type[Action] | None:
    """The verb's action, or None if a command or skill of the owner's has its name."""
    async with Costa(settings=settings) as costa:
        return REGISTRY.typed(costa.snapshot(), name)


async def _through_costa(
    action: Action | None, request: Request, settings: Settings, terminal: Terminal
) -> int:
    async with Costa(settings=settings) as costa:
        OwnersSlack(settings).plug_into(costa)
        match action:
            case shell_verbs.Serve():
                return await serving.serve(costa)
            case shell_verbs.TerminalChat():
                return await chat(costa, terminal)
            case shell_verbs.AskOnce():
                asked = Request(action.text, f"ask {secrets.token_hex(8)}")
                outcome = await run_one(costa, terminal, asked)
            case Doctor():
                from costa_bot.cli.online import doctor_online

                with terminal.progress("Asking Slack, the model and the feeds"):
                    outcome = await doctor_online(costa)
            case _:
                outcome = await run_one(costa, terminal, request)
        if request.verb == "help" and not request.text:
            outcome = replace(outcome, footer=(*outcome.footer, _SHELL_HELP))
        return terminal.show(outcome)


def _check_text(request: Request) -> None:
    """Refuses words that are not UTF-8, which Python hands over as lone surrogates."""
    typed = (request.verb or "", request.text, *(request.options or {}).values())
    if re.search("[\ud800-\udfff]", " ".join(typed)):
        raise UsageError("The command line is not UTF-8 text. Set the terminal to UTF-8.")


def _manifest(asked: shell_verbs.AppOptions) -> Manifest:
    command = asked.command.strip().removeprefix("/").lower()
    return Manifest(command, asked.agent_view, asked.search or asked.later, asked.history)
