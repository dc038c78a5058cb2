"""`Desk`: each payload is recorded, run, answered, and only then struck from the inbox."""

import asyncio
import logging
from collections.abc import Callable
from dataclasses import replace

from costa_bot.assistant import records
from costa_bot.assistant.costa import Costa
from costa_bot.assistant.outcome import Action, Outcome
from costa_bot.assistant.request import Request
from costa_bot.assistant.schedule import Job
from costa_bot.handlers import inbound, shares
from costa_bot.handlers.blocks import pressed_action
from costa_bot.handlers.delivery import Delivery, link_to_run
from costa_bot.handlers.directory import Directory
from costa_bot.handlers.dm import SLACK_FAILURES, Json, OwnerDM
from costa_bot.handlers.live import LiveReply

log = logging.getLogger(__name__)

PREVIEW_SECONDS = 2.5
"""How long a pasted link waits for the preview that holds its text."""
DELIVERY_PAUSES = (1, 5, 30, 120)
CLOSING_SECONDS = 15


def message_key(message: Json) -> str:
    """A pasted link arrives twice, bare and then with its preview, and the two must differ."""
    is_save = shares.shared(message) and not inbound.is_verb(message)
    return f"{'share' if is_save else 'message'} {message['ts']}"


class Desk:
    def __init__(self, costa: Costa, dm: OwnerDM, directory: Directory) -> None:
        self.dm = dm
        self.on_answered: list[Callable[[], None]] = []
        self._costa = costa
        self._store = costa.services.store
        self._translator = inbound.Translator(directory, self._store)
        self._in_order = asyncio.Lock()
        self._working: dict[str, asyncio.Task[None]] = {}

    def submit(self, key: str, payload: Json) -> None:
        """Returns once the payload is on disk. One that has arrived before is dropped."""
        if self._store.inbox.add(key, payload):
            self._start(key, payload)

    def submit_job(self, job: Job) -> None:
        self.submit(f"job {job.key}", {"type": "job", "job": records.dump(job)})

    def submit_request(self, key: str, request: Request) -> None:
        """It is answered at the top level of the DM."""
        self.submit(key, {"type": "request", "request": records.dump(request)})

    def resume(self) -> None:
        """Takes up what was acknowledged and never answered."""
        for key, payload in self._store.inbox.unanswered():
            if key not in self._working:
                self._start(key, payload)

    async def close(self) -> None:
        self._costa.stop_all()
        if self._working:
            _, late = await asyncio.wait(self._working.values(), timeout=CLOSING_SECONDS)
            for task in late:
                task.cancel()
            await asyncio.gather(*late, return_exceptions=True)

    def _start(self, key: str, payload: Json) -> None:
        self._working[key] = asyncio.create_task(self._handle(key, payload))
        self._working[key].add_done_callback(lambda task: self._working.pop(key))

    async def _handle(self, key: str, payload: Json) -> None:
        try:
            if payload["type"] == "job":
                await self._do_job(key, records.load(Job, payload["job"]))
            elif not await self._gives_way_to_its_preview(payload):
                await self._answer(key, payload)
        except SLACK_FAILURES as error:
            log.error("An answer waits in the inbox, as Slack failed: %s", type(error).__name__)
            return
        except Exception:
            log.exception("A payload from Slack could not be handled")
        self._store.inbox.close(key)
        for listener in self.on_answered:
            listener()

    async def _do_job(self, key: str, job: Job) -> None:
        """With no placeholder, since only a new message notifies and an edit does not."""
        if self._costa.services.clock() >= job.stale_at:
            return
        delivery = Delivery(self.dm, self._store.marks, key, None)
        request = replace(job.request, conversation=inbound.conversation_of(None), key=key)
        await _persistently(delivery, await self._costa.run(request), None)
        delivery.forget()

    async def _gives_way_to_its_preview(self, payload: Json) -> bool:
        if payload["type"] != "message" or inbound.is_verb(payload) or shares.shared(payload):
            return False
        if not shares.links(payload.get("text", "")):
            return False
        await asyncio.sleep(PREVIEW_SECONDS)
        return self._store.inbox.has(f"share {payload['ts']}")

    async def _answer(self, key: str, payload: Json) -> None:
        marks = self._store.marks
        delivery = Delivery(self.dm, marks, key, inbound.thread_of(payload))
        action = pressed_action(payload["actions"][0]["value"]) if "actions" in payload else None
        async with LiveReply(self.dm, delivery) as live:
            # Looking up names takes a varying time, which must not reorder the owner's messages.
            async with self._in_order:
                request = await self._request(key, payload)
            if action and action.once:
                outcome = await self._run_once(request, live, _press(payload, action))
            else:
                outcome = await self._costa.run(request, live.show)
        if payload["type"] == "message":
            link_to_run(marks, payload["ts"], outcome.run)
        popup = (payload["trigger_id"], action.label) if action and action.popup else None
        await _persistently(delivery, outcome, popup)
        delivery.forget()

    async def _request(self, key: str, payload: Json) -> Request:
        if payload["type"] != "request":
            return await self._translator.request(key, payload)
        request = records.load(Request, payload["request"])
        return replace(request, conversation=inbound.conversation_of(None), key=key)

    async def _run_once(self, request: Request, live: LiveReply, press: str) -> Outcome:
        marks = self._store.marks
        if not marks.claim(press, request.key or ""):
            return Outcome("", "done", "That button has already been pressed.")
        outcome = await self._costa.run(request, live.show)
        if outcome.status != "done":
            marks.clear(press)
        return outcome


def _press(payload: Json, action: Action) -> str:
    where = payload.get("message", {}).get("ts", "")
    return f"slack press {where} {action.verb} {action.text} {dict(action.options)}"


async def _persistently(
    delivery: Delivery, outcome: Outcome, popup: tuple[str, str] | None
) -> None:
    for pause in DELIVERY_PAUSES:
        try:
            return await delivery.deliver(outcome, popup)
        except SLACK_FAILURES as error:
            log.warning("Delivery of run %s failed: %s", outcome.run, type(error).__name__)
            await asyncio.sleep(pause)
    return await delivery.deliver(outcome, popup)
