"""`Costa`: a `Request` in, events and a stored `Outcome` out."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from typing import Self

from costa_bot.assistant import threads
from costa_bot.assistant.performing import failure, perform
from costa_bot.assistant.registry import REGISTRY
from costa_bot.assistant.router import Routed, route
from costa_bot.assistant.warm_up import warm_up
from costa_bot.engine import records
from costa_bot.engine.outcome import Card, Outcome
from costa_bot.engine.request import Request
from costa_bot.engine.run import Run, new_run_id
from costa_bot.engine.services import Clock, Services
from costa_bot.engine.slack_source import SlackSource
from costa_bot.engine.snapshot import Snapshot
from costa_bot.errors import CostaError
from costa_bot.events import Event, OnEvent, Step
from costa_bot.loop.model import Model
from costa_bot.settings import Settings
from costa_bot.state.database import StateUnwritableError

log = logging.getLogger(__name__)

MAX_MESSAGE_CHARS = 100_000
FEEDS_STAY_FRESH = timedelta(minutes=10)
_INTERRUPTED = "COSTA was shut down while working on this. `log` shows if anything was written."


class Costa:
    """The assistant for one root. Use it as an async context manager, or call `close`."""

    def __init__(
        self,
        root: Path | str | None = None,
        *,
        settings: Settings | None = None,
        model: Model | None = None,
        clock: Clock | None = None,
    ) -> None:
        settings = settings or Settings.load()
        self.settings = settings.at(root) if root else settings
        self._services = services = Services(self.settings, REGISTRY, model, clock)
        # What a front end needs besides `run`.
        self.store, self.clock, self.redactor = services.store, services.clock, services.redactor
        self.queues, self.in_background = services.queues, services.in_background
        self._running: dict[str, Run] = {}
        self._keys: dict[str, asyncio.Event] = {}
        """By the key of each request under way, the event that its end sets."""
        self._refreshes_feeds_itself = True

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *error: object) -> None:
        await self.close()

    async def close(self) -> None:
        await self._services.close()

    async def run(self, request: Request, on_event: OnEvent | None = None) -> Outcome:
        """Answers a request. A failure is an outcome too, and each is stored before it returns."""
        request = self._redacted(request)
        async with self._holding_key(request.key):
            earlier = self.store.runs.with_key(request.key) if request.key else None
            if earlier and earlier.outcome:
                return records.load(Outcome, earlier.outcome)
            run = Run(earlier.id if earlier else new_run_id(), request, _on_the_loop(on_event))
            self._running[run.id] = run
            try:
                outcome = await self._run_and_record(run, was_begun=bool(earlier and earlier.verb))
            finally:
                del self._running[run.id]
        with suppress(StateUnwritableError):
            self.store.prune(self.clock())
        return outcome

    @property
    def has_model(self) -> bool:
        return self._services.has_model

    def read_slack_through(self, source: SlackSource) -> None:
        """Lets `unanswered`, briefs and preps see what waits in Slack."""
        self._services.slack = source

    def snapshot(self, *, sees_private: bool = False) -> Snapshot:
        """The root as it is now, for code that only reads."""
        return Snapshot(self._services, sees_private=sees_private)

    async def warm_up(self) -> None:
        """Gets ready to serve. The caller must then call `refresh_feeds` now and again."""
        self._refreshes_feeds_itself = False
        await warm_up(self._services)

    async def refresh_feeds(self, older_than: timedelta = FEEDS_STAY_FRESH) -> list[str]:
        """Fetches the calendars that are due, and says which failed. Those keep their last copy."""
        return await self._services.calendars.refresh(older_than)

    def stop_all(self) -> None:
        """Ends every run that is waiting for the model or for its turn. They write nothing."""
        for run in self._running.values():
            run.stop.set()

    @asynccontextmanager
    async def _holding_key(self, key: str | None) -> AsyncIterator[None]:
        """A second request with a key waits for the first, and then finds its outcome."""
        while key in self._keys:
            await self._keys[key].wait()
        if key:
            self._keys[key] = asyncio.Event()
        try:
            yield
        finally:
            if key:
                self._keys.pop(key).set()

    def _redacted(self, request: Request) -> Request:
        """The request without secrets, so that a token pasted into the DM goes no further."""
        redact = self.redactor.redact
        options = None if request.options is None else redact(dict(request.options))
        quotes = tuple(quote.redacted(redact) for quote in request.quotes)
        return replace(request, text=redact(request.text), options=options, quotes=quotes)

    async def _run_and_record(self, run: Run, *, was_begun: bool = False) -> Outcome:
        """Runs it, and stores the receipt, the outcome and any request that may be tried again."""
        runs = self.store.runs
        runs.add(run.id, run.request.key, self.clock(), run.request.conversation)
        try:
            outcome = await self._attempt(run, was_begun)
        except Exception as error:
            outcome = failure(run, error)
        again = outcome.choices or any(button.verb == "retry" for button in outcome.actions)
        try:
            if run.receipt:
                shown = self.redactor.redact(run.shown)
                runs.keep_receipt(run.id, records.dump(run.receipt), shown)
            runs.finish(run.id, records.dump(outcome), records.dump(run.request) if again else None)
        except StateUnwritableError as error:  # The answer is paid for, so it is still given.
            outcome = replace(outcome, footer=(*outcome.footer, f"This is not on record. {error}"))
        log.info("Run %s: %s", run.id, outcome.status)
        return outcome

    async def _attempt(self, run: Run, was_begun: bool) -> Outcome:
        """Routes the request, and performs it once its conversation's earlier ones have ended."""
        if not run.is_child:
            run.request = threads.resolve(self.store, run.id, run.request)
        if len(run.request.text) > MAX_MESSAGE_CHARS:
            raise CostaError(f"That is over {MAX_MESSAGE_CHARS:,} characters. Add it as a file.")
        routed = route(self.snapshot(), run.request)
        action, conversation = routed.action, run.request.conversation
        # It may have acted before the crash, so only the owner can say to do it again.
        if was_begun and not (action.harmless_twice or action.effect == "read"):
            return Outcome(run.id, "failed", _INTERRUPTED, actions=(run.retry,))
        if self._refreshes_feeds_itself and (action.calls_model or action.reads_calendar):
            await run.unless_stopped(self.refresh_feeds())
        if action.jumps_queue or run.is_child:
            return await self._with_children(run, routed)
        if self.queues.is_busy(conversation):
            run.emit(Step("Waiting for the message before this one"))
        async with self.queues.turn(conversation, run.stop, run.id):
            return await self._with_children(run, routed)

    async def _with_children(self, run: Run, routed: Routed) -> Outcome:
        performed = await perform(self._services, run, routed)
        outcome, produced = performed.outcome, list[Outcome]()
        for request in performed.children:
            child = run.child(request, follows_a_commit=bool(outcome.commit))
            produced += (await self._run_and_record(child)).in_order()
        if produced and performed.is_preface:
            outcome = _prefaced(produced.pop(0), outcome)
        return replace(outcome, produced=tuple(produced))


def _prefaced(outcome: Outcome, preface: Outcome) -> Outcome:
    """One message for both, such as an answer and where the file that it is about was put."""
    if not preface.text:
        return outcome
    return replace(
        outcome,
        commit=outcome.commit or preface.commit,
        data=preface.data if outcome.data is None else outcome.data,
        cards=(Card(preface.text, preface.actions), *preface.cards, *outcome.cards),
        footer=(*preface.footer, *outcome.footer),
        sources=(*preface.sources, *outcome.sources),
    )


def _on_the_loop(on_event: OnEvent | None) -> OnEvent:
    """Calls the listener on the event loop, from any thread, and never lets it end the run."""
    loop = asyncio.get_running_loop()

    def emit(event: Event) -> None:
        if on_event:
            loop.call_soon_threadsafe(on_event, event)

    return emit
