"""`People`: which person a name, an address, a file or a meeting means."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from difflib import get_close_matches
from functools import cached_property

from costa_bot.calendars import Attendee, Event
from costa_bot.errors import CostaError, UsageError, WhichError
from costa_bot.notes.attendance import ONE_ON_ONE, person_behind
from costa_bot.root import layout
from costa_bot.root.text import fold, one_line, slug

MAX_NAME_CHARS = 80
NAMES_OFFERED = 8

_PAIRED = re.compile(r"(<->|<>|[/|&+↔:]|\s(?:x|and|-|_)\s)")
SMALL_TALK = re.compile(
    r"(?i)\b(?:(?:bi-?)?weekly|fortnightly|monthly|sync|catch[ -]?up|check[ -]?in|chat|with|w/)"
    r"(?:\b|(?<=/))"
)
_SLACK_MARKUP = re.compile(r"<(?:@|mailto:)([^|<>]+)(?:\|([^<>]*))?>")
_WIKILINK = re.compile(r"\[\[([^\[\]|#]+)[^\[\]]*\]\]")
# Unicode does not count these as letters with accents, but people type them so.
_STROKED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "'": "", "’": ""})

_ME = {("me",), ("i",), ("you",), ("myself",)}

Words = tuple[str, ...]


@dataclass(frozen=True)
class Person:
    name: str
    slug: str
    aliases: tuple[str, ...] = ()
    emails: tuple[str, ...] = ()
    slack: str = ""
    page: str | None = None
    left: bool = False
    left_on: date | None = None
    relation: str = ""
    """`manager`, `report` or `peer`: what they are to the owner."""
    files: tuple[str, ...] = field(default=(), compare=False, repr=False)
    """Their 1-on-1 files, known by name alone. Read them through a `View`."""

    @cached_property
    def names(self) -> frozenset[Words]:
        names = set(filter(None, map(words_of, (self.name, self.slug, *self.aliases))))
        # Kasia, who is Katarzyna Nowak, is also Kasia Nowak.
        own = words_of(self.name)
        return frozenset(names | {(*n, *own[1:]) for n in names if len(n) == 1 and n[0] not in own})

    def is_here(self, today: date) -> bool:
        """Somebody who has given notice is, until that day."""
        return not self.left or (self.left_on is not None and self.left_on > today)


def words_of(name: str) -> Words:
    return tuple(re.findall(r"[^\W_]+", fold(name).translate(_STROKED)))


def key_of(name: str) -> Words:
    """As `words_of`, but an address stays whole, so that no part of it passes for a name."""
    return (fold(name),) if "@" in name else words_of(name)


def bare_name(text: str) -> str:
    """Without the wrapping of a wikilink, a mention or a linked address."""
    text = text.strip()
    if link := _WIKILINK.fullmatch(text):
        return link[1].rpartition("/")[2].removesuffix(".md").strip()
    markup = _SLACK_MARKUP.fullmatch(text)
    return markup[1] if markup else text.strip('"“”').removeprefix("@")


class People:
    def __init__(
        self, people: Iterable[Person], folder: str = "", owner: frozenset[Words] = frozenset()
    ) -> None:
        self.all = sorted(people, key=lambda person: fold(person.name))
        self.owner = owner
        """The owner's names and addresses. They are not among `all`."""
        self.knows_owner = any("@" not in words[0] for words in owner)
        self._folder = folder
        self._by_id: dict[str, list[Person]] = defaultdict(list)
        self._by_word: dict[str, list[Person]] = defaultdict(list)
        for person in self.all:
            for id in {*map(fold, person.emails), fold(person.slack)} - {""}:
                self._by_id[id].append(person)
            for word in {word for name in person.names for word in name}:
                self._by_word[word].append(person)

    def matching(self, text: str) -> list[Person]:
        """By address or Slack id, else by a whole name or alias, else by part of a name."""
        name = bare_name(text)
        if found := self._by_id.get(fold(name)):
            return list(found)
        words = words_of(name)
        if not words or "@" in name:
            return []
        near = self._by_word.get(words[0], [])
        whole = [p for p in near if any(sorted(words) == sorted(each) for each in p.names)]
        return whole or [p for p in near if any(_is_part(words, each) for each in p.names)]

    def find(self, text: str) -> Person:
        found, shown = self.matching(text), one_line(bare_name(text), MAX_NAME_CHARS)
        if len(found) == 1:
            return found[0]
        if not found and key_of(bare_name(text)) in self.owner:
            raise CostaError(f"{shown} is you. Name somebody whom you work with.")
        if found:
            raise WhichError(f"Which {shown}: {_either(found)}?", text, _told_apart(found))
        if near := self._nearest(text, 0.6):
            raise WhichError(
                f"I know nobody called {shown}. Did you mean {_either(near)}?",
                text,
                _told_apart(near),
            )
        known = ", ".join(person.name for person in self.all[:NAMES_OFFERED])
        more = " and others: `people` lists them" if len(self.all) > NAMES_OFFERED else ""
        hint = f"I know {known}{more}." if known else "Start their notes with `note NAME: TEXT`."
        raise CostaError(f"I know nobody called {shown}. {hint}")

    def find_or_new(self, text: str) -> Person:
        """A name that is like nobody's is somebody new. So is one in double brackets."""
        name = " ".join(bare_name(text).split())
        is_address = "@" in name or text.lstrip().startswith("<")
        if self.matching(text) or is_address or words_of(name) in self.owner:
            return self.find(text)
        if not slug(name) or len(name) > MAX_NAME_CHARS or len(name.split()) > 5:
            raise UsageError(f"“{one_line(text, 40)}” is not a name.")
        if not _WIKILINK.fullmatch(text.strip()) and (near := self._nearest(text, 0.75)):
            raise WhichError(
                f"I know nobody called {name}. Did you mean {_either(near)}? "
                f"For somebody new, write [[{name}]].",
                text,
                [*_told_apart(near), f"[[{name}]]"],
            )
        return Person(name.title() if name.islower() else name, slug(name))

    def owner_of(self, path: str) -> Person | None:
        """Whose 1-on-1 file this is. It need not exist yet."""
        if owner := self._owners.get(path.casefold()):
            return owner
        if not layout.is_under(path, self._folder):
            return None
        first = path[len(self._folder) + 1 :].partition("/")[0]
        words = words_of(first.removesuffix(".md"))
        return _only([person for person in self.all if words in person.names])

    def by_page(self, page: Person) -> Person | None:
        """The person of whom this page tells, alone or with others."""
        found = self.matching(page.name)
        return _only([person for person in found if person.page == page.page] or found)

    def is_owner(self, name: str) -> bool:
        """By their name or address, or as "me". A first name is theirs unless it is all of one."""
        words = words_of(name.partition("@")[0])
        if words in _ME or key_of(name) in self.owner:
            return True
        fits = len(words) > 1 or not any(words in p.names for p in self.matching(name))
        own = (each for each in self.owner if each[0] in words[: 1 + ("," in name)])
        return fits and any(_is_part(words, each) or {*each} <= {*words} for each in own)

    def behind(self, name: str) -> Person | None:
        """The known person whom a note lists, or who speaks in it, under this name or address."""
        return _only(self.matching(name)) or self.attendee(name, name if "@" in name else "")

    def guests(self, event: Event) -> list[Attendee]:
        """Less the owner and note-taking bots."""
        return [
            each
            for each in event.attendees
            if not any(key_of(said) in self.owner for said in (each.name, each.email))
            and person_behind(each.name or each.email)
        ]

    def attending(self, event: Event) -> list[Person]:
        found = (self.attendee(each.name, each.email) for each in event.attendees)
        return list(dict.fromkeys(filter(None, found)))

    def met_in(self, event: Event) -> Person | None:
        """The other person, if this is a 1-on-1."""
        guests, says_so = len(self.guests(event)), bool(ONE_ON_ONE.search(event.title))
        # A 1-on-1 may also list a note-taker, or the owner under an address not in costa.toml.
        if event.all_day or guests > (3 if says_so else 2):
            return None
        attending = self.attending(event)
        if len(attending) == 1 and (guests == 1 or (says_so and guests == 2)):
            return attending[0]
        named = self.named_in(event.title) if says_so else self._paired_in(event.title)
        if guests:
            # A guest who is not the person of that name is a namesake.
            named = [p for p in named if p in attending or (says_so and not p.emails)]
        return _only(named)

    def attendee(self, name: str, email: str = "") -> Person | None:
        """The known person behind a name or an address in an invitation or a transcript."""
        if by_address := self._by_id.get(fold(email)):
            return _only(by_address)
        for words in map(words_of, (name.partition("@")[0], email.partition("@")[0])):
            near = [p for word in dict.fromkeys(words) for p in self._by_word.get(word, [])]
            whole = [p for p in near if any(len(n) > 1 and {*n} <= {*words} for n in p.names)]
            # Somebody known by a first name alone, with no address to say otherwise.
            first = [p for p in near if not p.emails and words_of(p.name) == words[:1]]
            if whole or first:
                return _only(whole or first)
        return None

    def named_in(self, title: str) -> list[Person]:
        return [person for fitting in self.split_title(title)[0] for person in fitting]

    def split_title(self, title: str) -> tuple[list[list[Person]], bool, Words]:
        """Whom each name in it fits, whether the owner is named, and the other words.

        Long names win: "Sam Lee" is not Sam Ortiz and Lee Park too.
        """
        words = words_of(re.sub(r"['’]s\b", "", ONE_ON_ONE.sub(" ", title)))
        found: list[tuple[list[Person], bool]] = []
        rest, start = [], 0
        while start < len(words):
            for size in (3, 2, 1) if words[start] in self._first_words else (1,):
                name = " ".join(words[start : start + size])
                matches, is_owner = self.matching(name), self._is_all_owner(name)
                if matches or is_owner:
                    found.append((matches, is_owner))
                    break
            else:
                rest.append(words[start])
            start += size
        # The owner's first name is a namesake's only where nobody else is named.
        named = [m for m, is_owner in found if not is_owner] or [m for m, _ in found if m][:1]
        return named, len(named) < len(found), tuple(rest)

    def _is_all_owner(self, name: str) -> bool:
        words = tuple(name.split())
        return words == ("me",) or any(words in (each, each[:1]) for each in self.owner)

    @cached_property
    def _first_words(self) -> set[str]:
        return {*self._by_word, *(words[0] for words in self.owner)}

    @cached_property
    def _owners(self) -> dict[str, Person]:
        return {sys.intern(path.casefold()): person for person in self.all for path in person.files}

    def _paired_in(self, title: str) -> list[Person]:
        """As in "Catch up with Priya", or "Priya / Robin", where the other is the owner."""
        rest = SMALL_TALK.sub(" ", title).strip(" -:")
        sides, joint = (parts := _PAIRED.split(rest))[::2], "".join(parts[1::2]).strip()
        if len(sides) > 2 or any(not 1 <= len(words_of(side)) <= 3 for side in sides):
            return []
        # After a dash there is more often a remark than a name, as in "Priya - dentist".
        if joint in ("-", ":") and not all(side.istitle() for side in sides):
            return []
        others = [side for side in sides if not self.is_owner(side)] or sides
        return [person for side in others for person in self.matching(side)]

    def _nearest(self, text: str, cutoff: float) -> list[Person]:
        words = words_of(bare_name(text)[:MAX_NAME_CHARS])
        spellings = {" ".join(name): [p] for p in self.all for name in p.names} | self._by_word
        close = get_close_matches(" ".join(words), spellings, 3, cutoff)
        found = [person for spelling in close for person in spellings[spelling]]
        # "Priya Nair" when her folder is just `priya`, or "Priya the plan" for a misplaced colon.
        found += [person for person in self.all if words_of(person.name)[:1] == words[:1]]
        return list(dict.fromkeys(found))


def _is_part(words: Words, name: Words) -> bool:
    """The parts of Priya Nair include "Priya", "Nair" and "Priya N"."""
    rest = [word for word in name if word != words[0]]
    return words[0] in name and all(
        any(word == other or word == other[0] for other in rest) for word in words[1:]
    )


def _only(people: list[Person]) -> Person | None:
    return people[0] if len(set(people)) == 1 else None


def _told_apart(people: list[Person]) -> list[str]:
    names = [person.name for person in people]
    return [p.name if names.count(p.name) == 1 else p.slug for p in people[:NAMES_OFFERED]]


def _either(people: list[Person]) -> str:
    *others, last = _told_apart(people)
    return f"{', '.join(others)} or {last}" if others else last
