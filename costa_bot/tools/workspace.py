"""`Workspace`: one turn's sandbox. It enforces the zones and holds the writes until the end."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import lru_cache
from typing import Protocol

from costa_bot import formats
from costa_bot.agents.catalog import Catalog
from costa_bot.assembly.parts import fence
from costa_bot.calendars import Event
from costa_bot.errors import CostaError
from costa_bot.notes.identity_changes import identity_changes
from costa_bot.root import front_matter
from costa_bot.root.overlay import Overlay
from costa_bot.root.text import folded_words, lines_of
from costa_bot.root.view import OwnersView, View
from costa_bot.root.zones import Zone, zone
from costa_bot.tools.guidance import Guidance

MAX_REWRITES = 5
"""A turn that deletes or rewrites more files than this waits for review."""


@dataclass(frozen=True)
class Draft:
    to: str
    text: str
    path: str
    warning: str | None = None


class Actions(Protocol):
    """The registry's actions, as far as one job's model may call them."""

    def listing(self) -> str: ...

    async def call(
        self, workspace: "Workspace", verb: str, text: str, options: Mapping[str, object]
    ) -> str: ...

    async def call_or_explain(
        self, workspace: "Workspace", verb: str, text: str, options: Mapping[str, object]
    ) -> str:
        """As `call`, but the error for a wrong argument comes with the verb's full help."""


