"""The tool that searches the archive."""

import time
from datetime import date

from pydantic import Field

from costa_bot.assembly.parts import Tag, fence
from costa_bot.root import layout
from costa_bot.search.hits import Hit
from costa_bot.search.index import SearchIndex
from costa_bot.tools.tool import Tool
from costa_bot.tools.workspace import Workspace

PATIENCE_SECONDS = 30
"""How long a turn waits for the first build before it goes on without search."""


class Search(Tool):
    """Find the best passages in all files, by keywords."""

    name = "search"
    query: str
    person: str | None = None
    path: str | None = Field(None, description="A folder, file or glob.")
    since: date | None = None
    until: date | None = None
    limit: int = Field(6, ge=1, le=20)

    def step(self) -> str:
        return f"Searching for {self.query}"

    def run(self, workspace: Workspace) -> str:
        workspace.browsed = True
        deadline = time.monotonic() + PATIENCE_SECONDS
        hits = SearchIndex(workspace.state_folder).search(
            workspace.view,
            self.query,
            limit=self.limit,
            person=self.person or "",
            path=self.path or "",
            since=self.since,
            until=self.until,
            pending=workspace.overlay.pending,
            should_stop=lambda: time.monotonic() > deadline,
        )
        if not hits:
            return "Nothing matches. Try other words, or fewer filters."
        for path in dict.fromkeys(hit.path for hit in hits):
            workspace.saw(path)
            workspace.guidance.touch(path)
        return "\n\n".join(_quoted(hit, workspace) for hit in hits)


def _quoted(hit: Hit, workspace: Workspace) -> str:
    # Only a passage of an entry, so never `knowledge`, which the model would obey.
    tag: Tag = "data" if layout.is_under(hit.path, layout.SAVED) else "file"
    return fence(
        tag,
        hit.text,
        path=hit.path,
        date=hit.day.isoformat(),
        lines=f"{hit.start_line}-{hit.end_line}",
        not_current=workspace.catalog.why_not_current(hit.path, workspace.now.date()),
    )
