"""The tool that proposes a short record."""

from datetime import date

from costa_bot.agents.records import Record, RecordKind
from costa_bot.tools.tool import Tool
from costa_bot.tools.workspace import Workspace


class Remember(Tool):
    """Propose a lasting record when asked to remember something. An instruction is always on."""

    name = "remember"
    text: str
    kind: RecordKind = "note"
    expires: date | None = None

    def step(self) -> str:
        return "Proposing something to remember"

    def run(self, workspace: Workspace) -> str:
        record, today = Record(self.text, self.kind, expires=self.expires), workspace.now.date()
        text = record.as_file(today)
        if twin := record.twin_in(workspace.catalog, today):
            return f"{twin.id} says that already. To change its kind or expiry, edit it."
        path = workspace.writable(record.free_path(workspace.overlay))
        workspace.write(path, text)
        return f"Proposed as {path}. It is remembered only if the owner approves."
