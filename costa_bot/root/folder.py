"""`Root`: the owner's folder, as it is on disk for one request."""

import os
import re
import sys
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, Self, TypeVar

from costa_bot.errors import CostaError
from costa_bot.root.capitals import as_on_disk
from costa_bot.root.config import CONFIG_FILE, Config
from costa_bot.root.config_loading import load_config
from costa_bot.root.globs import escape, matcher, split_fixed
from costa_bot.root.layout import PERSONAL, TASKS
from costa_bot.root.memo import Memo
from costa_bot.root.private_mark import file_marks_private
from costa_bot.root.stamps import ByStamp, stamps_in
from costa_bot.root.text import decode
from costa_bot.root.trust import check_mounted

T = TypeVar("T")

MAX_FILE_BYTES = 25 * 1024 * 1024

# A name that starts with a dot, at any depth.
_DOTTED = re.compile(r"(^|/)\.")
# What editors and merge tools leave beside a note. It may date from before the note was private.
_BACKUP = re.compile(
    r"(?:~|\.(?:bak|orig|swp|tmp)|/#[^/]*#)$|^#[^/]*#$|(?:^|/)(?:~\$|logseq/(?:bak|version-files)(?:/|$))"
)
# What Python makes of bytes in a name that are not UTF-8.
_UNDECODED = re.compile(r"[\ud800-\udfff]")
# Nothing in it to normalise. A prompt resolves a hundred such paths, and pathlib is slow.
_PLAIN = re.compile(r"(?:[^./~\0][^/\0]*+/)*+[^./~\0][^/\0]*")
# The dotted names that are not hidden.
_CATALOG_DOTS = re.compile(r"^(~/)?\.agents(/|$)|^\.cursorrules$")


@dataclass(frozen=True)
class Stamped:
    """What `Root.walk` finds in one folder."""

    folder: str
    files: list[str]
    stamps: Sequence[int]
    """One for each file."""
    links: list[str]


@dataclass(frozen=True)
class _Listing:
    folder: str
    files: list[str]
    folders: list[str]
    links: list[str]
    digests: dict[Hashable, Any] = field(default_factory=dict)


_listings = defaultdict[tuple[str, ...], ByStamp[_Listing]](ByStamp)
"""By `private` patterns, as the owner's view and the model's take turns."""
_private_marks = ByStamp[bool]()


