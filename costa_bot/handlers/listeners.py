"""The Bolt app. A listener only hands its payload to the inbox."""

import logging
import os
import re
from collections.abc import Awaitable, Callable

from slack_bolt import BoltResponse
from slack_bolt.async_app import AsyncAck, AsyncApp
from slack_bolt.authorization import AuthorizeResult
from slack_sdk.web.async_client import AsyncWebClient

from costa_bot.assistant.costa import Costa
from costa_bot.handlers.api.dm import Json
from costa_bot.handlers.home.tab import Home
from costa_bot.handlers.inbound import rejecting, requests
from costa_bot.handlers.inbound.inbox import Inbox, message_key
from costa_bot.handlers.inbound.reactions import Reactions
from costa_bot.handlers.inbound.requests import typed_message
from costa_bot.handlers.install import slash_command
from costa_bot.handlers.outbound.controls import ACTION_PREFIX

_ANY = re.compile("")


def build_app(
    client: AsyncWebClient,
    identity: AuthorizeResult,
    costa: Costa,
    inbox: Inbox,
    reactions: Reactions,
    home: Home,
) -> AsyncApp:
    owner = costa.settings.costa_owner

    async def authorize() -> AuthorizeResult:
        return identity

    async def owner_only(body: Json, next_: Callable[[], Awaitable[BoltResponse]]) -> BoltResponse:
        return await next_() if _sender(body) == owner else BoltResponse(status=200)

    async def on_message(event: Json) -> None:
        if event.get("channel") == inbox.dm.id and (message := typed_message(event)):
            inbox.submit(message_key(message), message)

    async def on_command(ack: AsyncAck, command: Json) -> None:
        slash_command.remember(costa.store.marks, command["command"])
        inbox.submit(
            f"command {command['trigger_id']}", {"type": "command", "text": command["text"]}
        )
        await ack()

    async def on_interaction(ack: AsyncAck, body: Json) -> None:
        kept = {key: value for key, value in body.items() if key not in ("token", "response_url")}
        inbox.submit(f"interaction {body['trigger_id']}", kept)
        await ack()

    async def on_anything_else() -> BoltResponse:
        """Slack redelivers whatever is not acknowledged."""
        return BoltResponse(status=200)

    # With this and a client secret in the environment, Bolt would switch to OAuth.
    os.environ.pop("SLACK_CLIENT_ID", None)
    quiet = logging.getLogger("slack_bolt")
    quiet.setLevel(logging.ERROR)
    # Listeners finish before Bolt acknowledges, so whatever is acknowledged is in the inbox.
    app = AsyncApp(
        name="costa", client=client, authorize=authorize, process_before_response=True, logger=quiet
    )
    app.use(owner_only)
    app.event("message")(on_message)
    app.event("reaction_added")(reactions.on_added)
    app.command(_ANY)(on_command)
    app.action(re.compile(f"^{ACTION_PREFIX}"))(on_interaction)
    for shortcut in requests.SHORTCUTS:
        app.message_shortcut(shortcut)(on_interaction)
    home.listen(app)
    rejecting.listen(app, costa, inbox)
    for register in (app.event, app.action, app.shortcut):
        register(_ANY)(on_anything_else)
    return app


def _sender(body: Json) -> str | None:
    event = body.get("event") or body
    event = event["message"] if event.get("subtype") == "message_changed" else event
    user = event.get("user_id") or event.get("user")
    return user.get("id") if isinstance(user, dict) else user
