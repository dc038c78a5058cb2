"""Taking in fetched commits. The merge is made in git alone, and then the files fast-forward."""

import os
from collections import defaultdict
from collections.abc import Iterable

from costa_bot.errors import CostaError
from costa_bot.git_sync import commits, status
from costa_bot.git_sync.merge import ConflictError, rebase
from costa_bot.git_sync.process import WITH_PATTERNS
from costa_bot.git_sync.repository import AS_COSTA, Repository
from costa_bot.root.changes import Change, ChangeSet
from costa_bot.root.layout import TEXT_SUFFIXES

# The stage numbers of a conflicted file's three versions.
_BASE, _OURS, _THEIRS = "1", "2", "3"


class BlockedError(CostaError):
    """Some files keep the remote's commits out."""

    def __init__(self, message: str, paths: Iterable[str]) -> None:
        super().__init__(message)
        self.paths = sorted(paths)


def integrate(repository: Repository, theirs: str, source: str, run: str) -> list[str]:
    """Merges a fetched commit, and lists the files that changed. Hold the lock.

    After an error, no file has changed.
    """
    head = repository.head()
    if head and repository.contains(head, theirs):
        return []
    target = theirs
    if head and not repository.contains(theirs, head):
        tree = _merged_tree(repository, head, theirs, source)
        message = commits.message(ChangeSet((), f"Merge {source}"), {commits.RUN: run})
        parents = ("-p", head, "-p", theirs)
        target = repository.text("commit-tree", tree, *parents, "-m", message, env=AS_COSTA)
    start = head or repository.empty_tree()
    changed = repository.names("diff-tree", "-r", "-z", "--name-only", start, target)
    if in_the_way := set(changed).intersection(status.uncommitted(repository)):
        raise BlockedError(
            f"Nothing was pulled or pushed: {source} changes files that have uncommitted edits "
            "here. Commit those, then sync again.",
            in_the_way,
        )
    # Left to its defaults or the owner's settings, git would overwrite ignored files, or stash.
    careful = ("--ff-only", "--no-overwrite-ignore", "--no-autostash", "--no-squash")
    repository.run("merge", "--quiet", *careful, target, env=WITH_PATTERNS)
    return changed


def _merged_tree(repository: Repository, head: str, theirs: str, source: str) -> str:
    if repository.ask("merge-base", head, theirs) is None:
        raise CostaError(
            f"The root and {source} share no history. Make a second root with `git clone` and "
            "`costa trust`, or give this one an empty remote."
        )
    args = ("merge-tree", "--write-tree", "-z", "--no-messages", head, theirs)
    failed, output, _ = repository.attempt(*args)
    if not output:
        raise CostaError(
            f"git could not merge {source}, which needs git 2.38 or later. "
            f"Upgrade it, or run `git merge {source}` in the root."
        )
    tree, *entries = filter(None, os.fsdecode(output).split("\0"))
    versions: dict[str, dict[str, str]] = defaultdict(dict)
    for entry in entries:
        mode, blob, stage, path = entry.replace("\t", " ", 1).split(" ", 3)
        versions[path][stage] = blob if mode == "100644" else ""
    merged = {path: _merged_by_line(repository, path, blobs) for path, blobs in versions.items()}
    if (conflicts := [p for p, data in merged.items() if data is None]) or (failed and not merged):
        raise BlockedError(
            f"Nothing was pulled or pushed: your edits conflict with those on {source}. "
            f"Run `git merge {source}` in the root, resolve and commit, then sync again.",
            conflicts,
        )
    return commits.tree_with(repository, tree, merged) if merged else tree


def _merged_by_line(repository: Repository, path: str, blobs: dict[str, str]) -> bytes | None:
    """A conflicted note merged line by line, or None if it really conflicts.

    git gives up when both sides add a task or a journal line, which happens every day.
    """
    is_note = path.casefold().endswith(TEXT_SUFFIXES) and all(blobs.values())
    if not (is_note and _OURS in blobs and _THEIRS in blobs):
        return None
    data = {
        stage: repository.run("cat-file", "--filters", f"--path={path}", blob)
        for stage, blob in blobs.items()
    }
    try:
        return rebase(Change(path, data.get(_BASE), data[_OURS]), data[_THEIRS]).after
    except ConflictError:
        return None
