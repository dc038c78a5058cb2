"""`Workspace`: one turn's sandbox. It enforces the zones and holds the writes until the end."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import lru_cache
from pathlib import Path

from costa_bot.agents.catalog import Catalog
from costa_bot.errors import CostaError
from costa_bot.root import front_matter
from costa_bot.root.overlay import Overlay
from costa_bot.root.text import lines_of
from costa_bot.root.view import View
from costa_bot.root.zones import Zone, zone
from costa_bot.sources import formats
from costa_bot.tools.guidance import Guidance


@dataclass(frozen=True)
class Draft:
    to: str
    text: str
    path: str
    warning: str | None = None


@dataclass
class Workspace:
    now: datetime
    asked_at: datetime
    view: View
    catalog: Catalog
    guidance: Guidance
    state_folder: Path
    is_ignored: Callable[[str], bool]
    skills: dict[str, str]
    """Invocations loaded in this conversation, with the text of those that this turn loaded."""
    drafts: list[Draft] = field(default_factory=list)
    sources: list[str] = field(default_factory=list)
    """Files whose words a tool gave to the model."""
    browsed: bool = False
    """Whether the model searched or listed, which any file may change the result of."""

    def __post_init__(self) -> None:
        self.overlay = Overlay(self.view.root)
        self._lines_read: dict[str, set[int]] = {}
        self._chars_read: dict[tuple[str, int], int] = {}
        self._read_whole: set[str] = set()
        self._known: set[str] = set()

    def readable(self, path: str) -> str:
        """The real path, if the model may look there."""
        real = self._admit(path)
        self.guidance.touch(real)
        return real

    def lines(self, path: str) -> Sequence[str] | None:
        """A file of any format, in the lines that search cites. None when there is no such file."""
        data = self.overlay.read_bytes(path)
        return None if data is None else _lines(data, path)

    def writable(self, path: str) -> str:
        """The real path, if the model may write there and has seen the rules for doing so."""
        real = self._admit(path)
        if zone(self.view.root, real, self.is_ignored) is Zone.READ_ONLY:
            raise CostaError(
                f"{path} is read-only. You can write .md and .txt files, but not saved messages, "
                "calendars, personal agents, or git-ignored or executable files."
            )
        self.guidance.check_write(real)
        return real

    def write(self, path: str, text: str) -> None:
        if front_matter.marks_private(text):
            raise CostaError("Only the owner can mark a file private.")
        is_new = self.overlay.read_bytes(path) is None
        self.overlay.write(path, text)
        if is_new:
            self._known.add(path)
        # What was read in part is now at other line numbers.
        self._lines_read.pop(path, None)
        self._chars_read = {at: end for at, end in self._chars_read.items() if at[0] != path}
        self.drafts = [
            replace(draft, text=front_matter.parse(text).body) if draft.path == path else draft
            for draft in self.drafts
        ]

    def delete(self, path: str) -> None:
        self.overlay.delete(path)
        self.drafts = [draft for draft in self.drafts if draft.path != path]

    def needs_review(self, path: str) -> bool:
        return zone(self.view.root, path) is not Zone.NOTES

    def saw(self, path: str, lines: range = range(0)) -> None:
        """Notes a file as a source. Once all its `lines` have been seen, it may be replaced."""
        self.sources.append(path)
        if lines:
            read = self._lines_read.setdefault(path, set())
            read.update(lines)
            if read.issuperset(range(1, len(self.lines(path) or ()) + 1)):
                self._read_whole.add(path)

    def saw_piece(self, path: str, line: int, chars: range, length: int) -> None:
        """A line too long for one result is read once its pieces join up, from start to end."""
        reached = self._chars_read.get((path, line), 0)
        if chars.start <= reached:
            reached = self._chars_read[path, line] = max(reached, chars.stop)
        self.saw(path, range(line, line + 1) if reached >= length else range(0))

    def check_known(self, path: str) -> None:
        """Refuses to replace or delete a file that the model has not read whole."""
        if path not in self._known and self.overlay.read(path):
            raise CostaError(f"Read all of {path} in this turn before replacing or deleting it.")

    def end_step(self) -> None:
        """Calls of one step are written together, so only the next step has seen their results."""
        self._known |= self._read_whole
        self.guidance.end_step(self._known)

    def _admit(self, path: str) -> str:
        """The real path, in the capitals that are there: 1-1s/Omar means 1-1s/omar.

        A twin would split his notes, and cannot exist on a Mac.
        """
        folder = ""
        for name in self.view.admit(path).split("/"):
            folder = f"{self._as_spelled(folder, name)}/"
        return self.view.admit(folder.removesuffix("/"))

    def _as_spelled(self, folder: str, name: str) -> str:
        """In the capitals of what is in the folder already, on disk or written in this turn."""
        on_disk = self.view.root.locate(folder)
        if (on_disk / name).exists():
            return folder + name
        written = (p.removeprefix(folder) for p in self.overlay.pending if p.startswith(folder))
        names = [path.partition("/")[0] for path in written]
        names += [each.name for each in on_disk.iterdir()] if on_disk.is_dir() else []
        twins = (folder + each for each in names if each.casefold() == name.casefold())
        return next(filter(self.view.shows, twins), folder + name)


@lru_cache(maxsize=4)
def _lines(data: bytes, path: str) -> tuple[str, ...]:
    """A long PDF takes seconds to convert, and is read a range at a time, over several turns."""
    return tuple(lines_of(formats.text_of(data, path)))
