"""`Stream`: progress in a thread, by Slack's own streaming. The answer later takes its place."""

import asyncio
import re
from collections.abc import Sequence
from functools import partial

from costa_bot.handlers.api.dm import Json
from costa_bot.handlers.api.failures import unless_refused
from costa_bot.handlers.api.markdown import cut, disarm, escape
from costa_bot.handlers.outbound.outbox import Outbox

# Users report that a stream dies at about five minutes or 12,000 characters.
STREAM_SECONDS = 240
STREAM_CHARS = 10_000
MAX_RESTARTS = 2

_TITLE_CHARS = 50
"""A step's title is cut to this if escaping would take it past Slack's 256 characters."""
_LINK = re.compile(r"://|\bwww\.|\w\.[a-z]{2,}/", re.IGNORECASE)
_OPENING = "opening"


def holds_link(text: str) -> bool:
    """Previews cannot be switched off for a stream, so a link never goes into one."""
    return bool(_LINK.search(text))


def stable_part(answer: str) -> str:
    """The answer without its last word, which may yet become an address or a mention."""
    return disarm(answer[: max(answer.rfind(" "), answer.rfind("\n"), 0)].rstrip())


async def end_streams(outbox: Outbox, thread: str | None) -> list[str]:
    """All of a payload's streams, oldest first, also those left by a crash or a lost response."""
    if orphan := await outbox.find(_OPENING, thread, _is_live):
        outbox.record(f"stream {orphan}", orphan)
    outbox.drop(_OPENING)
    for ts in (streams := outbox.all("stream ")):
        if not outbox.ts(f"ended {ts}"):
            with unless_refused():
                await outbox.dm.stop_stream(ts)
            outbox.record(f"ended {ts}", ts)
    return streams


class Stream:
    def __init__(self, outbox: Outbox, thread: str) -> None:
        self._outbox = outbox
        self._thread = thread
        self._ts: str | None = None
        self._began = 0.0
        self._size = self._steps = self._restarts = 0
        self._text = ""
        self._task: Json | None = None
        """The step that is shown as in progress."""

    async def show(self, steps: Sequence[str], answer: str, *, is_writing: bool) -> bool:
        """False when a stream cannot show this. `steps` only ever grows."""
        text = stable_part(answer)
        if any(map(holds_link, (text, *steps))):
            return False
        if not text.startswith(self._text):
            if self._restarts == MAX_RESTARTS:
                return False
            self._restarts += 1
            await self.discard()
        if self._ts and _now() - self._began > STREAM_SECONDS:
            await self._roll_over()
        words = [_words(part) for part in cut(text[len(self._text) :], STREAM_CHARS // 2) if part]
        tasks = [_task(number, steps[number]) for number in range(self._steps, len(steps))]
        self._text, self._steps = text, len(steps)
        await self._send([*tasks, *words] if is_writing else [*words, *tasks])
        return True

    async def discard(self) -> None:
        """What has been streamed cannot be edited, only taken away."""
        self._ts, self._task, self._text, self._size, self._steps = None, None, "", 0, 0
        for ts in await end_streams(self._outbox, self._thread):
            with unless_refused():
                await self._outbox.dm.delete(ts)
            self._outbox.drop(f"stream {ts}")

    async def _send(self, chunks: list[Json]) -> None:
        batch: list[Json] = []
        for chunk in chunks:
            size = len(chunk.get("text") or chunk["title"])
            if self._size + size > STREAM_CHARS:
                await self._append(batch)
                await self._roll_over()
                batch = []
            batch += [*self._finish_task(), chunk]
            self._task = chunk if chunk["type"] == "task_update" else None
            self._size += size
        await self._append(batch)

    async def _append(self, chunks: list[Json]) -> None:
        outbox = self._outbox
        if chunks and self._ts:
            await outbox.dm.append_to_stream(self._ts, chunks)
        elif chunks:
            start = partial(outbox.dm.start_stream, self._thread, chunks)
            self._ts, self._began = await outbox.attempt(_OPENING, start), _now()
            outbox.record(f"stream {self._ts}", self._ts)
            outbox.drop(_OPENING)

    async def _roll_over(self) -> None:
        await self._append(self._finish_task())
        await end_streams(self._outbox, self._thread)
        self._ts, self._size = None, 0

    def _finish_task(self) -> list[Json]:
        task, self._task = self._task, None
        return [{**task, "status": "complete"}] if task else []


def _words(text: str) -> Json:
    return {"type": "markdown_text", "text": text}


def _task(number: int, step: str) -> Json:
    title = escape(step) if len(escape(step)) <= 256 else escape(step[:_TITLE_CHARS])
    return {"type": "task_update", "id": f"step-{number}", "title": title, "status": "in_progress"}


def _is_live(message: Json) -> bool:
    return message.get("streaming_state") == "in_progress"


def _now() -> float:
    return asyncio.get_running_loop().time()
