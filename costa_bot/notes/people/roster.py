"""`People`: which person a name, an address, a file or a meeting means."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cached_property

from costa_bot.calendars import Event
from costa_bot.errors import CostaError, UsageError, WhichError
from costa_bot.notes.attendance import ONE_ON_ONE as ONE_ON_ONE
from costa_bot.root import layout
from costa_bot.root.text import fold, literal, one_line, slug

MAX_NAME_CHARS = 80
NAMES_OFFERED = 8

_PAIRED = re.compile(r"(<->|<>|[/|&+↔]|\s(?:x|and|-)\s)")
_SMALL_TALK = re.compile(
    r"(?i)\b(?:(?:bi-?)?weekly|fortnightly|monthly|sync|catch[ -]?up|check[ -]?in|chat|with|w/)"
    r"(?:\b|(?<=/))"
)
_SLACK_MARKUP = re.compile(r"<(?:@|mailto:)([^|<>]+)(?:\|([^<>]*))?>")
_WIKILINK = re.compile(r"\[\[([^\[\]|#]+)[^\[\]]*\]\]")
# Unicode does not count these as letters with accents, but people type them so.
_STROKED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "'": "", "’": ""})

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
    relation: str = ""
    """`manager`, `report` or `peer`: what they are to the owner."""
    files: tuple[str, ...] = field(default=(), compare=False, repr=False)
    """Their 1-on-1 files, known by name alone. Read them through a `View`."""

    @cached_property
    def names(self) -> frozenset[Words]:
        return frozenset(filter(None, map(words_of, (self.name, self.slug, *self.aliases))))


def words_of(name: str) -> Words:
    return tuple(re.findall(r"[^\W_]+", fold(name).translate(_STROKED)))


def bare_name(text: str) -> str:
    """Without the wrapping of a wikilink, a mention or a linked address."""
    text = text.strip()
    if link := _WIKILINK.fullmatch(text):
        return link[1].rpartition("/")[2].removesuffix(".md").strip()
    markup = _SLACK_MARKUP.fullmatch(text)
    return markup[1] if markup else text.strip('"“”').removeprefix("@")


class People:
    def __init__(self, people: Iterable[Person], folder: str = "") -> None:
        self.all = sorted(people, key=lambda person: fold(person.name))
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
        found, shown = self.matching(text), literal(one_line(bare_name(text), MAX_NAME_CHARS))
        if len(found) == 1:
            return found[0]
        if found:
            raise WhichError(f"Which {shown}: {_either(found)}?", text, _told_apart(found))
        if near := self._nearest(text, 0.6):
            raise WhichError(
                f"I know nobody called {shown}. Did you mean {_either(near)}?",
                text,
                _told_apart(near),
            )
        known = ", ".join(literal(person.name) for person in self.all[:NAMES_OFFERED])
        more = " and others: `people` lists them" if len(self.all) > NAMES_OFFERED else ""
        hint = f"I know {known}{more}." if known else "Start their notes with `note NAME: TEXT`."
        raise CostaError(f"I know nobody called {shown}. {hint}")

    def find_or_new(self, text: str) -> Person:
        """A name that is like nobody's is somebody new. So is one in double brackets."""
        name = " ".join(bare_name(text).split())
        is_address = "@" in name or text.lstrip().startswith("<")
        if self.matching(text) or is_address:
            return self.find(text)
        if not slug(name) or len(name) > MAX_NAME_CHARS or len(name.split()) > 5:
            raise UsageError(f"“{literal(one_line(text, 40))}” is not a name.")
        if not _WIKILINK.fullmatch(text.strip()) and (near := self._nearest(text, 0.75)):
            raise WhichError(
                f"I know nobody called {literal(name)}. Did you mean {_either(near)}? "
                f"For somebody new, write [[{literal(name)}]].",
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

    def attending(self, event: Event) -> list[Person]:
        found = (self.attendee(each.name, each.email) for each in event.attendees)
        return list(dict.fromkeys(filter(None, found)))

    def met_in(self, event: Event) -> Person | None:
        """The other person, if this is a 1-on-1."""
        guests, says_so = len(event.attendees), bool(ONE_ON_ONE.search(event.title))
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
        """The people in a title. Long names win: "Sam Lee" is not Sam Ortiz and Lee Park too."""
        words = words_of(re.sub(r"['’]s\b", "", ONE_ON_ONE.sub(" ", title)))
        found, start = [], 0
        while start < len(words):
            for size in (3, 2, 1):
                if matches := self.matching(" ".join(words[start : start + size])):
                    found += matches
                    break
            start += size
        return found

    @cached_property
    def _owners(self) -> dict[str, Person]:
        return {path.casefold(): person for person in self.all for path in person.files}

    def _paired_in(self, title: str) -> list[Person]:
        """As in "Catch up with Priya", or "Priya / Robin", where the other is the owner."""
        rest = _SMALL_TALK.sub(" ", title).strip(" -:")
        sides, joint = (parts := _PAIRED.split(rest))[::2], "".join(parts[1::2]).strip()
        if len(sides) > 2 or any(not 1 <= len(words_of(side)) <= 3 for side in sides):
            return []
        # After a dash there is more often a remark than a name, as in "Priya - dentist".
        if joint == "-" and not all(side.istitle() for side in sides):
            return []
        return [person for side in sides for person in self.matching(side)]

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
    *others, last = map(literal, _told_apart(people))
    return f"{', '.join(others)} or {last}" if others else last
