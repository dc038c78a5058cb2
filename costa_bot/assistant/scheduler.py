"""The clock as a front end: it asks each feature which jobs are due, and hands them over."""

import asyncio
import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from costa_bot.assistant.costa import Costa
from costa_bot.assistant.registry import REGISTRY
from costa_bot.engine.registry import Feature, Job
from costa_bot.engine.snapshot import Snapshot
from costa_bot.errors import CostaError

log = logging.getLogger(__name__)

# A long sleep does not count the time that a laptop is shut, so the clock is read often instead.
TICK_SECONDS = 20.0


class FaultLog:
    """Logs what goes wrong at a tick, and not again for as long as it goes on."""

    def __init__(self) -> None:
        self._before: set[str] = set()
        self._now: set[str] = set()

    def next_tick(self) -> None:
        self._before, self._now = self._now, set()

    @contextmanager
    def caught(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            is_new = repr(error) not in self._before | self._now
            self._now.add(repr(error))
            if is_new and isinstance(error, CostaError):
                log.warning("The schedule is paused for what needs this. %s", error)
            elif is_new:
                log.exception("The schedule met a bug")


def due_jobs(
    snapshot: Snapshot, features: Sequence[Feature] | None = None, faults: FaultLog | None = None
) -> list[Job]:
    """The jobs that are due, or none in an untrusted root. It reads files: call it in a thread."""
    if not snapshot.trusted:
        return []
    jobs: list[Job] = []
    for feature in snapshot.registry.features if features is None else features:
        with (faults or FaultLog()).caught():
            jobs += feature.jobs(snapshot)
    return jobs


async def keep_time(costa: Costa, submit: Callable[[Job], None]) -> None:
    """Runs until it is cancelled. A job is submitted at every tick for as long as it is due."""
    await asyncio.gather(*(_tick(costa, submit, is_punctual=each) for each in (True, False)))


async def _tick(costa: Costa, submit: Callable[[Job], None], *, is_punctual: bool) -> None:
    features = [each for each in REGISTRY.features if each.is_punctual == is_punctual]
    faults = FaultLog()
    while True:
        if not is_punctual:
            # First, so that a brief sent on waking is not made from yesterday's calendar.
            with faults.caught():
                await costa.refresh_feeds()
        with faults.caught():
            for job in await asyncio.to_thread(due_jobs, costa.snapshot(), features, faults):
                submit(job)
        faults.next_tick()
        await asyncio.sleep(TICK_SECONDS)
