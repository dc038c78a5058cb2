"""One queue a conversation, so that its requests run in order, and stopping one of them."""

import asyncio
from collections.abc import AsyncIterator, Awaitable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import TypeVar

from costa_bot.errors import CostaError, StoppedError

T = TypeVar("T")

MAX_WAITING = 20


@dataclass(frozen=True, eq=False)
class _Ticket:
    run: str
    stop: asyncio.Event
    is_first: asyncio.Event = field(default_factory=asyncio.Event)


class Queues:
    def __init__(self) -> None:
        self._queues: dict[str, list[_Ticket]] = {}

    def is_busy(self, conversation: str) -> bool:
        return conversation in self._queues

    @asynccontextmanager
    async def turn(self, conversation: str, stop: asyncio.Event, run: str) -> AsyncIterator[None]:
        """Waits until it is this run's turn, and holds it. One that is stopped leaves at once."""
        queue = self._queues.setdefault(conversation, [])
        if len(queue) > MAX_WAITING:
            raise CostaError(f"{MAX_WAITING} messages are already waiting. Send this one later.")
        queue.append(ticket := _Ticket(run, stop))
        try:
            if ticket is not queue[0]:
                await unless_stopped(stop, ticket.is_first.wait())
            yield
        finally:
            queue.remove(ticket)
            if queue:
                queue[0].is_first.set()
            else:
                del self._queues[conversation]

    def stop(self, conversation: str) -> bool:
        """Stops the conversation's running request. False if there is none."""
        return _stop(self._queues.get(conversation, [])[:1])

    def stop_run(self, run: str) -> bool:
        """Stops one run, whether running or waiting. False if it is neither."""
        return _stop([each for queue in self._queues.values() for each in queue if each.run == run])


async def unless_stopped(stop: asyncio.Event, work: Awaitable[T]) -> T:
    """The work's result. Once `stop` is set, cancels the work and raises `StoppedError`."""
    task, stopping = asyncio.ensure_future(work), asyncio.ensure_future(stop.wait())
    try:
        await asyncio.wait([task, stopping], return_when=asyncio.FIRST_COMPLETED)
    finally:
        task.cancel()
        stopping.cancel()
        await asyncio.gather(task, stopping, return_exceptions=True)
    if stop.is_set():
        raise StoppedError
    return task.result()


def _stop(tickets: list[_Ticket]) -> bool:
    for ticket in tickets:
        ticket.stop.set()
    return bool(tickets)
