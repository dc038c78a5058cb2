"""`select()`: what a request is shown and why. Prompt, receipt and audits all use it."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal

from costa_bot.agents import ranking
from costa_bot.agents.catalog import Catalog
from costa_bot.agents.entry import PRIORITIES, Entry
from costa_bot.agents.index import index_line
from costa_bot.root.layout import Delivery
from costa_bot.root.starter import is_as_shipped
from costa_bot.root.text import fold

BUDGET = 16 * 1024
"""Bytes of always-on, ranked and scoped entries together."""
PRELOAD_BUDGET = 48 * 1024
INDEX_BUDGET = 12 * 1024
MAX_RANKED = 8

Access = Literal["none", "read", "draft", "all"]
"""Which tools a run has."""
Shown = Literal["body", "index", "omitted"]
Slot = Literal["always", "preloaded", "ranked", "index", "none"]

# The owner's own words come last, where they prevail.
_PROMPT_ORDER = ("packaged", "personal", "root")
_MENTION = re.compile(r"[\w@~./-]+")


@dataclass(frozen=True)
class Choice:
    entry: Entry
    slot: Slot
    reason: str
    score: float | None = None
    is_unlisted: bool = False
    """The index had no room for it."""

    @property
    def shown(self) -> Shown:
        return "omitted" if self.slot == "none" else "index" if self.slot == "index" else "body"


@dataclass(frozen=True)
class Selection:
    choices: tuple[Choice, ...]
    waiting: tuple[Entry, ...]
    """Scoped entries that arrive when a tool touches their path, the nearest last."""
    inactive: Mapping[str, str]
    """By id, why an entry is not in force."""

    def entries(self, *slots: Slot) -> list[Entry]:
        return [choice.entry for choice in self.choices if choice.slot in slots]

    @property
    def used(self) -> int:
        return sum(entry.size for entry in self.entries("always", "ranked"))

    @property
    def unlisted(self) -> int:
        """How many entries the index had no room for."""
        return sum(choice.is_unlisted for choice in self.choices)

    @property
    def overflow(self) -> str:
        """Why a run would fail, or nothing. Always-on entries are never cut to fit."""
        if self.used <= BUDGET:
            return ""
        largest = sorted(self.entries("always"), key=lambda entry: -entry.size)
        named = ", ".join(f"{entry.id} ({entry.size:,})" for entry in largest)
        return (
            f"The always-on entries take {self.used:,} bytes, over the budget of {BUDGET:,}: "
            f"{named}. Shorten one, or switch one off with `disable`."
        )


def select(
    catalog: Catalog,
    today: date,
    request: str = "",
    preload: Sequence[Entry] = (),
    material: str = "",
    quoted: Sequence[str] = (),
    access: Access = "all",
) -> Selection:
    """Gives every entry exactly one `Choice`, and reads nothing.

    `material` may be other people's words, so it counts for relevance and cannot name an entry.
    `quoted` are the files that it came from. No tool will touch those, so their rules come now.
    """
    choices: dict[str, Choice] = {}
    for entry in catalog.entries:
        if reason := catalog.why_inactive(entry, today):
            choices[entry.id] = Choice(entry, "none", reason)
    inactive = {id: choice.reason for id, choice in choices.items()}

    def room() -> int:
        spent = (each for each in choices.values() if each.slot in ("always", "ranked"))
        return BUDGET - sum(each.entry.size for each in spent)

    def undecided(entries: Sequence[Entry] = catalog.entries) -> list[Entry]:
        return [entry for entry in entries if entry.id not in choices]

    def delivered(how: Delivery) -> list[Entry]:
        return [entry for entry in undecided() if entry.delivery == how]

    def decide(decided: list[Choice]) -> None:
        choices.update((choice.entry.id, choice) for choice in decided)

    decide(_not_applicable(delivered("always"), catalog, access))
    decide(_always(delivered("always")))
    decide(_preloaded([entry for entry in undecided(preload) if not entry.is_unfilled]))
    scoped = delivered("scoped")
    scoped.sort(key=lambda entry: (entry.role == "instructions", entry.id.count("/")))
    applying = [entry for entry in scoped if any(map(entry.covers, quoted))]
    decide(_fitting(applying, room(), "applies to a quoted file"))
    decide(_fitting(_named(delivered("manual"), request), room(), "asked for by name"))
    decide(_ranked(delivered("ranked"), f"{request} {material}", room()))
    if access == "none":
        decide(
            [
                Choice(entry, "none", "this job has no tool to read it")
                for entry in delivered("listed") + delivered("scoped")
            ]
        )
    if access != "all":  # Only chat can fill them in.
        decide([Choice(each, "none", "not filled in") for each in undecided() if each.is_unfilled])
    decide(_listed(undecided()))
    return Selection(tuple(choices.values()), tuple(scoped), inactive)


def _not_applicable(entries: list[Entry], catalog: Catalog, access: Access) -> list[Choice]:
    """Omits COSTA's own always-on text if it speaks of tools that the run lacks, or empty files."""
    is_blank = all(entry.is_unfilled for entry in catalog.entries if entry.role == "agent")
    has_listed = any(e.delivery == "listed" and not e.is_unfilled for e in catalog.entries)
    choices = []
    for entry in entries:
        if entry.scope == "packaged" and access not in (entry.page.items("access") or (access,)):
            choices.append(Choice(entry, "none", "it is for jobs with other tools"))
        elif entry.scope == "packaged" and entry.page.flag("needs_listed") and not has_listed:
            choices.append(Choice(entry, "none", "nothing is listed to read"))
        elif entry.role == "map" and access == "none":
            choices.append(Choice(entry, "none", "this job has no tool to read what it names"))
        elif entry.role == "map" and is_blank and is_as_shipped(entry.id, entry.body):
            choices.append(Choice(entry, "none", "the files that it names are not filled in"))
    return choices


