"""What artefacts quote from the archive, and how far each may reach."""

from collections.abc import Callable, Iterable
from datetime import date
from functools import partial
from itertools import takewhile

from costa_bot.assembly.parts import Part, capped, fence, file_part, joined, text_part
from costa_bot.assembly.sections import saved_message_part
from costa_bot.calendars import Event
from costa_bot.engine.snapshot import Snapshot
from costa_bot.formats import is_readable
from costa_bot.notes.archive import Note, newest_first
from costa_bot.notes.people import OneOnOne, Person, load_people, one_on_ones
from costa_bot.notes.saved import SavedMessage
from costa_bot.root import front_matter, layout
from costa_bot.root.view import View
from costa_bot.search.hits import Hit
from costa_bot.search.index import SearchIndex

MENTIONS = 6
NAMED_ATTENDEES = 12
BRIEF_CHARS = 3_000
SHORTEST_QUOTE = 500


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


def brief_part(view: View, brief: Note | None, about: str) -> Part:
    """An earlier brief, quoted without its front matter, which is only bookkeeping."""
    if brief is None:
        return Part("")
    body = front_matter.parse(view.read(brief.path) or "").body
    return text_part(brief.path, body, BRIEF_CHARS, about)


def saved_parts(title: str, messages: Iterable[SavedMessage]) -> Part:
    parts = [saved_message_part(message) for message in messages]
    return joined([Part(f"# {title}"), *parts]) if parts else Part("")


def mentions_of(
    snapshot: Snapshot, view: View, query: str, quoted: Iterable[str], since: date
) -> list[Hit]:
    """Passages about something from files that are not already quoted."""
    skipped = {snapshot.root.tasks, "README.md", *quoted}

    def reach(path: str) -> bool:
        # A calendar names a person in each invitation, and would crowd out what was said of them.
        is_note = not (layout.steers(path) or layout.is_under(path, layout.CALENDARS))
        return is_note and path not in skipped

    hits = SearchIndex(snapshot.store.folder).search(
        view.narrowed(reach), query, limit=MENTIONS, since=since, with_undated=True
    )
    # By date, since scores shift with every unrelated note and would spoil the reuse.
    return sorted(hits, key=lambda hit: (hit.day or date.min, hit.path, hit.start_line))


def mentions_part(hits: Iterable[Hit]) -> Part:
    parts = [
        Part(fence("file", hit.text, path=hit.path, date=str(hit.day or "none")), (hit.path,))
        for hit in hits
    ]
    return joined([Part("# Mentions elsewhere"), *parts]) if parts else Part("")


def notes_between(view: View, first: date, last: date, limit: int) -> Part:
    """1-on-1s, meeting notes, journal entries and documents, sharing `limit` characters."""
    view, folders = view.unlogged(), view.root.config.folders
    quoted: list[tuple[date, Callable[[int], Part]]] = []
    people = load_people(view)
    for person in people.all:
        for note in takewhile(lambda note: note.day >= first, one_on_ones(view, person)):
            quoted.append((note.day, partial(one_on_one_part, note, person)))
    own = (folders.one_on_ones, layout.BRIEFS, layout.SAVED, layout.CALENDARS, layout.PEOPLE)
    others = (
        path
        for path in view.root.walk()
        if "/" in path
        and is_readable(path)
        and not (layout.is_under(path, *own) or layout.steers(path))
    )
    for each in takewhile(lambda note: note.day >= first, newest_first(view, others)):
        quoted.append((each.day, partial(file_part, view, each.path)))
    quoted = sorted((pair for pair in quoted if pair[0] <= last), key=lambda pair: pair[0])
    kept = quoted[-(limit // SHORTEST_QUOTE) :]
    parts = [quote(limit // len(kept)) for _, quote in kept]
    if left := len(quoted) - len(kept):
        parts.insert(0, Part(f"[{left} earlier notes of this time are not shown: use search]"))
    return joined(parts)
