"""`Outcome`: all that came of a request, in terms that any interface can show."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal, Self

from costa_bot.errors import UsageError
from costa_bot.root.markdown import escape_outside_code
from costa_bot.tools.workspace import Draft

Status = Literal["done", "limit", "stopped", "failed"]


@dataclass(frozen=True)
class Button:
    """A verb offered to the owner: a button in Slack, a hint in the terminal."""

    label: str
    verb: str
    text: str = ""
    options: Mapping[str, str] = field(default_factory=dict)
    once: bool = True
    """After it has worked, pressing it again does nothing."""
    popup: bool = False
    """Its outcome is shown in a modal, and not posted."""


@dataclass(frozen=True)
class Card:
    """Something under the reply with actions of its own, such as a proposal or a promise."""

    text: str
    actions: tuple[Button, ...] = ()
    sources: tuple[str, ...] = ()
    """The files that it quotes from git, which no view has read."""


@dataclass(frozen=True)
class Attachment:
    """Text too long for a message: a file in Slack, printed in the terminal."""

    name: str
    text: str


@dataclass(frozen=True)
class Outcome:
    run: str
    status: Status
    text: str
    """Markdown."""
    agents_used: tuple[str, ...] = ()
    commit: str | None = None
    proposal: str | None = None
    drafts: tuple[Draft, ...] = ()
    data: Any = None
    """The result for scripts, made of JSON's types."""
    footer: tuple[str, ...] = ()
    """Plain lines computed from what happened, never from what the model said."""
    actions: tuple[Button, ...] = ()
    cards: tuple[Card, ...] = ()
    attachments: tuple[Attachment, ...] = ()
    aside: str = ""
    """Markdown for the reply's thread, such as an artefact's sources."""
    sources: tuple[str, ...] = ()
    """The files whose words went into it."""
    on_reply: Button | None = None
    """What a reply in its thread does in place of chat. The reply is added to the action's text."""
    wrong_usage: bool = False
    is_private: bool = False
    """It is for the owner alone, so a reply in its thread does not show it to the model."""
    choices: tuple[Button, ...] = ()
    """If it asks which, what each answer runs, whether that is pressed or typed."""
    produced: tuple["Outcome", ...] = ()
    """The briefs, preps and studies that it started. Each is shown after it, as it stands."""
    error: str = ""
    """If `text` tells of an error, the same with no escapes, for a pipe and `--json`."""

    @classmethod
    def of_error(cls, run: str, error: Exception, status: Status = "failed") -> Self:
        """An error as an outcome, with the names that it quotes escaped."""
        text, misuse = escape_outside_code(str(error)), isinstance(error, UsageError)
        return cls(run, status, text, wrong_usage=misuse, error=str(error))

    def in_order(self) -> tuple["Outcome", ...]:
        """Itself and what it produced: one for each message, or line of `--json`."""
        return (replace(self, produced=()), *self.produced)

    def as_json(self) -> dict[str, Any]:
        """The line that `--json` prints."""
        keys = ("run", "status", "text", "agents_used", "commit", "proposal", "drafts", "data")
        everything = asdict(self) | {"text": self.error or self.text}
        return {key: everything[key] for key in (*keys, "footer", "cards", "attachments")}
