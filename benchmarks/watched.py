"""`costa serve`, printing when one callback held its event loop for over 10 ms."""

import asyncio
import sys
import time

from costa_bot.cli.main import main


def _timed(handle: asyncio.Handle, run=asyncio.Handle._run) -> None:
    before = time.perf_counter()
    run(handle)
    if (took := time.perf_counter() - before) > 0.01:
        print(time.time(), took, flush=True)


if __name__ == "__main__":
    asyncio.Handle._run = _timed
    sys.exit(main(["serve"]))
