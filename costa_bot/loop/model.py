"""What the loop needs of a model. Messages and blocks have the Messages API's shape."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from costa_bot.errors import CostaError
from costa_bot.state.calls import Usage

Json = dict[str, Any]
Effort = Literal["low", "medium", "high"]
CacheTtl = Literal["5m", "1h"] | None
OnText = Callable[[str], None]
"""Given a reply's text so far."""
OnUsage = Callable[[Usage], None]
"""Given the counts of each attempt. One that breaks off or is stopped is billed too."""

LOCAL = " (local)"
"""Ends the name in a `Usage` if the model ran on this machine."""


class ModelError(CostaError):
    """The model gave no usable answer. Trying again may work."""


class WorkspaceError(ModelError):
    """The key works only with a workspace's id, which is missing or wrong."""


class TooLongError(ModelError):
    """The prompt has filled the model's window."""

    def __init__(self) -> None:
        super().__init__("This is more than the model can hold. Ask for less, or use `new`.")


@dataclass(frozen=True)
class Caching:
    """How long the prompt is cached up to the end of each part. None sets no breakpoint there.

    A request ends on its question or on tool results, so it has four at most, as the API demands.
    """

    knowledge: CacheTtl = None
    working_set: CacheTtl = None
    history: CacheTtl = None
    question: CacheTtl = None
    tool_results: CacheTtl = None


@dataclass(frozen=True)
class Call:
    """One request to the model."""

    system: tuple[str, ...]
    """The knowledge, then the working set if there is one."""
    messages: tuple[Json, ...]
    tools: tuple[Json, ...] = ()
    settled: int = 0
    """How many of the messages the next turn will send again unchanged."""
    effort: Effort = "medium"
    caching: Caching = Caching()
    small: bool = False
    """It goes to the small model."""
    must_answer: bool = False
    """The model may call no tool."""
    max_tokens: int = 16_000


@dataclass(frozen=True)
class Reply:
    blocks: Sequence[Json]
    stop_reason: str

    @property
    def text(self) -> str:
        return "".join(block["text"] for block in self.blocks if block["type"] == "text")

    @property
    def tool_calls(self) -> list[Json]:
        return [block for block in self.blocks if block["type"] == "tool_use"]


class Model(Protocol):
    async def reply(self, call: Call, on_text: OnText, on_usage: OnUsage) -> Reply:
        """Makes one call, retrying transient failures. Raises `ModelError`."""


def message(role: Literal["user", "assistant"], *parts: str | Json) -> Json:
    """A message of text and other blocks. Blank text is dropped, because the API refuses it."""
    blocks = [
        {"type": "text", "text": part} if isinstance(part, str) else part
        for part in parts
        if not isinstance(part, str) or part.strip()
    ]
    return {"role": role, "content": blocks}
