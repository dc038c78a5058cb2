"""Trying each Slack setting for real. A check says what it found, or raises with the remedy."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from slack_sdk.web.async_client import AsyncWebClient

from costa_bot.errors import CostaError
from costa_bot.handlers.api.clients import open_session, scopes_of, web_client
from costa_bot.handlers.api.dm import OwnerDM
from costa_bot.handlers.api.user_token import UserToken
from costa_bot.handlers.install.credentials import blaming, lacks_scopes, well_formed
from costa_bot.handlers.install.manifest import AGENT_VIEW_SCOPE, BOT_SCOPES, HISTORY_STEP
from costa_bot.settings import Settings

TIMEOUT_SECONDS = 15


@asynccontextmanager
async def calling(settings: Settings, setting: str) -> AsyncIterator[AsyncWebClient]:
    """A client for a few calls, whose failure is put down to that setting."""
    well_formed(settings, setting)
    token = well_formed(settings, setting if setting.endswith("_TOKEN") else "SLACK_BOT_TOKEN")
    async with open_session(settings, TIMEOUT_SECONDS) as session, blaming(setting):
        yield web_client(settings, session, token)


async def check_bot_token(settings: Settings) -> str:
    async with calling(settings, "SLACK_BOT_TOKEN") as client:
        auth = await client.auth_test()
    works, granted = f"It works in {auth.get('team') or auth['url']}", scopes_of(auth)
    if granted is None:
        return f"{works}. Slack did not list its scopes."
    if missing := set(BOT_SCOPES) - granted:
        raise lacks_scopes("SLACK_BOT_TOKEN", missing)
    if spare := granted - {*BOT_SCOPES, AGENT_VIEW_SCOPE}:
        return f"{works}. It has scopes that COSTA does not use: {', '.join(sorted(spare))}."
    return f"{works}, with every scope that COSTA needs."


async def check_app_token(settings: Settings) -> str:
    async with calling(settings, "SLACK_APP_TOKEN") as client:
        await client.apps_connections_open(app_token=client.token or "")
    return "It can open Socket Mode connections."


async def check_user_token(settings: Settings) -> str:
    well_formed(settings, "SLACK_USER_TOKEN")
    async with open_session(settings, TIMEOUT_SECONDS) as session:
        token = UserToken(settings, session)
        await token.search("is:saved", max_pages=1)
        granted = await token.scopes()
    searches = "It can search, for `unanswered` and your Later list"
    if granted is None:
        return f"{searches}. Slack did not list its scopes."
    if not (missing := set(HISTORY_STEP) - granted):
        return f"{searches}, and read threads, reactions and canvases."
    if len(missing) < len(HISTORY_STEP):
        return f"{searches}. For the rest it lacks {', '.join(sorted(missing))}."
    return f"{searches}. `costa setup --history` adds threads, saving by emoji and canvases."


async def check_owner(settings: Settings) -> str:
    async with calling(settings, "COSTA_OWNER") as client:
        member = (await client.users_info(user=settings.costa_owner))["user"]
        if member.get("is_bot") or member.get("deleted"):
            raise CostaError("COSTA_OWNER is a bot or a deactivated member. Use your own id.")
        await OwnerDM.open(client, settings.costa_owner)
    name = member.get("profile", {}).get("real_name") or member.get("name", "a member")
    return f"The owner is {name} ({settings.costa_owner})."
