"""What COSTA has committed, and taking a commit back."""

from dataclasses import replace

from costa_bot.errors import CostaError
from costa_bot.git_sync import commits
from costa_bot.git_sync.apply import Applied, apply, on_disk
from costa_bot.git_sync.commits import Commit
from costa_bot.git_sync.merge import ConflictError
from costa_bot.git_sync.repository import Repository
from costa_bot.root.changes import Change, ChangeSet


def log(repository: Repository, *limits: str) -> list[Commit]:
    """COSTA's commits to the root, newest first."""
    if repository.head() is None:
        return []
    found = commits.read_log(repository, f"--grep=^{commits.RUN}: ", *limits, "--", ".")
    return [commit for commit in found if commits.RUN in commit.trailers]


def undone(history: list[Commit]) -> set[str]:
    """The runs whose commits are taken back. Undoing an undo brings its run back."""
    runs: set[str] = set()
    for commit in history:
        if commit.trailers[commits.RUN] not in runs and commits.UNDOES in commit.trailers:
            runs.add(commit.trailers[commits.UNDOES])
    return runs


def undo(repository: Repository, name: str, run: str) -> tuple[Commit, Applied]:
    """Inverts the commit of the named run, or the newest still standing. Hold the lock."""
    commit = _pick(log(repository), name)
    if repository.ask("rev-parse", "--verify", "--quiet", f"{commit.sha}^") is None:
        raise CostaError("That commit made the root, so there is nothing to go back to.")
    made = commits.changes_between(repository, f"{commit.sha}^", commit.sha)
    inverse = ChangeSet(
        tuple(_inverse(repository, change) for change in made), f"Undo: {commit.subject}"
    )
    trailers = {commits.RUN: run, commits.UNDOES: commit.trailers[commits.RUN]}
    try:
        return commit, apply(repository, inverse, trailers)
    except ConflictError as conflict:
        raise CostaError(
            f"{conflict} Undoing would lose that edit, so nothing changed. "
            f"`git show {commit.sha[:7]}` shows what to take out by hand."
        ) from None


def _pick(history: list[Commit], name: str) -> Commit:
    gone = undone(history)
    for commit in history:
        run = commit.trailers[commits.RUN]
        if not name and run not in gone and commits.UNDOES not in commit.trailers:
            return commit
        if name and (run == name or (len(name) >= 7 and commit.sha.startswith(name))):
            if run in gone:
                raise CostaError(f"That is already undone: {commit.subject}.")
            return commit
    raise CostaError(
        f"Run {name} made no commit. `log` lists those that did."
        if name
        else "There is nothing to undo."
    )


def _inverse(repository: Repository, change: Change) -> Change:
    inverse = change.inverted()
    if change.before is None and on_disk(repository, change.path) not in (None, change.after):
        # The file has grown since COSTA made it, so only COSTA's lines go.
        return replace(inverse, after=b"")
    return inverse
