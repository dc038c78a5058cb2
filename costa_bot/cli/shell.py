"""Carrying out a command line: the shell's own verbs here, and the rest through `Costa`."""

import asyncio
import re
import secrets
from dataclasses import replace

from costa_bot.assistant.costa import Costa
from costa_bot.assistant.export import export
from costa_bot.assistant.outcome import Outcome
from costa_bot.assistant.request import Request
from costa_bot.assistant.starting import new_root
from costa_bot.assistant.verbs.table import VERBS
from costa_bot.assistant.verbs.verb import Args
from costa_bot.cli import serving
from costa_bot.cli.arguments import Invocation
from costa_bot.cli.chat import CONVERSATION, chat, run_one
from costa_bot.cli.local_files import add_request
from costa_bot.cli.terminal import Terminal
from costa_bot.errors import UsageError
from costa_bot.handlers.manifest import Manifest
from costa_bot.root.folder import Root
from costa_bot.root.text import literal
from costa_bot.root.trust import trust
from costa_bot.settings import Settings

_SHELL_HELP = "In the shell, run `costa VERB`. `costa --help` adds the verbs that only it has."


def carry_out(invocation: Invocation, settings: Settings, terminal: Terminal) -> int:
    name, args = invocation.verb, invocation.args
    if verb := VERBS.get(name):
        verb.args(args.text, args.options)
    match name:
        case "init":
            settings = settings.at(args.text) if args.text else settings
            with terminal.progress("Looking through the folder"):
                outcome = new_root.init(
                    settings, sample=args.has("sample"), in_repo=args.has("in-repo")
                )
        case "trust":
            root = Root.open(settings.costa_root)
            trust(settings.costa_home, root.path)
            outcome = Outcome("", "done", f"{literal(str(root.path))} is now trusted.")
        case "setup":
            from costa_bot.cli.setup.wizard import set_up  # Slack's SDKs are slow to import.

            outcome = set_up(settings, _manifest(args), terminal)
        case "manifest":
            manifest = _manifest(args)
            if not invocation.as_json:
                terminal.say(manifest.as_yaml().rstrip())
                return 0
            outcome = Outcome("", "done", manifest.as_yaml(), data=manifest.as_data())
        case "export":
            if len(invocation.words) != 2:
                raise UsageError("`export` needs an id and a path. Quote one that has spaces.")
            outcome = export(settings, *invocation.words)
        case "serve" if args.has("check"):
            outcome = serving.health(settings)
        case _:
            return asyncio.run(_through_costa(invocation, settings, terminal))
    return terminal.show(outcome)


async def _through_costa(invocation: Invocation, settings: Settings, terminal: Terminal) -> int:
    name, args = invocation.verb, invocation.args
    async with Costa(settings=settings) as costa:
        match name:
            case "serve":
                return await serving.serve(costa)
            case "chat":
                return await chat(costa, terminal)
            case "doctor" if args.has("online"):
                from costa_bot.cli.online import doctor_online

                with terminal.progress("Asking Slack, the model and the feeds"):
                    outcome = await doctor_online(costa)
            case _:
                outcome = await run_one(costa, terminal, _request(invocation, settings))
        if name == "help" and not args.text:
            outcome = replace(outcome, footer=(*outcome.footer, _SHELL_HELP))
        return terminal.show(outcome)


def _request(invocation: Invocation, settings: Settings) -> Request:
    name, args = invocation.verb, invocation.args
    if name == "add":
        return add_request(invocation.words, settings)
    # Python hands over the bytes that it could not decode as lone surrogates.
    if re.search("[\ud800-\udfff]", " ".join((name, args.text, *args.options.values()))):
        raise UsageError("The command line is not UTF-8 text. Set the terminal to UTF-8.")
    if name == "ask":
        return Request(args.text, f"ask {secrets.token_hex(8)}")
    return Request(args.text, CONVERSATION, name, args.options)


def _manifest(args: Args) -> Manifest:
    command = args.options.get("command", "costa").strip().removeprefix("/").lower()
    return Manifest(command, args.has("agent-view"), args.has("later"))
