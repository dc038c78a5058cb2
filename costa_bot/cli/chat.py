"""Talking to COSTA in the terminal."""

import asyncio
import signal
import sys
from collections.abc import AsyncIterator

from costa_bot.assistant.costa import Costa
from costa_bot.assistant.request import Request
from costa_bot.cli.terminal import Terminal
from costa_bot.root.folder import Root
from costa_bot.root.text import decode

CONVERSATION = "terminal"


async def run_one(costa: Costa, terminal: Terminal, request: Request) -> int:
    """Ctrl-C stops the turn, which then writes nothing."""
    loop = asyncio.get_running_loop()
    loop.add_signal_handler(signal.SIGINT, costa.stop_all)
    try:
        with terminal.progress() as show:
            outcome = await costa.run(request, show)
    finally:
        loop.remove_signal_handler(signal.SIGINT)
    return terminal.show(outcome)


async def chat(costa: Costa, terminal: Terminal) -> int:
    """From a pipe, the exit status is that of the worst turn."""
    Root.open(costa.services.settings.costa_root)
    interactive = sys.stdin.isatty() and sys.stdout.isatty()
    worst = 0
    async for line in _typed(costa) if interactive else _piped():
        if line.strip():
            worst = max(worst, await run_one(costa, terminal, Request(line, CONVERSATION)))
    return 0 if interactive else worst


async def _piped() -> AsyncIterator[str]:
    while line := await asyncio.to_thread(sys.stdin.buffer.readline):
        yield decode(line, "Standard input")


async def _typed(costa: Costa) -> AsyncIterator[str]:
    from prompt_toolkit import PromptSession
    from prompt_toolkit.history import FileHistory

    history = costa.services.store.folder / "typed.txt"
    history.touch(mode=0o600)
    session = PromptSession[str]("you> ", history=FileHistory(history))
    print("Type a message, or !help for the verbs. Ctrl-C stops a turn, and Ctrl-D leaves.")
    while True:
        try:
            yield await session.prompt_async()
        except KeyboardInterrupt:
            continue
        except EOFError:
            return
