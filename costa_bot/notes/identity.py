"""What a page's own words say of who somebody is."""

import re
from dataclasses import dataclass

from costa_bot.root.front_matter import Page

_PERSON = re.compile(r"(?i)#?(?:\[\[)?(?:\w+/)?(?:person|people|contact|colleague)s?(?:\]\])?")
_KIND_KEYS = ("type", "tags", "tag", "category", "categories")


@dataclass(frozen=True, slots=True)
class Identity:
    """Any note may have some of these. Whether it is a person's page is the roster's to say."""

    name: str = ""
    aliases: tuple[str, ...] = ()
    emails: tuple[str, ...] = ()
    slack: str = ""
    left: str = ""
    """A date, or any other word for yes."""
    relation: str = ""
    same_as: str = ""
    about: str = ""
    """Whose goals or review it is, by its `person` key."""
    says_person: bool = False
    """By its type or tags."""


NO_IDENTITY = Identity()


def identity_of(page: Page) -> Identity:
    if not page.fields:
        return NO_IDENTITY
    found = Identity(
        page.text("name"),
        (*page.items("aliases"), *page.items("alias")),
        tuple(each.lower() for each in (*page.items("email"), *page.items("emails"))),
        page.text("slack"),
        "" if page.flag("left") is False else page.text("left"),
        page.text("relation").lower(),
        page.text("same_as"),
        page.text("person"),
        any(_PERSON.fullmatch(item) for key in _KIND_KEYS for item in page.items(key)),
    )
    return NO_IDENTITY if found == NO_IDENTITY else found
