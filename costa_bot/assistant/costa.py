"""`Costa`: a `Request` in, events and a stored `Outcome` out."""

import asyncio
import logging
import secrets
from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from typing import Self

from costa_bot.assistant import records, threads
from costa_bot.assistant.outcome import Outcome
from costa_bot.assistant.request import Request
from costa_bot.assistant.run import Run
from costa_bot.assistant.services import Clock, Services
from costa_bot.assistant.verbs.table import route
from costa_bot.assistant.verbs.verb import Args, Verb
from costa_bot.assistant.warm_up import warm_up
from costa_bot.errors import CostaError, StoppedError
from costa_bot.events import Event, OnEvent, Step
from costa_bot.loop.model import Model
from costa_bot.settings import Settings
from costa_bot.state.runs import StoredRun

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
        self.services = Services(settings.at(root) if root else settings, model, clock)
        self._running: dict[str, Run] = {}
        self._refreshes_feeds_itself = True

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *error: object) -> None:
        await self.close()

    async def close(self) -> None:
        await self.services.close()

    async def run(self, request: Request, on_event: OnEvent | None = None) -> Outcome:
        """Answers a request. A failure is an outcome too, and each is stored before it returns."""
        request = self._redacted(request)
        earlier = self.services.store.runs.with_key(request.key) if request.key else None
        if earlier and earlier.outcome:
            return records.load(Outcome, earlier.outcome)
        id = earlier.id if earlier else secrets.token_hex(4)
        run = Run(id, request, self.services, _safe(on_event))
        self._running[run.id] = run
        try:
            outcome = await self._attempt(run, earlier)
        finally:
            del self._running[run.id]
        _store(run, outcome)
        self.services.store.prune(self.services.clock())
        log.info("Run %s: %s", run.id, outcome.status)
        return outcome

    async def warm_up(self) -> None:
        """Gets ready to serve. The caller must then call `refresh_feeds` now and again."""
        self._refreshes_feeds_itself = False
        await warm_up(self.glance())

    async def refresh_feeds(self) -> None:
        """Fetches the calendar feeds that are due. One that fails keeps its last good copy."""
        await self.services.calendars.refresh(FEEDS_STAY_FRESH)

    def glance(self) -> Run:
        """The root as it is now, for code that only reads. Nothing is recorded."""
        return Run("", Request(), self.services, lambda event: None)

    def stop_all(self) -> None:
        """Ends every run that is waiting for the model or for its turn. They write nothing."""
        for run in self._running.values():
            run.stop.set()

    def _redacted(self, request: Request) -> Request:
        """The request without secrets, so that a token pasted into the DM goes no further."""
        redact = self.services.redactor.redact
        options = None if request.options is None else redact(dict(request.options))
        quotes = tuple(replace(quote, text=redact(quote.text)) for quote in request.quotes)
        return replace(request, text=redact(request.text), options=options, quotes=quotes)

    async def _attempt(self, run: Run, earlier: StoredRun | None) -> Outcome:
        """Routes and performs the request. Every error becomes an outcome here."""
        request = run.request
        run.store.runs.add(run.id, request.key, self.services.clock(), request.conversation)
        try:
            run.request = threads.resolve(run.store, request)
            if len(run.request.text) > MAX_MESSAGE_CHARS:
                raise CostaError(
                    f"That is over {MAX_MESSAGE_CHARS:,} characters. Add it as a file."
                )
            verb, args = route(run.request)
            # It may have acted before the crash, so only the owner can say to do it again.
            if earlier and earlier.verb and not verb.harmless_twice:
                return run.outcome(_INTERRUPTED, "failed", actions=(run.retry,))
            return await self._in_turn(run, verb, args)
        except StoppedError:
            return run.outcome("Stopped. Nothing was written.", "stopped", actions=(run.retry,))
        except CostaError as error:
            return run.failure(error)
        except Exception as error:
            log.exception("Run %s met a bug", run.id)
            text = f"COSTA met a bug ({type(error).__name__}). Its log has the details."
            return run.outcome(text, "failed", actions=(run.retry,))

    async def _in_turn(self, run: Run, verb: Verb, args: Args) -> Outcome:
        """Performs the verb once the conversation's earlier requests have ended."""
        queues, conversation = self.services.queues, run.request.conversation
        if self._refreshes_feeds_itself and (verb.thinks or verb.name in ("agenda", "doctor")):
            await run.unless_stopped(self.refresh_feeds())
        if verb.jumps_queue:
            return await _perform(run, verb, args)
        if queues.is_busy(conversation):
            run.emit(Step("Waiting for the message before this one"))
        async with queues.turn(conversation, run.stop, run.id):
            return await _perform(run, verb, args)


async def _perform(run: Run, verb: Verb, args: Args) -> Outcome:
    run.store.runs.begin(run.id, verb.name)
    if verb.thinks:
        run.emit(Step("Thinking"))
    if run.request.follows:
        await asyncio.to_thread(threads.start_from_parent, run)
    return await verb.perform(run, args)


def _store(run: Run, outcome: Outcome) -> None:
    """Keeps the receipt and the outcome, and the request too if it may be tried again."""
    runs = run.store.runs
    if run.receipt:
        shown = run.services.redactor.redact(run.shown)
        runs.keep_receipt(run.id, records.dump(run.receipt), shown)
    can_retry = any(action.verb == "retry" for action in outcome.actions)
    runs.finish(run.id, records.dump(outcome), records.dump(run.request) if can_retry else None)


def _safe(on_event: OnEvent | None) -> OnEvent:
    """Calls the listener on the event loop, from any thread, and never lets it end the run."""
    loop = asyncio.get_running_loop()

    def emit(event: Event) -> None:
        if on_event:
            loop.call_soon_threadsafe(on_event, event)

    return emit
