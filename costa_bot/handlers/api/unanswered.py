"""Working out which messages the owner has not answered. Slack has no method for that.

Three searches give what was received and what was sent. Search shows no reactions and lags by
seconds, so what is left is confirmed from history where the token allows.
"""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Iterable
from datetime import datetime, timedelta
from decimal import Decimal

from costa_bot.engine.slack_source import Found, Received
from costa_bot.errors import CostaError
from costa_bot.handlers.api import words
from costa_bot.handlers.api.dm import Json
from costa_bot.handlers.api.names import Names
from costa_bot.handlers.api.quoting import OutsideMessage, Quoter
from costa_bot.handlers.api.user_token import HISTORY_SCOPES, DeletedError
from costa_bot.root.text import count

# Slack allows about 20 searches a minute, and 50 reads of history.
SEARCH_PAGES = 5
MAX_CONFIRMED = 45
AT_ONCE = 6
SOON_SECONDS = 3600
"""In a channel, a post outside the thread is an answer if it is this soon, or names the sender."""

_NOTHING_AT_ALL = (
    "Slack's search came back empty, even of your own messages. "
    "A filter in your search preferences may be hiding them."
)


class UnansweredFinder:
    def __init__(self, names: Names, quoter: Quoter) -> None:
        self._names, self._user, self._quoter = names, names.user, quoter
        self._problems: list[str] = []
        self._at_once = asyncio.Semaphore(AT_ONCE)

    async def received(self, since: datetime) -> list[OutsideMessage]:
        """Direct messages and mentions, bots' too."""
        await self._user.scopes()
        me = self._user.member
        matches = [
            *await self._search("direct messages", f"to:<@{me}>", since),
            *await self._search("mentions", f"<@{me}>", since),
        ]
        once = {(each.channel["id"], each.message["ts"]): each for each in matches}
        return [
            each
            for each in once.values()
            if each.message.get("user") != me and (_is_direct(each) or _mentions(each.message, me))
        ]

    async def unanswered(self, since: datetime, wanted: Callable[[Received], bool]) -> Found:
        received = await self.received(since)
        sent = await self._search("your own messages", f"from:<@{self._user.member}>", since)
        if not (received or sent):
            self._problems.append(_NOTHING_AT_ALL)
        mine = defaultdict(list)
        for each in sent:
            mine[each.channel["id"]].append(each.message | {"thread_ts": each.thread})
        left = [each for each in received if not _is_answered(each, mine[each.channel["id"]])]
        await asyncio.gather(
            *map(self._look_up_member, {e.message.get("user") or "" for e in left} - {""})
        )

        places: dict[str, list[tuple[OutsideMessage, Received]]] = defaultdict(list)
        for each in sorted(left, key=lambda each: each.message["ts"]):
            if not await self._names.is_bot(each.message):
                found = Received(await self._quoter.quote(each), each.message["user"], _place(each))
                if wanted(found):
                    places[found.place].append((each, found))
        groups = list(places.values())
        if can_confirm := await self._user.has(*HISTORY_SCOPES):
            if over := len(groups[MAX_CONFIRMED:]):
                self._problems.append(f"{count(over, 'conversation')} may have been answered.")
            groups[:MAX_CONFIRMED] = await asyncio.gather(
                *map(self._confirmed, groups[:MAX_CONFIRMED])
            )
        messages = tuple(found for group in groups for _, found in group)
        return Found(messages, tuple(dict.fromkeys(self._problems)), can_confirm)

    async def _search(self, what: str, query: str, since: datetime) -> list[OutsideMessage]:
        # `after:` leaves out its day, which is in the zone of the owner's Slack profile.
        after = since.date() - timedelta(days=2)
        found = await self._user.search(f"{query} after:{after}", SEARCH_PAGES)
        matches = [each for each in found.messages if float(each["ts"]) >= since.timestamp()]
        if not found.is_whole and len(matches) == len(found.messages):
            self._problems.append(f"I read only the newest {len(matches):,} of {what}.")
        return list(map(OutsideMessage.of_match, matches))

    async def _look_up_member(self, member: str) -> None:
        async with self._at_once:
            await self._names.member(member)

    async def _confirmed(
        self, group: list[tuple[OutsideMessage, Received]]
    ) -> list[tuple[OutsideMessage, Received]]:
        """The messages of one DM or thread to which its history shows no answer.

        A message that history lacks is kept, since it may be in a thread that search did not name.
        """
        first, me = group[0][0], self._user.member
        channel, ts = first.channel["id"], first.message["ts"]
        try:
            async with self._at_once:
                if _is_direct(first) and not _parent_ts(first):
                    there = await self._user.history(channel, ts, 2)
                else:
                    there = await self._user.thread(channel, first.thread or ts, 2)
        except DeletedError:
            return []
        except CostaError as error:
            self._problems.append(f"You may have answered some of these. {error}")
            return group
        answers = (each["ts"] for each in there.messages if _has_answer(each, me))
        newest = max(answers, default="")
        return [(each, found) for each, found in group if each.message["ts"] > newest]


def _is_direct(outside: OutsideMessage) -> bool:
    channel = outside.channel
    return bool(channel.get("is_im") or channel.get("is_mpim") or channel["id"].startswith("D"))


def _parent_ts(outside: OutsideMessage) -> str:
    return "" if outside.thread == outside.message["ts"] else outside.thread


def _place(outside: OutsideMessage) -> str:
    top = "top" if _is_direct(outside) else outside.message["ts"]
    return f"{outside.channel['id']}-{_parent_ts(outside) or top}"


def _mentions(message: Json, member: str) -> bool:
    return member in words.ids_in(words.markup_of(message)).members


def _is_answered(outside: OutsideMessage, mine: Iterable[Json]) -> bool:
    """`mine` is what the owner wrote in the same channel."""
    ts, thread = outside.message["ts"], _parent_ts(outside)
    for message in (each for each in mine if each["ts"] > ts):
        if message["thread_ts"] == (thread or ts):
            return True
        is_soon = Decimal(message["ts"]) - Decimal(ts) <= SOON_SECONDS
        is_for_them = is_soon or _mentions(message, outside.message.get("user") or "")
        is_alongside = not thread and message["thread_ts"] in ("", message["ts"])
        if is_alongside and (_is_direct(outside) or is_for_them):
            return True
    return False


def _has_answer(message: Json, me: str) -> bool:
    """Whether it is the owner's, or they have reacted to it or written in its thread."""
    reacted = (user for each in message.get("reactions") or () for user in each.get("users", ()))
    return me in (message.get("user"), *reacted, *(message.get("reply_users") or ()))
