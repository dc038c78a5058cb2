"""`costa serve`, printing when its event loop was held or late by over 10 ms.

A hold is one callback, as asyncio's debug mode counts it. Lateness adds up all that were ready.
"""

import asyncio
import sys
import time

from costa_bot.cli.main import main
from costa_bot.handlers import server

BEAT = 0.002


def _note(kind: str, seconds: float) -> None:
    if seconds > 0.01:
        print(time.time(), kind, seconds, flush=True)


def _timed(handle: asyncio.Handle, run=asyncio.Handle._run) -> None:
    before = time.perf_counter()
    run(handle)
    _note("held", time.perf_counter() - before)


async def _watch() -> None:
    while True:
        before = time.perf_counter()
        await asyncio.sleep(BEAT)
        _note("late", time.perf_counter() - before - BEAT)


async def _watched(*args: object, serve=server.serve) -> None:
    watching = asyncio.create_task(_watch())
    await serve(*args)
    watching.cancel()


if __name__ == "__main__":
    asyncio.Handle._run, server.serve = _timed, _watched
    sys.exit(main(["serve"]))
