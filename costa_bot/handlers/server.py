"""`costa serve`: connect to Slack, and stay until told to stop."""

import asyncio
import logging
from contextlib import AsyncExitStack

import aiohttp
from filelock import FileLock, Timeout
from slack_bolt.adapter.socket_mode.async_handler import AsyncSocketModeHandler
from slack_bolt.authorization import AuthorizeResult
from slack_sdk.http_retry.builtin_async_handlers import AsyncRateLimitErrorRetryHandler
from slack_sdk.web.async_client import AsyncWebClient

from costa_bot.assistant.costa import Costa
from costa_bot.errors import CostaError
from costa_bot.handlers.credentials import blaming, check_present
from costa_bot.handlers.desk import Desk
from costa_bot.handlers.directory import Directory
from costa_bot.handlers.dm import OwnerDM
from costa_bot.handlers.listeners import build_app
from costa_bot.handlers.ticker import keep_time
from costa_bot.root.folder import Root
from costa_bot.settings import Settings

log = logging.getLogger(__name__)


async def serve(costa: Costa, stopping: asyncio.Event) -> None:
    settings = costa.services.settings
    check_present(settings)
    Root.open(settings.costa_root)
    async with AsyncExitStack() as stack:
        try:
            stack.enter_context(FileLock(settings.state_folder() / "serve.lock", timeout=0))
        except Timeout:
            raise CostaError(
                "COSTA is already serving this root, and two copies would each miss messages. "
                "Stop the other one first."
            ) from None
        session = aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=30))
        client = web_client(settings, await stack.enter_async_context(session))
        app_token = settings.slack_app_token.get_secret_value()
        async with blaming("SLACK_BOT_TOKEN"):
            auth = await client.auth_test()
        async with blaming("SLACK_APP_TOKEN"):
            await client.apps_connections_open(app_token=app_token)
        async with blaming("COSTA_OWNER"):
            dm = await OwnerDM.open(client, settings.costa_owner)
        await costa.warm_up()

        desk = Desk(costa, dm, Directory(client, auth["url"], dm.id))
        stack.push_async_callback(desk.close)
        identity = AuthorizeResult.from_auth_test_response(
            auth_test_response=auth, bot_token=client.token
        )
        app = build_app(client, identity, settings.costa_owner, desk)
        socket = AsyncSocketModeHandler(app, app_token)
        stack.push_async_callback(socket.client.close)
        desk.resume()
        await socket.client.connect()  # type: ignore[no-untyped-call]
        log.info(
            "Connected to Slack. Serving %s from %s.", settings.costa_owner, settings.costa_root
        )
        await keep_time(costa, desk, stopping)
        log.info("Stopping.")


def web_client(settings: Settings, session: aiohttp.ClientSession) -> AsyncWebClient:
    return AsyncWebClient(
        token=settings.slack_bot_token.get_secret_value(),
        base_url=settings.slack_api_url,
        session=session,
        # The default handler, for lost connections, would post twice after a lost response.
        retry_handlers=[AsyncRateLimitErrorRetryHandler(max_retry_count=3)],
    )
