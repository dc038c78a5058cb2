"""`Action`: one thing that COSTA can do, defined once for the owner, the model and the clock."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal

from costa_bot.assembly.prompt import Plan
from costa_bot.engine.arguments import Arguments
from costa_bot.engine.outcome import Attachment, Button, Card, Outcome, Status
from costa_bot.engine.transaction import Transaction
from costa_bot.git_sync.apply import Applied
from costa_bot.tools.workspace import Draft

Effect = Literal["read", "write", "steer", "produce", "owner"]
"""What an action does, which decides who may ask for it. docs/architecture.md has the table."""
Group = Literal[
    "Artefacts",
    "The day",
    "Promises",
    "Time",
    "Teaching",
    "Recall",
    "Knowledge",
    "Audit",
    "History",
    "Conversation",
    "Shell only",
]


@dataclass(frozen=True)
class Exchange:
    """What a run adds to its conversation, where the model will see it."""

    asked: str
    answered: str | None = None
    """By default, the result's text."""
    skills: Mapping[str, str] = field(default_factory=dict)
    fills_window: bool = False
    """The conversation is near the model's limit, so all of it is to be summarised."""


@dataclass(frozen=True)
class Result:
    """An action's data, and how to show it. Its caller adds what was read and written."""

    text: str
    """Markdown."""
    status: Status = "done"
    data: Any = None
    footer: tuple[str, ...] = ()
    buttons: tuple[Button, ...] = ()
    cards: tuple[Card, ...] = ()
    attachments: tuple[Attachment, ...] = ()
    drafts: tuple[Draft, ...] = ()
    aside: str = ""
    on_reply: Button | None = None
    choices: tuple[Button, ...] = ()
    """If the text asks which, what each answer runs. They are not shown unless also `buttons`."""
    proposal: str | None = None
    """One that it showed or decided on."""
    agents_used: tuple[str, ...] = ()
    """Only for words that an earlier run's model wrote. This run's come from its receipt."""
    for_model: str = ""
    """What the model is told in place of `text` if it called the action. Already fenced."""
    exchange: Exchange | None = None
    news: Mapping[str, str] = field(default_factory=dict)
    """By run, what has become of its work, for the conversations that hold its turn."""
    subject: str = ""
    """The first line of the commit."""
    if_parked: str = ""
    """In place of the text and buttons, if git could not take the edits and so they wait."""
    is_filed: bool = False
    """The edit only keeps a copy of the text, so it is named in the thread and has no Undo."""
    is_blank: bool = False
    """The model said and did nothing, and `text` only says so."""
    is_preface: bool = False
    """It is shown as a card of its first child's outcome, and not as a message of its own."""
    applied: Applied | None = None
    """From the actions whose very job is a commit, such as `undo`."""
    error: str = ""
    """If `text` tells of an error, the same with no escapes, for a pipe and `--json`."""


class Action(Arguments):
    """A subclass's docstring is its help, its fields are its arguments and its name is its verb.

    It reads through `work.view` and edits `work.overlay`. It never picks a view or commits.
    """

    effect: ClassVar[Effect] = "owner"
    group: ClassVar[Group | None] = None
    """Where `help` lists it. With none it is for buttons, forms and jobs, and not the model's."""
    for_chat: ClassVar[bool] = False
    """The model may call it in chat although it has no group."""
    tool: ClassVar[str] = ""
    """The tool that reaches it, so that `run` need only name it."""
    hint: ClassVar[str] = ""
    """For the model in place of the help. Every request pays for it."""
    logs_all_it_shows: ClassVar[bool] = False
    """All that it shows is read through its view. If not, an `owner` action's result is private."""
    calls_model: ClassVar[bool] = False
    """The owner gets a placeholder at once."""
    reads_calendar: ClassVar[bool] = False
    jumps_queue: ClassVar[bool] = False
    harmless_twice: ClassVar[bool] = False
    """After a crash it is simply run again, as any `read` is."""

    def run(self, work: Transaction) -> Result:
        """Runs in a thread, and so may block on files and git."""
        raise NotImplementedError

    async def perform(self, work: Transaction) -> Result:
        """An action that awaits something overrides this in place of `run`."""
        return await asyncio.to_thread(self.run, work)

    def plan(self, work: Transaction) -> Plan | None:
        """What it would ask the model, for `preview`."""
        return None

    def offer(self, work: Transaction) -> Card | None:
        """A button for the owner, if the model asks for an action that only they may run."""
        return None

    def on_failure(self, failed: Outcome) -> Outcome:
        """Lets an action amend the outcome of a failure, whether its own or its commit's."""
        return failed
