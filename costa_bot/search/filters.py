"""Narrowing a search to a person, a place or a span of days."""

import sqlite3
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date
from functools import cache

from costa_bot.errors import UsageError
from costa_bot.notes.people import People, Person, load_people
from costa_bot.root.globs import escape, matcher
from costa_bot.root.view import View, everywhere
from costa_bot.search.query import any_of
from costa_bot.search.tables import SECONDARY, SECONDARY_BUT_BRIEFS

_PATH = "(SELECT path FROM files WHERE id = file)"
# "0" is the character after "/".
_AT_PLACE = """SELECT id FROM files
    WHERE path = :place OR (path > :place || '/' AND path < :place || '0')"""


@dataclass(frozen=True)
class Condition:
    sql: str
    """About a row of `passages`. Empty when all pass."""
    values: Mapping[str, object]
    secondary: str
    """About a passage's id: the range of secondary files that is searched, beside `NOTES`."""
    is_narrowed: bool
    """Whether the view's reach, as the SQL function `in_reach`, leaves files out too."""

    def matching(self, ids: str, order: str, most: int) -> str:
        """SQL for the `id` of the first passages that pass and hold `:match`."""
        join = self.sql and f"CROSS JOIN passages ON passages.id = words.rowid AND {self.sql}"
        ordered = f"""SELECT words.rowid AS id FROM words {join}
            WHERE words MATCH :match AND words.rowid {ids} ORDER BY {order}"""
        if not self.is_narrowed:
            return f"{ordered} LIMIT {most}"
        # The reach is slow, so it is asked after sorting. LIMIT -1 keeps the two steps apart.
        return f"""SELECT id FROM ({ordered} LIMIT -1) CROSS JOIN passages USING (id)
            WHERE in_reach({_PATH}) LIMIT {most}"""

    def after(self, day: date) -> "Condition":
        sql = " AND ".join(filter(None, ("day > :after", self.sql)))
        return replace(self, sql=sql, values={**self.values, "after": day.toordinal()})


@dataclass(frozen=True)
class Filters:
    person: str = ""
    """Keeps their files, and the passages that name them."""
    path: str = ""
    """A folder, a file or a glob."""
    since: date | None = None
    until: date | None = None
    with_undated: bool = False
    """Keeps notes with no date, which `since` and `until` would leave out."""
    with_briefs: bool = True

    def __post_init__(self) -> None:
        if self.since and self.until and self.since > self.until:
            raise UsageError(f"Since {self.since} is later than until {self.until}. Swap them.")

    def condition(self, db: sqlite3.Connection, view: View) -> Condition:
        """The filters as SQL, with the view's reach, so no hidden file takes a hit's place."""
        parts = []
        values: dict[str, object] = {}
        if self.since or self.until:
            day = "ifnull(day, :since)" if self.with_undated else "day"
            parts.append(f"{day} BETWEEN :since AND :until")
            values["since"] = (self.since or date.min).toordinal()
            values["until"] = (self.until or date.max).toordinal()
        place = self.path.strip().removeprefix(f"{view.root.path}/")
        values["place"] = place.removeprefix("./").strip("/")
        if db.execute(_AT_PLACE, values).fetchone():
            parts.append(f"+file IN ({_AT_PLACE})")
        elif place.strip("./"):
            db.create_function("in_place", 1, cache(matcher((place, escape(place)))))
            parts.append(f"in_place({_PATH})")
        if self.person:
            names, files = _known_of(view, self.person)
            db.create_function("is_theirs", 1, files.__contains__)
            naming = "SELECT rowid FROM words WHERE words MATCH :names"
            parts.append(f"(+passages.id IN ({naming}) OR is_theirs({_PATH}))")
            values["names"] = any_of(names)
        db.create_function("in_reach", 1, cache(view.reach))
        secondary = SECONDARY if self.with_briefs else SECONDARY_BUT_BRIEFS
        return Condition(" AND ".join(parts), values, secondary, view.reach is not everywhere)


def _known_of(view: View, name: str) -> tuple[list[str], set[str]]:
    """A person's names and files. Somebody with no notes of their own is looked for as typed."""
    people = load_people(view)
    if not people.matching(name):
        return [name], set()
    person = people.find(name)
    return [*names_of(people, person), *person.emails], {*person.files, person.page or ""}


def names_of(people: People, person: Person) -> list[str]:
    """Their name and aliases, and their first name unless somebody shares it."""
    first = person.name.partition(" ")[0]
    return [person.name, *person.aliases, *[first] * (people.matching(first) == [person])]
