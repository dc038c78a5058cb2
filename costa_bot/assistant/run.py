"""`Run`: one request's view of the world, and the only way that it writes."""

import asyncio
from collections.abc import Awaitable, Sequence
from dataclasses import replace
from datetime import date, datetime
from functools import cached_property
from typing import Any, TypeVar

from costa_bot.agents.catalog import Catalog
from costa_bot.agents.loader import load_catalog
from costa_bot.assistant.outcome import Action, Outcome, Status
from costa_bot.assistant.queues import unless_stopped
from costa_bot.assistant.receipt import Receipt
from costa_bot.assistant.request import Request
from costa_bot.assistant.services import Services
from costa_bot.assistant.spending import Spend, reaches, status_after, total
from costa_bot.assistant.written import Written, write
from costa_bot.errors import CostaError, StoppedError, UsageError
from costa_bot.events import OnEvent
from costa_bot.git_sync.repository import Repository, SecretError
from costa_bot.loop.model import ModelError
from costa_bot.root.changes import ChangeSet
from costa_bot.root.folder import Root
from costa_bot.root.trust import is_trusted
from costa_bot.root.view import Reach, View, everywhere
from costa_bot.sources.calendar import Agenda
from costa_bot.state.calls import Usage

T = TypeVar("T")


class Run:
    """One request under way. The files are read when first needed, and afresh for the next run."""

    def __init__(self, id: str, request: Request, services: Services, emit: OnEvent) -> None:
        self.id = id
        self.request = request
        self.services = services
        self.store = services.store
        self.emit = emit
        """Safe to call from a thread."""
        self.stop = asyncio.Event()
        self.written = Written()
        self.receipt: Receipt | None = None
        self.shown: list[tuple[str, str]] = []
        """The exact text of its model calls, in titled pieces, for `why --full`."""

    @cached_property
    def root(self) -> Root:
        return Root.open(self.services.settings.costa_root)

    @cached_property
    def view(self) -> View:
        return View(self.root)

    @cached_property
    def catalog(self) -> Catalog:
        return load_catalog(self.view, self.trusted)

    def catalog_for(self, reach: Reach) -> Catalog:
        narrowed = reach is not everywhere
        return load_catalog(View(self.root, reach), self.trusted) if narrowed else self.catalog

    @cached_property
    def now(self) -> datetime:
        """In the owner's zone."""
        return self.services.clock().astimezone(self.root.config.zone)

    @property
    def asked_at(self) -> datetime:
        """What "by Friday" counts from. It is long before `now` when the machine was asleep."""
        return (self.request.sent_at or self.now).astimezone(self.now.tzinfo)

    @property
    def today(self) -> date:
        return self.now.date()

    @cached_property
    def trusted(self) -> bool:
        return is_trusted(self.services.settings.costa_home, self.root.path)

    @property
    def repository(self) -> Repository:
        # A repository's own config can make git run any program.
        if not self.trusted:
            raise CostaError(
                f"{self.root.path} is not trusted, so COSTA writes nothing and runs no git there. "
                "If it is yours, run `costa trust`."
            )
        return self.services.repository

    def agenda(self, first: date, days: int = 1) -> Agenda:
        return self.services.calendars.agenda(self.view, first, days)

    @property
    def retry(self) -> Action:
        return Action("Retry", "retry", self.id)

    def write(
        self, changes: ChangeSet, for_review: Sequence[str] = (), replacing: str | None = None
    ) -> None:
        """Commits the changes, and parks those `for_review` as a proposal.

        `replacing` is the proposal that they revise. Call it once a run, and from a thread, since
        it blocks.
        """
        if self.stop.is_set():
            raise StoppedError
        for change in changes.changes:
            # The file as it is now would be committed too, as the owner's.
            both = (change.before or b"") + (change.after or b"")
            if setting := self.services.redactor.setting_in(both):
                raise SecretError(change.path, setting)
        if changes.changes or replacing:
            self.written = write(self.repository, changes, self.id, for_review, replacing)

    def spent_today(self) -> Spend:
        return total(self._todays_usage(), self.root.config.prices)

    def _todays_usage(self) -> list[Usage]:
        return [usage for _, _, usage in self.store.calls.since(self.today)]

    def has_reached_limit(self) -> bool:
        config = self.root.config
        return reaches(config.limits.daily_usd, self._todays_usage(), config.prices)

    async def unless_stopped(self, work: Awaitable[T]) -> T:
        """Awaits work that the owner may stop. Never give it a write, which could be cut short."""
        return await unless_stopped(self.stop, work)

    def failure(self, error: CostaError) -> Outcome:
        """The outcome for an error, with Retry where another try is worth offering."""
        if isinstance(error, ModelError):
            return self.outcome(str(error), status_after(error), actions=(self.retry,))
        # Somebody else's message cannot be typed again, so it is kept for another try.
        actions = (self.retry,) if self.request.quotes else ()
        misuse = isinstance(error, UsageError)
        return self.outcome(str(error), "failed", actions=actions, wrong_usage=misuse)

    def outcome(self, text: str, status: Status = "done", **more: Any) -> Outcome:
        """An outcome, with what the run wrote and what its model was shown under the text."""
        outcome = self.written.added_to(Outcome(self.id, status, text, **more))
        if self.receipt is None:
            return outcome
        agents = tuple(self.receipt.agents)
        return replace(
            outcome,
            agents_used=agents,
            actions=(*outcome.actions, why_action(self.id)),
            sources=self.receipt.sources,
            footer=(*outcome.footer, agents_line(agents)),
        )


def agents_line(agents: Sequence[str]) -> str:
    return f"Agents used: {', '.join(agents) or 'none'}"


def why_action(run: str) -> Action:
    return Action("Why", "why", run, {"full": ""}, once=False, popup=True)
