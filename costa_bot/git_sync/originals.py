"""A run's change just as COSTA wrote it, kept when no commit on the branch is exactly that.

An auto-commit plugin may take the change first, along with the owner's lines, and a hook may
rework the files or the message. The owner may amend the commit later. Undo then starts from the
original.
"""

from collections.abc import Sequence

from costa_bot.git_sync import commits
from costa_bot.git_sync.commits import Commit
from costa_bot.git_sync.process import GitError
from costa_bot.git_sync.repository import AS_COSTA, Repository
from costa_bot.root.changes import Change


def keep(repository: Repository, changes: Sequence[Change], message: str) -> None:
    recorded = [change for change in changes if not repository.is_ignored(change.path)]
    if commit := commits.commit_off_branch(repository, recorded, message):
        run = commits.trailers_in(message)[commits.RUN]
        repository.run("update-ref", _folder(repository) + run, commit)


def by_run(repository: Repository) -> dict[str, str]:
    return repository.refs(_folder(repository))


def of(repository: Repository, commit: Commit) -> str | None:
    """A commit's original: the one that was kept, or else the commit before it was amended."""
    run = commit.trailers[commits.RUN]
    if kept := by_run(repository).get(run):
        return kept
    as_made = ("--walk-reflogs", "--grep-reflog=^commit: ", *commits.with_trailer(commits.RUN))
    made = reversed(commits.read_log(repository, *as_made, "HEAD", "--"))
    first = next((each for each in made if each.trailers.get(commits.RUN) == run), commit)
    if first.sha == commit.sha:
        return None
    # With another parent it was rebased, and then it is the new commit that fits the files.
    was_amended = repository.parent_of(first.sha) == repository.parent_of(commit.sha)
    return first.sha if was_amended else None


def mark(repository: Repository, message: str) -> str:
    """An empty commit, which gives the run its place in the branch's history."""
    head = repository.text("rev-parse", "HEAD")
    parts = (f"{head}^{{tree}}", "-p", head)
    commit = repository.text("commit-tree", *parts, stdin=message.encode(), env=AS_COSTA)
    try:
        repository.run("update-ref", "HEAD", commit, head)
    except GitError:
        if repository.head() == head:
            raise
        return mark(repository, message)  # The other program has committed again.
    return commit


def _folder(repository: Repository) -> str:
    return f"refs/costa/written/{repository.key}/"
