"""Which tools a run gets, and running one step's calls."""

from collections.abc import Sequence

from pydantic import ValidationError

from costa_bot.agents.selection import Access, Selection
from costa_bot.assembly.prompt import Plan
from costa_bot.errors import CostaError
from costa_bot.events import OnEvent, Step
from costa_bot.loop.model import Json
from costa_bot.root.text import one_line
from costa_bot.tools.actions import ChangeTask, Remember, RunAction, Search
from costa_bot.tools.reading import ListFiles, ReadFile
from costa_bot.tools.skills import LoadSkill
from costa_bot.tools.tool import Tool, definition
from costa_bot.tools.workspace import Workspace
from costa_bot.tools.writing import AppendFile, DeleteFile, EditFile, WriteDraft, WriteFile

MAX_CALLS = 100
MAX_RESULT_CHARS = 400_000
"""Of one turn's results together, so that the model keeps room to answer."""

_Tools = tuple[type[Tool], ...]
_READ: _Tools = (ReadFile, ListFiles, Search, LoadSkill, RunAction)
_WRITE: _Tools = (WriteFile, EditFile, AppendFile, DeleteFile, ChangeTask, Remember)
TOOLS: dict[Access, _Tools] = {
    "none": (),
    "read": _READ,
    "draft": (*_READ, WriteDraft),
    "all": (*_READ, WriteDraft, *_WRITE),
}


def tools_for(plan: Plan, selection: Selection) -> _Tools:
    """A run is told of no tool that it has no use for."""
    has_skills = any(entry.role == "skill" for entry in selection.entries("index"))
    wanted: dict[type[Tool], bool] = {LoadSkill: has_skills, RunAction: plan.with_actions}
    return tuple(tool for tool in TOOLS[plan.access] if wanted.get(tool, True))


class Toolbox:
    def __init__(self, tools: _Tools, workspace: Workspace, emit: OnEvent) -> None:
        self._tools = {tool.name: tool for tool in tools}
        self._workspace = workspace
        self._emit = emit
        self._calls = 0
        self._chars = 0

    @property
    def definitions(self) -> tuple[Json, ...]:
        listed = {**definition(RunAction)}
        listed["description"] += f"\n{self._workspace.actions.listing()}"
        return tuple(listed if t is RunAction else definition(t) for t in self._tools.values())

    async def run(self, calls: Sequence[Json]) -> list[Json] | None:
        """One step's results. None ends the turn: it only started runs, which are its answer."""
        workspace = self._workspace
        started = workspace.runs_started
        results = [await self._result(call) for call in calls]
        workspace.end_step()
        each_started_a_run = workspace.runs_started - started == len(calls)
        return None if each_started_a_run and not workspace.overlay.pending else results

    async def _result(self, call: Json) -> Json:
        """A tool's failure is a result."""
        try:
            text, failed = await self._call(call), False
        except CostaError as error:
            text, failed = str(error), True
        except OSError as error:
            text, failed = f"The file system refused: {error.strerror}.", True
        content = "\n\n".join(filter(None, (text, self._workspace.guidance.take())))
        self._chars += len(content)
        return {
            "type": "tool_result",
            "tool_use_id": call["id"],
            "content": content,
            "is_error": failed,
        }

    async def _call(self, call: Json) -> str:
        self._calls += 1
        if self._calls > MAX_CALLS:
            raise CostaError(f"A turn may make {MAX_CALLS} tool calls. Answer with what you have.")
        if self._chars > MAX_RESULT_CHARS:
            raise CostaError("This turn has read all that it can hold. Answer with what you have.")
        if call["name"] not in self._tools:
            raise CostaError(f"There is no tool {call['name']} in this run.")
        try:
            tool = self._tools[call["name"]].model_validate(call["input"])
        except ValidationError as error:
            faults = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors())
            raise CostaError(f"Bad arguments. {'; '.join(faults)}.") from None
        self._emit(Step(one_line(tool.step(), 120)))
        return await tool.run(self._workspace)
