"""`Run`: one request under way, with its progress, its stop switch and its receipt."""

import asyncio
import secrets
from collections.abc import Awaitable
from dataclasses import dataclass, field, replace
from typing import TypeVar

from costa_bot.engine.outcome import Button
from costa_bot.engine.queues import unless_stopped
from costa_bot.engine.receipt import Receipt
from costa_bot.engine.request import Request
from costa_bot.events import OnEvent

T = TypeVar("T")


def new_run_id() -> str:
    return secrets.token_hex(4)


@dataclass
class Run:
    id: str
    request: Request
    emit: OnEvent
    """Safe to call from a thread."""
    stop: asyncio.Event = field(default_factory=asyncio.Event)
    is_child: bool = False
    follows_a_commit: bool = False
    """Its parent made a commit, which stands whatever becomes of this run."""
    receipt: Receipt | None = None
    shown: list[tuple[str, str]] = field(default_factory=list)
    """The exact text of its model calls, in titled pieces, for `why --full`."""

    def child(self, request: Request, *, follows_a_commit: bool) -> "Run":
        """A run of its own in this one's conversation, which shares its progress and its Stop."""
        own = self.request
        placed = replace(
            request,
            conversation=own.conversation,
            sent_at=own.sent_at,
            follows=own.follows,
            key=None,
        )
        return Run(
            new_run_id(),
            placed,
            self.emit,
            self.stop,
            is_child=True,
            follows_a_commit=follows_a_commit,
        )

    @property
    def retry(self) -> Button:
        return Button("Retry", "retry", self.id)

    async def unless_stopped(self, work: Awaitable[T]) -> T:
        """Awaits work that the owner may stop. Never give it a write, which could be cut short."""
        return await unless_stopped(self.stop, work)
