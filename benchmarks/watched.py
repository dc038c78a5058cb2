"""`costa serve`, noting each time that its event loop was held for over 10 ms, one to a line."""

import asyncio
import sys
import time

from costa_bot.cli.main import main
from costa_bot.handlers import server

BEAT = 0.002


async def _watch() -> None:
    while True:
        before = time.perf_counter()
        await asyncio.sleep(BEAT)
        if (held := time.perf_counter() - before - BEAT) > 0.01:
            print(time.time(), held, flush=True)


async def _watched(*args: object, serve=server.serve) -> None:
    watching = asyncio.create_task(_watch())
    await serve(*args)
    watching.cancel()


if __name__ == "__main__":
    server.serve = _watched
    sys.exit(main(["serve"]))
