"""The people whom the owner works with, and notes of meeting them."""

from costa_bot.engine.registry import Feature
from costa_bot.features.people.listing import PANEL, ListPeople
from costa_bot.features.people.noting import AskForNote, FileNote, WriteNote
from costa_bot.features.people.teaching import TeachPerson
from costa_bot.features.people.whose import Whose, checks

FEATURE = Feature(
    (WriteNote, ListPeople, TeachPerson, Whose, AskForNote, FileNote),
    panels=(PANEL,),
    checks=(checks,),
)
