"""What `costa serve` does unasked: scheduled jobs, calendar feeds, and answers still owed."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import aiohttp

from costa_bot.assistant.costa import Costa
from costa_bot.assistant.schedule import due_jobs
from costa_bot.errors import CostaError
from costa_bot.handlers import later
from costa_bot.handlers.desk import Desk
from costa_bot.handlers.directory import Directory

log = logging.getLogger(__name__)

# A long sleep does not count the time that a laptop is shut, so the clock is read often instead.
TICK_SECONDS = 20.0
_FIRST_PAUSE = 0.01


async def keep_time(
    costa: Costa, desk: Desk, directory: Directory, session: aiohttp.ClientSession
) -> None:
    complaint = ""
    while True:
        try:
            # First, so that a brief sent on waking is not made from yesterday's calendar.
            await costa.refresh_feeds()
            for job in await asyncio.to_thread(due_jobs, costa.glance()):
                desk.submit_job(job)
            await later.import_if_due(costa, desk, directory, session)
            complaint = ""
        except CostaError as error:
            if complaint != str(error):
                log.warning("The schedule is paused. %s", complaint := str(error))
        except Exception:
            log.exception("The schedule met a bug")
        desk.resume()
        await asyncio.sleep(TICK_SECONDS)


async def show_life(file: Path, is_well: Callable[[], bool]) -> None:
    """For a health check. Apart from the schedule, so that a slow feed does not look like death."""
    pause = _FIRST_PAUSE
    try:
        while True:
            if is_well():
                with suppress(OSError):
                    file.touch(0o600)
                pause = TICK_SECONDS
            await asyncio.sleep(pause)
            pause = min(pause * 1.25, TICK_SECONDS)
    finally:
        file.unlink(missing_ok=True)
