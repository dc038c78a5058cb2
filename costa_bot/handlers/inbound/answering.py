"""`Answerer`: one payload, from request to delivered outcome. Every step is safe to repeat."""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import AsyncExitStack, suppress
from dataclasses import replace
from functools import partial

from costa_bot.assistant import threads
from costa_bot.assistant.costa import Costa
from costa_bot.assistant.router import named_verb
from costa_bot.engine import records
from costa_bot.engine.outcome import Button, Outcome
from costa_bot.engine.queues import MAX_WAITING
from costa_bot.engine.registry import Job
from costa_bot.engine.request import Request
from costa_bot.features.chat import Chat, Command
from costa_bot.features.saved.saving import DraftReply, Save
from costa_bot.handlers.api.dm import Json
from costa_bot.handlers.api.failures import SLACK_FAILURES, cause_of, is_refusal
from costa_bot.handlers.api.reader import SlackReader
from costa_bot.handlers.inbound import requests
from costa_bot.handlers.inbound.requests import Translated
from costa_bot.handlers.install import slash_command
from costa_bot.handlers.outbound.controls import pressed_button
from costa_bot.handlers.outbound.delivery import PLACEHOLDER, Delivery, link_to_run
from costa_bot.handlers.outbound.live import LiveReply
from costa_bot.handlers.outbound.outbox import Outbox
from costa_bot.root.markdown import literal

log = logging.getLogger(__name__)

DELIVERY_PAUSES = (1, 5, 30, 120)

_SHUTTING_DOWN = "COSTA was shutting down."
_FORWARD_NOT_KEPT = "The forwarded message's words are not kept. To save it, forward it alone."


