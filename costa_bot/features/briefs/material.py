"""What artefacts quote from the archive, and how far each may reach."""

from collections.abc import Iterable, Sequence
from datetime import date
from itertools import accumulate

from costa_bot.assembly.parts import Part, capped, fence, joined, text_part
from costa_bot.assembly.sections import saved_message_part
from costa_bot.calendars import Event
from costa_bot.cards.unanswered import unanswered_card
from costa_bot.engine.outcome import Card
from costa_bot.engine.snapshot import Snapshot
from costa_bot.engine.unanswered import Unanswered
from costa_bot.features.briefs.news import is_owners_note
from costa_bot.notes.archive import Listed
from costa_bot.notes.people import OneOnOne, Person
from costa_bot.notes.saved import SavedMessage
from costa_bot.root import front_matter, layout
from costa_bot.root.view import View
from costa_bot.search.filters import Filters
from costa_bot.search.finding import Asked
from costa_bot.search.hits import Hit
from costa_bot.search.index import SearchIndex

NAMED_ATTENDEES = 12
SAVED_CHARS = 12_000
SAVED_CARDS = 8
BRIEF_CHARS = 3_000


def one_on_one_part(note: OneOnOne, person: Person, limit: int) -> Part:
    # The day on which an undated note was last changed is not the day of a meeting.
    when = note.day if note.is_dated else "undated"
    return text_part(note.path, note.text, limit, f"1-on-1 with {person.name}, {when}")


def standing_part(note: OneOnOne, limit: int) -> Part:
    return text_part(note.path, note.text, limit, "standing notes, above the dated meetings")


def guests_of(event: Event) -> str:
    names = [each.name or each.email for each in event.attendees]
    if len(names) > NAMED_ATTENDEES:
        names[NAMED_ATTENDEES:] = [f"{len(names) - NAMED_ATTENDEES} more"]
    return ", ".join(names)


def invitation_part(event: Event, limit: int) -> Part:
    fields = {"With": guests_of(event), "Where": event.location, "Description": event.description}
    lines = [event.title, *(f"{label}: {value}" for label, value in fields.items() if value)]
    shown = capped("\n".join(lines).splitlines(), limit, "they are in the calendar")
    return Part(fence("data", shown, about="the invitation"))


def brief_part(view: View, brief: Listed | None, about: str) -> Part:
    """An earlier brief, quoted without its front matter, which is only bookkeeping."""
    if brief is None:
        return Part("")
    body = front_matter.parse(view.read(brief.path) or "").body
    return text_part(brief.path, body, BRIEF_CHARS, about)


def saved_parts(title: str, messages: Sequence[SavedMessage], limit: int) -> Part:
    """The first that fit in `limit` characters."""
    parts = list(map(saved_message_part, messages))
    fitting = sum(size <= limit for size in accumulate(len(part.text) for part in parts))
    if left := len(parts) - fitting:
        parts[fitting:] = [Part(f"[{left} older ones are not shown: use search]")]
    return joined([Part(f"# {title}"), *parts]) if parts else Part("")


def unanswered_cards(found: Unanswered, today: date, most: int) -> list[Card]:
    cards = [unanswered_card(each, today) for each in found.waiting[:most]]
    more = f" ({len(cards)} of {len(found.waiting)})" if len(found.waiting) > most else ""
    return [Card(f"**Waiting for your reply**{more}"), *cards] if cards else []


def search_notes(
    snapshot: Snapshot, view: View, query: str, quoted: Iterable[str], since: date | None, most: int
) -> list[Hit]:
    """Passages of notes and saved messages that are not already quoted, best first."""
    skipped = set(quoted)

    def reach(path: str) -> bool:
        return path not in skipped and (
            is_owners_note(view, path) or layout.is_under(path, layout.SAVED)
        )

    filters = Filters(since=since, with_undated=True, with_briefs=False)
    asked = Asked((query,), filters, most, with_unmatched=False)
    index = SearchIndex(snapshot.store.folder, shares_walk=True)
    return index.find(view.unlogged().narrowed(reach), asked).hits


def in_date_order(hits: Iterable[Hit]) -> list[Hit]:
    """Scores shift with every unrelated note, which would spoil the reuse of an artefact."""
    return sorted(hits, key=lambda hit: (hit.day or date.min, hit.path, hit.start_line))


def mentions_part(hits: Iterable[Hit]) -> Part:
    parts = [
        Part(fence("file", hit.text, path=hit.path, date=str(hit.day or "")), (hit.path,))
        for hit in hits
    ]
    return joined([Part("# Mentions elsewhere"), *parts]) if parts else Part("")
