"""Reading Slack's Later list with the owner's own token, if they have given one.

That a search for `is:saved` returns the list is reported by users, and not documented.
"""

import logging
from datetime import datetime, timedelta

import aiohttp
from slack_sdk.web.async_client import AsyncWebClient

from costa_bot.assistant.costa import Costa
from costa_bot.engine.request import Request
from costa_bot.handlers.api import words
from costa_bot.handlers.api.dm import Json
from costa_bot.handlers.api.failures import SLACK_FAILURES, cause_of
from costa_bot.handlers.api.reader import SlackReader
from costa_bot.handlers.inbound.inbox import Inbox
from costa_bot.handlers.inbound.requests import channel_name
from costa_bot.notes.saved import Quote

log = logging.getLogger(__name__)

EVERY = timedelta(minutes=15)
MAX_PAGES = 10


async def import_if_due(
    costa: Costa, inbox: Inbox, reader: SlackReader, session: aiohttp.ClientSession
) -> None:
    settings, marks, now = costa.settings, costa.store.marks, costa.clock()
    last = marks.get("later checked")
    if not settings.slack_user_token or (last and now - datetime.fromisoformat(last) < EVERY):
        return
    marks.set("later checked", now.isoformat())
    token = settings.slack_user_token.get_secret_value()
    try:
        found = await _later_list(AsyncWebClient(token, settings.slack_api_url, session=session))
    except SLACK_FAILURES as error:
        log.warning("The Later list could not be read with SLACK_USER_TOKEN: %s", cause_of(error))
        return
    # Marked once seen, so that a file which the owner deletes does not come back.
    new = {mark: match for match in found if not marks.get(mark := _mark(match))}
    if new:
        quotes = tuple([await _quote(reader, match) for match in new.values()])
        options = {} if marks.get("later imported") else {"first": ""}
        inbox.submit_request(
            f"later {now}", Request(verb="import-later", options=options, quotes=quotes)
        )
    for mark in (*new, "later imported"):
        marks.set(mark, "yes")


async def _later_list(client: AsyncWebClient) -> list[Json]:
    matches: list[Json] = []
    for page in range(1, MAX_PAGES + 1):
        answer = await client.search_messages(
            query="is:saved", sort="timestamp", count=100, page=page
        )
        matches += answer["messages"]["matches"]
        if page >= answer["messages"].get("paging", {}).get("pages", 0):
            break
    return matches


def _mark(match: Json) -> str:
    return f"later {match['channel']['id']} {match['ts']}"


async def _quote(reader: SlackReader, match: Json) -> Quote:
    channel = match["channel"]
    author = await reader.name_of(match["user"]) if match.get("user") else match.get("username")
    name = "directmessage" if channel.get("is_im") else channel.get("name")
    return Quote(
        await reader.plain(words.markup_of(match)),
        author or "",
        channel_name(name, channel["id"]),
        channel["id"],
        match["ts"],
        match.get("permalink", ""),
    )
