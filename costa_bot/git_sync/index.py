"""Committing some paths, and leaving the rest of the owner's index as it was."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

from costa_bot.errors import CostaError
from costa_bot.git_sync import commits
from costa_bot.git_sync.process import WITH_PATTERNS, GitError
from costa_bot.git_sync.repository import (
    AS_COSTA,
    BusyError,
    Repository,
    SecretError,
    retry_while_busy,
)
from costa_bot.root.changes import Change, ChangeSet
from costa_bot.root.text import count

_UNTRACKED = "??"
_INTENT_TO_ADD = " A"  # By `git add --intent-to-add`.
_STAGED_FOR_REMOVAL = "D?"  # By `git rm --cached`, which status lists twice.
_UNSTAGED = (_UNTRACKED, " M", " D")
# Each path is an argument, and a command line is only so long.
_PATHS_PER_COMMIT = 1000
_COMMIT = ("commit", "--quiet", "--cleanup=whitespace", "--file=-")


def commit_owners_edits(repository: Repository, paths: Sequence[str]) -> None:
    """Commits hand edits to these paths as the owner's, so that an undo cannot lose them."""
    edited = _status(repository, paths)
    for path, letters in edited.items():
        if "U" in letters or letters in ("AA", "DD"):
            raise CostaError(f"{path} has a git conflict. Resolve it.")
        if letters != _UNTRACKED and " " not in letters:
            raise CostaError(f"{path} is partly staged in git. Commit or unstage it.")
    if edited:
        _commit_as_owner(repository, list(edited), f"Edit {', '.join(edited)} by hand")


def commit_unstaged(repository: Repository, is_wanted: Callable[[str], bool]) -> list[str]:
    """Commits, as the owner's, the wanted files of which nothing is staged, and lists them."""
    edited = _status(repository, ["."])
    paths = [path for path, letters in edited.items() if letters in _UNSTAGED and is_wanted(path)]
    for start in range(0, len(paths), _PATHS_PER_COMMIT):
        some = paths[start : start + _PATHS_PER_COMMIT]
        subject = f"Edit {some[0] if len(some) == 1 else count(len(some), 'note')} by hand"
        _commit_as_owner(repository, some, subject)
    return paths


def commit_written(
    repository: Repository, changes: Sequence[Change], message: str, parent: str | None
) -> None:
    """Commits what COSTA wrote on top of `parent`, and no line that was saved since."""
    written = {change.path: change.after for change in changes}
    _refuse_secrets(repository, list(written))

    def left_to_commit() -> dict[str, str]:
        taken = committed_since(repository, parent, list(written))
        return _status(repository, [path for path in written if path not in taken])

    def as_written() -> None:
        status = left_to_commit()
        if all(_read(repository, path) == written[path] for path in status):
            _commit_from_disk(repository, status, message, AS_COSTA)
        else:
            _commit_from_memory(repository, {path: written[path] for path in status}, message)

    def as_formatted() -> None:
        _commit_from_disk(repository, left_to_commit(), message, AS_COSTA)

    _retry_after_formatting(repository, list(written), as_written, as_formatted)


def committed_since(repository: Repository, parent: str | None, paths: Sequence[str]) -> list[str]:
    """Those of the paths that differ between `parent` and HEAD."""
    head = repository.head()
    if not paths or head is None or head == parent:
        return []
    span = (parent or repository.empty_tree(), head)
    return repository.names(
        "diff-tree", "-r", "-z", "--name-only", "--relative", *span, "--", *paths
    )


def unstage_intent_to_add(repository: Repository, paths: Sequence[str]) -> None:
    """Takes back `--intent-to-add`, where no commit followed."""
    with suppress(GitError):
        if stray := [p for p, how in _status(repository, paths).items() if how == _INTENT_TO_ADD]:
            repository.run("update-index", "--force-remove", "--", *stray)


def _refuse_secrets(repository: Repository, paths: Sequence[str]) -> None:
    """Undo and Approve commit hand edits too, which no run has looked at."""
    for path in paths:
        if setting := repository.secret_in(_read(repository, path) or b""):
            raise SecretError(path, setting)


