"""`Service`: what differs between Google and Microsoft."""

from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, ClassVar

from costa_bot.calendars.accounts.listing import Occurrence
from costa_bot.calendars.accounts.sign_in import TITLES, SignIn
from costa_bot.settings import Settings

Json = dict[str, Any]
Get = Callable[[str, Mapping[str, str]], Awaitable[Json]]
"""An authorised request, given its address and query."""
Page = Sequence[Occurrence | None]
"""With None for an event that cannot be read."""
UNREADABLE = (AttributeError, LookupError, TypeError, ValueError)
"""What reading JSON of another shape raises."""


@dataclass(frozen=True)
class Service(ABC):
    settings: Settings

    name: ClassVar[str]
    scopes: ClassVar[tuple[str, ...]]
    """The one that reads the calendar comes first."""
    redirect_host: ClassVar[str]
    consent_options: ClassVar[Mapping[str, str]]
    headers: ClassVar[Mapping[str, str]] = {}

    @property
    def title(self) -> str:
        return TITLES[self.name]

    @property
    def sign_in_again(self) -> str:
        return f"Run `costa connect {self.name}` to sign in again."

    @abstractmethod
    def consent_url(self, client: SignIn) -> str: ...

    @abstractmethod
    def token_url(self, client: SignIn) -> str: ...

    @abstractmethod
    def remedy(self, error: str, held: SignIn) -> str:
        """The cause and cure of an error, given its code and description. Empty if unknown."""

    @abstractmethod
    def pages(self, get: Get, since: datetime, until: datetime) -> AsyncIterator[Page]:
        """The main calendar's events between those times, with each series expanded."""
