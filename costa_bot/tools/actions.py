"""Actions as tools: `run` for any of them, and three that have a shape of their own."""

from datetime import date
from typing import Any, Literal

from pydantic import Field, field_validator

from costa_bot.agents.records import RecordKind
from costa_bot.errors import CostaError
from costa_bot.notes.checkboxes import Promise
from costa_bot.tools.tool import Tool
from costa_bot.tools.workspace import Workspace


class RunAction(Tool):
    """Run a COSTA verb. `text` is its capitalised argument. Each of its `options`, in brackets,
    is true or a string. A date is YYYY-MM-DD or the owner's words.
    """

    name = "run"
    verb: str
    text: str = ""
    options: dict[str, Any] = Field(default_factory=dict)

    def step(self) -> str:
        return f"Running {self.verb} {self.text}"

    async def run(self, workspace: Workspace) -> str:
        workspace.ran = True
        return await workspace.actions.call_or_explain(
            workspace, self.verb, self.text, self.options
        )


class Search(Tool):
    """Find passages in all files by keywords. Give 2-4 phrasings, with synonyms, split by |."""

    name = "search"
    query: str
    person: str | None = None
    path: str | None = Field(None, description="A folder, file or glob.")
    since: date | None = None
    until: date | None = None
    limit: int | None = Field(None, ge=1, le=20)

    @field_validator("query", mode="before")
    @classmethod
    def _as_one_text(cls, given: object) -> object:
        """Asked for several phrasings, some models send a list."""
        return " | ".join(map(str, given)) if isinstance(given, list) else given

    def step(self) -> str:
        return f"Searching for {self.query}"

    async def run(self, workspace: Workspace) -> str:
        options = self.model_dump(exclude={"query"}) | {"known": workspace.prompt}
        return await workspace.actions.call(workspace, "search", self.query, options)


class ChangeTask(Tool):
    """Add, close or snooze (move) one task, promise or reminder; prefer it to editing a file. To
    close or snooze, `text` is words from it.
    """

    name = "task"
    action: Literal["add", "done", "snooze"]
    text: str
    due: str = Field("", description='As the owner said it ("Friday 3pm"), or YYYY-MM-DD')
    person: str = ""
    promise: Promise | None = Field(None, description="The owner owes, awaits or will raise it")
    source: str = Field("", description="The file or link it came from")

    def step(self) -> str:
        doing = {"add": "Adding", "done": "Closing", "snooze": "Snoozing"}[self.action]
        return f"{doing} “{self.text}”"

    async def run(self, workspace: Workspace) -> str:
        verb, options = str(self.action), {"person": self.person}
        if self.action == "add":
            if self.promise and not self.person:
                raise CostaError("A promise needs `person`.")
            verb = self.promise or "todo"
            options |= {"due": self.due, "source": self.source}
        elif self.action == "snooze":
            options |= {"until": self.due}
        return await workspace.actions.call(workspace, verb, self.text, options)


class Remember(Tool):
    """Propose a lasting record when asked to remember something. An instruction is always on."""

    name = "remember"
    text: str
    kind: RecordKind | None = None
    expires: date | None = None

    def step(self) -> str:
        return "Proposing something to remember"

    async def run(self, workspace: Workspace) -> str:
        options = self.model_dump(exclude={"text"})
        return await workspace.actions.call(workspace, "remember", self.text, options)
