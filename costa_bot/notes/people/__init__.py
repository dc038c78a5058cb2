"""The people whom the owner works with, and the notes of their 1-on-1s."""

from costa_bot.notes.people.filing import file_note
from costa_bot.notes.people.loading import load_people
from costa_bot.notes.people.meetings import (
    OneOnOne,
    last_one_on_one,
    one_on_ones,
    standing_notes,
    unclear_date,
)
from costa_bot.notes.people.roster import People, Person

__all__ = [
    "OneOnOne",
    "People",
    "Person",
    "file_note",
    "last_one_on_one",
    "load_people",
    "one_on_ones",
    "standing_notes",
    "unclear_date",
]
