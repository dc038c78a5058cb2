"""`ChangeSet`: the one form that every write takes, whether applied, parked or undone."""

from dataclasses import dataclass
from difflib import unified_diff
from typing import Literal

from costa_bot.root import front_matter
from costa_bot.root.text import legible, lines_of


@dataclass(frozen=True)
class Change:
    """One file's contents before and after. None stands for no file."""

    path: str
    before: bytes | None
    after: bytes | None

    @property
    def action(self) -> Literal["Added", "Edited", "Deleted"]:
        return "Added" if self.before is None else "Deleted" if self.after is None else "Edited"

    @property
    def is_private(self) -> bool:
        """Whether its front matter marks it private, before or after."""
        return any(map(front_matter.bytes_mark_private, (self.before, self.after)))

    def inverted(self) -> "Change":
        return Change(self.path, self.after, self.before)

    def diff(self) -> str:
        """For the owner to read, not for `patch`."""
        old, new = (
            [line.rstrip("\r\n") for line in lines_of(legible(data or b""))]
            for data in (self.before, self.after)
        )
        return "\n".join(list(unified_diff(old, new, n=2, lineterm=""))[2:])


@dataclass(frozen=True)
class ChangeSet:
    changes: tuple[Change, ...]
    subject: str = ""
    """The commit's first line. Without one it names the files."""
    note: str = ""

    @property
    def paths(self) -> list[str]:
        return [change.path for change in self.changes]
