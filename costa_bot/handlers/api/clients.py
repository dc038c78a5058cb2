"""Slack's client, on a session that has the owner's proxy and the system's certificates."""

import aiohttp
from slack_sdk.http_retry.builtin_async_handlers import AsyncRateLimitErrorRetryHandler
from slack_sdk.web.async_client import AsyncWebClient
from slack_sdk.web.async_slack_response import AsyncSlackResponse

from costa_bot import network
from costa_bot.settings import Settings


def open_session(settings: Settings, seconds: float) -> aiohttp.ClientSession:
    return network.session(settings, timeout=aiohttp.ClientTimeout(total=seconds))


def web_client(
    settings: Settings, session: aiohttp.ClientSession, token: str, *, retries: int = 0
) -> AsyncWebClient:
    """Only a 429 is retried. The SDK's default retry of a lost response would post twice."""
    handler = AsyncRateLimitErrorRetryHandler(max_retry_count=retries)
    client = AsyncWebClient(
        token, settings.slack_api_url, session=session, retry_handlers=[handler] if retries else []
    )
    client.proxy = None  # The SDK takes one from the environment, and ignores NO_PROXY.
    return client


def scopes_of(response: AsyncSlackResponse) -> frozenset[str] | None:
    """Those of the token that made the call, if Slack listed them."""
    listed = (value for name, value in response.headers.items() if name.lower() == "x-oauth-scopes")
    return next((frozenset(value.replace(",", " ").split()) for value in listed), None)


def next_cursor(page: AsyncSlackResponse) -> str:
    return (page["response_metadata"] or {}).get("next_cursor") or ""
