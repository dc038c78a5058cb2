"""Which roots the owner has vouched for. The record is outside them, so none can trust itself.

It also tells a root that has gone missing from a folder that never was one.
"""

import hashlib
import os
from pathlib import Path

from costa_bot.errors import CostaError
from costa_bot.root.config import CONFIG_FILE
from costa_bot.settings import Settings

_HAD_CONFIG = f"with {CONFIG_FILE}\n".encode()
# What a system leaves in a folder that nobody uses.
_LITTER = {".DS_Store", ".localized", "desktop.ini", "Thumbs.db", "lost+found"}


def is_trusted(home: Path, root: Path) -> bool:
    return _record(home, root).exists()


def trust(home: Path, root: Path) -> None:
    record = _record(home, root)
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    record.parent.mkdir(mode=0o700, exist_ok=True)
    record.touch(mode=0o600)
    config = _HAD_CONFIG if (root / CONFIG_FILE).exists() else b""
    record.write_bytes(os.fsencode(root) + b"\n" + config)


def had_config(root: Path) -> bool:
    """Whether it had a costa.toml when it was trusted."""
    record = _record(Settings.load().costa_home, root.resolve())
    return record.is_file() and record.read_bytes().endswith(_HAD_CONFIG)


def check_mounted(root: Path, home: Path | None = None) -> None:
    """Raises if a trusted root's drive seems unmounted: all that is left is an empty folder."""
    try:
        nearest = next(folder for folder in (root, *root.parents) if folder.is_dir())
        with os.scandir(nearest) as entries:
            if any(entry.name not in _LITTER for entry in entries):
                return
    except OSError as error:
        raise CostaError(
            f"{root} cannot be read: {error.strerror}. Check its permissions, and that its drive "
            "is connected."
        ) from None
    if is_trusted(home or Settings.load().costa_home, root.resolve()):
        raise CostaError(
            f"Your root was at {root}, and {'it' if nearest == root else nearest} is now empty. "
            "Is its drive not mounted? Mount it, and try again. To start a new root there, put "
            "any note in it and run `costa init`."
        )


def _record(home: Path, root: Path) -> Path:
    return home / "trusted" / hashlib.sha256(os.fsencode(root)).hexdigest()[:16]
