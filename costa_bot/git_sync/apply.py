"""`apply()`: the only way that COSTA changes the owner's files.

It never stashes, forces or writes conflict markers, and it commits only the paths it changed.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from pydantic import BaseModel, ConfigDict

from costa_bot.errors import CostaError
from costa_bot.git_sync import commits
from costa_bot.git_sync.merge import rebase
from costa_bot.git_sync.repository import AS_COSTA, GitError, Repository
from costa_bot.root import atomic
from costa_bot.root.changes import Change, ChangeSet

_INTENT = "intent.json"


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


def apply(repository: Repository, changes: ChangeSet, trailers: Mapping[str, str]) -> Applied:
    """All or nothing: after a `CostaError` the files are as they were. Hold the lock."""
    if obstacle := repository.obstacle():
        raise CostaError(obstacle)
    finish_interrupted(repository)
    _commit_owners_edits(repository, changes.paths)
    rebased = (rebase(each, on_disk(repository, each.path)) for each in changes.changes)
    needed = tuple(each for each in rebased if each.before != each.after)
    if not needed:
        return Applied()
    intent = _Intent(changes=needed, message=commits.message(changes, trailers))
    try:
        atomic.replace(repository.scratch / _INTENT, intent.model_dump_json().encode())
        commit = _carry_out(repository, intent)
    except (OSError, CostaError) as error:
        _roll_back(repository, needed)
        if isinstance(error, OSError):
            raise CostaError(f"The root cannot be written to: {error.strerror}.") from None
        raise
    return Applied(needed, commit)


def finish_interrupted(repository: Repository) -> None:
    """Completes a change that a crash cut short, once. Hold the lock."""
    file = repository.scratch / _INTENT
    if file.exists() and not repository.obstacle():
        intent = _Intent.model_validate_json(file.read_bytes())
        try:
            _carry_out(repository, intent)
        except GitError:
            # The files stay written, and are committed as the owner's when next touched.
            file.unlink()


def on_disk(repository: Repository, path: str) -> bytes | None:
    file = repository.root / path
    if file.resolve() != file:
        raise CostaError(f"{path} is behind a symbolic link, which git cannot keep track of.")
    return file.read_bytes() if file.is_file() else None


def _carry_out(repository: Repository, intent: _Intent) -> str | None:
    written = _replace_files(repository, intent.changes)
    commit = _commit(repository, _status(repository, written), intent.message, AS_COSTA)
    (repository.scratch / _INTENT).unlink()
    return commit


def _roll_back(repository: Repository, changes: Sequence[Change]) -> None:
    _replace_files(repository, [change.inverted() for change in changes])
    (repository.scratch / _INTENT).unlink(missing_ok=True)


def _replace_files(repository: Repository, changes: Sequence[Change]) -> list[str]:
    """Returns the paths that now hold the change. One edited by hand meanwhile is left alone."""
    written = []
    for change in changes:
        current = on_disk(repository, change.path)
        if current == change.before:
            atomic.replace(repository.root / change.path, change.after)
        if current in (change.before, change.after):
            written.append(change.path)
    return written


def _commit_owners_edits(repository: Repository, paths: Sequence[str]) -> None:
    """So that COSTA's commit holds none of the owner's work, and undoing it loses none."""
    edited = _status(repository, paths)
    for path, status in edited.items():
        if status != "??" and " " not in status:
            raise CostaError(f"{path} is partly staged in git. Commit or unstage it.")
    if edited:
        subject = commits.message(ChangeSet((), f"Edit {', '.join(edited)} by hand"), {})
        _commit(repository, edited, subject, repository.as_owner())


def _status(repository: Repository, paths: Sequence[str]) -> dict[str, str]:
    """git's two-letter status of each of the paths that differs from HEAD."""
    if not paths:
        return {}
    lines = repository.names("status", "--porcelain", "-z", "--no-renames", "-uall", "--", *paths)
    return {line[3:].removeprefix(repository.prefix): line[:2] for line in lines}


def _commit(
    repository: Repository, status: Mapping[str, str], message: str, identity: Mapping[str, str]
) -> str | None:
    if not status:
        return None
    new = [path for path, letters in status.items() if letters == "??"]
    if new:
        repository.run("add", "--intent-to-add", "--", *new)
    try:
        options = ("--quiet", "--only", "--cleanup=whitespace", "--file=-")
        text = message.encode(errors="replace")
        repository.run("commit", *options, "--", *status, stdin=text, env=identity)
    except GitError:
        if new:
            with suppress(GitError):
                repository.run("update-index", "--force-remove", "--", *new)
        raise
    return repository.head()
