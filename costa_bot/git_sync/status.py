"""Questions about the root's files that git can answer without changing anything."""

from datetime import date, datetime

from costa_bot.git_sync.process import GitError
from costa_bot.git_sync.repository import Repository


def uncommitted(repository: Repository, path: str = ".") -> list[str]:
    """Files below `path` that differ from HEAD, untracked ones included."""
    lines = repository.names("status", "--porcelain", "-z", "--no-renames", "-uall", "--", path)
    return [line[3:].removeprefix(repository.prefix) for line in lines]


def last_changed(repository: Repository, path: str) -> date | None:
    """The day of the newest commit to `path`, or None when it has been edited since."""
    if uncommitted(repository, path):
        return None
    at = repository.ask("log", "-1", "--format=%aI", "--", path)
    return datetime.fromisoformat(at).date() if at else None


def as_committed_by(
    repository: Repository, path: str, moment: datetime
) -> tuple[datetime, bytes] | None:
    """A file as it was last committed before a moment, else as first committed, and when."""
    log = ("log", "--format=%H %cI")
    found = repository.ask(*log, "-1", f"--before={moment.isoformat()}", "--", path)
    found = found or repository.ask(*log, "--", path)
    if not found:
        return None
    commit, at = found.splitlines()[-1].split()
    try:
        content = repository.file_at(commit, path)
    except GitError:
        return None  # That commit deleted it.
    return datetime.fromisoformat(at), content
