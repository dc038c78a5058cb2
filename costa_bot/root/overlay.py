"""`Overlay`: edits held in memory until they become one `ChangeSet`."""

import re
from collections.abc import Collection, Iterator
from itertools import count
from pathlib import Path

from costa_bot.errors import CostaError
from costa_bot.root.changes import Change, ChangeSet
from costa_bot.root.folder import MAX_FILE_BYTES, Root
from costa_bot.root.text import appended, decode, encode, one_line

MAX_NAME_BYTES = 255
MAX_FOLDERS = 20
# With the root's own path, it must fit the 1,024 of macOS.
MAX_PATH_BYTES = 700

# Control codes, line breaks, marks that reorder text, and halves of an emoji.
_UNFIT_FOR_A_NAME = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


class Overlay:
    """The root with edits on top. The first look at a file fixes the base for a later merge."""

    def __init__(self, root: Root, base: "Overlay | None" = None) -> None:
        """With a `base`, these edits go on top of its edits, and can be dropped without them."""
        self.root = root
        self._base = base or root
        self._before: dict[str, bytes | None] = {}
        self.pending: dict[str, bytes | None] = {}

    def read_bytes(self, path: str) -> bytes | None:
        if path not in self._before:
            self._before[path] = self._base.read_bytes(path)
        return self.pending.get(path, self._before[path])

    def read(self, path: str) -> str | None:
        data = self.read_bytes(path)
        return None if data is None else decode(data, path)

    def write_bytes(self, path: str, data: bytes | None) -> None:
        self._check_path(path)
        if data and len(data) > MAX_FILE_BYTES:
            raise CostaError(f"{path} would be over {MAX_FILE_BYTES >> 20} MB. Split it.")
        self.read_bytes(path)
        self.pending[path] = data

    def write(self, path: str, text: str) -> None:
        self.write_bytes(path, encode(text, like=self.read_bytes(path), name=path))

    def append(self, path: str, text: str) -> None:
        self.write(path, appended(self.read(path) or "", text))

    def delete(self, path: str) -> None:
        self.write_bytes(path, None)

    def free_name(self, stem: str) -> str:
        """The first of `numbered_names` that no file has."""
        return next(name for name in numbered_names(stem) if self.read_bytes(name) is None)

    @property
    def looked_at(self) -> list[str]:
        """The files that it has read or written."""
        return [path for path, data in self._before.items() if data or path in self.pending]

    def is_as_read(self, paths: Collection[str]) -> bool:
        """Whether it has looked at no other file, and each is on disk as it was first seen."""
        return all(
            path in paths and self.root.read_bytes(path) == data
            for path, data in self._before.items()
        )

    def changes(self, subject: str = "") -> ChangeSet:
        found = (Change(path, self._before[path], after) for path, after in self.pending.items())
        return ChangeSet(tuple(each for each in found if each.before != each.after), subject)

    def _check_path(self, path: str) -> None:
        check_length(path)
        sizes = (len(name.encode()) for name in path.split("/"))
        if _UNFIT_FOR_A_NAME.search(path) or max(sizes) > MAX_NAME_BYTES:
            raise CostaError(f"{path!r} cannot be a file's name. Choose a short, plain one.")
        file = self.root.locate(path)
        others = [other for other, data in self.pending.items() if data is not None]
        if file.is_dir() or any(other.startswith(f"{path}/") for other in others):
            raise CostaError(f"{path} is a folder. Name a file.")
        if any(map(Path.is_file, file.parents)) or any(path.startswith(f"{o}/") for o in others):
            raise CostaError(f"{path} has a file where its folder should be. Choose another path.")


def check_length(path: str) -> None:
    """Refuses a path that the file system, git or another machine might not take."""
    if path.count("/") > MAX_FOLDERS or len(path.encode(errors="replace")) > MAX_PATH_BYTES:
        raise CostaError(
            f"{one_line(path, 60)} is too long a path. The limits are {MAX_FOLDERS} folders and "
            f"{MAX_PATH_BYTES} bytes."
        )


def numbered_names(stem: str, suffix: str = ".md") -> Iterator[str]:
    """`stem.md`, then `stem-2.md` and so on without end."""
    yield stem + suffix
    yield from (f"{stem}-{number}{suffix}" for number in count(2))
