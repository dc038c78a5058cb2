"""`UserToken`: Slack as the owner can read it. A token that could write is not used at all."""

import re
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

import aiohttp
from slack_sdk.web.async_client import AsyncWebClient

from costa_bot import network
from costa_bot.errors import CostaError
from costa_bot.handlers.api.clients import next_cursor, scopes_of, web_client
from costa_bot.handlers.api.dm import Json
from costa_bot.handlers.api.failures import SLACK_FAILURES, cause_of
from costa_bot.settings import Settings

HISTORY_SCOPES = ("channels:history", "groups:history", "im:history", "mpim:history")
RECHECK_SECONDS = 60
"""Installing the app again can add a scope to the same token."""
SEARCH_PAGE, HISTORY_PAGE = 100, 200

# Slack adds `identify` to every user token.
_READ_SCOPE = re.compile(r"[\w.]+:(?:read|history)(?:\.[\w.]+)?|identify|identity\.\w+")
_WITHDRAWN = ("method_deprecated", "deprecated_endpoint", "unknown_method")


class NotGrantedError(CostaError):
    """There is no user token, or it lacks a scope. The owner may well have chosen so."""


class UnusableTokenError(CostaError):
    """The user token can write, or is another member's."""


class DeletedError(CostaError):
    def __init__(self) -> None:
        super().__init__("Slack no longer has that message.")


@dataclass(frozen=True)
class Pages:
    messages: list[Json]
    is_whole: bool


class UserToken:
    """Every method only reads, and raises a `CostaError` that names what went wrong."""

    def __init__(self, settings: Settings, session: aiohttp.ClientSession) -> None:
        self.secret = settings.slack_user_token.get_secret_value()
        self.member = settings.costa_owner
        self._client = web_client(settings, session, self.secret)
        self._scopes: frozenset[str] | None = None
        self._checked_at: float | None = None

    async def scopes(self) -> frozenset[str] | None:
        """None if Slack does not list them. Raises unless the token may be used."""
        if not self.secret:
            raise NotGrantedError("It needs your Slack user token, which `costa setup` offers.")
        if self._checked_at is None or time.monotonic() - self._checked_at > RECHECK_SECONDS:
            async with _explaining_failures("auth.test"):
                auth = await self._client.auth_test()
            if writing := sorted(s for s in scopes_of(auth) or () if not _READ_SCOPE.fullmatch(s)):
                raise UnusableTokenError(
                    f"SLACK_USER_TOKEN can do more than read: {', '.join(writing)}. So it is not "
                    "used at all. Revoke it, and install the app again with read scopes only."
                )
            if self.member and auth["user_id"] != self.member:
                raise UnusableTokenError(
                    "SLACK_USER_TOKEN is another member's, so it is not used. "
                    "Install the app yourself, and copy your own token."
                )
            self.member, self._scopes = auth["user_id"], scopes_of(auth)
            self._checked_at = time.monotonic()
        return self._scopes

    async def has(self, *any_of: str) -> bool:
        granted = await self.scopes()
        return granted is None or not granted.isdisjoint(any_of)

    @asynccontextmanager
    async def calling(self, method: str, *any_of: str) -> AsyncIterator[AsyncWebClient]:
        if not await self.has(*any_of):
            raise _lacks(any_of[0])
        async with _explaining_failures(method):
            yield self._client

    async def search(self, query: str, max_pages: int) -> Pages:
        """The newest matches."""
        matches: list[Json] = []
        for page in range(1, max_pages + 1):
            async with self.calling("search.messages", "search:read") as client:
                answer = await client.search_messages(
                    query=query, sort="timestamp", count=SEARCH_PAGE, page=page
                )
            found = answer["messages"] or {}
            paging, listed = found.get("paging") or {}, found.get("matches")
            total = found.get("total") or paging.get("total") or 0
            if listed is None or (not listed and total > len(matches)):
                raise CostaError("Slack's search gave an empty page in place of its matches.")
            matches += listed
            if page >= paging["pages"] if "pages" in paging else len(matches) >= total:
                return Pages(matches, True)
        return Pages(matches, False)

    async def thread(self, channel: str, ts: str, max_pages: int) -> Pages:
        """Oldest first. `ts` may be that of any message in it."""
        found = await self._paged("conversations.replies", max_pages, channel=channel, ts=ts)
        # Given a reply's ts, Slack lists that reply alone.
        parent = next((each.get("thread_ts") for each in found.messages), None) or ts
        if parent == ts:
            return found
        return await self._paged("conversations.replies", max_pages, channel=channel, ts=parent)

    async def message(self, channel: str, ts: str) -> Json:
        found = await self._paged("conversations.replies", 1, channel=channel, ts=ts)
        if not (same := [each for each in found.messages if each["ts"] == ts]):
            raise DeletedError
        return same[0]

    async def history(self, channel: str, oldest: str, max_pages: int) -> Pages:
        """Oldest first, without the replies in threads."""
        where = {"channel": channel, "oldest": oldest, "inclusive": "1"}
        return await self._paged("conversations.history", max_pages, **where)

    async def _paged(self, method: str, max_pages: int, **where: str) -> Pages:
        """Raises if it finds nothing, since every caller knows of a message there."""
        found: dict[str, Json] = {}
        paging = {"limit": str(HISTORY_PAGE)}
        for _ in range(max_pages):
            async with self.calling(method, *HISTORY_SCOPES) as client:
                page = await client.api_call(method, http_verb="GET", params=where | paging)
            # A thread's first message comes again on each page.
            found |= {message["ts"]: message for message in page["messages"] or ()}
            paging["cursor"] = next_cursor(page)
            if not paging["cursor"]:
                break
        if not found:
            raise CostaError(f"Slack gave an empty page for {method}.")
        return Pages(
            [found[ts] for ts in sorted(found)], not (paging["cursor"] or page["has_more"])
        )


@asynccontextmanager
async def _explaining_failures(method: str) -> AsyncIterator[None]:
    try:
        yield
    except SLACK_FAILURES as error:
        cause = cause_of(error)
        if cause == "missing_scope":
            raise _lacks(getattr(error, "response", {}).get("needed") or "that it needs") from None
        if cause == "thread_not_found":
            raise DeletedError from None
        if cause == "ratelimited":
            said = f"Slack is rate limiting {method} (429). Try again in a minute."
        elif cause in _WITHDRAWN:
            said = f"Slack has withdrawn {method} ({cause}). Look for a newer COSTA."
        elif isinstance(error, aiohttp.ClientError | TimeoutError):
            said = network.explain(error) or "Slack cannot be reached."
        else:
            said = f"Slack refused {method} with SLACK_USER_TOKEN ({cause})."
        raise CostaError(said) from None


def _lacks(scope: str) -> NotGrantedError:
    return NotGrantedError(
        f"Your Slack user token lacks the scope {scope}. `costa setup` shows how to add it."
    )
