"""What the notes hold on a meeting that is not a 1-on-1. Its prep and the brief both use it."""

import re
from collections.abc import Callable, Iterable
from datetime import timedelta
from itertools import islice
from pathlib import PurePosixPath

from costa_bot.calendars import Agenda, Event
from costa_bot.dates.spelling import without_dates
from costa_bot.engine.snapshot import Snapshot
from costa_bot.features.briefs.material import in_date_order, search_notes
from costa_bot.notes import meetings, saved
from costa_bot.notes.archive import Listed
from costa_bot.notes.people import People
from costa_bot.notes.saved import SavedMessage
from costa_bot.root import layout
from costa_bot.root.text import fold, folded_words
from costa_bot.root.view import View
from costa_bot.search.hits import Hit
from costa_bot.search.words import keywords

MENTION_DAYS = 365
MATTER_CHARS = 200
LATER_NOTES = 2
_LOOKED_AT = 4
"""Times the mentions that are wanted, since some turn out to share only a word."""
# A capital inside a sentence: a customer, a vendor or a project.
_NAME = re.compile(r"(?<=[\w,;)] )[A-Z][a-z]\w+|(?<=\()[A-Z][a-z]\w+")


def earlier_notes(view: View, title: str, most: int) -> list[Listed]:
    return list(islice(meetings.notes_of(view, title), most))


def saved_for(view: View, title: str) -> list[SavedMessage]:
    return saved.kept_for_later(view, lambda name: meetings.names_meeting(title, name))


def mentions(
    snapshot: Snapshot,
    view: View,
    title: str,
    event: Event | None,
    quoted: Iterable[str],
    most: int,
) -> list[Hit]:
    """Passages elsewhere that are about the meeting or its matter."""
    matter = matter_of(event)
    since = snapshot.today - timedelta(days=MENTION_DAYS)
    hits = search_notes(snapshot, view, f"{title} {matter}", quoted, since, most * _LOOKED_AT)
    is_about_it = about(title, matter)
    return in_date_order([hit for hit in hits if is_about_it(hit.text)][:most])


def later_word(view: View, hits: Iterable[Hit], quoted: Iterable[str]) -> list[Listed]:
    """The newest note of each meeting in which it came up, since that may have overtaken it."""
    folder, seen = view.root.config.folders.meetings, {*quoted}
    series = dict.fromkeys(
        without_dates(PurePosixPath(hit.path).stem)
        for hit in hits
        if layout.is_under(hit.path, folder)
    )
    newest = (note for title in series for note in earlier_notes(view, title, 1))
    return [note for note in dict.fromkeys(newest) if note.path not in seen][:LATER_NOTES]


def names_in(text: str) -> list[str]:
    return _NAME.findall(text)


def matter_of(event: Event | None) -> str:
    """A title such as "Vendor review" seldom names the matter. Its invitation does."""
    return without_dates(event.description[:MATTER_CHARS]) if event else ""


def about(title: str, matter: str) -> Callable[[str], bool]:
    """Accepts the title, a name from the invitation, half of that, or three words of the two."""
    asked = set(keywords(f"{title} {matter}"))
    first, others = (folded_words(each)[:1] for each in (title, matter))
    # A title's first word has a capital anyway, so it is a name only if the invitation repeats it.
    repeated = {*first, *others} & set(folded_words(title)) & set(folded_words(matter))
    # In "Kowhai Trust site visit" the capitals mark a name, as they do not in "Budget Review".
    named = [] if title.istitle() else names_in(title)
    names = repeated | set(map(fold, (*names_in(matter), *named)))
    topic = set(keywords(matter))
    # An invitation that says nothing leaves only the title to go by.
    subject = frozenset() if topic else meetings.subject_words(title)

    def is_about(text: str) -> bool:
        if subject and subject <= set(folded_words(text)):
            return True
        words = set(keywords(text))
        has_topic = bool(topic) and 2 * len(topic & words) >= len(topic)
        has_words = bool(names & words) or has_topic or len(asked & words) >= 3
        return has_words or meetings.is_about(text, title)

    return is_about


def is_a_meeting(view: View, calendar: Agenda, people: People, event: Event) -> bool:
    """Whether the event is worth a prep, which lunch and focus time are not."""
    return event.takes_time and bool(
        not calendar.is_own_time(event)
        or event.description
        or people.met_in(event)
        or any(meetings.notes_of(view, event.title))
    )
