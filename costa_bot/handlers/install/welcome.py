"""Meeting the owner: finding them by a one-time code, and the first message that they get."""

import asyncio
import logging
import secrets
from collections.abc import Callable
from contextlib import AsyncExitStack

from slack_sdk.socket_mode.aiohttp import SocketModeClient
from slack_sdk.socket_mode.async_client import AsyncBaseSocketModeClient
from slack_sdk.socket_mode.request import SocketModeRequest
from slack_sdk.socket_mode.response import SocketModeResponse

from costa_bot.engine.outcome import Button, Card, Outcome
from costa_bot.errors import CostaError
from costa_bot.handlers.api.dm import Json, OwnerDM
from costa_bot.handlers.install.checks import calling
from costa_bot.handlers.outbound.blocks import reply_messages
from costa_bot.settings import Settings

CONNECT_SECONDS = 30.0
WAIT_SECONDS = 300.0
# Letters, since Slack makes a telephone link of digits, and no vowels, so that it spells nothing.
_LETTERS = "BCDFGHJKMNPQRSTVWXZ"
_CODE_LENGTH = 8

_FIRST_THINGS = (
    Card(
        "**1. Get today's brief:** your meetings, tasks and promises.",
        (Button("Brief me", "brief", once=False),),
    ),
    Card(
        "**2. Tell me about yourself.** Write here about your role, your team and how you like "
        "to write. I propose changes to what I know, and you approve them.",
        (Button("See what I know", "agents", once=False),),
    ),
    Card(
        "**3. Hand me something.** Forward a message here, drop in a transcript, or write "
        "`!todo Book the offsite by Friday`.",
        (Button("See all I can do", "help", once=False),),
    ),
)


async def find_owner(settings: Settings, on_code: Callable[[str], None]) -> str:
    """The id of the first member to DM the code, which `on_code` gets once COSTA is listening."""
    code = "".join(secrets.choice(_LETTERS) for _ in range(_CODE_LENGTH))
    found = asyncio.Queue[str]()

    async def listen(socket: AsyncBaseSocketModeClient, request: SocketModeRequest) -> None:
        await socket.send_socket_mode_response(SocketModeResponse(request.envelope_id))
        if _holds(request.payload.get("event", {}), code):
            found.put_nowait(request.payload["event"]["user"])

    # The SDK logs a traceback for each failed handshake, and tries again until the time is up.
    quiet = logging.Logger("socket", logging.CRITICAL)
    async with calling(settings, "SLACK_APP_TOKEN") as client, AsyncExitStack() as stack:
        socket = SocketModeClient(client.token or "", quiet, client)
        stack.push_async_callback(socket.close)
        socket.socket_mode_request_listeners.append(listen)
        await asyncio.wait_for(socket.connect(), CONNECT_SECONDS)  # type: ignore[no-untyped-call]
        on_code(code)
        try:
            return await asyncio.wait_for(found.get(), WAIT_SECONDS)
        except TimeoutError:
            raise CostaError(
                "The code did not come. Check that both tokens are of the same app, and that no "
                "other copy of COSTA is using it. Or give your member id."
            ) from None


async def send_welcome(settings: Settings) -> None:
    text = (
        "I'm COSTA. I work from your notes and write only here: I draft, and you send. "
        "While `costa serve` is running, try these three things."
    )
    async with calling(settings, "COSTA_OWNER") as client:
        dm = await OwnerDM.open(client, settings.costa_owner)
        for message in reply_messages(Outcome("", "done", text, cards=_FIRST_THINGS)):
            await dm.post(message, None)


def _holds(event: Json, code: str) -> bool:
    """The whole message, less any formatting, so that one message is one guess."""
    is_dm = event.get("type") == "message" and event.get("channel_type") == "im"
    said = "".join(filter(str.isalnum, event.get("text", ""))).upper()
    return is_dm and "bot_id" not in event and "user" in event and said == code
