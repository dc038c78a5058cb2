"""`apply()`: the only way that COSTA changes the owner's files.

It never stashes, forces or writes conflict markers, and it commits only the paths it changed.
"""

import logging
import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from costa_bot.errors import CostaError
from costa_bot.git_sync import commits, index, intents, originals
from costa_bot.git_sync.intents import Intent
from costa_bot.git_sync.merge import ConflictError, rebase
from costa_bot.git_sync.repository import (
    BusyError,
    DiskFullError,
    Repository,
    is_disk_full,
    unwritable,
)
from costa_bot.root import atomic
from costa_bot.root.changes import Change, ChangeSet

log = logging.getLogger(__name__)

MAX_TRIES = 5
"""How often to commit the owner's edits to a file that keeps changing, before giving up."""


class UnfinishedError(CostaError):
    """A change is neither complete nor rolled back. Do not park it, or it could be made twice."""


@dataclass(frozen=True)
class Applied:
    changes: tuple[Change, ...] = ()
    commit: str | None = None
    """None when nothing changed, or git ignores all that did."""


def apply(repository: Repository, changes: ChangeSet, trailers: Mapping[str, str]) -> Applied:
    """Writes the changes and commits them, merged with any hand edits. Hold the lock.

    It is all or nothing: only after `UnfinishedError` may part of it stand.
    """
    obstacle = repository.obstacle()
    if obstacle and not all(map(repository.is_ignored, changes.paths)):
        raise CostaError(obstacle)
    require_no_unfinished_change(repository)
    try:
        current = _with_owners_edits_committed(repository, changes.paths)
        rebased = (rebase(each, current[each.path]) for each in changes.changes)
        needed = tuple(each for each in rebased if each.before != each.after)
        if not needed:
            return Applied()
        message = commits.message(changes, trailers)
        intent = Intent(changes=needed, message=message, parent=repository.head())
        intents.save(repository, intent)
        old = {repository.root / c.path: c.before for c in needed if c.before is not None}
        with atomic.keeping_appends(old):
            return Applied(needed, _carry_out(repository, intent))
    except OSError as error:
        raise unwritable(error) from None


def require_no_unfinished_change(repository: Repository) -> None:
    """Finishes any interrupted change, and raises if it cannot. Hold the lock.

    After this, what is uncommitted is the owner's own.
    """
    finish_interrupted(repository)
    if intents.file_of(repository).exists():
        raise CostaError(
            "An earlier change is still unfinished. Check the root's free space and `git status`."
        )


def finish_interrupted(repository: Repository) -> str:
    """Completes a change that a crash cut short, or takes it back if git refuses. Hold the lock.

    One that can never be finished is set aside. It returns what to tell the owner of that.
    """
    file = intents.file_of(repository)
    atomic.remove_temporary(file)
    if not file.exists() or repository.obstacle():
        return ""
    intent = intents.read(file)
    try:
        if intent:
            _finish(repository, intent)
            file.unlink()
            return ""
    except Exception as error:
        if _is_transient(error):
            return ""
        log.warning("An interrupted change cannot be finished: %s", type(error).__name__)
        with suppress(Exception):
            _roll_back(repository, intent.changes if intent else ())
    try:
        kept = intents.set_aside(repository)
    except OSError:
        return ""
    log.warning("An interrupted change is set aside as %s.", kept)
    return f"{intents.describe(kept)} could not be finished, and is set aside: see `doctor`."


def on_disk(repository: Repository, path: str) -> bytes | None:
    """A file's bytes, or None. Refuses a path that leaves the root or goes through a link."""
    file = repository.root / path
    if not file.is_relative_to(repository.root) or {"..", ".git"} & set(path.lower().split("/")):
        raise CostaError(f"{path} is not one of the root's files.")
    if Path(os.path.realpath(file)) != file:
        raise CostaError(
            f"{path} is behind a symbolic link, which git cannot keep track of. "
            "Move it into the root."
        )
    try:
        return file.read_bytes() if file.is_file() else None
    except OSError as error:
        raise CostaError(f"{path} cannot be read: {error.strerror}.") from None


