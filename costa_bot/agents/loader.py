"""The one loader. It reads the files afresh, and a bad one is a `Problem`, never an exception."""

import os
import stat
from collections.abc import Iterator, Mapping
from functools import lru_cache
from pathlib import Path

from costa_bot.agents.catalog import Catalog
from costa_bot.agents.entry import Entry, Problem, Scope, parse_entry
from costa_bot.agents.knowledge_agents import load_agents
from costa_bot.errors import CostaError
from costa_bot.root import front_matter, layout
from costa_bot.root.folder import Root
from costa_bot.root.text import decode
from costa_bot.root.view import View

MAX_ENTRY_BYTES = 256 * 1024
PACKAGED = "builtin"

_PACKAGED_FOLDER = Path(__file__).parent.parent / PACKAGED
# Keyed by the text itself, so it cannot go stale.
_parse = lru_cache(maxsize=4096)(parse_entry)


def load_catalog(
    view: View, trusted: bool, pending: Mapping[str, bytes | None] | None = None
) -> Catalog:
    """Every entry that the view shows. With `pending` contents, as after that change."""
    pending = pending or {}
    entries: list[Entry] = []
    problems: list[Problem] = []
    loaded = []
    for path in sorted({*_candidates(view), *filter(layout.steers, pending)}, key=str.casefold):
        place = layout.place_of(path.removeprefix("~/"))
        if place is None:
            # Not an entry, but an agent.json alone makes an agent.
            if layout.is_under(path, layout.AGENTS) and view.shows(path):
                loaded.append(path)
            continue
        try:
            text = _read(view, path, pending)
        except CostaError as error:
            problems.append(Problem(path, str(error)))
            continue
        if text is None:
            continue
        loaded.append(path)
        scope: Scope = "personal" if path.startswith("~/") else "root"
        entry, faults = _parse(path, scope, place, text)
        entries.append(entry)
        problems += faults
    agents, faults = load_agents(view, loaded)
    return Catalog(
        (*_packaged(), *entries),
        tuple(agents),
        (*problems, *faults),
        view.root.config.disabled,
        trusted,
    )


def file_of(root: Root, entry: Entry) -> bytes:
    """The entry as it is stored, front matter included."""
    if entry.scope == "packaged":
        return (_PACKAGED_FOLDER.parent / entry.id).read_bytes()
    return root.read_bytes(entry.id) or b""


def _candidates(view: View) -> Iterator[str]:
    root = view.root
    for paths in root.digest_names("", _steering):
        yield from paths
    if root.config.personal_agents:
        yield from root.walk(layout.PERSONAL)


def _steering(paths: list[str]) -> list[str]:
    # Cheap tests first, as a new process sees every note in the archive here: a file at the top,
    # one that may be in .agents/ or context/, or a folder's own AGENTS.md.
    likely = (p for p in paths if "/" not in p or p[0] in ".cC" or p[-9:].lower() == "agents.md")
    return [path for path in likely if layout.is_under(path, layout.CATALOG) or layout.steers(path)]


def _read(view: View, path: str, pending: Mapping[str, bytes | None]) -> str | None:
    """None for a file that is gone or private."""
    if path in pending:
        data = pending[path]
    elif view.reach(path) and (plain := _read_plain(view.root, path)) is not None:
        data = plain
    else:
        real = view.root.resolve(path)
        if real is None or not view.reach(real):
            return None
        if real != path and not layout.steers_in_any_scope(real):
            raise CostaError(
                f"It links to {real}, which the model may edit without review. Copy the file."
            )
        data = view.root.read_bytes(path)
    if data is None or front_matter.marks_private(text := decode(data, path)):
        return None
    if len(data) > MAX_ENTRY_BYTES:
        raise CostaError(f"It is over {MAX_ENTRY_BYTES >> 10} KiB and is skipped. Split it.")
    return text


def _read_plain(root: Root, path: str) -> bytes | None:
    """The usual entry, in a fraction of `Root`'s time. None for a link or anything else odd.

    The walk enters no linked folder, so a file that is no link is where its path says.
    """
    if path.startswith("~/"):
        return None
    file = f"{root.path}/{path}"
    try:
        status = os.lstat(file)
        if not stat.S_ISREG(status.st_mode) or status.st_size > MAX_ENTRY_BYTES:
            return None
        with open(file, "rb", buffering=0) as stream:  # noqa: PTH123
            return stream.read()
    except OSError:
        return None


@lru_cache(maxsize=1)
def _packaged() -> tuple[Entry, ...]:
    entries = []
    for file in sorted(_PACKAGED_FOLDER.rglob("*.md")):
        name = file.relative_to(_PACKAGED_FOLDER).as_posix()
        if place := layout.place_of(f"{layout.CATALOG}/{name}"):
            text = file.read_text(encoding="utf-8")
            entries.append(parse_entry(f"{PACKAGED}/{name}", "packaged", place, text)[0])
    return tuple(entries)
