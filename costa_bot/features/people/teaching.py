"""`person`: who somebody is, kept in their page's front matter, where code obeys it too."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from costa_bot.dates.phrases import past_day_from
from costa_bot.dates.spelling import say_day
from costa_bot.engine.action import Action, Result
from costa_bot.engine.arguments import flag, free_text, switch
from costa_bot.engine.transaction import Transaction
from costa_bot.errors import CostaError, UsageError
from costa_bot.notes.attendance import yes_or_no
from costa_bot.notes.people import People, Person, load_people
from costa_bot.notes.people.roster import MAX_NAME_CHARS, bare_name, key_of, words_of
from costa_bot.root import front_matter
from costa_bot.root.markdown import literal
from costa_bot.root.overlay import Overlay
from costa_bot.root.text import one_line

_ADDRESS = re.compile(r"[^@\s]+@[^@\s]+\.[^@\s]+")
_UNFIT_FOR_A_FILE = re.compile(r'[\\/:*?"<>|#^\[\]]|^\.')


@dataclass(frozen=True)
class _Page:
    overlay: Overlay
    path: str

    def set(self, key: str, value: str | Sequence[str] | None) -> None:
        text = self.overlay.read(self.path) or ""
        self.overlay.write(self.path, front_matter.patch(text, key, value))

    def add(self, keys: tuple[str, str], more: Sequence[str]) -> None:
        """Adds to the list under whichever of the keys the page has, else under the first."""
        page = front_matter.parse(self.overlay.read(self.path) or "")
        key = next((each for each in keys if page.items(each)), keys[0])
        if more:
            items = [*page.items(key), *more]
            self.set(key, items[0] if key == "email" and len(items) == 1 else items)


class TeachPerson(Action, name="person"):
    """Show who somebody is, or say so: other names, addresses, and whether they have left."""

    effect = "steer"
    group = "Teaching"
    hint = "Who they are, or that they left."
    text: str = free_text("NAME")
    alias: str = flag("NAMES", "What else they are called.", "", phrase=True)
    email: str = flag("ADDRESS", "Finds them in invitations.", "")
    left: bool = switch("They have left. A date may follow, or `no` to take it back.")
    relation: Literal["manager", "report", "peer"] | None = flag(
        "RELATION", "What they are to you."
    )
    same_as: str = flag("PERSON", "These two are one person.", "", phrase=True)

    def run(self, work: Transaction) -> Result:
        people = load_people(work.view)
        if not self.options:
            return _described(people.find(self.text), work)
        name, when = _name_and_rest(people, self.text) if self.left else (self.text, "")
        aliases, emails = _listed(self.alias), [each.lower() for each in _listed(self.email)]
        if wrong := next((each for each in emails if not _ADDRESS.fullmatch(each)), None):
            raise UsageError(f"“{one_line(wrong, 40)}” is not an email address.")
        twin = None
        if self.same_as:
            person, twin = _pair(people, name, self.same_as)
            aliases += [twin.name]
        else:
            person = people.find(name) if self.left else people.find_or_new(name)
        _check_free(people, {person, twin}, [*aliases, *emails])
        page, said = _page_of(work, people, person), []
        if twin and twin.page:
            _Page(work.overlay, twin.page).set("same_as", f"[[{person.name}]]")
        if aliases := [each for each in aliases if words_of(each) not in person.names]:
            page.add(("aliases", "alias"), aliases)
            said.append(f"is also {literal(', '.join(aliases))}")
        if emails := [each for each in emails if each not in person.emails]:
            page.add(("email", "emails"), emails)
            said.append(f"has the address {literal(', '.join(emails))}")
        if self.relation:
            page.set("relation", self.relation)
            said.append(f"is your {self.relation}")
        if self.left:
            said.append(_mark_left(page, when, work))
        told = f"{literal(person.name)} {' and '.join(said) or 'is known so already'}."
        data = {"name": person.name, "path": page.path}
        return Result(told, data=data, subject=f"Say who {person.name} is")


def _described(person: Person, work: Transaction) -> Result:
    left = say_day(person.left_on, work.today) if person.left_on else "yes"
    facts = {
        "Also called": ", ".join(person.aliases),
        "Email": ", ".join(person.emails),
        "Slack": person.slack,
        "Relation": person.relation,
        "Left": left if person.left else "",
        "Page": person.page if person.page and work.view.uses(person.page) else "",
    }
    lines = [f"- {label}: {literal(value)}" for label, value in facts.items() if value]
    data = {
        "name": person.name,
        "path": person.page,
        "aliases": list(person.aliases),
        "emails": list(person.emails),
        "relation": person.relation or None,
        "left": person.left,
    }
    return Result("\n".join([f"**{literal(person.name)}**", *lines]), data=data)


def _listed(typed: str) -> list[str]:
    items = (" ".join(bare_name(each).split()) for each in typed.split(","))
    return list(dict.fromkeys(filter(None, items)))


def _name_and_rest(people: People, text: str) -> tuple[str, str]:
    """Splits "Derek 14 Aug" into a name and the rest, as what follows `--left` joins the text."""
    words = text.split()
    sizes = range(min(len(words), 5), 0, -1)
    size = next((n for n in sizes if people.matching(" ".join(words[:n]))), len(words))
    return " ".join(words[:size]), " ".join(words[size:])


def _pair(people: People, name: str, other: str) -> tuple[Person, Person]:
    """The person who stays, and their twin, who may be only a name."""
    if not people.matching(other) and people.matching(name):
        name, other = other, name
    person = people.find(other)
    twin = people.find_or_new(name if people.matching(name) else f"[[{bare_name(name)}]]")
    if twin.page and not person.page:
        return twin, person
    return person, Person(bare_name(name), twin.slug) if twin == person else twin


def _check_free(people: People, own: set[Person | None], names: list[str]) -> None:
    """Refuses a name or address that is somebody else's, as names decide whose notes are whose."""
    for name in names:
        if not words_of(name) or len(name) > MAX_NAME_CHARS:
            raise UsageError(f"“{one_line(name, 40)}” is not a name.")
        if key_of(name) in people.owner:
            raise CostaError(f"{name} is you.")
        for other in set(people.matching(name)) - own:
            if "@" in name or (words_of(name) in other.names and other.page):
                raise CostaError(
                    f"{name} is {other.name} already. If the two are one person, say so in chat."
                )


def _page_of(work: Transaction, people: People, person: Person) -> _Page:
    """The person's page. If they have none, one is made, and named like the other pages."""
    if person.page:
        return _Page(work.overlay, person.page)
    folder = work.root.config.folders.people
    has_names = any(each.page and f"/{each.name}." in each.page for each in people.all)
    stem = person.name if has_names and not _UNFIT_FOR_A_FILE.search(person.name) else person.slug
    path = f"{work.root.resolve(folder) or folder}/{stem}.md"
    if work.overlay.read_bytes(path) is not None:
        raise CostaError(f"{path} is there, but is not read as their page. Edit it by hand.")
    work.overlay.write(path, f"# {person.name}\n")
    return _Page(work.overlay, path)


def _mark_left(page: _Page, when: str, work: Transaction) -> str:
    if yes_or_no(when) is False:
        page.set("left", None)
        return "is back on your lists"
    typed = "" if yes_or_no(when) else re.sub(r"(?i)^(?:in|on) ", "", when)
    day = past_day_from(typed, work.asked_at.date()) if typed else None
    page.set("left", str(day) if day else "true")
    if day and day > work.today:
        return f"leaves on {say_day(day, work.today)}"
    return "has left, so is off your lists. `search` still finds their notes"
