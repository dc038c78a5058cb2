"""What `costa serve` does unasked: scheduled jobs, calendar feeds, and answers still owed."""

import asyncio
import logging
from contextlib import suppress

from costa_bot.assistant.costa import Costa
from costa_bot.assistant.schedule import due_jobs
from costa_bot.errors import CostaError
from costa_bot.handlers.desk import Desk

log = logging.getLogger(__name__)

# A long sleep does not count the time that a laptop is shut, so the clock is read often instead.
TICK_SECONDS = 20.0


async def keep_time(costa: Costa, desk: Desk, stopping: asyncio.Event) -> None:
    complaint = ""
    while not stopping.is_set():
        try:
            # First, so that a brief sent on waking is not made from yesterday's calendar.
            await costa.refresh_feeds()
            for job in await asyncio.to_thread(due_jobs, costa.glance()):
                desk.submit_job(job)
            complaint = ""
        except CostaError as error:
            if complaint != str(error):
                log.warning("The schedule is paused. %s", complaint := str(error))
        except Exception:
            log.exception("The schedule met a bug")
        desk.resume()
        with suppress(TimeoutError):
            await asyncio.wait_for(stopping.wait(), TICK_SECONDS)
