"""Talking to COSTA in the terminal."""

import asyncio
import signal
import sys
from collections.abc import AsyncIterator

from costa_bot.assistant.costa import Costa
from costa_bot.cli.terminal import Terminal
from costa_bot.engine.outcome import Outcome
from costa_bot.engine.request import Request
from costa_bot.events import Step
from costa_bot.root.folder import Root
from costa_bot.root.text import decode

CONVERSATION = "terminal"


async def run_one(costa: Costa, terminal: Terminal, request: Request) -> Outcome:
    """Runs a request and shows its progress. Ctrl-C stops it, and it then writes nothing."""
    loop = asyncio.get_running_loop()
    with terminal.progress() as show:

        def stop() -> None:
            show(Step("Stopping"))
            costa.stop_all()

        loop.add_signal_handler(signal.SIGINT, stop)
        try:
            return await costa.run(request, show)
        finally:
            loop.remove_signal_handler(signal.SIGINT)


async def chat(costa: Costa, terminal: Terminal) -> int:
    """Answers each line until the input ends. From a pipe, returns the worst exit status."""
    Root.open(costa.settings.costa_root)  # A wrong root is said now, and not at every turn.
    interactive = sys.stdin.isatty() and sys.stdout.isatty()
    worst = 0
    async for line in _typed(costa) if interactive else _piped():
        if line.strip():
            outcome = await run_one(costa, terminal, Request(line, CONVERSATION))
            worst = max(worst, terminal.show(outcome))
    return 0 if interactive else worst


async def _piped() -> AsyncIterator[str]:
    while True:
        # No turn is running, and KeyboardInterrupt would wait for the thread to get its line.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        if not (line := await asyncio.to_thread(sys.stdin.buffer.readline)):
            return
        yield decode(line, "Standard input")


async def _typed(costa: Costa) -> AsyncIterator[str]:
    from costa_bot.cli.line_editor import line_editor  # prompt_toolkit is slow to import.

    editor = line_editor(costa.store.folder / "typed.txt", costa.redactor)
    print("Type a message, or !help for the verbs. Ctrl-C stops a turn, and Ctrl-D leaves.")
    while True:
        print()
        try:
            line = await editor.prompt_async()
        except KeyboardInterrupt:
            continue
        except EOFError:
            return
        if line.strip().lstrip("!/").lower() in ("exit", "quit"):
            return
        yield line