def _with_owners_edits_committed(
    repository: Repository, paths: Sequence[str]
) -> dict[str, bytes | None]:
    """Commits hand edits to the paths, and returns their contents. The owner may save meanwhile."""
    seen = {path: on_disk(repository, path) for path in paths}
    for _ in range(MAX_TRIES):
        index.commit_owners_edits(repository, paths)
        earlier, seen = seen, {path: on_disk(repository, path) for path in paths}
        if seen == earlier:
            return seen
    raise CostaError(f"{', '.join(paths)} keeps changing on disk.")


def _carry_out(repository: Repository, intent: Intent) -> str | None:
    written: list[Change] = []
    try:
        for change in intent.changes:
            if not _write_one(repository, change):
                raise ConflictError(change.path, "edited")
            written.append(change)
        index.commit_written(repository, written, intent.message, intent.parent)
    except Exception:
        _roll_back(repository, written)
        intents.file_of(repository).unlink()
        raise
    try:
        commit = _commit_for_undo(repository, intent, written)
    except (OSError, CostaError) as error:
        raise UnfinishedError(f"The change is made, but cannot be undone yet. {error}") from error
    intents.file_of(repository).unlink()
    return commit


def _finish(repository: Repository, intent: Intent) -> None:
    """Carries out the rest of an intent. A file edited by hand since the crash is left alone."""
    if _own_commit(repository, intent):
        return
    written = []
    try:
        for change in intent.changes:
            atomic.remove_temporary(repository.root / change.path)
            current = on_disk(repository, change.path)
            if current == change.after or (
                current == change.before and _write_one(repository, change)
            ):
                written.append(change)
        index.commit_written(repository, written, intent.message, intent.parent)
    except CostaError as error:
        if _is_transient(error):
            raise
        _roll_back(repository, intent.changes)
        return
    index.unstage_intent_to_add(repository, [c.path for c in intent.changes if c.before is None])
    _commit_for_undo(repository, intent, written)


def _is_transient(error: BaseException) -> bool:
    """Whether it is worth another try: the disk is full, or the index locked."""
    cause = error.__cause__ or error
    return isinstance(cause, BusyError | DiskFullError) or is_disk_full(cause)


def _commit_for_undo(
    repository: Repository, intent: Intent, written: Sequence[Change]
) -> str | None:
    """The commit by which Undo will find the change, whoever committed the files."""
    commit = _own_commit(repository, intent)
    if commit is None and not index.committed_since(
        repository, intent.parent, [change.path for change in written]
    ):
        return None
    is_exact = (
        commit is not None
        and repository.parent_of(commit) == intent.parent
        and all(on_disk(repository, change.path) == change.after for change in written)
        # A hook may have staged the owner's other files.
        and set(commits.paths_in(repository, commit)) <= set(intent.paths)
    )
    if not is_exact:
        originals.keep(repository, written, intent.message)
    return commit or originals.mark(repository, intent.message)


def _own_commit(repository: Repository, intent: Intent) -> str | None:
    since = f"{intent.parent}..HEAD" if intent.parent else "HEAD"
    trailers = commits.trailers_in(intent.message)
    if not (intent.parent or repository.head()):
        return None
    later = commits.read_log(repository, since, "--")
    return next((commit.sha for commit in later if commit.trailers == trailers), None)


def _roll_back(repository: Repository, written: Sequence[Change]) -> None:
    """Takes the written changes back, and keeps what was edited meanwhile, even in their lines."""
    index.unstage_intent_to_add(repository, [each.path for each in written if each.before is None])
    try:
        for change in written:
            with suppress(CostaError):
                back = rebase(change.inverted(), on_disk(repository, change.path))
                if back.before != back.after:
                    _write_one(repository, back)
    except OSError as error:
        raise UnfinishedError(
            f"{unwritable(error)} The change is half made, and the next write or start ends it."
        ) from error


def _write_one(repository: Repository, change: Change) -> bool:
    """Writes one change. False if the file is no longer as it expects, and is left alone."""
    try:
        return atomic.swap(repository.root / change.path, change.before, change.after)
    finally:
        # As git does. An empty folder in context/agents would still be an agent.
        with suppress(OSError):
            for folder in Path(change.path).parents[:-1]:
                (repository.root / folder).rmdir()
