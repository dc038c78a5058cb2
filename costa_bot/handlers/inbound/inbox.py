"""`Inbox`: each payload is recorded, worked on, and only then marked as answered."""

import asyncio
import json
import logging
import sqlite3
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal

from costa_bot.assistant.costa import Costa
from costa_bot.engine import records
from costa_bot.engine.outcome import Outcome
from costa_bot.engine.registry import Job
from costa_bot.engine.request import Request
from costa_bot.handlers.api import shares
from costa_bot.handlers.api.cursor import Cursor
from costa_bot.handlers.api.dm import Json, OwnerDM
from costa_bot.handlers.api.failures import SLACK_FAILURES, cause_of, is_refusal
from costa_bot.handlers.api.reader import SlackReader
from costa_bot.handlers.inbound import requests
from costa_bot.handlers.inbound.answering import Answerer
from costa_bot.handlers.outbound.delivery import Delivery
from costa_bot.handlers.outbound.outbox import Outbox

log = logging.getLogger(__name__)

PREVIEW_SECONDS = 2.5
"""How long a pasted link waits for the preview that holds its text."""
# Docker allows ten seconds to stop, and the rest of the shutdown takes about one.
CLOSING_SECONDS = 7


def message_key(message: Json) -> str:
    """A pasted link arrives twice, bare and then with its preview, and the two must differ."""
    is_save = shares.shared(message) and not requests.is_verb(message)
    return f"{'share' if is_save else 'message'} {message['ts']}"


class Inbox:
    def __init__(self, costa: Costa, dm: OwnerDM, reader: SlackReader) -> None:
        self.dm = dm
        self.on_answered: list[Callable[[], None]] = []
        self.is_holding = True
        """True from losing the socket until the missed messages have been read."""
        self.connections = 0
        """How many connections have caught up so far."""
        self._costa = costa
        self._reader = reader
        self._store = costa.store
        self._closing = asyncio.Event()
        self._answerer = Answerer(costa, reader, self._closing)
        self._working: dict[str, asyncio.Task[None]] = {}
        self._refused: set[str] = set()

    def submit(self, key: str, payload: Json) -> bool:
        """Returns once the payload is on disk. False if it has arrived before, and is dropped."""
        payload = self._costa.redactor.redact(payload)
        if not self._store.inbox.add(key, payload):
            return False
        if payload["type"] == "message" and (thread := requests.thread_of(payload)):
            Cursor(self._store.marks).note_reply(thread, payload["ts"])
        self._start(key, payload)
        return True

    def submit_job(self, job: Job) -> None:
        self.submit(f"job {job.key}", {"type": "job", "job": records.dump(job)})

    def submit_request(self, key: str, request: Request) -> None:
        """It is answered at the top level of the DM."""
        # Redacted field by field: in JSON text, the n of "\n" would hide a token that follows it.
        fields = self._costa.redactor.redact(json.loads(records.dump(request)))
        self.submit(key, {"type": "request", "request": json.dumps(fields)})

    def hold(self) -> None:
        self.is_holding = True

    def release(self) -> None:
        self.connections += self.is_holding
        self.is_holding = False
        self.resume()

    def resume(self) -> None:
        """Takes up what was acknowledged and never answered. Messages go in the order written."""
        owed = self._store.inbox.unanswered()
        for key, payload in sorted(owed, key=lambda each: Decimal(each[1].get("ts", 0))):
            self._start(key, payload)

    async def close(self) -> None:
        """What has begun is stopped and offers Retry. What has not waits for the next start."""
        self._closing.set()
        for key, task in self._working.items():
            run = self._store.runs.with_key(key)
            if run is None or not (run.verb or run.outcome):
                task.cancel()
        self._costa.stop_all()
        if self._working:
            _, late = await asyncio.wait(self._working.values(), timeout=CLOSING_SECONDS)
            for task in late:
                task.cancel()
            await asyncio.gather(*late, return_exceptions=True)

    def _start(self, key: str, payload: Json) -> None:
        # A live message must not overtake missed ones, nor a brief be made with no network.
        is_held = self.is_holding and payload["type"] in ("message", "job")
        if is_held or key in self._working or key in self._refused or self._closing.is_set():
            return
        self._working[key] = asyncio.create_task(self._handle(key, payload))
        self._working[key].add_done_callback(lambda task: self._working.pop(key))

    async def _handle(self, key: str, payload: Json) -> None:
        outbox = Outbox(self.dm, self._reader, self._store.marks, key)
        try:
            if not await self._is_replaced_by_its_preview(payload):
                await self._answerer.answer(outbox, payload)
        except SLACK_FAILURES as error:
            if is_refusal(error):
                self._refused.add(key)
            when = "at the next start" if is_refusal(error) else "shortly"
            log.error("An answer is kept, to be sent %s. Slack gave: %s", when, cause_of(error))
            return
        except (OSError, sqlite3.OperationalError) as error:
            log.error("A message is kept, to be taken up again. The disk gave: %s", error)
            return
        except Exception as error:
            log.exception("A payload from Slack could not be handled")
            text = f"COSTA met a bug ({type(error).__name__}). Its log has the details."
            with suppress(*SLACK_FAILURES):
                await Delivery(outbox, requests.thread_of(payload)).deliver(
                    Outcome("", "failed", text)
                )
        # In the other order, a crash in between would post the whole answer again.
        self._store.inbox.mark_answered(key)
        outbox.forget()
        for listener in self.on_answered:
            listener()

    async def _is_replaced_by_its_preview(self, payload: Json) -> bool:
        if payload["type"] != "message" or requests.is_verb(payload) or shares.shared(payload):
            return False
        if not shares.links(payload.get("text", "")):
            return False
        if not payload.get("missed"):
            await asyncio.sleep(PREVIEW_SECONDS)
        return self._store.inbox.has(f"share {payload['ts']}")
