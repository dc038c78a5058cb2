"""The one loop behind chat and artefacts: ask, run the tools, ask again."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace

from costa_bot.events import Answer, OnEvent
from costa_bot.loop.model import Call, Json, ModelError, OnText, Reply, TooLongError, message

MAX_ITERATIONS = 15
CACHE_RESULTS_FROM = 3
"""The model call from which tool results are cached."""
RAISED_MAX_TOKENS = 64_000

Ask = Callable[[Call, OnText], Awaitable[Reply]]
RunTools = Callable[[Sequence[Json]], Awaitable[list[Json] | None]]
"""Gives the results, or None if the calls have left the model nothing to add."""

_WINDOW_FULL = "model_context_window_exceeded"
_CUT_SHORT = ("max_tokens", _WINDOW_FULL)
_LAST_STEP = "<record>No tool calls are left. Answer now, and say what is not done.</record>"


@dataclass(frozen=True)
class Ending:
    text: str
    limit: str = ""
    """Which limit ended the turn early, in words for the owner."""
    window_full: bool = False


class ToolLoop:
    """Makes one turn's model calls. It only adds messages, as an edit would void their thinking."""

    def __init__(self, ask: Ask, call: Call, run_tools: RunTools, emit: OnEvent) -> None:
        self._call = call
        self._ask = ask
        self._run_tools = run_tools
        self._emit = emit
        self._said: list[str] = []

    async def run(self, seconds: float) -> Ending:
        try:
            async with asyncio.timeout(seconds):
                return await self._iterate()
        except TimeoutError:
            raise ModelError(f"The model took over {seconds / 60:.0f} minutes.") from None

    async def _iterate(self) -> Ending:
        for iteration in range(1, MAX_ITERATIONS + 1):
            self._call = replace(self._call, must_answer=iteration == MAX_ITERATIONS)
            if iteration == CACHE_RESULTS_FROM:
                self._cache_results()
            reply = await self._ask(self._call, self._show)
            if reply.stop_reason in _CUT_SHORT and (reply.tool_calls or not reply.text):
                self._raise_max_tokens(reply)
                continue
            self._said.append(reply.text)
            match reply.stop_reason:
                case "end_turn" | "stop_sequence" if not self._call.must_answer:
                    return Ending(self._final_text())
                case "end_turn" | "stop_sequence" | "tool_use" if self._call.must_answer:
                    break
                case "tool_use" if reply.tool_calls:
                    results = await self._run_tools(reply.tool_calls)
                    if results is None:
                        return Ending(reply.text.strip())
                    warning = _LAST_STEP if iteration == MAX_ITERATIONS - 1 else ""
                    self._append(
                        message("assistant", *reply.blocks), message("user", *results, warning)
                    )
                case "pause_turn":
                    self._append(message("assistant", *reply.blocks))
                case reason if reason in _CUT_SHORT:
                    limit = "The answer was cut at the model's length limit."
                    return Ending(self._final_text(), limit, reason == _WINDOW_FULL)
                case "refusal":
                    raise ModelError("The model declined to answer this. Try other words.")
                case reason:
                    raise ModelError(f"The model stopped unexpectedly ({reason}).")
        return Ending(self._final_text(), f"Stopped at the limit of {MAX_ITERATIONS} steps.")

    def _cache_results(self) -> None:
        """Starts caching tool results: a job that has taken three calls may well take more."""
        caching = self._call.caching
        cached = replace(caching, tool_results=caching.tool_results or "5m")
        self._call = replace(self._call, caching=cached)

    def _raise_max_tokens(self, reply: Reply) -> None:
        """Raises the token limit for another try at a reply that was cut short.

        A cut tool call parses without error, with part of its input missing, so it never runs.
        Thinking counts towards the limit too, and can use it up before the first word.
        """
        if reply.stop_reason == _WINDOW_FULL:
            raise TooLongError
        if self._call.max_tokens >= RAISED_MAX_TOKENS:
            raise ModelError("That was too long for the model to write. Ask for it in parts.")
        self._call = replace(self._call, max_tokens=RAISED_MAX_TOKENS)

    def _append(self, *messages: Json) -> None:
        kept = (each for each in messages if each["content"])
        self._call = replace(self._call, messages=(*self._call.messages, *kept))

    def _final_text(self) -> str:
        """The last message. If that is empty, the answer was given beside an earlier call."""
        return (self._said[-1].strip() if self._said else "") or self._answer()

    def _answer(self, *more: str) -> str:
        return "\n\n".join(text.strip() for text in (*self._said, *more) if text.strip())

    def _show(self, text: str) -> None:
        self._emit(Answer(self._answer(text)))
