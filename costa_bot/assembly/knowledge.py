"""The stable half of the system prompt: safety, always-on entries, the index, pre-loaded files."""

from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from costa_bot.agents.catalog import Catalog
from costa_bot.agents.entry import Entry
from costa_bot.agents.index import index_line, time_frame
from costa_bot.agents.selection import Access, Selection
from costa_bot.assembly.parts import Part, capped, fence, inert, joined
from costa_bot.root import layout
from costa_bot.root.view import View

RESOURCES_CHARS = 2_000

_HEADINGS = {
    "skill": "Skills (load one with the skill tool when it fits)",
    "rule": "Rules not yet active (read one if it fits)",
    "instructions": "Folder instructions (they arrive when you touch the folder)",
    "history": "History (no longer current: never present it as today's state)",
}


@cache
def packaged_prompt(name: str) -> str:
    return (Path(__file__).parent.parent / "prompts" / f"{name}.md").read_text("utf-8").strip()


def knowledge_part(catalog: Catalog, selection: Selection, access: Access) -> Part:
    preloaded = entries_part(selection.entries("preloaded"))
    return joined(
        [
            Part(packaged_prompt("safety")),
            Part(packaged_prompt("tools") if access != "none" else ""),
            Part(packaged_prompt("chat") if access == "all" else ""),
            entries_part(selection.entries("always")),
            Part(inert("\n\n".join(_index(catalog, selection)))),
            Part("# Already here, do not read again" if preloaded.text else ""),
            preloaded,
        ]
    )


def entries_part(entries: Iterable[Entry]) -> Part:
    return joined(
        Part(entry.body)
        if entry.scope == "packaged"
        else Part(fence("knowledge", entry.body, path=entry.id, **_labels(entry)), (entry.id,))
        for entry in entries
    )


def resources_part(view: View, entry: Entry) -> Part:
    """The other files in a skill's folder, by paths that `read_file` takes."""
    folder, _, file = entry.id.rpartition("/")
    if entry.role != "skill" or file.casefold() != "skill.md":
        return Part("")
    paths = sorted(path for path in view.root.walk(folder) if path != entry.id and view.shows(path))
    listed = capped(paths, RESOURCES_CHARS, f"list_files {folder}", "file")
    return Part(inert(f"Resources of {entry.name} (read on demand):\n{listed}") if paths else "")


def _labels(entry: Entry) -> dict[str, str]:
    if entry.role == "history":
        return {"about": f"{time_frame(entry)}; no longer current"}
    # With the date, the model can tell which of two records that disagree is the later.
    return {"kind": entry.kind, "saved": entry.page.text("created")} if entry.role == "note" else {}


def _index(catalog: Catalog, selection: Selection) -> Iterator[str]:
    listed = sorted(selection.entries("index"), key=lambda entry: entry.id.casefold())
    of_agents: dict[str, list[str]] = {}
    others: dict[str, list[str]] = {}
    for entry in listed:
        if agent := catalog.agent_of(entry.id):
            of_agents.setdefault(agent.folder, []).append(index_line(entry))
        else:
            heading = _HEADINGS.get(entry.role, "References (read on demand)")
            others.setdefault(heading, []).append(index_line(entry))
    if of_agents:
        yield "# Knowledge agents (read on demand)"
    for agent in catalog.agents:
        if lines := of_agents.get(agent.folder):
            when = f"Use when: {agent.when_to_use}" if agent.when_to_use else ""
            about = " ".join(filter(None, (agent.description, when)))
            yield "\n".join(filter(None, (f"## {agent.name}", about, *lines)))
    for heading, lines in others.items():
        yield "\n".join((f"# {heading}", *lines))
    if left := selection.unlisted:
        yield f"[{left} more entries not shown: list_files {layout.CATALOG} or {layout.AGENTS}]"