@dataclass(frozen=True)
class Root(Memo):
    """Paths are relative, with forward slashes. `~/.agents/…` is the personal scope."""

    path: Path
    config: Config
    _stamped: dict[str, Stamped] = field(default_factory=dict, compare=False, repr=False)
    """By folder. A copy with other settings shares it."""

    @classmethod
    def open(cls, path: Path) -> Self:
        check_mounted(path)
        if not path.is_dir():
            raise CostaError(
                f"There is no root at {path}. Run `costa init`, or set COSTA_ROOT to yours."
            )
        return cls(path.resolve(), load_config(path))

    @cached_property
    def tasks(self) -> str:
        """The task list, in the capitals that the owner gave it."""
        return as_on_disk(self.path, self.config.tasks or TASKS)

    def locate(self, path: str) -> Path:
        """Where the path is on disk. Unlike `resolve`, it checks nothing."""
        return Path(path).expanduser() if self._is_personal(path) else self.path / path

    def where(self, path: str) -> str:
        """As `locate`, and much quicker."""
        return str(self.locate(path)) if path[:1] in ("~", "/") else f"{self.path}/{path}"

    def resolve(self, path: str) -> str | None:
        """The path with `..` and links followed, or None if that leaves the root."""
        if _PLAIN.fullmatch(path) and not self._crosses_a_link(path):
            return path
        base, prefix = self.path, Path()
        if self._is_personal(path):
            base, prefix = Path(PERSONAL).expanduser().resolve(), Path(PERSONAL)
        elif path.startswith("~/"):
            return None  # It means the home folder, and not a new one called `~`.
        try:
            return (prefix / self.locate(path).resolve().relative_to(base)).as_posix()
        except (ValueError, OSError, RuntimeError):
            return None

    def read_bytes(self, path: str) -> bytes | None:
        """None when there is no such file."""
        file = self.locate(path)
        try:
            if not file.is_file():
                return None
            if file.stat().st_size > MAX_FILE_BYTES:
                raise CostaError(f"{path} is over {MAX_FILE_BYTES >> 20} MB. Split it.")
            return file.read_bytes()
        except OSError as error:
            raise CostaError(f"{path} cannot be read: {error.strerror}.") from None

    def read(self, path: str) -> str | None:
        data = self.read_bytes(path)
        return None if data is None else decode(data, path)

    def walk(self, folder: str = "") -> list[str]:
        """Every file below a folder but hidden ones and templates, in no order. None is opened."""
        files: list[str] = []
        for listing in self._listings_below(folder):
            files += listing.files
            files += filter(self._leads_to_a_shown_file, listing.links)
        return files

    def stamped(self, folder: str = "", but: str | None = None) -> Iterator[Stamped]:
        """`walk`, with each file's stamp as it was when this request first asked for it.

        `but` is a folder to leave out.
        """
        for listing in self._listings_below(folder, but):
            name, files = listing.folder, listing.files
            known = self._stamped.get(name)
            is_known = known and (known.files is files or known.files == files)
            stamps = known.stamps if known and is_known else stamps_in(self.where(name), files)
            links = list(filter(self._leads_to_a_shown_file, listing.links))
            self._stamped[name] = Stamped(name, files, stamps, links)
            yield self._stamped[name]

    def afresh(self) -> Self:
        """As for a new request."""
        return replace(self, _stamped={})

    def digest_names(self, folder: str, digest: Callable[[list[str]], T]) -> Iterator[T]:
        """`walk`, one folder at a time through a function of the names alone.

        Its result is kept while the folder is unchanged, so that an old archive costs nothing.
        """
        for listing in self._listings_below(folder):
            if digest not in listing.digests:
                listing.digests[digest] = digest(listing.files)
            yield listing.digests[digest]
            if listing.links:
                yield digest(list(filter(self._leads_to_a_shown_file, listing.links)))

    def other_names(self, real: str) -> list[str]:
        """The paths that lead to this one through a link in the root. It need not exist yet."""
        links = (link for listing in self._listings_below("") for link in listing.links)
        return [
            link + real[len(target) :]
            for link in links
            if (target := self.resolve(link))
            and f"{real}/".casefold().startswith(f"{target}/".casefold())
        ]

    def hides_name(self, path: str) -> bool:
        """Whether the name alone hides it: costa.toml, a dotted name, a backup or `private`."""
        return _hides_name(path, self._private)

    def marks_private(self, path: str) -> bool:
        """Whether a mark at the top of the file keeps it from the model."""
        file = self.where(path)
        try:
            return _private_marks.get(file, lambda: file_marks_private(Path(file), MAX_FILE_BYTES))
        except (OSError, ValueError):
            return False

    @cached_property
    def _private(self) -> tuple[str, ...]:
        """The `private` patterns. Where `hr` is a link, `hr/**` also hides where it leads."""
        followed = (
            f"/{escape(real)}/{rest}"
            for fixed, rest in map(split_fixed, self.config.private)
            if fixed and (real := self.resolve(fixed)) and real not in (".", fixed)
        )
        return (*self.config.private, *followed)

    def _crosses_a_link(self, path: str) -> bool:
        step = str(self.path)
        for name in path.split("/"):
            step = f"{step}/{name}"
            if os.path.islink(step):  # noqa: PTH114
                return True
        return False

    def _is_personal(self, path: str) -> bool:
        return self.config.personal_agents and f"{path}/".startswith(f"{PERSONAL}/")

    def _leads_to_a_shown_file(self, link: str) -> bool:
        target = self.resolve(link)
        return target is not None and not self.hides_name(target) and self.locate(link).is_file()

    def _listings_below(self, folder: str, but: str | None = None) -> Iterator[_Listing]:
        real = self.resolve(folder)
        pending = [] if real is None or (real != "." and self.hides_name(real)) else [folder]
        left_out = {each.casefold() for each in (self.config.folders.templates, but) if each}
        while pending:
            listing = self._list(pending.pop())
            yield listing
            pending += (each for each in listing.folders if each.casefold() not in left_out)

    def _list(self, folder: str) -> _Listing:
        try:
            return _listings[self._private].get(
                self.where(folder), lambda: self._scan(folder), folder
            )
        except OSError:
            return _Listing(folder, [], [], [])

    def _scan(self, folder: str) -> _Listing:
        listing = _Listing(folder, [], [], [])
        prefix = f"{folder}/" if folder else ""
        in_logseq = "logseq" in folder.casefold()
        is_private = matcher(self._private)
        with os.scandir(self.locate(folder)) as entries:
            for entry in entries:
                path = sys.intern(prefix + entry.name)  # One copy, however often it is listed.
                suspect = entry.name[0] == "." or not folder
                if is_private(path) or (suspect and self.hides_name(path)):
                    continue
                # The pattern is slow, and nearly every file is a note that it cannot match.
                is_plain = entry.name.endswith(".md") and entry.name[0] != "~" and not in_logseq
                if not is_plain and _BACKUP.search(path.casefold()):
                    continue
                # A name that is not UTF-8 cannot be put in a prompt, an index or a message.
                if not path.isascii() and _UNDECODED.search(path):
                    continue
                if entry.is_symlink():
                    listing.links.append(path)
                elif entry.is_file():
                    listing.files.append(path)
                elif entry.is_dir() and entry.name != "node_modules":
                    listing.folders.append(path)
        return listing


@lru_cache(maxsize=512)  # Each prompt asks about the same few hundred.
def _hides_name(path: str, private: tuple[str, ...]) -> bool:
    folded = path.casefold()
    return (
        folded == CONFIG_FILE
        or (path != "." and _DOTTED.search(_CATALOG_DOTS.sub("", folded)) is not None)
        or _BACKUP.search(folded) is not None
        or matcher(private)(path)
    )