@dataclass
class Workspace:
    now: datetime
    view: View
    overlay: Overlay
    catalog: Catalog
    guidance: Guidance
    actions: Actions
    is_ignored: Callable[[str], bool]
    skills: dict[str, str]
    """The conversation's skills by `invocation_key`. The text is empty for an earlier turn's."""
    drafts: list[Draft] = field(default_factory=list)
    earlier_drafts: Callable[[], Iterable[Draft]] = tuple
    """The conversation's, newest first."""
    abridged: frozenset[str] = frozenset()
    """The files that are shown with lines left out, and so cannot be edited."""
    events: Callable[[], Sequence[Event]] = tuple
    """Past meetings, which may say whose 1-on-1 a note is."""
    in_thread: bool = False
    prompt: str = ""
    """What the model was given before it called any tool."""
    opened: list[str] = field(default_factory=list)
    """The files that the model chose to read."""
    steered: set[str] = field(default_factory=set)
    """Paths that wait for review whatever their zone, as a steering action changed them."""
    subjects: list[str] = field(default_factory=list)
    """What its actions say of their edits, for the commit."""
    ran: bool = False
    """Whether it used `run`, whose results may depend on the clock and the calendar."""
    runs_started: int = 0
    """How many calls have started a run of their own."""
    browsed: bool = False
    """Whether the model searched or listed, so that a change to any file may change its answer."""

    def __post_init__(self) -> None:
        self._lines_read: dict[str, set[int]] = {}
        self._chars_read: dict[tuple[str, int], int] = {}
        self._read_whole: set[str] = set()
        self._may_replace: set[str] = set()
        # An edit may claim a name from a private page too. Nothing is shown through this view.
        self._everything = OwnersView.of(self.view.root)
        # The pending writes when last checked, and those of them that change who somebody is.
        self._identity_changes: tuple[dict[str, bytes | None], set[str]] = ({}, set())

    @property
    def sources(self) -> tuple[str, ...]:
        """Files whose words a tool gave to the model."""
        return self.view.log.paths

    def readable(self, path: str) -> str:
        """The real path, if the model may look there."""
        real = self._real_path(path)
        self.guidance.touch(real)
        return real

    def lines(self, path: str) -> Sequence[str] | None:
        """A file of any format, in the lines that search cites. None when there is no such file."""
        data = self.overlay.read_bytes(path)
        return None if data is None else _lines(data, path)

    def writable(self, path: str) -> str:
        """The real path, if the model may write there and has seen the rules for doing so."""
        real = self._real_path(path)
        if zone(self.view.root, real, self.is_ignored) is Zone.READ_ONLY:
            raise CostaError(
                f"{path} is read-only. You can write .md and .txt files, but not saved messages, "
                "calendars, briefs, evidence, personal agents, or git-ignored or executable files."
            )
        if real in self.abridged:
            raise CostaError(f"{path} has lines that are withheld from this run, so leave it be.")
        self.guidance.check_write(real)
        return real

    def write(self, path: str, text: str) -> None:
        if front_matter.marks_private(text):
            raise CostaError("Only the owner can mark a file private.")
        is_new = self.overlay.read_bytes(path) is None
        self.overlay.write(path, text)
        if is_new:
            self._may_replace.add(path)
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

    def for_review(self, paths: Iterable[str]) -> set[str]:
        """Which of these edited paths would wait as a proposal, if the turn ended now."""
        return set(paths if self._rewrites_too_many() else filter(self._needs_review, paths))

    def review_notice(self, paths: Iterable[str]) -> str:
        """What the model must be told of its edits to these paths, if they are only proposed."""
        if not self.for_review(paths):
            return ""
        notice = "Only proposed: nothing changes unless the owner approves. Do not say it is done."
        if self._rewrites_too_many():
            notice += f" So is every edit of this turn, which rewrites over {MAX_REWRITES} files."
        return fence("record", notice)

    def draft_to_replace(self, to: str, revises: bool | None) -> str | None:
        """The file of the last draft to this reader, unless the owner has edited it since."""
        if not (self.in_thread if revises is None else revises):
            return None
        names = set(folded_words(to))
        for draft in self.earlier_drafts():
            theirs = set(folded_words(draft.to))
            if names <= theirs or theirs <= names:
                # Links are defused in what the owner was shown, and not in the file.
                body = front_matter.parse(self.view.consult(draft.path) or "").body
                is_as_shown = folded_words(body) == folded_words(draft.text)
                return (
                    draft.path if is_as_shown and draft.path not in self.overlay.pending else None
                )
        return None

    def saw(self, path: str, lines: range) -> None:
        """Notes a file as a source. Once all its `lines` have been seen, it may be replaced."""
        self.view.log.add(path)
        self.opened.append(path)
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

    def check_read_whole(self, path: str) -> None:
        """Refuses to replace or delete a file that the model has not read whole."""
        if path not in self._may_replace and self.overlay.read(path):
            raise CostaError(f"Read all of {path} in this turn before replacing or deleting it.")

    def end_step(self) -> None:
        """Counts this step's reads as seen. The model made all its calls before any result came."""
        self._may_replace |= self._read_whole
        self.guidance.end_step(self._may_replace)

    def _rewrites_too_many(self) -> bool:
        """Whether it deletes or rewrites too many files. Appending does not count."""
        if len(self.overlay.pending) <= MAX_REWRITES:
            return False
        changes = self.overlay.changes().changes
        rewrites = (not (each.after or b"").startswith(each.before or b"") for each in changes)
        return sum(rewrites) > MAX_REWRITES

    def _needs_review(self, path: str) -> bool:
        if path in self.steered or zone(self.view.root, path) is not Zone.NOTES:
            return True
        pending = self.overlay.pending
        if self._identity_changes[0] != pending:
            found = identity_changes(self._everything, pending, self.sources, self.events())
            self._identity_changes = dict(pending), found
        return path in self._identity_changes[1]

    def _real_path(self, path: str) -> str:
        """The real path, in the case that is on disk: 1-1s/Omar means 1-1s/omar.

        A second folder would split his notes, and cannot exist on a Mac.
        """
        folder = ""
        for name in self.view.admit(path).split("/"):
            folder = f"{self._in_existing_case(folder, name)}/"
        return self.view.admit(folder.removesuffix("/"))

    def _in_existing_case(self, folder: str, name: str) -> str:
        """The name's path, in the case of a match that is on disk or written in this turn."""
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
