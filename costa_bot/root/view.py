"""`View`: the part of the root that somebody may see, and the log of what was read through it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from costa_bot.errors import CostaError
from costa_bot.root import front_matter
from costa_bot.root.folder import Root
from costa_bot.root.text import decode
from costa_bot.root.zones import is_denied

Reach = Callable[[str], bool]


def everywhere(path: str) -> bool:
    return True


@dataclass
class ReadLog:
    """The files that were read. Each is judged then, so a later rename changes nothing."""

    _paths: dict[str, None] = field(default_factory=dict)
    has_private: bool = False
    """Whether a file that the model may not see had any part in it, if only by its name."""

    @property
    def paths(self) -> tuple[str, ...]:
        return tuple(self._paths)

    def add(self, *paths: str) -> None:
        self._paths.update(dict.fromkeys(paths))


@dataclass(frozen=True)
class View:
    """What the model may see. All that is bound for it is read through here."""

    root: Root
    reach: Reach = everywhere
    """Narrows a run further, as when a prep may read nobody else's 1-on-1s."""
    pending: Mapping[str, bytes | None] = field(default_factory=dict, compare=False)
    """Writes that are not on disk yet."""
    log: ReadLog = field(default_factory=ReadLog, compare=False)

    @property
    def public(self) -> "View":
        """The same, less whatever the model may not see."""
        return self

    def narrowed(self, reach: Reach) -> "View":
        outer = self.reach
        if reach is everywhere or reach is outer:
            return self
        if outer is everywhere:
            return replace(self, reach=reach)
        return replace(self, reach=lambda path: outer(path) and reach(path))

    def unlogged(self) -> "View":
        """The public view with a log of its own, for looking through files that may not be used."""
        return replace(self.public, log=ReadLog())

    def shows(self, path: str) -> bool:
        real = self.root.resolve(path)
        if real is None or not self.reach(real) or is_denied(self.root, real):
            return False
        return not front_matter.bytes_mark_private(self.pending.get(real))

    def uses(self, path: str) -> bool:
        """As `shows`, and logs the file as read. For words that come from a cache or an index."""
        if is_shown := self.shows(path):
            self.log.add(path)
        return is_shown

    def judge(self, *paths: str) -> None:
        """Logs files that were read past the view, as by git, and whether any is private."""
        self.log.add(*paths)
        self.log.has_private = self.log.has_private or not all(map(self.public.shows, paths))

    def admit(self, path: str) -> str:
        """The real path, if it is shown. The refusal is the same whether or not the file exists."""
        real = self.root.resolve(path)
        if real is None or not self.shows(real):
            raise CostaError(f"{path} is off limits.")
        return real

    def read_bytes(self, path: str) -> bytes | None:
        """None for a file that is missing or not to be shown."""
        if not self.shows(path):
            return None
        real = (self.root.resolve(path) or path) if self.pending else path
        data = self.pending[real] if real in self.pending else self.root.read_bytes(path)
        if data is not None:
            self.log.add(path)
        return data

    def read(self, path: str) -> str | None:
        data = self.read_bytes(path)
        return None if data is None else decode(data, path)

    def consult(self, path: str) -> str | None:
        """As `read`, for a file that gives only a name or a yes or no, and so is no source."""
        return replace(self, log=ReadLog()).read(path) if self.shows(path) else None


@dataclass(frozen=True, kw_only=True)
class OwnersView(View):
    """Private files too. Its log says when one was met, which keeps the result from the model."""

    guarded: Root
    """The root with its `private` patterns, which `root` lacks so that it lists those files."""

    @classmethod
    def of(cls, root: Root) -> Self:
        unguarded = replace(root, config=root.config.model_copy(update={"private": ()}))
        return cls(unguarded, guarded=root)

    @property
    def public(self) -> View:
        return View(self.guarded, self.reach, self.pending, self.log)

    def shows(self, path: str) -> bool:
        real = self.root.resolve(path)
        if real is None or self.root.hides_name(real) or not self.reach(real):
            return False
        self.log.has_private = self.log.has_private or is_denied(self.guarded, real)
        return True
