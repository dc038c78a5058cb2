"""One queue a conversation, so that its requests run one at a time and in order."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from costa_bot.errors import CostaError

MAX_WAITING = 20


@dataclass
class _Queue:
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    length: int = 0
    stop: asyncio.Event | None = None
    """The running request's."""


class Queues:
    def __init__(self) -> None:
        self._queues: dict[str, _Queue] = {}

    def is_busy(self, conversation: str) -> bool:
        return conversation in self._queues

    @asynccontextmanager
    async def turn(self, conversation: str, stop: asyncio.Event) -> AsyncIterator[None]:
        queue = self._queues.setdefault(conversation, _Queue())
        if queue.length > MAX_WAITING:
            raise CostaError(f"{MAX_WAITING} messages are already waiting. Send this one later.")
        queue.length += 1
        try:
            async with queue.lock:
                queue.stop = stop
                yield
        finally:
            queue.length -= 1
            if not queue.length:
                del self._queues[conversation]

    def stop(self, conversation: str) -> bool:
        """Whether there was a running request to stop."""
        queue = self._queues.get(conversation)
        if queue is None or queue.stop is None:
            return False
        queue.stop.set()
        return True
