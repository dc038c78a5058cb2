"""`apply()`: the only way that COSTA changes the owner's files.

It never stashes, forces or writes conflict markers, and it commits only the paths it changed.
"""

import hashlib
import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, ConfigDict, ValidationError

from costa_bot.errors import CostaError
from costa_bot.git_sync import commits, index
from costa_bot.git_sync.merge import ConflictError, rebase
from costa_bot.git_sync.repository import AS_COSTA, BusyError, Repository, unwritable
from costa_bot.root import atomic
from costa_bot.root.changes import Change, ChangeSet


class UnfinishedError(CostaError):
    """Neither made nor taken back. Parking it as well could make it twice."""


@dataclass(frozen=True)
class Applied:
    changes: tuple[Change, ...] = ()
    commit: str | None = None
    """None when nothing changed, or git ignores all that did."""


class _Intent(BaseModel):
    """Saved before the first file is replaced, so that the next start can finish the job."""

    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64", defer_build=True)

    changes: tuple[Change, ...]
    message: str
    parent: str | None = None

    @property
    def paths(self) -> list[str]:
        return [change.path for change in self.changes]


def apply(repository: Repository, changes: ChangeSet, trailers: Mapping[str, str]) -> Applied:
    """Writes the changes and commits them, merged with any hand edits. Hold the lock.

    It is all or nothing: only after `UnfinishedError` may part of it stand.
    """
    obstacle = repository.obstacle()
    if obstacle and not all(map(repository.is_ignored, changes.paths)):
        raise CostaError(obstacle)
    settle(repository)
    try:
        for path in changes.paths:
            on_disk(repository, path)  # Refuses a path outside the root before git sees it.
        index.commit_owners_edits(repository, changes.paths)
        rebased = (rebase(each, on_disk(repository, each.path)) for each in changes.changes)
        needed = tuple(each for each in rebased if each.before != each.after)
        if not needed:
            return Applied()
        message = commits.message(changes, trailers)
        intent = _Intent(changes=needed, message=message, parent=repository.head())
        atomic.replace(_intent_file(repository), intent.model_dump_json().encode())
        return Applied(needed, _carry_out(repository, intent))
    except OSError as error:
        raise unwritable(error) from None


def settle(repository: Repository) -> None:
    """Ends an interrupted change, or raises. Hold the lock.

    After this, what is uncommitted is the owner's own.
    """
    finish_interrupted(repository)
    if _intent_file(repository).exists():
        raise CostaError(
            "An earlier change is still unfinished. Check the root's free space and `git status`."
        )


def finish_interrupted(repository: Repository) -> None:
    """Completes a change that a crash cut short, or takes it back if git refuses. Hold the lock."""
    file = _intent_file(repository)
    atomic.clear_beside(file)
    if not file.exists() or repository.obstacle():
        return
    try:
        intent = _Intent.model_validate_json(file.read_bytes())
    except ValidationError:
        file.unlink()
        return
    # While the disk is full or the index locked, the intent stays for the next try.
    with suppress(OSError, BusyError, UnfinishedError):
        try:
            if not _was_committed(repository, intent):
                _resume(repository, intent)
        except BusyError:
            raise
        except CostaError:
            _roll_back(repository, intent.changes)
        file.unlink()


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


def _intent_file(repository: Repository) -> Path:
    """One for each root, as a repository may hold several."""
    name = hashlib.sha256(os.fsencode(repository.prefix)).hexdigest()[:8]
    return repository.scratch / f"intent-{name}.json"


def _carry_out(repository: Repository, intent: _Intent) -> str | None:
    written: list[Change] = []
    try:
        for change in intent.changes:
            if not _put(repository, change):
                raise ConflictError(change.path, "edited")
            written.append(change)
        commit = index.commit(repository, intent.paths, intent.message, AS_COSTA)
    except (OSError, CostaError):
        _roll_back(repository, written)
        _intent_file(repository).unlink()
        raise
    _intent_file(repository).unlink()
    return commit


def _resume(repository: Repository, intent: _Intent) -> None:
    """Carries out the rest of an intent. A file edited by hand since the crash is left alone."""
    written = []
    for change in intent.changes:
        atomic.clear_beside(repository.root / change.path)
        current = on_disk(repository, change.path)
        if current == change.after or (current == change.before and _put(repository, change)):
            written.append(change.path)
    index.commit(repository, written, intent.message, AS_COSTA)
    index.forget_announced(repository, [c.path for c in intent.changes if c.before is None])


def _was_committed(repository: Repository, intent: _Intent) -> bool:
    since = f"{intent.parent}..HEAD" if intent.parent else "HEAD"
    trailers = (f"--grep={line}" for line in intent.message.rpartition("\n\n")[2].splitlines())
    return bool(repository.ask("rev-list", "-1", "-F", "--all-match", *trailers, since, "--"))


def _roll_back(repository: Repository, written: Sequence[Change]) -> None:
    """Takes the written changes back, and keeps what was edited meanwhile, even in their lines."""
    index.forget_announced(repository, [each.path for each in written if each.before is None])
    try:
        for change in written:
            with suppress(CostaError):
                back = rebase(change.inverted(), on_disk(repository, change.path))
                if back.before != back.after:
                    _put(repository, back)
    except OSError as error:
        raise UnfinishedError(
            f"{unwritable(error)} The change is half made, and the next write or start ends it."
        ) from None


def _put(repository: Repository, change: Change) -> bool:
    """Writes one change. False if the file is no longer as it expects, and is left alone."""
    try:
        return atomic.swap(repository.root / change.path, change.before, change.after)
    finally:
        # As git does. An empty folder in context/agents would still be an agent.
        with suppress(OSError):
            for folder in Path(change.path).parents[:-1]:
                (repository.root / folder).rmdir()
