"""`costa serve`: connect to Slack, and stay until told to stop."""

import asyncio
import gc
import logging
import sys
from collections.abc import Coroutine
from contextlib import AsyncExitStack

import aiohttp
from slack_bolt.authorization import AuthorizeResult
from slack_sdk.http_retry.builtin_async_handlers import AsyncRateLimitErrorRetryHandler
from slack_sdk.web.async_client import AsyncWebClient

from costa_bot.assistant import scheduler
from costa_bot.assistant.costa import Costa
from costa_bot.handlers import agent_view
from costa_bot.handlers.api.dm import OwnerDM
from costa_bot.handlers.api.reader import SlackReader
from costa_bot.handlers.connection import Connection
from costa_bot.handlers.inbound.catch_up import CatchUp
from costa_bot.handlers.inbound.inbox import Inbox
from costa_bot.handlers.install.credentials import blaming, check_present
from costa_bot.handlers.install.one_copy import only_copy
from costa_bot.handlers.listeners import build_app
from costa_bot.handlers.ticker import keep_up, show_life
from costa_bot.root.folder import Root
from costa_bot.settings import Settings

log = logging.getLogger(__name__)


async def serve(costa: Costa, stopping: asyncio.Event) -> None:
    await _until_one_ends(_serve(costa), stopping.wait())
    log.info("Stopped.")


async def _serve(costa: Costa) -> None:
    settings = costa.settings
    check_present(settings)
    Root.open(settings.costa_root)
    async with AsyncExitStack() as stack:
        stack.enter_context(only_copy(settings))
        session = aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=30))
        client = web_client(settings, await stack.enter_async_context(session))
        app_token = settings.slack_app_token.get_secret_value()
        async with blaming("SLACK_BOT_TOKEN"):
            auth = await client.auth_test()
        async with blaming("SLACK_APP_TOKEN"):
            opened = await client.apps_connections_open(app_token=app_token)
        async with blaming("COSTA_OWNER"):
            dm = await OwnerDM.open(client, settings.costa_owner)
        await costa.warm_up()

        reader = SlackReader(client, auth["url"], dm.id)
        inbox = Inbox(costa, dm, reader)
        stack.push_async_callback(inbox.close)
        identity = AuthorizeResult.from_auth_test_response(
            auth_test_response=auth, bot_token=client.token
        )
        app = build_app(client, identity, settings.costa_owner, inbox, costa)
        agent_view.register(app, costa, dm)
        catch_up = CatchUp(costa, inbox, reader)
        connection = Connection(app, session, app_token, catch_up.while_connected)
        # Or a full collection would hold the event loop while it walks the SDKs' objects.
        gc.freeze()
        # Each busy thread makes the loop wait this long for the GIL, by default 5 ms.
        sys.setswitchinterval(0.001)
        log.info("Serving %s from %s.", settings.costa_owner, settings.costa_root)
        await _until_one_ends(
            connection.keep_open(opened["url"]),
            scheduler.keep_time(costa, inbox.submit_job),
            keep_up(costa, inbox, reader, session),
            show_life(settings.state_folder() / "alive", lambda: not inbox.is_holding),
        )


async def _until_one_ends(*work: Coroutine[None, None, object]) -> None:
    """The others are cancelled, and have tidied up by the time that it returns or raises."""
    tasks = [asyncio.create_task(each) for each in work]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
    for task in done:
        task.result()


def web_client(settings: Settings, session: aiohttp.ClientSession) -> AsyncWebClient:
    return AsyncWebClient(
        token=settings.slack_bot_token.get_secret_value(),
        base_url=settings.slack_api_url,
        session=session,
        # The default handler, for lost connections, would post twice after a lost response.
        retry_handlers=[AsyncRateLimitErrorRetryHandler(max_retry_count=3)],
    )
