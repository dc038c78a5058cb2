"""What `serve` does periodically: unsent answers, the Later list, reactions and the heartbeat."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from costa_bot.assistant import scheduler
from costa_bot.assistant.costa import Costa
from costa_bot.handlers.api.reader import SlackReader
from costa_bot.handlers.inbound import later
from costa_bot.handlers.inbound.inbox import Inbox
from costa_bot.handlers.inbound.reactions import Reactions

log = logging.getLogger(__name__)

_FIRST_PAUSE = 0.01


async def poll(costa: Costa, inbox: Inbox, reader: SlackReader, reactions: Reactions) -> None:
    while True:
        try:
            await later.import_if_due(costa, inbox, reader)
            await reactions.catch_up_if_due()
        except Exception:
            log.exception("Reading the Later list or reactions met a bug")
        inbox.resume()
        await asyncio.sleep(scheduler.TICK_SECONDS)


async def write_heartbeat(file: Path, is_well: Callable[[], bool]) -> None:
    """For `serve --check`. It has its own loop, so that a slow feed does not look like a hang."""
    pause = _FIRST_PAUSE
    try:
        while True:
            if is_well():
                with suppress(OSError):
                    file.touch(0o600)
                pause = scheduler.TICK_SECONDS
            await asyncio.sleep(pause)
            pause = min(pause * 1.25, scheduler.TICK_SECONDS)
    finally:
        file.unlink(missing_ok=True)
