"""Whose 1-on-1 a note is, from who was there."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import lru_cache

from costa_bot.calendars import Event
from costa_bot.dates.spelling import without_dates
from costa_bot.notes.attendance import ONE_ON_ONE, SKIP_LEVEL, yes_or_no
from costa_bot.notes.meetings import title_words
from costa_bot.notes.people.naming import stem_of
from costa_bot.notes.people.roster import SMALL_TALK, People, Person, Words, words_of
from costa_bot.notes.reading import Note

EARLY = timedelta(minutes=5)
"""A recording may start this long before its meeting."""

# What tools add to a title.
_FILLER = re.compile(
    r"(?i)(?<![^\W_])(?:notes by gemini|otter[._ ]ai|meeting|notes?|transcript|recording|call|talk"
    r"|coffee|and|x|gmt|utc|[a-z][sd]t|ces?t|\d+)(?![^\W_])"
)
_JOINT = re.compile(r"(?i)<-?>|[/&+↔]|\s[x_]\s|\sand\s")
_WITH = re.compile(r"(?i)(?<![^\W_])(?:with|w/|w(?= ))[ _-]?(.+)")
_GROUP = re.compile(
    r"(?i)(?<![^\W_])(?:staff|team|all.?hands|stand.?up|retro\w*|steering|town.?hall|board"
    r"|committee|offsite|post.?mortem)(?![^\W_])"
)
# What is talked over with one person behind a closed door.
_PERSONAL = re.compile(
    r"(?i)(?<![^\W_])(?:career|performance|feedback|review|appraisal|promo(?:tion)?|growth|pip"
    r"|development|comp(?:ensation)?|salary|pay|goals|probation|coaching|mentoring|exit|stay"
    r"|interview|conversation|discussion|annual|mid.?year)(?![^\W_])"
)
_UNNAMED = re.compile(r"(?i)them|guest|others?|unknown.*|speaker.*|participant.*")


@dataclass(frozen=True, slots=True)
class Party:
    """Of a note that is a 1-on-1, or may be."""

    person: Person | None = None
    """A run about them may read it."""
    doubt: str = ""
    """Why it may be a 1-on-1, when it is not sure whether or with whom. The owner is asked."""
    guesses: tuple[str, ...] = ()
    """The names to offer them."""
    is_final: bool = True
    """Otherwise the calendar may know better."""


GROUP = Party(doubt="group")
"""It is known to be no 1-on-1, where None is only that nothing says it is one."""


class Parties:
    """Its verdicts are kept for as long as the people and the note are the same."""

    def __init__(self, people: People) -> None:
        self._people = people
        self._kept: dict[str, tuple[Note, Party | None]] = {}

    def answered(self, answer: str) -> Party:
        if (word := yes_or_no(answer)) is not None:
            return Party() if word else GROUP
        return self._among(self._people.matching(answer), "its `one_on_one` fits several people")

    def of(self, note: Note) -> Party | None:
        kept = self._kept.get(note.path)
        if not kept or kept[0] is not note:
            kept = self._kept[note.path] = (note, self._judge(note))
        return kept[1]

    def by_calendar(self, note: Note, events: Sequence[Event], is_meeting: bool) -> Party | None:
        """From the day's meetings at the note's time, else from those with its title."""
        start, titles = note.attendance.start, _titles(note)
        then = [event for event in events if event.takes_time]
        if start and then:
            start = start if start.tzinfo else start.replace(tzinfo=then[0].start.tzinfo)
            then = [event for event in then if event.start - EARLY <= start < event.end - EARLY]
        else:
            then = [e for e in then if title_words(e.title) in map(title_words, titles)]
        met = [person for event in then if (person := self._people.met_in(event))]
        sizes = {len(self._people.guests(event)) for event in then} - {0}
        if not met and 1 not in sizes:
            return GROUP if sizes else None
        if is_meeting and len(met) == len(then) == 1:
            return Party(met[0])
        return Party(None, "the calendar has a 1-on-1 at its time", _names(met))

    def _judge(self, note: Note) -> Party | None:
        titles = _titles(note)
        says_so = note.attendance.says_one_on_one or ONE_ON_ONE.search(without_dates(note.path))
        present = self._by_attendance(note, titles)
        if present and present.person and not present.doubt:
            return present
        if says_so or any(map(SKIP_LEVEL.search, titles)):
            return self._titled(note, titles, present) if says_so or present is not GROUP else GROUP
        if present is GROUP:
            return GROUP
        by_title = next(filter(None, (self._by_title(note, title) for title in titles)), None)
        if by_title and by_title.person and not (present and present.guesses):
            return by_title
        return present or by_title or self._by_lines(note) or self._by_subject(note, titles)

    def _by_attendance(self, note: Note, titles: list[str]) -> Party | None:
        people, listed = self._people, note.attendance.is_listed
        named = [name for name in note.attendees if not _UNNAMED.fullmatch(name)]
        # Beside a list, "Them" and "Speaker 2" are people who are on it.
        unnamed = 0 if listed and named else len(note.attendees) - len(named)
        others = [name for name in named if not people.is_owner(name)]
        has_owner = len(others) < len(named)
        # One person may be listed, and speak, under two names.
        who = list(dict.fromkeys(people.behind(name) or name for name in others))
        known = [each for each in who if isinstance(each, Person)]
        unknown = [each for each in who if isinstance(each, str)]
        # A list of two colleagues leaves out the owner, who wrote it.
        is_with_owner = has_owner or (listed and people.knows_owner and not unknown)
        # Transcribers often split one voice in two.
        if len(who) + is_with_owner > 2 or len(who) + has_owner + unnamed > 3:
            return GROUP
        if not who:
            doubt = Party(None, "it does not say who else was there", is_final=False)
            return doubt if note.is_transcript or unnamed else None
        # With no `name` in the settings, the one stranger is the owner.
        is_pair = has_owner or listed if len(who) == 1 else not people.knows_owner
        if len(known) == 1 and is_pair and not (unnamed or any(map(_GROUP.search, titles))):
            return Party(known[0])
        is_own = known or has_owner or unnamed or (listed and len(who) == 1)
        if not is_own and _has_a_topic(titles, unknown):
            return None  # Strangers on a subject, as in a talk or an interview.
        near = [each for name in unknown for each in _names(people.matching(name)) or (name,)]
        doubt_of = "few people were there" if listed else "few people speak in it"
        return Party(None, doubt_of, (*_names(known), *near), is_final=False)

    def _titled(self, note: Note, titles: list[str], present: Party | None) -> Party:
        """It says that it is a 1-on-1. With whom?"""
        folder = without_dates(note.path.rpartition("/")[0])
        places = (note.identity.about, *titles, folder)
        named = next(filter(None, map(self._people.named_in, places)), [])
        guesses = present.guesses if present else ()
        if (lines := self._by_lines(note)) and len(lines.guesses) > 1 and not guesses:
            return lines  # Several in one note.
        # Somebody in the title who was not there is its topic.
        if len({*named}) == 1 and (not guesses or named[0].name in guesses):
            return Party(named[0])
        offered = guesses or _names(named) or note.attendance.talks_with
        return Party(None, "it is called one, but does not say with whom", offered)

    def _by_title(self, note: Note, title: str) -> Party | None:
        """As in "Mara / Robin", "Catch up with Mara" or a dated note in a folder `Mara`."""
        bare = _FILLER.sub(" ", SMALL_TALK.sub(" ", title))
        if not words_of(bare) and note.day:
            bare = without_dates(note.path.rpartition("/")[0].rpartition("/")[2])
        named, has_owner, rest = self._people.split_title(bare)
        is_meeting = has_owner or note.day or note.is_transcript or SMALL_TALK.search(title)
        if len(named) == 1 and not rest and is_meeting:
            return self._among(named[0], "its title fits several people")
        is_paired = _JOINT.search(title) and len(rest) <= 2 and bare.istitle()
        if is_paired and rest and has_owner and not named:
            return Party(None, "its title pairs you with somebody", (_spelled(rest),))
        if is_paired and len(named) == 1 and not self._people.knows_owner:
            return self._may_be_with(named[0], "its title pairs two people")
        if (company := _WITH.search(title)) and (note.day or note.is_transcript):
            named, _, rest = self._people.split_title(_FILLER.sub(" ", company[1]))
            if len(named) == 1 and not rest:
                return self._may_be_with(named[0], "its title names one person")
        return None

    def _by_subject(self, note: Note, titles: list[str]) -> Party | None:
        """As in "Mara career conversation", or a dated note with `person: Mara`."""
        if not note.day or note.attendees:
            return None
        if note.identity.about and (named := self._people.named_in(note.identity.about)):
            return self._may_be_with(named, "it is dated, and about one person")
        for title in filter(_PERSONAL.search, titles):
            bare = _FILLER.sub(" ", SMALL_TALK.sub(" ", _PERSONAL.sub(" ", title)))
            found, _, rest = self._people.split_title(bare)
            if len(found) == 1 and not rest:
                return self._may_be_with(found[0], "its title is personal, and names one person")
        return None

    def _by_lines(self, note: Note) -> Party | None:
        if not (names := note.attendance.talks_with):
            return None
        found = {name: self._people.matching(name) for name in names}
        # "1:1 with me" and "1:1 Template" name nobody.
        strangers = [n for n, people in found.items() if not people and not n.islower()]
        known = [person for people in found.values() for person in people]
        if not (known or strangers):
            return None
        reader = known[0] if len({*known}) == 1 and not strangers else None
        return Party(reader, "a line in it tells of one", (*_names(known), *strangers))

    def _among(self, people: Sequence[Person], doubt: str) -> Party:
        return Party(people[0]) if len(people) == 1 else self._may_be_with(people, doubt)

    def _may_be_with(self, people: Sequence[Person], doubt: str) -> Party:
        return Party(people[0] if len(people) == 1 else None, doubt, _names(people), is_final=False)


@lru_cache(maxsize=4)
def parties_among(people: tuple[Person, ...], owner: frozenset[Words]) -> Parties:
    return Parties(People(people, owner=owner))


def _titles(note: Note) -> list[str]:
    titles = map(without_dates, filter(None, (stem_of(note.path), note.title)))
    return list(dict.fromkeys(title.strip(" -_") for title in titles))


def _has_a_topic(titles: list[str], names: list[str]) -> bool:
    bare = _FILLER.sub(" ", SMALL_TALK.sub(" ", " ".join(titles).replace("_", " ")))
    return bool({*words_of(bare)} - {*words_of(" ".join(names)), "untitled"})


def _names(people: Iterable[Person]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(person.name for person in people))


def _spelled(words: Words) -> str:
    return " ".join(words).title()
