"""Carrying out a command line: the shell's own verbs here, and the rest through `Costa`."""

import asyncio
import logging
import secrets
import signal
from functools import partial
from pathlib import Path

from costa_bot.assistant import new_root
from costa_bot.assistant.costa import Costa
from costa_bot.assistant.outcome import Outcome
from costa_bot.assistant.request import Request, Upload
from costa_bot.assistant.verbs.table import VERBS
from costa_bot.cli.arguments import Invocation
from costa_bot.cli.chat import CONVERSATION, chat, run_one
from costa_bot.cli.terminal import Terminal
from costa_bot.errors import CostaError
from costa_bot.root.folder import MAX_FILE_BYTES, Root
from costa_bot.root.trust import trust
from costa_bot.settings import Settings


async def carry_out(invocation: Invocation, settings: Settings, terminal: Terminal) -> int:
    name, args = invocation.verb, invocation.args
    if verb := VERBS.get(name):
        verb.args(args.text, args.options)
    match name:
        case "init":
            settings = settings.at(args.text) if args.text else settings
            made = new_root.init(settings, sample=args.has("sample"), in_repo=args.has("in-repo"))
            return terminal.show(made)
        case "trust":
            root = Root.open(settings.costa_root)
            trust(settings.costa_home, root.path)
            return terminal.show(Outcome("", "done", f"{root.path} is now trusted."))
    async with Costa(settings=settings) as costa:
        match name:
            case "serve":
                return await _serve(costa)
            case "chat":
                return await chat(costa, terminal)
            case "ask":
                request = Request(args.text, f"ask {secrets.token_hex(8)}")
            case "add":
                files = [Path(word) for word in invocation.words]
                uploads = (Upload(f.name, fetch=partial(_read, f, settings)) for f in files)
                request = Request("files", CONVERSATION, name, {}, uploads=tuple(uploads))
            case _:
                request = Request(args.text, CONVERSATION, name, args.options)
        return await run_one(costa, terminal, request)


async def _read(file: Path, settings: Settings) -> bytes:
    root = Root.open(settings.costa_root)
    try:
        if not file.is_file():
            raise CostaError(f"There is no file {file}.")
        inside = root.resolve(str(file.absolute()))
        if inside and root.hides_name(inside):
            raise CostaError(f"{inside} is hidden from the model, and a copy of it would not be.")
        with file.open("rb") as stream:
            return stream.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise CostaError(f"{file} cannot be read: {error.strerror}.") from None


async def _serve(costa: Costa) -> int:
    from costa_bot.handlers.server import serve  # Slack's SDKs are slow to import.

    logging.getLogger("costa_bot").setLevel(logging.INFO)
    stopping = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stopping.set)
    await serve(costa, stopping)
    return 0
