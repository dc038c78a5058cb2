"""Symbolic links by which the owner files notes that are stored elsewhere in the root."""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from costa_bot.root import layout
from costa_bot.root.folder import Root
from costa_bot.root.stamps import ByStamp

Links = tuple[tuple[str, str], ...]
"""Where each leads, and its own path."""

_entries = ByStamp[tuple[list[str], list[str]]]()


def filing_links(root: Root) -> Links:
    """The settings' folders that are links, and every link among the 1-on-1s."""
    folders = root.config.folders
    named = (folders.one_on_ones, folders.people, folders.meetings, folders.documents)
    paths = (*_links_below(root, folders.one_on_ones), *named, layout.BRIEFS)
    return tuple(
        (real, path)
        for path in paths
        if (real := root.resolve(path)) not in (None, ".", path)
        if real
    )


def filed_as(links: Links, real: str) -> str:
    """The path by which the owner knows a file or folder."""
    for target, link in links:
        if real == target or real.startswith(f"{target}/"):
            return link + real[len(target) :]
    return real


def _links_below(root: Root, folder: str) -> Iterator[str]:
    pending = [folder] if root.resolve(folder) else []
    while pending:
        parent = pending.pop()
        with suppress(OSError):
            where = f"{root.path}/{parent}"
            folders, links = _entries.get(where, partial(_scan, where))
            pending += (f"{parent}/{name}" for name in folders)
            yield from (f"{parent}/{name}" for name in links)


def _scan(folder: str) -> tuple[list[str], list[str]]:
    with os.scandir(folder) as found:
        entries = [each for each in found if not each.name.startswith(".")]
    folders = [each.name for each in entries if each.is_dir(follow_symlinks=False)]
    return folders, sorted(each.name for each in entries if each.is_symlink())
