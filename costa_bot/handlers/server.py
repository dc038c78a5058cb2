"""`costa serve`: connect to Slack, and stay until told to stop."""

import asyncio
import gc
import logging
import sys
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import AsyncExitStack
from functools import partial
from typing import TypeVar

from slack_bolt.authorization import AuthorizeResult

from costa_bot.assistant import scheduler
from costa_bot.assistant.costa import Costa
from costa_bot.engine.heartbeat import heartbeat_file
from costa_bot.errors import CostaError
from costa_bot.features.saved.checks import TOKEN_FAULT
from costa_bot.handlers import agent_view
from costa_bot.handlers.api.clients import open_session, web_client
from costa_bot.handlers.api.dm import OwnerDM
from costa_bot.handlers.api.reader import SlackReader
from costa_bot.handlers.api.user_token import UnusableTokenError
from costa_bot.handlers.connection import Connection, pause_after
from costa_bot.handlers.home.tab import Home
from costa_bot.handlers.inbound.catch_up import CatchUp
from costa_bot.handlers.inbound.inbox import Inbox
from costa_bot.handlers.inbound.reactions import Reactions
from costa_bot.handlers.install.credentials import UnreachableError, blaming, check_present
from costa_bot.handlers.install.one_copy import only_copy
from costa_bot.handlers.listeners import build_app
from costa_bot.handlers.periodic import poll, write_heartbeat
from costa_bot.handlers.source import OwnersSlack
from costa_bot.root.folder import Root

log = logging.getLogger(__name__)

CALL_SECONDS = 30

T = TypeVar("T")


async def serve(costa: Costa, stopping: asyncio.Event) -> None:
    await _until_one_ends(_serve(costa), stopping.wait())
    log.info("Stopped.")


async def _serve(costa: Costa) -> None:
    settings = costa.settings
    check_present(settings)
    Root.open(settings.costa_root)
    async with AsyncExitStack() as stack:
        stack.enter_context(only_copy(settings))
        session = await stack.enter_async_context(open_session(settings, CALL_SECONDS))
        bot_token = settings.slack_bot_token.get_secret_value()
        client = web_client(settings, session, bot_token, retries=3)
        app_token = settings.slack_app_token.get_secret_value()
        auth = await _once_reachable("SLACK_BOT_TOKEN", client.auth_test)
        dm = await _once_reachable(
            "COSTA_OWNER", partial(OwnerDM.open, client, settings.costa_owner)
        )
        opened = await _once_reachable(
            "SLACK_APP_TOKEN", partial(client.apps_connections_open, app_token=app_token)
        )
        source = OwnersSlack(settings)
        source.plug_into(costa)
        await costa.warm_up()

        reader = SlackReader(settings, session, client, auth["url"], dm.id)
        await _check_user_token(costa, reader)
        inbox = Inbox(costa, dm, reader)
        reactions = Reactions(costa, inbox, reader)
        stack.push_async_callback(inbox.close)
        identity = AuthorizeResult.from_auth_test_response(
            auth_test_response=auth, bot_token=client.token
        )
        app = build_app(client, identity, costa, inbox, reactions, Home(costa, inbox, source))
        agent_view.register(app, costa, dm)
        catch_up = CatchUp(costa, inbox, reader)
        connection = Connection(app, session, app_token, catch_up.while_connected)
        # Otherwise a full collection would block the event loop while it walks the SDKs' objects.
        gc.freeze()
        # Each busy thread makes the loop wait this long for the GIL, by default 5 ms.
        sys.setswitchinterval(0.001)
        log.info("Serving %s from %s.", settings.costa_owner, settings.costa_root)
        await _until_one_ends(
            connection.keep_open(opened["url"]),
            scheduler.keep_time(costa, inbox.submit_job),
            poll(costa, inbox, reader, reactions),
            write_heartbeat(heartbeat_file(settings), lambda: not inbox.is_holding),
        )


async def _once_reachable(setting: str, call: Callable[[], Awaitable[T]]) -> T:
    """A laptop starts its services before its network. A wrong setting is still raised at once."""
    failures = 0
    while True:
        try:
            async with blaming(setting):
                return await call()
        except UnreachableError as error:
            if not failures:
                log.warning("%s Waiting for it.", error)
        failures += 1
        await asyncio.sleep(pause_after(failures))


async def _check_user_token(costa: Costa, reader: SlackReader) -> None:
    """The rest of COSTA works without it, so a fault is only named, here and by `doctor`."""
    costa.store.marks.clear(TOKEN_FAULT)
    try:
        if reader.user.secret:
            await reader.user.scopes()
    except CostaError as error:
        log.warning("%s", error)
        if isinstance(error, UnusableTokenError):
            costa.store.marks.set(TOKEN_FAULT, str(error))


async def _until_one_ends(*work: Coroutine[None, None, object]) -> None:
    """The others are cancelled, and have finished by the time that this returns or raises."""
    tasks = [asyncio.create_task(each) for each in work]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
    for task in done:
        task.result()
