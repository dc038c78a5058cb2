"""Which roots the owner has vouched for. The record is outside them, so none can trust itself."""

import hashlib
import os
from pathlib import Path


def is_trusted(home: Path, root: Path) -> bool:
    return _record(home, root).exists()


def trust(home: Path, root: Path) -> None:
    record = _record(home, root)
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    record.parent.mkdir(mode=0o700, exist_ok=True)
    record.touch(mode=0o600)
    record.write_bytes(os.fsencode(root) + b"\n")


def _record(home: Path, root: Path) -> Path:
    return home / "trusted" / hashlib.sha256(os.fsencode(root)).hexdigest()[:16]
