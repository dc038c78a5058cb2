"""Reading Slack's Later list with the owner's own token, if they have given one.

That a search for `is:saved` returns the list is reported by users, and not documented.
"""

import logging
from datetime import datetime, timedelta

from costa_bot.assistant.costa import Costa
from costa_bot.engine.request import Request
from costa_bot.errors import CostaError
from costa_bot.features.saved.checks import LATER_FAULT
from costa_bot.handlers.api.dm import Json
from costa_bot.handlers.api.quoting import OutsideMessage
from costa_bot.handlers.api.reader import SlackReader
from costa_bot.handlers.inbound.inbox import Inbox

log = logging.getLogger(__name__)

EVERY = timedelta(minutes=15)
MAX_PAGES = 10


async def import_if_due(costa: Costa, inbox: Inbox, reader: SlackReader) -> None:
    marks, now = costa.store.marks, costa.clock()
    last = marks.get("later checked")
    if not reader.user.secret or (last and now - datetime.fromisoformat(last) < EVERY):
        return
    marks.set("later checked", now.isoformat())
    try:
        found = await reader.user.search("is:saved", MAX_PAGES)
    except CostaError as error:
        log.warning("The Later list could not be read. %s", error)
        marks.set(LATER_FAULT, str(error))
        return
    marks.clear(LATER_FAULT)
    # Marked once seen, so that a file which the owner deletes does not come back.
    new = {mark: match for match in found.messages if not marks.get(mark := _mark(match))}
    if new:
        quotes = tuple(
            [await reader.quoter.quote(OutsideMessage.of_match(m)) for m in new.values()]
        )
        options = {} if marks.get("later imported") else {"first": ""}
        inbox.submit_request(
            f"later {now}", Request(verb="import-later", options=options, quotes=quotes)
        )
    for mark in (*new, "later imported"):
        marks.set(mark, "yes")


def _mark(match: Json) -> str:
    return f"later {match['channel']['id']} {match['ts']}"