def _commit_as_owner(repository: Repository, paths: Sequence[str], subject: str) -> None:
    message, owner = commits.message(ChangeSet((), subject), {}), repository.as_owner()
    _refuse_secrets(repository, paths)

    def from_disk() -> None:
        _commit_from_disk(repository, _status(repository, paths), message, owner)

    _retry_after_formatting(repository, paths, from_disk, from_disk)


def _retry_after_formatting(
    repository: Repository,
    paths: Sequence[str],
    first: Callable[[], None],
    second: Callable[[], None],
) -> None:
    """Runs `first`, then `second` if git refused and a hook changed the files, as formatters do."""
    digests: list[int] = []

    def note_contents_and_try() -> None:
        digests[:] = _digests(repository, paths)
        first()

    try:
        retry_while_busy(note_contents_and_try)
    except BusyError:
        raise
    except GitError:
        if _digests(repository, paths) == digests:
            raise
        retry_while_busy(second)


def _commit_from_disk(
    repository: Repository, status: Mapping[str, str], message: str, identity: Mapping[str, str]
) -> None:
    """Commits only the paths in `status`. It does not wait for index.lock."""
    if not status:
        return
    paths, parent = list(status), repository.head()
    new = [path for path, letters in status.items() if letters == _UNTRACKED]
    if new:
        repository.run_once("add", "--intent-to-add", "--", *new)
    try:
        repository.run_once(
            *(*_COMMIT, "--only", "--", *(f":(literal){path}" for path in paths)),
            stdin=message.encode(),
            env={**identity, **WITH_PATTERNS},
        )
    except BusyError:
        raise
    except GitError:
        # A post-commit hook can run out of time with the commit already made.
        if repository.head() == parent or _status(repository, paths):
            unstage_intent_to_add(repository, new)
            raise
    # What a hook stages during `commit --only` reaches the commit but not the owner's index.
    with suppress(GitError):
        if stale := [path for path, how in _status(repository, paths).items() if how == "MM"]:
            repository.run("restore", "--staged", "--", *stale)


def _commit_from_memory(
    repository: Repository, files: Mapping[str, bytes | None], message: str
) -> None:
    """Commits these contents through an index of its own, hooks and all. It is slower."""
    paths, parent = list(files), repository.head()
    # Raises now if the owner's index is locked, since it must be updated after the commit.
    repository.run_once("reset", "--quiet", "--", *paths)
    with commits.index_with(repository, parent, files) as index:
        repository.run("update-index", "-q", "--refresh", env=index)
        if repository.head() != parent:  # The commit would take the newer one back.
            raise BusyError("Another program keeps committing to the root. Try again.")
        env = {**index, **AS_COSTA, **WITH_PATTERNS}
        try:
            repository.run(*_COMMIT, stdin=message.encode(), env=env)
        except GitError:
            if not committed_since(repository, parent, paths):  # As after a slow post-commit hook.
                raise
    with suppress(GitError):
        repository.run("reset", "--quiet", "--", *paths)


def _status(repository: Repository, paths: Sequence[str]) -> dict[str, str]:
    """git's two-letter status of each of the paths that differs from HEAD."""
    if not paths:
        return {}
    status: dict[str, str] = {}
    # Where a folder has taken a file's place, what is in it is not ours to commit.
    folders = tuple(f"{path}/" for path in paths)
    options = ("--porcelain", "-z", "--no-renames", "-uall")
    for line in repository.names("status", *options, "--", *paths):
        path = line[3:].removeprefix(repository.prefix)
        if not path.startswith(folders):
            status[path] = _STAGED_FOR_REMOVAL if path in status else line[:2]
    # Status goes by size, so it lists a file whose line ends git would convert back.
    if edited := [path for path, letters in status.items() if letters == " M"]:
        differ = repository.names("diff", "--name-only", "-z", "--relative", "--", *edited)
        for path in set(edited).difference(differ):
            del status[path]
    return status


def _digests(repository: Repository, paths: Sequence[str]) -> list[int]:
    return [hash(_read(repository, path)) for path in paths]


def _read(repository: Repository, path: str) -> bytes | None:
    file = repository.root / path
    return file.read_bytes() if file.is_file() else None
