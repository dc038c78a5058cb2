"""`SlackSource`: what actions may ask of Slack. A front end plugs one in; none takes a query."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Protocol

from costa_bot.notes.saved import Quote


@dataclass(frozen=True)
class Received:
    """A person's direct message to the owner, or their mention of the owner."""

    quote: Quote
    member: str
    """The author's Slack id."""
    place: str
    """The same for all that one reply would answer: a direct conversation, or a thread."""


@dataclass(frozen=True)
class Found:
    messages: tuple[Received, ...] = ()
    problems: tuple[str, ...] = ()
    """Why some may be missing, or already answered."""
    saw_reactions: bool = True
    """False if the token can only search, so that a message with a reaction is among them."""


class SlackSource(Protocol):
    """Each call stands alone, and so may be made from any thread's event loop."""

    async def unanswered(
        self, since: datetime, wanted: Callable[[Received], bool], *, may_reuse: bool = False
    ) -> Found:
        """Those with no reply or reaction from the owner. Raises `CostaError` if it cannot look.

        With `may_reuse`, the last such answer serves again for a short while.
        """

    async def message(self, link: str, since: datetime) -> Quote:
        """One that `unanswered` gave, with as much of its conversation as can be read."""