def _always(entries: list[Entry]) -> list[Choice]:
    def order(entry: Entry) -> tuple[bool, int, int, bool]:
        rank = PRIORITIES.index(entry.priority)
        return entry.scope != "packaged", rank, _PROMPT_ORDER.index(entry.scope), "/" in entry.id

    first: dict[str, Entry] = {}
    choices = []
    for entry in sorted(entries, key=order):
        original = first.setdefault(entry.body, entry)
        if not entry.body:
            choices.append(Choice(entry, "none", "empty"))
        elif original is entry:
            choices.append(Choice(entry, "always", "always on"))
        else:
            choices.append(Choice(entry, "none", f"identical to {original.id}"))
    return choices


def _preloaded(entries: list[Entry]) -> list[Choice]:
    choices, room = [], PRELOAD_BUDGET
    for entry in entries:
        if entry.size <= room:
            room -= entry.size
            choices.append(Choice(entry, "preloaded", "pre-loaded by needs"))
        else:
            choices.append(Choice(entry, "index", "needed, but too long to pre-load"))
    return choices


def _named(entries: list[Entry], request: str) -> Iterator[Entry]:
    """The entries that the request names. One word needs an @ or its suffix: it may be chance."""
    mentions = {word.rstrip(".") for word in _MENTION.findall(fold(request))}
    mentions = {word.lstrip("@") for word in mentions if not word.isalnum()}
    for entry in entries:
        names = map(fold, (entry.id, entry.name, entry.id.rpartition("/")[2]))
        if entry.role not in ("command", "skill") and not mentions.isdisjoint(names):
            yield entry


def _fitting(entries: Iterable[Entry], room: int, reason: str) -> list[Choice]:
    """Gives each entry that fits in `room` a place in the newest turn, and lists the others."""
    choices = []
    for entry in entries:
        if entry.size <= room:
            room -= entry.size
            choices.append(Choice(entry, "ranked", reason))
        else:
            choices.append(Choice(entry, "index", f"{reason}, but over the budget"))
    return choices


def _ranked(entries: list[Entry], request: str, room: int) -> list[Choice]:
    texts = [f"{entry.name}\n{entry.description}\n{entry.body}" for entry in entries]
    pairs = zip(entries, ranking.scores(request, texts), strict=True)
    choices, places = [], MAX_RANKED
    for entry, score in sorted(
        pairs, key=lambda pair: (-pair[1], PRIORITIES.index(pair[0].priority))
    ):
        if not score:
            choices.append(Choice(entry, "none", "not relevant to the request", score))
        elif not places:
            choices.append(Choice(entry, "none", f"not among the best {MAX_RANKED}", score))
        elif entry.size > room:
            choices.append(Choice(entry, "none", "relevant, but over the budget", score))
        else:
            room, places = room - entry.size, places - 1
            choices.append(Choice(entry, "ranked", "relevant to the request", score))
    return choices


def _listed(entries: list[Entry]) -> list[Choice]:
    def order(entry: Entry) -> tuple[bool, int, bool]:
        return entry.role != "agent", PRIORITIES.index(entry.priority), entry.role == "history"

    choices, room = [], INDEX_BUDGET
    for entry in sorted(entries, key=order):
        if entry.delivery == "manual":
            choices.append(Choice(entry, "none", "only when asked for by name"))
        elif entry.role == "skill" and not entry.model_may_invoke:
            reason = "only the owner may invoke it" if entry.description else "has no description"
            choices.append(Choice(entry, "none", reason))
        elif room < 0 or (room := room - len(index_line(entry).encode())) < 0:
            choices.append(Choice(entry, "none", "the index is full", is_unlisted=True))
        elif entry.delivery == "scoped":
            choices.append(Choice(entry, "index", "arrives when its path is touched"))
        else:
            choices.append(Choice(entry, "index", "read on demand"))
    return choices
