"""The Slack messages that wait for the owner's reply, most pressing first."""

import asyncio
import re
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from decimal import Decimal
from enum import IntEnum
from functools import cache

from costa_bot.dates.working_days import working_days_from
from costa_bot.engine import records
from costa_bot.engine.slack_source import Received
from costa_bot.engine.snapshot import Snapshot
from costa_bot.errors import CostaError
from costa_bot.notes.people import People, Person, load_people
from costa_bot.notes.saved import Quote
from costa_bot.state.store import Store

WORKING_DAYS = 5
DISMISSALS_KEPT = timedelta(days=60)
"""Longer than five working days can last."""

_DISMISSED = "dismissed "
_RELATIONS = {"manager": 0, "report": 1}
_LINK = re.compile(r"https?://\S+")
_ASKS = re.compile(r"(?i)[?？؟]|\b(?:(?:can|could|would|will) you|please|pls|let me know)\b")
_PLEASANTRY = re.compile(
    r"(?i)(?:(?:thanks|thank you|thx|ty|cheers|ok|okay|great|perfect|cool|got it|will do"
    r"|sounds good|:[\w+-]+:|[^\w?？؟])(?<![a-z](?=[a-z])))*+"
)


class _Urgency(IntEnum):
    """The most pressing sorts first."""

    QUESTION = 0
    OTHER = 1
    PLEASANTRY = 2


@dataclass(frozen=True)
class Waiting:
    """One person's unanswered messages in one conversation."""

    quote: Quote
    """The oldest that asks something, else the oldest."""
    sent_at: datetime
    person: Person | None
    more: int
    """How many others they sent there."""
    reference: str
    """Names them all, for `dismiss`."""


@dataclass(frozen=True)
class Unanswered:
    waiting: tuple[Waiting, ...] = ()
    problems: tuple[str, ...] = ()
    """Plain sentences. With any, an empty list does not mean that nothing is waiting."""
    saw_reactions: bool = True


def unanswered(
    snapshot: Snapshot, person: Person | None = None, *, may_reuse: bool = False
) -> Unanswered:
    """Asks Slack now, so call it from a thread. Empty, with no problem, without a user token."""
    if (slack := snapshot.services.slack) is None:
        return Unanswered()
    people = cache(lambda: load_people(snapshot.view.unlogged()))
    dismissed = _dismissed(snapshot.store)

    def wanted(each: Received) -> bool:
        if Decimal(each.quote.ts) <= dismissed.get(_conversation(each), 0):
            return False
        if person is None:
            return True
        author = _author(people(), each)
        return author is not None and author.slug == person.slug

    try:
        found = asyncio.run(slack.unanswered(window_start(snapshot), wanted, may_reuse=may_reuse))
    except CostaError as error:
        return Unanswered(problems=(f"I could not check what is unanswered in Slack. {error}",))
    groups = defaultdict(list)
    for each in sorted(filter(wanted, found.messages), key=lambda each: Decimal(each.quote.ts)):
        groups[_conversation(each)].append(each)
    waiting = (_waiting(snapshot, people(), group) for group in groups.values())
    return Unanswered(tuple(sorted(waiting, key=_rank)), found.problems, found.saw_reactions)


def window_start(snapshot: Snapshot) -> datetime:
    """The start of the fifth working day before today."""
    day = working_days_from(snapshot.today, -WORKING_DAYS, snapshot.root.config)
    return datetime.combine(day, time(), snapshot.now.tzinfo)


def dismiss(snapshot: Snapshot, reference: str, run: str) -> None:
    """Hides those messages, unless the run fails or is undone. A later one there shows."""
    marks = snapshot.store.marks
    if not re.fullmatch(r"[\w.-]+@\d+\.\d+", reference):
        raise CostaError("That is not a message from the list. `unanswered` shows them.")
    for old in marks.under(_DISMISSED):
        if float(old.partition("@")[2]) < (snapshot.now - DISMISSALS_KEPT).timestamp():
            marks.clear(_DISMISSED + old)
    marks.set(_DISMISSED + reference, run)


def _dismissed(store: Store) -> dict[str, Decimal]:
    """By conversation, the newest message that was dismissed."""

    def stands(run: str) -> bool:
        outcome = records.outcome_of(store, run)
        return not records.is_undone(store, run) and (not outcome or outcome.status == "done")

    pairs = (ref.split("@") for ref, run in store.marks.under(_DISMISSED).items() if stands(run))
    return dict(sorted((conversation, Decimal(ts)) for conversation, ts in pairs))


def _conversation(received: Received) -> str:
    return f"{received.place}-{received.member}"


def _author(people: People, received: Received) -> Person | None:
    """By Slack id. Else by name, unless that person's page gives another id."""
    if by_id := [person for person in people.all if person.slack == received.member]:
        return by_id[0]
    named = people.attendee(received.quote.author)
    return named if named and not re.fullmatch(r"[UW][A-Z0-9]{4,}", named.slack) else None


def _waiting(snapshot: Snapshot, people: People, group: list[Received]) -> Waiting:
    lead = min(group, key=lambda each: _urgency(each.quote.text))
    return Waiting(
        lead.quote,
        datetime.fromtimestamp(float(lead.quote.ts), snapshot.now.tzinfo),
        _author(people, lead),
        len(group) - 1,
        f"{_conversation(lead)}@{group[-1].quote.ts}",
    )


def _urgency(text: str) -> _Urgency:
    if _ASKS.search(_LINK.sub("", text)):
        return _Urgency.QUESTION
    return _Urgency.PLEASANTRY if _PLEASANTRY.fullmatch(text) else _Urgency.OTHER


def _rank(waiting: Waiting) -> tuple[bool, int, int, datetime]:
    urgency = _urgency(waiting.quote.text)
    relation = _RELATIONS.get(waiting.person.relation if waiting.person else "", len(_RELATIONS))
    return urgency is _Urgency.PLEASANTRY, relation, urgency, waiting.sent_at
