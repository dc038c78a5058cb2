"""One exchange with the remote: commit the owner's notes, fetch, integrate, push."""

from collections.abc import Callable
from dataclasses import dataclass, field

from filelock import FileLock, Timeout

from costa_bot.errors import CostaError
from costa_bot.git_sync import index, shared_proposals
from costa_bot.git_sync.apply import require_no_unfinished_change
from costa_bot.git_sync.integration import integrate
from costa_bot.git_sync.process import GitError
from costa_bot.git_sync.remote import Remote
from costa_bot.git_sync.repository import Repository
from costa_bot.git_sync.shared_proposals import ProposalTraffic

PUSH_TRIES = 3
"""How often to try while another clone keeps pushing first."""


@dataclass
class Synced:
    """Filled in step by step, so that what was pulled is told even when the push fails."""

    start: str | None = None
    """HEAD before anything was pulled."""
    committed: list[str] = field(default_factory=list)
    pulled: list[str] = field(default_factory=list)
    pushed: list[str] = field(default_factory=list)
    proposals: ProposalTraffic = field(default_factory=ProposalTraffic)
    error: CostaError | None = None


def sync(remote: Remote, is_note: Callable[[str], bool], run: str) -> Synced:
    """Does the exchange. Do not hold the lock.

    It raises only if it refuses to start. A later error is returned in `Synced`.
    """
    repository, synced = remote.repository, Synced()
    branch = _branch(repository)
    remote.check()
    try:
        with FileLock(repository.scratch / "sync-lock", timeout=0):
            _exchange(remote, branch, is_note, run, synced)
    except Timeout:
        raise CostaError("Another sync is under way. Try again when it has ended.") from None
    except CostaError as error:
        synced.error = error
    return synced


def _exchange(
    remote: Remote, branch: str, is_note: Callable[[str], bool], run: str, synced: Synced
) -> None:
    repository, upstream = remote.repository, _upstream(remote, branch)

    def commit_notes() -> None:
        if _branch(repository) != branch:
            raise CostaError("The root changed branch during the sync. Sync again.")
        require_no_unfinished_change(repository)
        synced.committed += index.commit_unstaged(repository, is_note)

    def fetch() -> str | None:
        remote.fetch()
        return repository.refs(f"{remote.copies}heads/").get(upstream)

    with repository.locked():
        commit_notes()
    theirs = fetch()
    for tries_left in reversed(range(PUSH_TRIES)):
        with repository.locked():
            commit_notes()  # The owner may have typed on during the fetch.
            synced.start = synced.start or repository.head()
            if theirs:
                synced.pulled += integrate(repository, theirs, f"{remote.name}/{upstream}", run)
            head = repository.head()
        if head is None or head == theirs:
            break
        try:
            remote.push([f"{head}:refs/heads/{upstream}"])
        except GitError:
            if not tries_left or (newer := fetch()) == theirs:
                raise
            theirs = newer
        else:
            synced.pushed = _paths_changed(repository, head, theirs)
            break
    with repository.locked():
        shared_proposals.reconcile(remote, synced.proposals, remote_is_new=theirs is None)
    shared_proposals.send(remote, synced.proposals)
    for commit in synced.proposals.outgoing.values():
        synced.pushed += _paths_changed(repository, commit, head)


def _branch(repository: Repository) -> str:
    if obstacle := repository.obstacle():
        raise CostaError(f"{obstacle} Then sync again.")
    if repository.prefix:
        raise CostaError(
            f"The root is only part of the repository at {repository.top()}, and a sync would "
            "push all of that. Use git there yourself, or give the root its own repository."
        )
    return repository.text("symbolic-ref", "HEAD").removeprefix("refs/heads/")


def _upstream(remote: Remote, branch: str) -> str:
    """The remote's name for the branch."""
    ask = remote.repository.ask
    follows = ask("config", f"branch.{branch}.remote") == remote.name
    tracked = ask("config", f"branch.{branch}.merge") if follows else None
    return (tracked or branch).removeprefix("refs/heads/")


def _paths_changed(repository: Repository, tip: str, known: str | None) -> list[str]:
    span = f"{known}..{tip}" if known else tip
    names = repository.names("log", "-z", "--format=", "--name-only", "--no-renames", span, "--")
    return sorted({name.lstrip("\n") for name in names})
