"""`Feature`: what one subject adds to COSTA. `Registry`: all of them, by verb."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from difflib import get_close_matches
from functools import cached_property
from typing import get_args

from costa_bot.agents.entry import Entry
from costa_bot.engine.action import Action, Group
from costa_bot.engine.findings import Finding
from costa_bot.engine.outcome import Card
from costa_bot.engine.request import Request
from costa_bot.engine.snapshot import Snapshot
from costa_bot.errors import CostaError, UsageError
from costa_bot.root.text import fold


@dataclass(frozen=True)
class Job:
    """A request that is due. Whoever runs jobs runs each key once."""

    key: str
    request: Request
    stale_at: datetime


@dataclass(frozen=True)
class Panel:
    """A list on the Home tab."""

    title: str
    cards: Callable[[Snapshot], Sequence[Card]]
    most: int
    verb: str
    """Shows the rest."""
    place: int
    """The lowest is at the top."""


@dataclass(frozen=True)
class Feature:
    actions: tuple[type[Action], ...]
    jobs: Callable[[Snapshot], Iterable[Job]] = lambda snapshot: ()
    """Those that are due now. It is asked often, and must call no model."""
    panels: tuple[Panel, ...] = ()
    checks: tuple[Callable[[Snapshot], Iterable[Finding]], ...] = ()
    """For `doctor`."""
    is_punctual: bool = False
    """Its jobs wait neither for the calendar feeds nor for slower features to find theirs."""


class Registry:
    """Every action by its verb. Verbs, buttons, tools, jobs and the help are all read from it."""

    def __init__(self, features: Iterable[Feature], reserved: Iterable[str]) -> None:
        self.features = tuple(features)
        self.actions = {each.name: each for feature in self.features for each in feature.actions}
        self.reserved = frozenset(reserved)
        """The verbs that outrank an owner's command of the same name. Later verbs give way."""

    @cached_property
    def groups(self) -> dict[Group, list[type[Action]]]:
        found = {g: [a for a in self.actions.values() if a.group == g] for g in get_args(Group)}
        return {group: actions for group, actions in found.items() if actions}

    @cached_property
    def listed(self) -> list[type[Action]]:
        """Those that can be typed anywhere."""
        return [a for group, each in self.groups.items() if group != "Shell only" for a in each]

    def owners_commands(self, snapshot: Snapshot) -> dict[str, Entry]:
        """The commands and skills that can be called by name."""
        return {
            name: entry
            for name, entry in snapshot.catalog.invocable(snapshot.today).items()
            if entry.owner_may_invoke and not self.outranks(entry)
        }

    def outranks(self, entry: Entry) -> bool:
        """Whether the entry's name runs a verb, as it does when the entry is that verb's prompt."""
        name = fold(entry.name)
        return name in self.reserved or (name in self.actions and entry.scope == "packaged")

    def typed(self, snapshot: Snapshot, name: str) -> type[Action] | None:
        """The action that a typed verb runs. None if there is none, or a command has the name."""
        if name in self.actions and name not in self.reserved:
            with suppress(CostaError):  # The action meets the broken root too, and says so.
                if name in self.owners_commands(snapshot):
                    return None
        return self.actions.get(name)

    def unknown(self, name: str, commands: Iterable[str]) -> UsageError:
        near = get_close_matches(name, [*(action.name for action in self.listed), *commands], n=1)
        otherwise = "`help` lists them. To chat, write in the DM or use `costa ask`."
        hint = f"Did you mean `{near[0]}`?" if near else otherwise
        return UsageError(f"There is no verb `{name}`. {hint}")
