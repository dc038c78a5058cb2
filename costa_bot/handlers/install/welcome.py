"""Meeting the owner: finding them by a one-time code, and the first message that they get."""

import asyncio
import secrets
from collections.abc import Callable
from contextlib import closing, suppress
from decimal import Decimal

import aiohttp

from costa_bot.engine.outcome import Button, Card, Outcome
from costa_bot.errors import CostaError
from costa_bot.handlers.api.cursor import Cursor
from costa_bot.handlers.api.dm import Json, OwnerDM
from costa_bot.handlers.install.checks import calling
from costa_bot.handlers.outbound.blocks import reply_messages
from costa_bot.settings import Settings
from costa_bot.state.store import Store

PING_SECONDS = 10.0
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
    async with calling(settings, "SLACK_APP_TOKEN") as client:
        assert client.session
        opened = await client.apps_connections_open(app_token=client.token or "")
        async with client.session.ws_connect(opened["url"], heartbeat=PING_SECONDS) as socket:
            on_code(code)
            with suppress(TimeoutError):
                if member := await asyncio.wait_for(_sender_of(code, socket), WAIT_SECONDS):
                    return member
    raise CostaError(
        "The code did not come. Check that both tokens are of the same app, and that no "
        "other copy of COSTA is using it. Or give your member id."
    )


async def _sender_of(code: str, socket: aiohttp.ClientWebSocketResponse) -> str | None:
    async for frame in socket:
        envelope = frame.json() if frame.type is aiohttp.WSMsgType.TEXT else {}
        if "envelope_id" in envelope:
            await socket.send_json({"envelope_id": envelope["envelope_id"]})
            if _is_code(event := envelope["payload"].get("event", {}), code):
                return str(event["user"])
    return None


async def send_welcome(settings: Settings) -> None:
    text = (
        "I'm COSTA. I work from your notes and write only here: I draft, and you send. "
        "While `costa serve` is running, try these three things."
    )
    async with calling(settings, "COSTA_OWNER") as client:
        dm = await OwnerDM.open(client, settings.costa_owner)
        for message in reply_messages(Outcome("", "done", text, cards=_FIRST_THINGS)):
            posted = await dm.post(message, None)
    # What the owner writes from now on is answered, even before the first `serve`.
    with closing(Store(settings.state_folder())) as store:
        if (cursor := Cursor(store.marks)).since is None:
            cursor.start_at(Decimal(posted))


def _is_code(event: Json, code: str) -> bool:
    """The whole message, less any formatting, so that one message is one guess."""
    is_dm = event.get("type") == "message" and event.get("channel_type") == "im"
    said = "".join(filter(str.isalnum, event.get("text", ""))).upper()
    return is_dm and "bot_id" not in event and "user" in event and said == code
