"""`Request`: one thing that the owner asked for, wherever they asked it."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Annotated, Self

from pydantic import Field

from costa_bot.engine.outcome import Button
from costa_bot.formats.pictures import Picture
from costa_bot.notes.saved import Quote


@dataclass(frozen=True)
class Canvas:
    """What Slack knows of a canvas besides its words."""

    link: str = ""
    began: datetime | None = None
    attendees: tuple[str, ...] = ()


@dataclass(frozen=True)
class Upload:
    """A file, with its `data` or with a way to `fetch` that once the run has begun."""

    name: str
    data: bytes | None = field(default=None, repr=False)
    fetch: Annotated[Callable[[], Awaitable[bytes]] | None, Field(exclude=True)] = None
    canvas: Canvas | None = None
    """If it is one, `name` is its title and its content is markdown."""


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
    builtin: bool = False
    """The verb is COSTA's own even if a command of the owner's has its name, as a button's is."""

    @classmethod
    def of(cls, button: Button) -> Self:
        return cls(button.text, verb=button.verb, options=button.options, builtin=True)
