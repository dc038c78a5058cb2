"""`Request`: one thing that the owner asked for, wherever they asked it."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Annotated

from pydantic import Field

from costa_bot.sources.formats.pictures import Picture
from costa_bot.sources.saved import Quote


@dataclass(frozen=True)
class Upload:
    """A file, with its `data` or with a way to `fetch` that once the run has begun."""

    name: str
    data: bytes | None = field(default=None, repr=False)
    fetch: Annotated[Callable[[], Awaitable[bytes]] | None, Field(exclude=True)] = None


@dataclass(frozen=True)
class Request:
    text: str = ""
    """The owner's words. With no `verb` they are chat, unless they start with `!VERB`."""
    conversation: str = "main"
    verb: str | None = None
    options: Mapping[str, str] | None = None
    """The verb's flags, without dashes. When None they are read from `text`."""
    quotes: tuple[Quote, ...] = ()
    """Other people's words."""
    sent_at: datetime | None = None
    """What "by Friday" counts from. When None, the time that it runs."""
    follows: str | None = None
    """The run whose reply a new conversation starts from."""
    key: str | None = None
    """A request with the key of an earlier one gets that one's outcome, and does not run."""
    uploads: tuple[Upload, ...] = ()
    """Files to take in. The run turns them into `added` and `pictures`, which a retry keeps."""
    added: tuple[str, ...] = ()
    pictures: tuple[Picture, ...] = ()
