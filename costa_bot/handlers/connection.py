"""`Connection`: one Socket Mode connection at a time, for as long as COSTA serves.

The SDK's client retries a used address for ever, and does not tell when it has reconnected.
"""

import asyncio
import json
import logging
from collections.abc import Callable, Coroutine

import aiohttp
from slack_bolt.async_app import AsyncApp
from slack_bolt.request.async_request import AsyncBoltRequest

from costa_bot.handlers.api.dm import Json
from costa_bot.handlers.api.failures import SLACK_FAILURES, cause_of
from costa_bot.handlers.install.credentials import blaming

log = logging.getLogger(__name__)

PING_SECONDS = 10.0
"""A socket is pinged after this much silence, and is dead if half as much again follows."""
PAUSES = (0.0, 1.0, 2.0, 5.0, 10.0, 30.0)
STEADY_SECONDS = 30
"""A connection that ends sooner counts as a failure, so that COSTA never reconnects in a spin."""

_REVOKED = ("invalid_auth", "token_revoked", "token_expired", "account_inactive", "not_authed")


def pause_after(failures: int) -> float:
    return PAUSES[min(failures, len(PAUSES) - 1)]


class Connection:
    def __init__(
        self,
        app: AsyncApp,
        session: aiohttp.ClientSession,
        app_token: str,
        while_open: Callable[[], Coroutine[None, None, None]],
    ) -> None:
        """`while_open` is started with each connection. When either ends, so does the other."""
        self._app = app
        self._session = session
        self._app_token = app_token
        self._while_open = while_open

    async def keep_open(self, address: str | None) -> None:
        """Runs until it is cancelled, or raises `CostaError` once the token is revoked."""
        now, failures = asyncio.get_running_loop().time, 0
        while True:
            began = now()
            try:
                await self._listen(address or await self._new_address())
            except (*SLACK_FAILURES, ConnectionError, json.JSONDecodeError) as error:
                if cause_of(error) in _REVOKED:
                    async with blaming("SLACK_APP_TOKEN"):
                        raise
                log.warning("The connection to Slack failed: %s", cause_of(error))
            address = None  # Each is good for one handshake.
            failures = 0 if now() - began > STEADY_SECONDS else failures
            await asyncio.sleep(pause_after(failures))
            failures += 1

    async def _new_address(self) -> str:
        opened = await self._app.client.apps_connections_open(app_token=self._app_token)
        return str(opened["url"])

    async def _listen(self, address: str) -> None:
        async with self._session.ws_connect(
            address, heartbeat=PING_SECONDS, timeout=aiohttp.ClientWSTimeout(ws_close=2)
        ) as socket:
            log.info("Connected to Slack.")
            alongside = asyncio.create_task(self._run_then_close(socket))
            answering: set[asyncio.Task[None]] = set()
            try:
                async for frame in socket:
                    envelope = frame.json() if frame.type is aiohttp.WSMsgType.TEXT else {}
                    if envelope.get("type") == "disconnect":
                        break
                    if "envelope_id" in envelope:
                        answering.add(task := asyncio.create_task(self._answer(socket, envelope)))
                        task.add_done_callback(answering.discard)
            finally:
                alongside.cancel()
                await asyncio.gather(alongside, *answering, return_exceptions=True)

    async def _run_then_close(self, socket: aiohttp.ClientWebSocketResponse) -> None:
        await self._while_open()
        await socket.close()

    async def _answer(self, socket: aiohttp.ClientWebSocketResponse, envelope: Json) -> None:
        """What is not acknowledged is delivered again."""
        request = AsyncBoltRequest(mode="socket_mode", body=envelope["payload"])
        response = await self._app.async_dispatch(request)
        if response.status != 200:
            return
        ack = {"envelope_id": envelope["envelope_id"]}
        if response.body:
            is_json = response.headers.get("content-type", [""])[0].startswith("application/json")
            ack["payload"] = json.loads(response.body) if is_json else {"text": response.body}
        try:
            await socket.send_json(ack)
        except ConnectionError:
            log.info("The socket closed before an acknowledgement.")
