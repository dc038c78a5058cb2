"""`Receipt`: what a run's model was shown. "Agents used" is computed from it."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from costa_bot.agents.catalog import Catalog
from costa_bot.agents.entry import Entry
from costa_bot.agents.selection import Choice, Shown
from costa_bot.assembly.prompt import Prompt
from costa_bot.engine.outcome import Button
from costa_bot.loop.model import Call, Json
from costa_bot.tools.workspace import Workspace


@dataclass(frozen=True)
class EntryLine:
    """How one catalog entry was shown to the model, and why."""

    id: str
    delivery: str
    shown: Shown
    score: float | None
    bytes: int
    reason: str

    @classmethod
    def of(cls, choice: Choice) -> "EntryLine":
        entry = choice.entry
        score = None if choice.score is None else round(choice.score, 3)
        return cls(entry.id, entry.delivery, choice.shown, score, entry.size, choice.reason)

    def given(self, reason: str) -> "EntryLine":
        return replace(self, shown="body", reason=reason)


@dataclass
class Receipt:
    """The entries and files of a run. It grows, since a run may give the model several jobs."""

    entries: list[EntryLine] = field(default_factory=list)
    given: list[str] = field(default_factory=list)
    """Files whose words were in the prompt."""
    read: list[str] = field(default_factory=list)
    """Files whose words came from a tool."""
    agents: list[str] = field(default_factory=list)

    @property
    def sources(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*self.given, *self.read]))

    def add(self, prompt: Prompt, command: Entry | None, workspace: Workspace) -> None:
        """Takes in one job's prompt, and what its tools went on to show."""
        lines = {choice.entry.id: EntryLine.of(choice) for choice in prompt.selection.choices}
        # What an earlier job of this run was given stays given.
        lines |= {line.id: line for line in self.entries if line.shown == "body"}
        if command:
            lines[command.id] = lines[command.id].given("invoked")
        arrived = [entry.id for entry in workspace.guidance.delivered]
        for id in arrived:
            lines[id] = lines[id].given("came with a tool result")
        own_command = [command.id] if command and command.scope != "packaged" else []
        self.entries = list(lines.values())
        self.given = list(dict.fromkeys([*self.given, *prompt.sources, *own_command]))
        self.read = list(dict.fromkeys([*self.read, *workspace.sources, *arrived]))
        # A passage that a search happened on is no sign that its agent was used.
        used = _agents(workspace.catalog, (*prompt.sources, *workspace.opened, *arrived))
        self.agents = [a.name for a in workspace.catalog.agents if a.name in (*self.agents, *used)]


def transcript(call: Call) -> Iterator[tuple[str, str]]:
    """The exact text of a call, in titled pieces. The model's thinking is not kept."""
    if call.tools:
        yield "tools", json.dumps(call.tools, ensure_ascii=False)
    for part in filter(None, call.system):
        yield "system", part
    for message in call.messages:
        for block in message["content"]:
            if text := _text(block):
                yield f"{message['role']}: {block['type']}", text


def _agents(catalog: Catalog, sources: tuple[str, ...]) -> list[str]:
    # An agent's index.md is in every prompt, and a file that is not filled in tells nothing.
    empty = {entry.id for entry in catalog.entries if entry.is_unfilled}
    files = [p for p in sources if not p.casefold().endswith("/index.md") and p not in empty]
    return [agent.name for agent in catalog.agents if any(map(agent.holds, files))]


def _text(block: Json) -> str:
    match block:
        case {"type": "text", "text": str(text)} | {"type": "tool_result", "content": str(text)}:
            return text
        case {"type": "tool_use", "name": name, "input": arguments}:
            return f"{name} {json.dumps(arguments, ensure_ascii=False)}"
        case {"type": "image", "source": {"media_type": kind}}:
            return f"({kind}, not kept)"
    return ""


def agents_line(agents: Sequence[str]) -> str:
    return f"Agents used: {', '.join(agents) or 'none'}"


def why_button(run: str) -> Button:
    return Button("Why", "why", run, {"full": ""}, once=False, popup=True)
