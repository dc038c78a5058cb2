"""Replacing a file so that a crash or a full disk leaves either the old one or the new."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

# The name is fixed so that the next write clears away what a crash left.
_TEMPORARY = ".costa-writing"


def replace(file: Path, data: bytes | None, mode: int = 0o666) -> None:
    """Deletes the file for None. Writers to one folder must hold a lock."""
    clear_beside(file)
    if data is None:
        file.unlink(missing_ok=True)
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
        temporary.replace(file)
    finally:
        clear_beside(file)


def clear_beside(file: Path) -> None:
    """Removes what a crash left of a write to this file."""
    with suppress(FileNotFoundError, NotADirectoryError):
        file.with_name(_TEMPORARY).unlink()
