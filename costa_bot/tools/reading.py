"""Tools that look at files."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice

from pydantic import Field, PositiveInt

from costa_bot.assembly.parts import fence, inert
from costa_bot.errors import CostaError
from costa_bot.formats import table
from costa_bot.notes.archive import date_of_name, newest_first
from costa_bot.root import layout
from costa_bot.root.text import count, one_line
from costa_bot.root.view import View
from costa_bot.tools.tool import FileTool
from costa_bot.tools.workspace import Workspace

READ_CHARS = 24_000
LIST_FILES = 200


class ReadFile(FileTool):
    """Read a file (also PDF, Word, CSV, .vtt) by its path from the top folder."""

    name = "read_file"
    path: str
    start_line: PositiveInt | None = None
    end_line: PositiveInt | None = None
    start_char: PositiveInt | None = Field(None, description="Only to continue a cut line.")

    def step(self) -> str:
        return f"Reading {self.path}"

    def apply(self, workspace: Workspace) -> str:
        path = workspace.readable(self.path)
        lines = workspace.lines(path)
        if lines is None:
            raise CostaError(f"There is no file {self.path}. {_missing_file_hint(workspace, path)}")
        first, last = self.start_line or 1, min(self.end_line or len(lines), len(lines))
        if not lines:
            return f"{path} is empty."
        if first > last:
            raise CostaError(f"That range is empty: {path} has {count(len(lines), 'line')}.")
        fitting = [] if self.start_char else _fitting(lines[first - 1 : last])
        if fitting:
            workspace.saw(path, range(first, first + len(fitting)))
            shown, rest = "".join(fitting), 0
        else:
            shown, rest = self._piece(workspace, path, first, lines[first - 1])
        last = first + max(len(fitting), 1) - 1
        may_steer = workspace.catalog.trusted and layout.steers_in_any_scope(path)
        result = fence(
            "knowledge" if may_steer else "file",
            shown.replace("\r\n", "\n").removesuffix("\n"),
            path=path,
            lines=f"{first}-{last} of {len(lines)}",
            columns=_columns(path, lines, first),
        )
        if rest:
            return f"{result}\nThe line is cut: continue at start_line {last}, start_char {rest}."
        if left := len(lines) - last:
            return f"{result}\n{count(left, 'more line')}: continue at start_line {last + 1}."
        return result

    def _piece(self, workspace: Workspace, path: str, number: int, line: str) -> tuple[str, int]:
        """Part of one line, and the `start_char` of what follows, or 0."""
        start = (self.start_char or 1) - 1
        if start >= len(line):
            raise CostaError(f"Line {number} of {path} has {count(len(line), 'character')}.")
        end = start + READ_CHARS
        workspace.saw_piece(path, number, range(start, end), len(line))
        return line[start:end], end + 1 if end < len(line) else 0


class ListFiles(FileTool):
    """List a folder, newest first. "." is the top."""

    name = "list_files"
    path: str = "."

    def step(self) -> str:
        return f"Looking in {self.path}"

    def apply(self, workspace: Workspace) -> str:
        workspace.browsed = True
        folder = workspace.readable(self.path)
        prefix = "" if folder == "." else f"{folder}/"
        view, pending = workspace.view, workspace.overlay.pending
        paths = {*view.root.walk(prefix.rstrip("/")), *(p for p in pending if p.startswith(prefix))}
        below = sorted(p for p in paths if pending.get(p, b"") is not None and view.reach(p))
        files = [path for path in below if "/" not in path[len(prefix) :]]
        newest = list(islice(newest_first(view, files), LIST_FILES))
        lines = _subfolders(view, prefix, below)
        for note in newest:
            needs_no_date = date_of_name(note.path) or note.path in pending
            lines.append(note.path if needs_no_date else f"{note.path} ({note.day})")
        if not lines:
            raise CostaError(f"{self.path} is not a folder, or has no files.")
        if len(newest) == LIST_FILES and len(files) > LIST_FILES:
            lines.append(f"[{len(files) - LIST_FILES} older files not shown: use search]")
        return inert("\n".join(lines))


def _subfolders(view: View, prefix: str, paths: Sequence[str]) -> list[str]:
    """A line for each folder directly under `prefix`, with how many of the paths are in it."""
    totals: Counter[str] = Counter()
    shown = set()
    for path in paths:
        name, slash, _ = path[len(prefix) :].partition("/")
        totals[name] += 1
        # A folder of private files alone must not give away its name.
        if slash and name not in shown and view.shows(path):
            shown.add(name)
    return [f"{prefix}{name}/ ({count(totals[name], 'file')})" for name in sorted(shown)]


def _missing_file_hint(workspace: Workspace, path: str) -> str:
    """A hint for a missing file, which a rule may name as briefly as `profile/career.md`."""
    meant = [entry.id for entry in workspace.catalog.matching(path) if entry.scope != "packaged"]
    if meant and path not in meant:
        return inert(f"Did you mean {' or '.join(meant)}?")
    return "Use list_files to see what there is."


def _columns(path: str, lines: Sequence[str], first: int) -> str:
    """A table's header, when the range starts below it and would mean little without."""
    at = table.header(lines) if path.casefold().endswith((".csv", ".tsv")) else None
    return one_line(lines[at], 1_000) if at is not None and at + 1 < first else ""


def _fitting(lines: Sequence[str]) -> Sequence[str]:
    room = READ_CHARS
    for number, line in enumerate(lines):
        if (room := room - len(line)) < 0:
            return lines[:number]
    return lines
