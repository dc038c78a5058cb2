"""Questions about the root's files that git can answer without changing anything."""

from datetime import date, datetime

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
