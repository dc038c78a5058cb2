"""The clock as a front end: it asks each feature which jobs are due, and hands them over."""

import asyncio
import logging
from collections.abc import Callable

from costa_bot.assistant.costa import Costa
from costa_bot.engine.registry import Job
from costa_bot.engine.snapshot import Snapshot
from costa_bot.errors import CostaError

log = logging.getLogger(__name__)

# A long sleep does not count the time that a laptop is shut, so the clock is read often instead.
TICK_SECONDS = 20.0


def due_jobs(snapshot: Snapshot) -> list[Job]:
    """Reads files, so call it from a thread. An untrusted root schedules nothing."""
    if not snapshot.trusted:
        return []
    return [job for feature in snapshot.registry.features for job in feature.jobs(snapshot)]


async def keep_time(costa: Costa, submit: Callable[[Job], None]) -> None:
    """Runs until it is cancelled. A job is submitted at every tick for as long as it is due."""
    complaint = ""
    while True:
        try:
            # First, so that a brief sent on waking is not made from yesterday's calendar.
            await costa.refresh_feeds()
            for job in await asyncio.to_thread(due_jobs, costa.snapshot()):
                submit(job)
            complaint = ""
        except CostaError as error:
            if complaint != str(error):
                log.warning("The schedule is paused. %s", complaint := str(error))
        except Exception:
            log.exception("The schedule met a bug")
        await asyncio.sleep(TICK_SECONDS)
