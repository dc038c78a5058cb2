"""`LiveReply`: a placeholder that shows progress, and then becomes the answer."""

import asyncio
import logging
from contextlib import suppress

from costa_bot.events import Answer, Event, Step
from costa_bot.handlers.blocks import progress_message
from costa_bot.handlers.delivery import PLACEHOLDER, Delivery
from costa_bot.handlers.dm import SLACK_FAILURES

log = logging.getLogger(__name__)

# The first edits come quickly, and then settle to a pace that can be kept up.
FIRST_PAUSE, LONGEST_PAUSE = 0.1, 1.8


class LiveReply:
    """Best effort: a failure here never touches the run. Use it as an async context manager."""

    def __init__(self, delivery: Delivery) -> None:
        self._dm = delivery.sent.dm
        self._delivery = delivery
        self._step = self._answer = ""
        self._changed = asyncio.Event()
        self._over = asyncio.Event()

    async def __aenter__(self) -> "LiveReply":
        self._task = asyncio.create_task(self._keep_up())
        return self

    async def __aexit__(self, *error: object) -> None:
        # Not cancelled: an edit still on its way could overwrite the final answer.
        self._over.set()
        self._changed.set()
        await self._task

    def show(self, event: Event) -> None:
        match event:
            case Step(text):
                self._step = text
            case Answer(text):
                self._step, self._answer = "" if text else "Thinking", text
        self._changed.set()

    async def _keep_up(self) -> None:
        pause = FIRST_PAUSE
        while await self._changed.wait() and not self._over.is_set():
            self._changed.clear()
            try:
                await self._draw()
            except SLACK_FAILURES as error:
                log.warning("Progress could not be shown: %s", type(error).__name__)
            with suppress(TimeoutError):
                await asyncio.wait_for(self._over.wait(), pause)
            pause = min(pause * 2, LONGEST_PAUSE)

    async def _draw(self) -> None:
        message = progress_message(self._step, self._answer)
        sent = self._delivery.sent
        if (ts := sent.ts(PLACEHOLDER)) is None:
            await sent.post(PLACEHOLDER, message, self._delivery.thread)
        elif not await self._dm.edit_if_affordable(ts, message):
            self._changed.set()
