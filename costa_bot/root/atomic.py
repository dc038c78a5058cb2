"""Replacing a file so that a crash or a full disk leaves either the old one or the new."""

import os
import shutil
from pathlib import Path


def replace(file: Path, data: bytes | None, mode: int = 0o666) -> None:
    """Deletes the file for None. Writers to one folder must hold a lock."""
    # The name is fixed so that the next write clears away what a crash left.
    temporary = file.with_name(".costa-writing")
    temporary.unlink(missing_ok=True)
    if data is None:
        file.unlink(missing_ok=True)
        return
    file.parent.mkdir(parents=True, exist_ok=True)
    try:
        with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        if file.exists():
            shutil.copymode(file, temporary)
        temporary.replace(file)
    finally:
        temporary.unlink(missing_ok=True)
