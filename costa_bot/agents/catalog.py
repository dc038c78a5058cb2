"""`Catalog`: the loaded entries, and how a name leads to them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from difflib import get_close_matches
from functools import cached_property
from pathlib import PurePosixPath
from typing import get_args

from costa_bot.agents.entry import Entry, Problem, Scope
from costa_bot.agents.knowledge_agents import Agent
from costa_bot.errors import WhichError
from costa_bot.root.text import fold

MAX_DEPTH = 3

_NEAREST_FIRST = get_args(Scope)
_WIKILINK = re.compile(r"\[\[([^\[\]|#]+)(?:[|#][^\[\]]*)?\]\]")


@dataclass(frozen=True)
class Catalog:
    entries: tuple[Entry, ...]
    agents: tuple[Agent, ...]
    problems: tuple[Problem, ...]
    disabled: tuple[str, ...]
    """Ids or names switched off in costa.toml."""
    trusted: bool

    def why_inactive(self, entry: Entry, today: date) -> str:
        """Why the entry is not in force, in words for the owner. Empty if it is."""
        if fault := self._own_fault(entry, today):
            return fault
        for rival in self._named[fold(entry.name)]:
            if rival.scope == entry.scope:
                break
            if rival.role == entry.role != "map" and not self._own_fault(rival, today):
                return f"overridden by {rival.id}"
        return ""

    def why_not_current(self, path: str, today: date) -> str:
        """`why_inactive` for any file. Empty for one that is no entry."""
        entries = (entry for entry in self.entries if entry.id == path)
        return next((self.why_inactive(entry, today) for entry in entries), "")

    def is_switched_off(self, entry: Entry) -> bool:
        return not entry.enabled or entry.id in self._disabled_ids

    def meant_by(self, name: str) -> list[Entry]:
        """The entries with this name in every scope, the nearest first. An id means only one."""
        name = _unlinked(name)
        found = self._named.get(folded := fold(name), [])
        exact = [entry for entry in found if entry.id == name]
        return exact or [entry for entry in found if fold(entry.id) == folded] or found

    def matching(self, name: str) -> list[Entry]:
        """By id, name, file name or stem, from the nearest scope that has any."""
        found = self.meant_by(name)
        return [entry for entry in found if entry.scope == found[0].scope]

    def find(self, name: str) -> Entry:
        found = self.matching(name)
        if len(found) == 1:
            return found[0]
        if found:
            ids = [entry.id for entry in found]
            raise WhichError(f"{name} could be {' or '.join(ids)}. Give its path.", name, ids)
        near = get_close_matches(name, sorted({entry.name for entry in self.entries}))
        hint = f"Did you mean {' or '.join(near)}?" if near else "`list` shows what there is."
        raise WhichError(f"There is no entry called {name}. {hint}", name, near)

    def invocable(self, today: date) -> dict[str, Entry]:
        """Commands and skills in force, by folded name. The nearer scope wins, then a command."""
        usable = [
            entry
            for entry in self.entries
            if entry.role in ("command", "skill") and not self.why_inactive(entry, today)
        ]
        usable.sort(key=lambda entry: (_NEAREST_FIRST.index(entry.scope), entry.role), reverse=True)
        return {fold(entry.name): entry for entry in usable}

    def agent_of(self, path: str) -> Agent | None:
        return next((agent for agent in self.agents if agent.holds(path)), None)

    def agent_named(self, name: str) -> Agent | None:
        folded = fold(_unlinked(name)).strip("/")
        for agent in self.agents:
            if folded in map(fold, (agent.name, agent.folder, PurePosixPath(agent.folder).name)):
                return agent
        return None

    def files_of(self, agent: Agent) -> list[Entry]:
        return [entry for entry in self.entries if agent.holds(entry.id)]

    def follow_needs(self, entry: Entry) -> tuple[list[Entry], list[Problem]]:
        """All that an entry pre-loads, to `MAX_DEPTH`. An agent's name stands for its files."""
        found: dict[str, Entry] = {}
        problems: list[Problem] = []
        chains: list[tuple[Entry, ...]] = [(entry,)]
        for chain in chains:
            last = chain[-1]
            for name in last.needs:
                agent = self.agent_named(name)
                targets = self.files_of(agent) if agent else self.matching(name)
                # A packaged command asks for agents that the owner may not have.
                if not targets and last.scope != "packaged":
                    fault = f"It needs {name}, which is no entry or agent. Fix `needs`."
                    problems.append(Problem(last.id, fault))
                for target in targets:
                    if target in chain:
                        loop = " → ".join(each.name for each in (*chain, target))
                        fault = f"Its needs form a cycle: {loop}. Take one of them out."
                        problems.append(Problem(last.id, fault))
                    elif target.id in found:
                        continue
                    elif len(chain) > MAX_DEPTH:
                        fault = f"{name} is not loaded: needs stop at depth {MAX_DEPTH}. "
                        problems.append(
                            Problem(entry.id, fault + "Name it in this file's `needs`.")
                        )
                    else:
                        found[target.id] = target
                        chains.append((*chain, target))
        return list(found.values()), problems

    def _own_fault(self, entry: Entry, today: date) -> str:
        # It is the root's costa.toml that switches the personal scope on.
        if not self.trusted and entry.scope != "packaged":
            return "the root is not trusted"
        if not entry.enabled:
            return "disabled"
        if self.trusted and entry.id in self._disabled_ids:
            return "disabled in costa.toml"
        if entry.expires and entry.expires < today:
            return f"expired on {entry.expires}"
        return f"superseded by {entry.superseded_by}" if entry.superseded_by else ""

    @cached_property
    def _disabled_ids(self) -> set[str]:
        return {entry.id for name in self.disabled for entry in self.meant_by(name)}

    @cached_property
    def _named(self) -> dict[str, list[Entry]]:
        named: dict[str, list[Entry]] = {}
        for entry in sorted(self.entries, key=lambda entry: _NEAREST_FIRST.index(entry.scope)):
            for name in _names(entry):
                named.setdefault(name, []).append(entry)
        return named


def _unlinked(name: str) -> str:
    """Obsidian writes a property that points at a note as `[[note]]`."""
    link = _WIKILINK.fullmatch(name.strip())
    return (link[1] if link else name).strip()


def _names(entry: Entry) -> Iterable[str]:
    file = entry.id.rpartition("/")[2]
    stem = file.rpartition(".")[0] or file
    # The last two are such as "profile/career.md" and "profile/career".
    short = "/".join(entry.id.split("/")[-2:])
    names = (entry.id, entry.name, file, stem, short, short.removesuffix(file) + stem)
    return set(map(fold, names))
