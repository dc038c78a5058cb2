"""What sync tools and exports add to a file's name."""

import re
from collections.abc import Container

# Dropbox, Nextcloud, Obsidian Sync, Syncthing and OneDrive.
_CONFLICT = re.compile(
    r"(?i) ?\([^()]*\bconflict(?:ed)?\b[^()]*\)|\.sync-conflict-[\w-]+|_conflict-[\d-]+"
    r"|(?-i:-(?:DESKTOP|LAPTOP)-[A-Z0-9]+|-\w+[- ]MacBook(?:[- ]\w+)*)(?=\.\w+$)"
)
# iCloud, Google Drive, Finder and Explorer. It is a copy only beside its original.
_NUMBERED = re.compile(r"(?i)(?<=[^\W\d_])(?: [2-9]| ?\(\d\)|(?: -)? copy(?: \d)?)(?=\.\w+$)")
_EXPORT_ID = re.compile(r"[ _-][0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?[0-9a-f]{12}(?![^\W_])")


def as_named(path: str) -> str:
    """The path that the owner chose, less a conflict's mark or an export's id."""
    return _EXPORT_ID.sub("", _CONFLICT.sub("", path))


def original_of(path: str, files: Container[str]) -> str | None:
    """The file among `files` of which this is a copy."""
    originals = (mark.sub("", path) for mark in (_CONFLICT, _NUMBERED))
    return next((each for each in originals if each != path and each in files), None)
