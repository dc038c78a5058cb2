"""Committing some paths, and leaving the rest of the owner's index as it was."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

from costa_bot.errors import CostaError
from costa_bot.git_sync import commits
from costa_bot.git_sync.process import WITH_PATTERNS, GitError
from costa_bot.git_sync.repository import Repository, SecretError
from costa_bot.root.changes import ChangeSet
from costa_bot.root.text import count

_UNTRACKED = "??"
_ANNOUNCED = " A"  # By `git add --intent-to-add`.
_STAGED_FOR_REMOVAL = "D?"  # By `git rm --cached`, which status lists twice.
_UNSTAGED = (_UNTRACKED, " M", " D")
# Each path is an argument, and a command line is only so long.
_PATHS_A_COMMIT = 1000


def commit_owners_edits(repository: Repository, paths: Sequence[str]) -> None:
    """Commits hand edits to these paths as the owner's, so that an undo cannot lose them."""
    edited = _status(repository, paths)
    for path, letters in edited.items():
        if "U" in letters or letters in ("AA", "DD"):
            raise CostaError(f"{path} has a git conflict. Resolve it.")
        if letters != _UNTRACKED and " " not in letters:
            raise CostaError(f"{path} is partly staged in git. Commit or unstage it.")
    if edited:
        message = commits.message(ChangeSet((), f"Edit {', '.join(edited)} by hand"), {})
        commit(repository, list(edited), message, repository.as_owner())


def commit_unstaged(repository: Repository, is_wanted: Callable[[str], bool]) -> list[str]:
    """Commits, as the owner's, the wanted files of which nothing is staged, and lists them."""
    edited = _status(repository, ["."])
    paths = [path for path, letters in edited.items() if letters in _UNSTAGED and is_wanted(path)]
    for start in range(0, len(paths), _PATHS_A_COMMIT):
        some = paths[start : start + _PATHS_A_COMMIT]
        subject = f"Edit {some[0] if len(some) == 1 else count(len(some), 'note')} by hand"
        commit(repository, some, commits.message(ChangeSet((), subject), {}), repository.as_owner())
    return paths


def commit(
    repository: Repository, paths: Sequence[str], message: str, identity: Mapping[str, str]
) -> str | None:
    """Commits only these paths. None when git sees no change in them."""
    _refuse_secrets(repository, paths)
    digests = _digests(repository, paths)
    try:
        return _commit_once(repository, paths, message, identity)
    except GitError:
        if _digests(repository, paths) == digests:
            raise
    # Formatting hooks mend the files and refuse, and expect to be tried again.
    return _commit_once(repository, paths, message, identity)


def forget_announced(repository: Repository, paths: Sequence[str]) -> None:
    """Takes back `--intent-to-add`, where no commit followed."""
    with suppress(GitError):
        if stray := [p for p, how in _status(repository, paths).items() if how == _ANNOUNCED]:
            repository.run("update-index", "--force-remove", "--", *stray)


def _refuse_secrets(repository: Repository, paths: Sequence[str]) -> None:
    """Undo and Approve commit hand edits too, which no run has looked at."""
    for path in paths:
        file = repository.root / path
        if file.is_file() and (setting := repository.secret_in(file.read_bytes())):
            raise SecretError(path, setting)


def _commit_once(
    repository: Repository, paths: Sequence[str], message: str, identity: Mapping[str, str]
) -> str | None:
    status = _status(repository, paths)
    if not status:
        return None
    parent = repository.head()
    new = [path for path, letters in status.items() if letters == _UNTRACKED]
    if new:
        repository.run("add", "--intent-to-add", "--", *new)
    try:
        repository.run(
            *("commit", "--quiet", "--only", "--cleanup=whitespace", "--file=-", "--"),
            *(f":(literal){path}" for path in status),
            stdin=message.encode(errors="replace"),
            env={**identity, **WITH_PATTERNS},
        )
    except GitError:
        # A post-commit hook can run out of time with the commit already made.
        if repository.head() == parent or _status(repository, paths):
            forget_announced(repository, new)
            raise
    made = repository.head()
    # What a hook stages during `commit --only` reaches the commit but not the owner's index.
    with suppress(GitError):
        if stale := [path for path, how in _status(repository, paths).items() if how == "MM"]:
            repository.run("restore", "--staged", "--", *stale)
    return made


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
    files = (repository.root / path for path in paths)
    return [hash(file.read_bytes()) for file in files if file.is_file()]
