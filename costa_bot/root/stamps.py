"""Remembering work done on a file or folder for exactly as long as it is unchanged."""

import os
import time
from array import array
from collections.abc import Callable, Hashable, Sequence
from typing import Generic, TypeVar

T = TypeVar("T")

# Some file systems keep times to two seconds, so a younger file may change without a new stamp.
SETTLE_NS = 2_000_000_000

UNSURE = 0
"""The stamp of a file that is missing, or too young for its stamp to be trusted."""


def stamp_of(status: os.stat_result, now_ns: int) -> int:
    """The same in every process until the file changes. `now_ns` is from before the `status`."""
    changed = status.st_ctime_ns
    if now_ns - changed <= SETTLE_NS and changed <= time.time_ns() + SETTLE_NS:
        return UNSURE
    # Unlike that of a string, the hash of numbers is the same in every process.
    return hash((status.st_mtime_ns, changed, status.st_size, status.st_ino))


def stamps_in(folder: str, paths: Sequence[str]) -> Sequence[int]:
    """Of files that are all in one folder. This is most of what a request on a large root costs."""
    stamps = array("q", [UNSURE]) * len(paths)
    try:
        # With the folder held open, the system does not look up its parents for every file.
        opened = os.open(folder, os.O_RDONLY)
    except OSError:
        return stamps
    now, start = time.time_ns(), paths[0].rfind("/") + 1 if paths else 0
    try:
        for index, path in enumerate(paths):
            try:
                stamps[index] = stamp_of(os.lstat(path[start:], dir_fd=opened), now)
            except OSError:
                continue
    finally:
        os.close(opened)
    return stamps


class ByStamp(Generic[T]):
    """One value a path. Every look-up asks the file system, so a value is never stale."""

    def __init__(self) -> None:
        self._kept: dict[str, tuple[Hashable, T]] = {}

    def get(self, file: str, compute: Callable[[], T], variant: Hashable = None) -> T:
        """The kept value, or `compute()` if the file or the `variant` has changed since."""
        status = os.stat(file)  # noqa: PTH116 - called for every note, and Path is slower
        stamp = (status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino, variant)
        kept = self._kept.get(file)
        if kept and kept[0] == stamp:
            return kept[1]
        settled = time.time_ns() - status.st_ctime_ns > SETTLE_NS
        value = compute()
        if settled:
            self._kept[file] = (stamp, value)
        return value
