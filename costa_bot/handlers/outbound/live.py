"""`LiveReply`: a placeholder with progress and a Stop button, and in a thread a stream below it."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from costa_bot.engine.outcome import Button
from costa_bot.events import THINKING, Answer, Event, Step
from costa_bot.handlers.api.dm import Message
from costa_bot.handlers.api.failures import SLACK_FAILURES, cause_of
from costa_bot.handlers.outbound.blocks import progress_message
from costa_bot.handlers.outbound.controls import buttons
from costa_bot.handlers.outbound.delivery import PLACEHOLDER, Delivery
from costa_bot.handlers.outbound.streaming import Stream

log = logging.getLogger(__name__)

# The first edits come quickly, and then settle to a pace that can be kept up.
FIRST_PAUSE, LONGEST_PAUSE = 0.1, 1.8
IDLE_SECONDS = 20.0
"""A stream must be rolled over in time even when nothing happens."""


class LiveReply:
    """Best effort: a failure here never touches the run. Use it as an async context manager."""

    def __init__(self, delivery: Delivery, run_id: Callable[[], str]) -> None:
        self._outbox, self._thread = delivery.outbox, delivery.thread
        self._run_id = run_id
        self._stream = Stream(self._outbox, self._thread) if self._thread else None
        self._step = self._answer = ""
        self._steps: list[str] = []
        self._is_thinking = self._has_status = False
        self._shown: Message | None = None
        self._changed = asyncio.Event()
        self._over = asyncio.Event()

    async def __aenter__(self) -> "LiveReply":
        self._task = asyncio.create_task(self._redraw_until_done())
        return self

    async def __aexit__(self, *error: object) -> None:
        # Not cancelled: an edit still on its way could overwrite the final answer.
        self._over.set()
        self._changed.set()
        await self._task

    def show(self, event: Event) -> None:
        match event:
            case Step(text, starts_model):
                self._step = text
                if starts_model:
                    self._is_thinking = True
                elif self._is_thinking:
                    self._steps.append(text)
            case Answer(text):
                self._step, self._answer = "" if text else THINKING.text, text
        self._changed.set()

    async def _redraw_until_done(self) -> None:
        pause = FIRST_PAUSE
        await self._changed.wait()
        while not self._over.is_set():
            self._changed.clear()
            try:
                await self._draw()
            except SLACK_FAILURES as error:
                log.warning("Progress could not be shown: %s", cause_of(error))
            await _wait_at_most(pause, self._over)
            await _wait_at_most(IDLE_SECONDS, self._changed)
            pause = min(pause * 2, LONGEST_PAUSE)

    async def _draw(self) -> None:
        stream = self._stream if self._is_thinking else None
        await self._draw_placeholder(
            *((THINKING.text, "") if stream else (self._step, self._answer))
        )
        if self._thread and self._is_thinking and not self._has_status:
            self._has_status = True
            await self._outbox.dm.set_status(self._thread, "processing")
        if stream and not self._over.is_set() and not await self._try_streaming(stream):
            self._stream = None
            self._changed.set()
            await stream.discard()

    async def _try_streaming(self, stream: Stream) -> bool:
        try:
            return await stream.show(tuple(self._steps), self._answer, is_writing=not self._step)
        except SLACK_FAILURES as error:
            log.info("Editing in place of streaming: %s", cause_of(error))
            return False

    async def _draw_placeholder(self, step: str, answer: str) -> None:
        stop = Button("Stop", "stop", self._run_id(), {"quiet": ""}, once=False)
        progress = progress_message(step, answer)
        message = replace(progress, blocks=(*progress.blocks, buttons([stop])))
        if (ts := await self._outbox.find(PLACEHOLDER, self._thread)) is None:
            await self._outbox.post(PLACEHOLDER, message, self._thread)
        elif message != self._shown and not await self._outbox.dm.edit_if_under_limit(ts, message):
            self._changed.set()
            return
        self._shown = message


async def _wait_at_most(seconds: float, event: asyncio.Event) -> None:
    with suppress(TimeoutError):
        await asyncio.wait_for(event.wait(), seconds)
