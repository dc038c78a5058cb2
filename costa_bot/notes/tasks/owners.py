"""Whose a box is, from how people type: `me:`, `I will`, `Priya to`, `@Priya`, `[[Priya]]`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from costa_bot.notes.checkboxes import Task
from costa_bot.notes.people import People, Person
from costa_bot.notes.people.roster import words_of

Place = Literal["task file", "daily note", "1-on-1", "page", "elsewhere"]
"""What holds a box. A page is a person's."""

_NAMES = r"@?[^\W\d_][\w'’.-]*+(?:(?: ?[&+/,] ?| )@?[^\W\d_][\w'’.-]*+){0,7}?"
_LABELLED = re.compile(
    r"[*_]{0,2}(?:[\[(](?P<bracketed>[^\[\]()]{1,60})[\])][*_]{0,2}:?"
    r"|(?P<name>[^:：*]{1,60}?)[*_]{0,2}(?: ?[:：](?!//)| [-–—→]+(?= ))[*_]{0,2})\s*+(?P<rest>.+)"
)
_DOING = re.compile(
    rf"(?i)[*_]{{0,2}}(?P<name>{_NAMES})[*_]{{0,2}} "
    r"(?:to|will|owes?(?: me)?|should|must|(?:needs?|ha(?:s|ve)) to) (?P<rest>.+)"
)
# "AI: Priya to send the plan", as minutes mark an action item.
_MARKED = re.compile(r"(?i)[*_]{0,2}(?:AI|action(?: item)?|to-?do|follow[ -]?up)[*_]{0,2}:[*_ ]++")
_I_WILL = re.compile(r"(?i)I['’]ll (?P<rest>.+)")
_MENTION = re.compile(r"(?<![\w@])@([^\W\d_][\w'’.-]*+(?<!\.))((?: [^\W\d_][\w'’-]*+)?)")
_LINK = r"\[\[(?P<target>[^\[\]|#]++)[^\[\]|]*+(?:\|(?P<shown>[^\[\]]*+))?\]\]"
_LEADING_LINK = re.compile(rf"[*_]{{0,2}}{_LINK}(?!['’])")
_JOINT = re.compile(r"(?i),? and | ?[&+/,] ?")
_AND = re.compile(r"(?i) and |[&+]")
_ME = frozenset({("me",), ("i",), ("myself",), ("mine",)})
# After one of these, a name says whom the task is about: "send the plan to @Priya".
_ABOUT = re.compile(
    r"(?i)(?:^\S+|\b(?:to|with|w/|for|from|about|re|on|of|and|or|cc|ask|tell|ping|call|thank))$"
)


@dataclass(frozen=True)
class Owner:
    who: Person | Literal["me", "stranger"] | None
    """None for a first name that fits several people."""
    name: str
    rest: str
    """The task's words, less those that only say whose it is."""
    partners: tuple[Person, ...] = ()
    """The other known people who share it, as Ana does in "Ben and Ana to pair"."""


