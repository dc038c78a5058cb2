"""What the model may do with each path. Zones bind its tools, not the owner's verbs."""

import re
import stat
from collections.abc import Callable
from enum import IntEnum

from costa_bot.root import layout
from costa_bot.root.folder import Root

_READ_ONLY_FOLDERS = (layout.SAVED, layout.CALENDARS, layout.PERSONAL, layout.BRIEFS)
_EVIDENCE = re.compile(r"(?i)/\d{4}-\d\d-\d\d-evidence-[^/]*$")


class Zone(IntEnum):
    """From the least that is allowed to the most."""

    DENIED = 0
    READ_ONLY = 1
    STEERING = 2
    NOTES = 3


def zone(root: Root, path: str, is_ignored: Callable[[str], bool] = lambda path: False) -> Zone:
    """The zone of where the path leads. `is_ignored` asks git, and matters only to writers."""
    real = root.resolve(path)
    if real is None or is_denied(root, real):
        return Zone.DENIED
    # With Agent.md a link to a note, that note steers too.
    names = [real, *root.other_names(real)]
    if (
        any(layout.is_under(name, *_READ_ONLY_FOLDERS) for name in names)
        or any(_is_evidence(root, name) for name in names)
        or not _is_prose(real)
        or _is_executable(root, real)
        or is_ignored(real)
    ):
        return Zone.READ_ONLY
    return Zone.STEERING if any(map(layout.steers, names)) else Zone.NOTES


def is_denied(root: Root, real: str) -> bool:
    """Whether a resolved path is kept from the model. Much quicker than `zone`."""
    return root.hides_name(real) or root.marks_private(real)


def _is_evidence(root: Root, path: str) -> bool:
    """Like a brief, it is served again as COSTA's own checked work, so it must not be forged."""
    return layout.is_under(path, root.config.folders.documents) and bool(_EVIDENCE.search(path))


def _is_prose(path: str) -> bool:
    """Whether it is a note or a catalog file. Anything else might be run, as by a git hook."""
    folded = path.casefold()
    return (
        folded.endswith(layout.TEXT_SUFFIXES)
        or layout.place_of(path) is not None
        or (layout.is_under(path, layout.AGENTS) and folded.endswith("/agent.json"))
    )


def _is_executable(root: Root, path: str) -> bool:
    try:
        return bool(root.locate(path).stat().st_mode & stat.S_IXUSR)
    except OSError:
        return False
