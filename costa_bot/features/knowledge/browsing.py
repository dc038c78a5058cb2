"""Looking through the catalog: `agents`, `list` and `show`."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any, get_args

from costa_bot.agents.entry import DELIVERIES, Entry, Scope
from costa_bot.agents.index import time_frame
from costa_bot.agents.knowledge_agents import Agent
from costa_bot.agents.loader import file_of
from costa_bot.engine.action import Action, Result
from costa_bot.engine.arguments import free_text
from costa_bot.engine.outcome import Attachment, Card
from costa_bot.engine.registry import Panel
from costa_bot.engine.snapshot import Snapshot
from costa_bot.engine.transaction import Transaction
from costa_bot.errors import UsageError
from costa_bot.root.layout import Role
from costa_bot.root.markdown import as_code, fenced, literal
from costa_bot.root.text import count, decode, fold, one_line

LISTED = 25
"""Of each role, when no kind is asked for."""
SHOWN_CHARS = 8_000

_TITLES: dict[Role, str] = {
    "instructions": "Instructions",
    "rule": "Rules",
    "note": "Notes",
    "agent": "Agents",
    "map": "Maps",
    "reference": "References",
    "history": "History",
    "skill": "Skills",
    "command": "Commands",
}
_KINDS = ("decision", "constraint", "architecture", "domain", "runbook")


def list_agents(snapshot: Snapshot, agents: Sequence[Agent]) -> Result:
    lists, data = [], []
    for agent in agents:
        files = snapshot.catalog.files_of(agent)
        when = agent.when_to_use and f"Use when: {agent.when_to_use}"
        about = literal(" ".join(filter(None, (agent.description, when))))
        heading = f"**{literal(agent.name)}** {about}".strip()
        lists.append("\n".join([heading, *(_line(snapshot, entry) for entry in files)]))
        data.append({**asdict(agent), "files": [entry.id for entry in files]})
    text = "\n\n".join(lists) or "There are no knowledge agents. `agents new NAME` makes one."
    return Result(text, data=data)


class ListEntries(Action, name="list"):
    """What steers the model, or one kind of it."""

    effect = "read"
    group = "Knowledge"
    hint = "Your rules and records."
    text: str = free_text("[KIND]")

    def run(self, work: Transaction) -> Result:
        entries = _of_kind(work, self.text) if self.text else work.catalog.entries
        lists = []
        for role, title in _TITLES.items():
            group = [entry for entry in entries if entry.role == role]
            some = group if self.text else group[:LISTED]
            lines = [_line(work, entry) for entry in some]
            if left := len(group) - len(some):
                lines.append(f"- and {left:,} more: `list {title.lower()}`")
            if lines:
                lists.append("\n".join([f"**{title}**", *lines]))
        if problems := work.catalog.problems:
            lists.append(f"{count(len(problems), 'problem')} in the files: see `doctor`.")
        text = "\n\n".join(lists if entries else ["There is nothing of that kind yet.", *lists])
        return Result(text, data=[_data(work, entry) for entry in entries])


class Show(Action):
    """One entry, as it is in its file."""

    effect = "read"
    group = "Knowledge"
    hint = "One of them."
    text: str = free_text("ID")

    def run(self, work: Transaction) -> Result:
        catalog = work.catalog
        if not catalog.matching(self.text) and (agent := catalog.agent_named(self.text)):
            return list_agents(work, [agent])
        entry = catalog.find(self.text)
        text = decode(file_of(work.root, entry), entry.id)
        fits = len(text) <= SHOWN_CHARS
        heading = f"{as_code(entry.id)} ({_status(work, entry)}), {count(entry.size, 'byte')}"
        return Result(
            f"{heading}\n\n{fenced(text, 'markdown')}" if fits else heading,
            data={**_data(work, entry), "text": text},
            attachments=() if fits else (Attachment(f"{entry.name}.md", text),),
        )


def _of_kind(snapshot: Snapshot, typed: str) -> list[Entry]:
    """By role, `kind`, delivery or scope, in the singular or the plural."""
    word, entries = fold(typed).removesuffix("s"), snapshot.catalog.entries
    found = [
        entry
        for entry in entries
        for labels in [(entry.role, entry.kind, entry.delivery, entry.scope)]
        if any(fold(label).removesuffix("s") == word for label in labels)
    ]
    known = (*_TITLES, *_KINDS, *DELIVERIES, *get_args(Scope))
    if not found and word not in (label.removesuffix("s") for label in known):
        raise UsageError(f"There is no kind {typed}. Use one of {', '.join(known)}.")
    return found


def _line(snapshot: Snapshot, entry: Entry) -> str:
    summary = literal(one_line(entry.summary, 120))
    return f"- {as_code(entry.id)} ({_status(snapshot, entry)}) {summary}".strip()


def _status(snapshot: Snapshot, entry: Entry) -> str:
    if entry.scope != "packaged":
        snapshot.view.uses(entry.id)
    facts = (
        entry.kind if entry.kind != entry.role else "",
        f"{time_frame(entry)}, no longer current" if entry.role == "history" else "",
        f"{entry.priority} priority" if entry.priority != "normal" else "",
        snapshot.catalog.why_inactive(entry, snapshot.today) or entry.delivery,
    )
    return literal(one_line(", ".join(filter(None, facts)), 1_000))


def _data(snapshot: Snapshot, entry: Entry) -> dict[str, Any]:
    keys = ("id", "name", "role", "kind", "scope", "delivery", "priority", "summary")
    inactive = snapshot.catalog.why_inactive(entry, snapshot.today) or None
    return {**{key: getattr(entry, key) for key in keys}, "bytes": entry.size, "inactive": inactive}


def _agents(snapshot: Snapshot) -> list[Card]:
    catalog = snapshot.catalog
    named = (
        f"{literal(a.name)} ({count(len(catalog.files_of(a)), 'file')})" for a in catalog.agents
    )
    return [Card(one_line(", ".join(named), 500) or "None yet.")]


PANEL = Panel("Agents", _agents, most=1, verb="agents", place=90)