class Owners:
    """Reads whose each box is, against one list of people."""

    def __init__(self, people: People, own_name: str) -> None:
        self._people, self._own_name = people, words_of(own_name)
        self._matches: dict[str, list[Person]] = {}

    def person(self, name: str, party: Person | None = None) -> Person | None:
        """The one person whom a name means. In somebody's 1-on-1, a shared name is theirs."""
        found = self._matching(name)
        return party if party in found else found[0] if len(found) == 1 else None

    def of(
        self, task: Task, place: Place, party: Person | None, attendees: Sequence[str]
    ) -> Owner | None:
        """None if its words name no owner. `party` is whose 1-on-1 or page holds it."""
        if mark := _MARKED.match(task.text):
            written = _MARKED.sub("", task.written, count=1)
            task = replace(task, text=task.text[mark.end() :], written=written)
        if found := _I_WILL.match(task.text):
            return Owner("me", "", found["rest"])
        for name, rest in self._names_in(task, place):
            names = _each_name(name)
            owners = [self._named(each, rest, party, attendees) for each in names]
            known = [owner for owner in owners if owner]
            unknown = [each for each, owner in zip(names, owners, strict=True) if not owner]
            if not unknown or _has_unknown_partners(task.text, name, known, unknown):
                return known[0] if len(names) == 1 else _shared(known, task.text)
        return None

    def _names_in(self, task: Task, place: Place) -> list[tuple[str, str]]:
        """What may be an owner's name, each with the other words, from the likeliest."""
        text, found = task.text, []
        link = _LEADING_LINK.match(task.written)
        target = link["target"].rpartition("/")[2].removesuffix(".md") if link else ""
        shown = (link["shown"] or target) if link else ""
        for form in (_LABELLED, _DOING):
            if said := form.match(text):
                name = said["name"] or said["bracketed"]
                found.append((target if name == shown else name, said["rest"]))
        if mention := _MENTION.match(text):
            found += [(text[:end], text[end:]) for end in (mention.end(), mention.end(1))]
        # `todo` links a plain task to the person whom it concerns.
        if link and place != "task file":
            found.append((target, text.partition(shown)[2].lstrip("*_")))
        if place not in ("task file", "daily note"):
            found += _trailing(task)
        return [(name, rest.strip()) for name, rest in found if rest.strip()]

    def _named(
        self, name: str, rest: str, party: Person | None, attendees: Sequence[str]
    ) -> Owner | None:
        bare, words = name.strip().removeprefix("@"), words_of(name)
        found = self._matching(bare)
        is_own = bool(words) and words in (self._own_name, self._own_name[:1])
        if words in _ME or (is_own and (len(words) > 1 or party not in found)):
            return Owner("me", bare, rest)
        if len(found) > 1 and party not in found:
            there = [each for each in map(self.person, attendees) if each in found]
            found = there if len(set(there)) == 1 else found
        if found:
            person = party if party in found else found[0] if len(set(found)) == 1 else None
            return Owner(person, person.name if person else bare, rest)
        attended = any(words in (each, each[:1]) for each in map(words_of, attendees))
        is_handle = name.startswith("@") and " " not in bare and bare[:1].isupper()
        return Owner("stranger", bare, rest) if words and (attended or is_handle) else None

    def _matching(self, name: str) -> list[Person]:
        if name not in self._matches:
            self._matches[name] = self._people.matching(name)
        return self._matches[name]


def _each_name(names: str) -> list[str]:
    """A space alone joins "@Ana @Ben", and not "Move @Ana"."""
    return [
        name
        for part in _JOINT.split(names)
        for name in (re.split(" (?=@)", part) if part.startswith("@") else [part])
    ]


def _has_unknown_partners(text: str, names: str, known: list[Owner], unknown: list[str]) -> bool:
    """As in "Ben and Ana to pair" when only Ana is known, and not "Call Ben and Ana to ask"."""
    doing = _DOING.match(text)
    # A comma alone joins no names in "Ana, need to send the plan".
    is_subject = doing is not None and doing["name"] == names and bool(_AND.search(names))
    has_an_owner = any(owner.who != "stranger" for owner in known)
    return is_subject and has_an_owner and all(len(each.split()) == 1 for each in unknown)


def _shared(owners: list[Owner], text: str) -> Owner:
    """Several people's task is the owner's if they are one of them. Its words keep the names."""
    lead = min(owners, key=lambda each: (each.who != "me", not isinstance(each.who, Person)))
    others = (each.who for each in owners if isinstance(each.who, Person) and each.who != lead.who)
    return Owner(lead.who, lead.name, text, tuple(dict.fromkeys(others)))


def _trailing(task: Task) -> list[tuple[str, str]]:
    """As in "Cutover runbook @Priya", "Cutover runbook [[Priya]]" and "Cutover runbook (Priya)"."""
    text = task.text.rstrip(".")
    ends = [(text[at.start() :], at.start()) for at in list(_MENTION.finditer(text))[-1:]]
    if text.endswith(")") and "(" in text:
        ends.append((text[text.rindex("(") + 1 : -1], text.rindex("(")))
    for link in list(re.finditer(_LINK, task.written))[-1:] if task.links else ():
        if text.endswith(shown := link["shown"] or task.links[-1]):
            ends.append((task.links[-1], len(text) - len(shown)))
    found = ((name, text[:start].rstrip(" ,;:–—-(")) for name, start in ends)
    return [(name, rest) for name, rest in found if not _ABOUT.search(rest)]
