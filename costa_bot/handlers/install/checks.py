"""Trying each Slack setting for real. A check says what it found, or raises with the remedy."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import aiohttp
from slack_sdk.web.async_client import AsyncWebClient
from slack_sdk.web.async_slack_response import AsyncSlackResponse

from costa_bot.errors import CostaError
from costa_bot.handlers.api.dm import OwnerDM
from costa_bot.handlers.install.credentials import blaming, lacks_scopes, well_formed
from costa_bot.handlers.install.manifest import AGENT_VIEW_SCOPE, BOT_SCOPES, LATER_SCOPE
from costa_bot.settings import Settings

TIMEOUT_SECONDS = 15


@asynccontextmanager
async def calling(settings: Settings, setting: str) -> AsyncIterator[AsyncWebClient]:
    """A client for a few calls, whose failure is put down to that setting."""
    well_formed(settings, setting)
    token = well_formed(settings, setting if setting.endswith("_TOKEN") else "SLACK_BOT_TOKEN")
    timeout = aiohttp.ClientTimeout(total=TIMEOUT_SECONDS)
    async with aiohttp.ClientSession(timeout=timeout) as session, blaming(setting):
        yield AsyncWebClient(token, settings.slack_api_url, session=session, retry_handlers=[])


async def check_bot_token(settings: Settings) -> str:
    async with calling(settings, "SLACK_BOT_TOKEN") as client:
        auth = await client.auth_test()
    works, granted = f"It works in {auth.get('team') or auth['url']}", _scopes(auth)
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
    async with calling(settings, "SLACK_USER_TOKEN") as client:
        found = await client.search_messages(query="is:saved", count=1)
    # Slack adds `identify` to every user token.
    if spare := (_scopes(found) or set()) - {LATER_SCOPE, "identify"}:
        raise CostaError(
            f"SLACK_USER_TOKEN can do more than search: {', '.join(sorted(spare))}. "
            f"Use one with {LATER_SCOPE} alone."
        )
    return "It can read your Later list."


async def check_owner(settings: Settings) -> str:
    async with calling(settings, "COSTA_OWNER") as client:
        member = (await client.users_info(user=settings.costa_owner))["user"]
        if member.get("is_bot") or member.get("deleted"):
            raise CostaError("COSTA_OWNER is a bot or a deactivated member. Use your own id.")
        await OwnerDM.open(client, settings.costa_owner)
    name = member.get("profile", {}).get("real_name") or member.get("name", "a member")
    return f"The owner is {name} ({settings.costa_owner})."


def _scopes(response: AsyncSlackResponse) -> set[str] | None:
    listed = (value for name, value in response.headers.items() if name.lower() == "x-oauth-scopes")
    return next((set(value.replace(",", " ").split()) for value in listed), None)