class Answerer:
    def __init__(self, costa: Costa, reader: SlackReader, closing: asyncio.Event) -> None:
        self._costa = costa
        self._store = costa.store
        self._translator = requests.Translator(reader, self._store)
        self._closing = closing
        self._order_lock = asyncio.Lock()
        # A weekend's messages, all at once, would overflow their conversation's queue.
        self._backlog = asyncio.Semaphore(MAX_WAITING // 4)

    async def answer(self, outbox: Outbox, payload: Json) -> None:
        if payload["type"] == "job":
            await self._do_job(outbox, records.load(Job, payload["job"]))
        else:
            await self._reply(Delivery(outbox, requests.thread_of(payload)), payload)

    async def _do_job(self, outbox: Outbox, job: Job) -> None:
        """With no placeholder, since only a new message notifies and an edit does not."""
        if self._costa.clock() < job.stale_at:
            outcome = await self._costa.run(_at_top_level(job.request, outbox.key))
            if news := list(filter(_says_something, outcome.in_order())):
                await self._deliver_all(Delivery(outbox, None), news, None)

    async def _reply(self, delivery: Delivery, payload: Json) -> None:
        button = pressed_button(payload["actions"][0]) if "actions" in payload else None
        key = delivery.outbox.key
        async with AsyncExitStack() as stack:
            live = await stack.enter_async_context(LiveReply(delivery, partial(self._run_id, key)))
            translated = await self._translate(key, payload, stack)
            request = translated.request
            if translated.is_empty:
                outcome = Outcome("", "failed", literal(" ".join(translated.unread)))
            elif button and button.once:
                outcome = await self._run_once(request, live, _press_mark(payload, button))
            else:
                outcome = self._with_remarks(await self._costa.run(request, live.show), translated)
        if named_verb(request)[0] == "help":
            outcome = slash_command.named_in(outcome, self._store.marks)
        if payload["type"] == "message":
            link_to_run(self._store.marks, payload["ts"], outcome.run)
        if delivery.thread and threads.becomes_parent(self._store, request, outcome):
            link_to_run(self._store.marks, delivery.thread, outcome.run)
        popup = (payload["trigger_id"], button.label) if button and button.popup else None
        await self._deliver_all(delivery, outcome.in_order(), popup)
        is_idle = not self._costa.queues.is_busy(request.conversation)
        if delivery.thread and is_idle and delivery.outbox.ts(PLACEHOLDER):
            await delivery.outbox.dm.set_status(delivery.thread, "active")

    def _run_id(self, key: str) -> str:
        """A run is on record before its first event."""
        run = self._store.runs.with_key(key)
        return run.id if run else key

    def _with_remarks(self, outcome: Outcome, translated: Translated) -> Outcome:
        """Puts a voice clip's transcript above the answer, and what was not read below it."""
        heard = " ".join(self._costa.redactor.redact(translated.heard).split())
        text = f"> 🎙️ {literal(heard)}\n\n{outcome.text}" if heard else outcome.text
        unread = (*translated.unread, *self._unread_of_quotes(outcome, translated))
        return replace(outcome, text=text, footer=(*unread, *outcome.footer))

    def _unread_of_quotes(self, outcome: Outcome, translated: Translated) -> list[str]:
        """What was not read of forwarded messages, which most verbs ignore."""
        if not translated.request.quotes or outcome.status != "done":
            return []
        runs = (self._store.runs.get(each.run) for each in outcome.in_order())
        verbs = {run.verb for run in runs if run}
        if verbs & {Save.name, DraftReply.name}:  # They say it themselves.
            return []
        if verbs & {Chat.name, Command.name}:
            return [*dict.fromkeys(line for q in translated.request.quotes for line in q.unread)]
        return [_FORWARD_NOT_KEPT] if translated.has_forward else []

    async def _translate(self, key: str, payload: Json, stack: AsyncExitStack) -> Translated:
        if payload["type"] == "request":
            return Translated(_at_top_level(records.load(Request, payload["request"]), key))
        if payload["type"] == "block_actions":
            return await self._translator.translate(key, payload)
        # Looking up names takes a varying time, which must not reorder the owner's messages.
        async with AsyncExitStack() as in_order:
            await in_order.enter_async_context(self._order_lock)
            if payload.get("missed"):
                await stack.enter_async_context(self._backlog)
            translated = await self._translator.translate(key, payload)
            # A save skips the queue, so it keeps the lock: "draft a reply to that" may come next.
            if translated.request.verb == Save.name:
                await stack.enter_async_context(in_order.pop_all())
            return translated

    async def _run_once(self, request: Request, live: LiveReply, press: str) -> Outcome:
        marks = self._store.marks
        if (earlier := marks.get(press)) and threads.was_undone(self._store, earlier):
            marks.clear(press)
        if not marks.claim(press, request.key or ""):
            return Outcome("", "done", "That button has already been pressed.")
        outcome = await self._costa.run(request, live.show)
        if outcome.status != "done":
            marks.clear(press)
        return outcome

    async def _deliver_all(
        self, delivery: Delivery, outcomes: Sequence[Outcome], popup: tuple[str, str] | None
    ) -> None:
        first, *produced = outcomes
        await self._deliver(delivery, first, popup)
        for each in produced:
            outbox = replace(delivery.outbox, key=f"{delivery.outbox.key} {each.run}")
            await self._deliver(Delivery(outbox, delivery.thread), each, None)

    async def _deliver(
        self, delivery: Delivery, outcome: Outcome, popup: tuple[str, str] | None
    ) -> None:
        if outcome.status == "stopped" and self._closing.is_set():
            outcome = replace(outcome, footer=(_SHUTTING_DOWN, *outcome.footer))
        for pause in DELIVERY_PAUSES:
            try:
                return await delivery.deliver(outcome, popup)
            except SLACK_FAILURES as error:
                if is_refusal(error) or self._closing.is_set():
                    raise
                log.warning("Delivery of run %s failed: %s", outcome.run, cause_of(error))
            with suppress(TimeoutError):
                await asyncio.wait_for(self._closing.wait(), pause)
        return await delivery.deliver(outcome, popup)


def _says_something(outcome: Outcome) -> bool:
    """A footer and a Why button alone are no reason to interrupt the owner."""
    return bool(outcome.text.strip() or outcome.cards or outcome.drafts or outcome.attachments)


def _at_top_level(request: Request, key: str) -> Request:
    return replace(request, conversation=requests.conversation_of(None), key=key)


def _press_mark(payload: Json, button: Button) -> str:
    where = payload.get("message", {}).get("ts", "")
    return f"slack press {where} {button.verb} {button.text} {dict(button.options)}"
