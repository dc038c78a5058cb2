"""`PERSON: TEXT`, as notes and promises are typed."""

import re

from costa_bot.errors import UsageError
from costa_bot.notes.people.roster import People, Person
from costa_bot.root.markdown import literal

# The colons of "<mailto:…>", "1:1" and "10:30" do not end a name.
_ADDRESSED = re.compile(r"(<[^<>]+>|(?:[^:：\n]|(?<=\d):(?=\d))++)\s*[:：]\s*(\S.*)", re.DOTALL)


def person_and_text(people: People, verb: str, text: str) -> tuple[Person, str]:
    """The two halves of `PERSON: TEXT`."""
    found = _ADDRESSED.fullmatch(text)
    if not found:
        raise UsageError(f"`{verb}` needs a name, a colon and text. Usage: `{verb} PERSON: TEXT`")
    return people.find_or_new(found[1]), found[2]


def new_person_notice(people: People, person: Person) -> str:
    return "" if person in people.all else f" {literal(person.name)} is new to me."
