"""Looking through the catalog: `agents`, `list` and `show`."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any, get_args

from costa_bot.agents.entry import DELIVERIES, Entry, Scope
from costa_bot.agents.index import time_frame
from costa_bot.agents.knowledge_agents import Agent
from costa_bot.agents.loader import file_of
from costa_bot.assistant.outcome import Attachment, Outcome
from costa_bot.assistant.run import Run
from costa_bot.assistant.verbs.verb import Args
from costa_bot.errors import UsageError
from costa_bot.root.layout import Role
from costa_bot.root.text import count, decode, fenced, fold, literal, one_line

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


def list_agents(run: Run, agents: Sequence[Agent]) -> Outcome:
    lists, data, shown = [], [], []
    for agent in agents:
        files = run.catalog.files_of(agent)
        when = agent.when_to_use and f"Use when: {agent.when_to_use}"
        about = literal(" ".join(filter(None, (agent.description, when))))
        heading = f"**{literal(agent.name)}** {about}".strip()
        lists.append("\n".join([heading, *(_line(run, entry) for entry in files)]))
        data.append({**asdict(agent), "files": [entry.id for entry in files]})
        shown += files
    text = "\n\n".join(lists) or "There are no knowledge agents. `agents new NAME` makes one."
    return run.outcome(text, data=data, sources=_sources(shown))


def list_entries(run: Run, args: Args) -> Outcome:
    entries = _of_kind(run, args.text) if args.text else run.catalog.entries
    lists, shown = [], []
    for role, title in _TITLES.items():
        group = [entry for entry in entries if entry.role == role]
        some = group if args.text else group[:LISTED]
        lines = [_line(run, entry) for entry in some]
        if left := len(group) - len(some):
            lines.append(f"- and {left:,} more: `list {title.lower()}`")
        if lines:
            lists.append("\n".join([f"**{title}**", *lines]))
        shown += some
    if problems := run.catalog.problems:
        lists.append(f"{count(len(problems), 'problem')} in the files: see `doctor`.")
    text = "\n\n".join(lists if entries else ["There is nothing of that kind yet.", *lists])
    return run.outcome(text, data=[_data(run, entry) for entry in entries], sources=_sources(shown))


def show(run: Run, args: Args) -> Outcome:
    catalog = run.catalog
    if not catalog.matching(args.text) and (agent := catalog.agent_named(args.text)):
        return list_agents(run, [agent])
    entry = catalog.find(args.text)
    text = decode(file_of(run.root, entry), entry.id)
    fits = len(text) <= SHOWN_CHARS
    heading = f"`{entry.id}` ({_standing(run, entry)}), {count(entry.size, 'byte')}"
    return run.outcome(
        f"{heading}\n\n{fenced(text, 'markdown')}" if fits else heading,
        data={**_data(run, entry), "text": text},
        attachments=() if fits else (Attachment(f"{entry.name}.md", text),),
        sources=_sources([entry]),
    )


def _of_kind(run: Run, typed: str) -> list[Entry]:
    """By role, `kind`, delivery or scope, in the singular or the plural."""
    word, entries = fold(typed).removesuffix("s"), run.catalog.entries
    found = [
        entry
        for entry in entries
        for labels in [(entry.role, entry.kind, entry.delivery, entry.scope)]
        if any(fold(label).removesuffix("s") == word for label in labels)
    ]
    known = (*_TITLES, *_KINDS, *DELIVERIES, *get_args(Scope))
    if not found and word not in (label.removesuffix("s") for label in known):
        raise UsageError(f"There is no kind {literal(typed)}. Use one of {', '.join(known)}.")
    return found


def _line(run: Run, entry: Entry) -> str:
    summary = literal(one_line(entry.summary, 120))
    return f"- `{entry.id}` ({_standing(run, entry)}) {summary}".strip()


def _standing(run: Run, entry: Entry) -> str:
    facts = (
        entry.kind if entry.kind != entry.role else "",
        f"{time_frame(entry)}, no longer current" if entry.role == "history" else "",
        f"{entry.priority} priority" if entry.priority != "normal" else "",
        run.catalog.why_inactive(entry, run.today) or entry.delivery,
    )
    return literal(", ".join(filter(None, facts)))


def _data(run: Run, entry: Entry) -> dict[str, Any]:
    keys = ("id", "name", "role", "kind", "scope", "delivery", "priority", "summary")
    inactive = run.catalog.why_inactive(entry, run.today) or None
    return {**{key: getattr(entry, key) for key in keys}, "bytes": entry.size, "inactive": inactive}


def _sources(entries: Sequence[Entry]) -> tuple[str, ...]:
    return tuple(entry.id for entry in entries if entry.scope != "packaged")
