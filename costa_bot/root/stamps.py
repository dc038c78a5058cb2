"""Remembering work done on a file or folder for exactly as long as it is unchanged."""

import os
import time
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

T = TypeVar("T")

# Some file systems keep times to two seconds, so a younger file may change without a new stamp.
SETTLE_NS = 2_000_000_000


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
