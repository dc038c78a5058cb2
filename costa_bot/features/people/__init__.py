"""The people whom the owner works with, and notes of meeting them."""

from costa_bot.engine.registry import Feature
from costa_bot.features.people.listing import ListPeople
from costa_bot.features.people.noting import AskForNote, FileNote, WriteNote

FEATURE = Feature((WriteNote, ListPeople, AskForNote, FileNote))
