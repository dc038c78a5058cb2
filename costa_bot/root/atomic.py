"""Replacing a file so that a crash or a full disk leaves either the old one or the new."""

import os
import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from itertools import islice
from pathlib import Path

# The name is fixed so that the next write clears away what a crash left.
_TEMPORARY = ".costa-writing"
_MOST_HELD_OPEN = 64


def replace(file: Path, data: bytes | None, mode: int = 0o666) -> None:
    """Writes the file whole, or deletes it for None. Writers to one folder must hold a lock."""
    with _staged(file, data, mode) as finish:
        finish()


def swap(file: Path, old: bytes | None, new: bytes | None) -> bool:
    """As `replace`, if the file still holds `old`. If not, it is left as its editor saved it.

    Editors take no lock, and syncing takes milliseconds, so the check comes after that.
    """
    with _staged(file, new) as finish:
        if not file.is_file():
            if old is None:
                finish()
            return old is None
        with file.open("rb", buffering=0) as replaced:
            if replaced.read() != old:
                return False
            finish()
            # Still the old file, which an editor that had it open may just have written to.
            replaced.seek(0)
            late = replaced.read()
    if late != old:
        replace(file, late)
    return late == old


@contextmanager
def keeping_appends(contents: Mapping[Path, bytes]) -> Iterator[None]:
    """Around the replacing of files that hold these contents, and whatever slow work follows it.

    A program that opened one just before appends to the old file. That is added to the new one.
    """
    with ExitStack() as stack:
        old_files = {}
        for file in islice(contents, _MOST_HELD_OPEN):
            with suppress(OSError):  # `swap` will find it gone.
                old_files[file] = stack.enter_context(file.open("rb", buffering=0))
        yield
        for file, old_file in old_files.items():
            late, old = old_file.read(), contents[file]
            if late != old and late.startswith(old):
                # The change is made by now, so this must not report it as failed.
                with suppress(OSError), file.open("ab") as new_file:
                    new_file.write(late[len(old) :])


def remove_temporary(file: Path) -> None:
    """Removes what a crash left of a write to this file."""
    with suppress(FileNotFoundError, NotADirectoryError):
        file.with_name(_TEMPORARY).unlink()


@contextmanager
def _staged(file: Path, data: bytes | None, mode: int = 0o666) -> Iterator[Callable[[], object]]:
    """Does all that is slow, and yields the one step that makes the change."""
    remove_temporary(file)
    if data is None:
        yield lambda: file.unlink(missing_ok=True)
        return
    file.parent.mkdir(parents=True, exist_ok=True)
    temporary = file.with_name(_TEMPORARY)
    try:
        with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as stream:
            if file.exists():
                shutil.copymode(file, temporary)
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        yield lambda: temporary.replace(file)
    finally:
        remove_temporary(file)
