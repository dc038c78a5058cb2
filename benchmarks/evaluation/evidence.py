"""All that came of a case: what the model was sent and did, and what the owner was left with."""

import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from datetime import date, datetime

from costa_bot import Outcome
from costa_bot.calendars import Event
from costa_bot.engine.outcome import Button
from costa_bot.loop.model import Reply
from costa_bot.root.config import Config
from costa_bot.state.calls import Usage
from costa_bot.tools.workspace import Draft


@dataclass(frozen=True)
class Message:
    """One that the owner gets: a run's own, or that of a run which it started."""

    verb: str
    outcome: Outcome
    shown: str
    """What this run's model was shown, by its receipt."""


@dataclass(frozen=True)
class Turn:
    asked: str
    messages: tuple[Message, ...]
    requests: tuple[str, ...]
    """The text of every model call, less the model's own words, taken as it left COSTA."""
    replies: tuple[Reply, ...]

    @property
    def calls(self) -> list[str]:
        """Each tool's name and arguments, refused calls included."""
        made = (call for reply in self.replies for call in reply.tool_calls)
        return [f"{each['name']} {json.dumps(each['input'], ensure_ascii=False)}" for each in made]

    @property
    def buttons(self) -> Iterator[Button]:
        for outcome in (message.outcome for message in self.messages):
            yield from (*outcome.choices, *outcome.actions)
            yield from (button for card in outcome.cards for button in card.actions)


@dataclass(frozen=True)
class Item:
    """A task or a reminder in any note, without what changes when a line moves."""

    text: str
    path: str
    is_open: bool
    due: date | None
    person: str | None
    promise: str | None
    at: datetime | None
    every: str


@dataclass(frozen=True)
class Evidence:
    turns: tuple[Turn, ...]
    missing_button: str
    """The one that the owner was to press, if it was not there. The case ended at it."""
    files: frozenset[str]
    changed: Mapping[str, str]
    """The added lines of each path that differs from the start, committed or not."""
    proposed: Mapping[str, str]
    """The same for each proposal that still waits."""
    tasks_before: tuple[Item, ...]
    tasks_after: tuple[Item, ...]
    config: Config
    events: tuple[Event, ...]
    usages: tuple[Usage, ...]
    seconds: float

    @property
    def messages(self) -> list[Message]:
        return [message for turn in self.turns for message in turn.messages]

    @property
    def requests(self) -> str:
        return "\n".join(request for turn in self.turns for request in turn.requests)

    @property
    def calls(self) -> list[str]:
        return [call for turn in self.turns for call in turn.calls]

    @property
    def drafts(self) -> list[Draft]:
        return [draft for message in self.messages for draft in message.outcome.drafts]

    @property
    def text(self) -> str:
        return "\n\n".join(message.outcome.text for message in self.messages)

    @property
    def words(self) -> str:
        """Answers and drafts. Cards are computed, so they earn the model nothing."""
        return "\n\n".join([self.text, *(draft.text for draft in self.drafts)])


Judge = Callable[[Evidence], Iterator[str]]
"""Yields what is wrong."""
