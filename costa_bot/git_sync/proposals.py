"""Changes that wait for the owner, each a commit on its own branch."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from costa_bot.errors import CostaError, WhichError
from costa_bot.git_sync import commits, verdicts
from costa_bot.git_sync.apply import Applied, apply, on_disk
from costa_bot.git_sync.merge import ConflictError, overriding, rebase
from costa_bot.git_sync.repository import BRANCHES, PROPOSAL_REFS, Repository, unwritable
from costa_bot.git_sync.verdicts import Verdict
from costa_bot.root.changes import Change, ChangeSet
from costa_bot.root.text import one_line

# How many later commits to its files are looked through for a squash of a proposal.
SQUASH_DEPTH = 20
# How many are offered when the start of an id fits several.
CHOICES = 8


@dataclass(frozen=True)
class Branch:
    """A proposal's branch as `for-each-ref` lists it, without its changes."""

    id: str
    commit: str
    subject: str


@dataclass(frozen=True)
class Proposal:
    id: str
    commit: str
    changes: ChangeSet

    @property
    def branch(self) -> str:
        return BRANCHES + self.id


def park(repository: Repository, changes: ChangeSet, run: str) -> Proposal:
    """Commits the changes to a branch of their own, as a proposal named after the run.

    It leaves HEAD, the index and the work tree alone, so it works when `apply` cannot. If the files
    hold the changes already, the proposal is empty and gets no branch.
    """
    ours = tuple(_against_disk(repository, change) for change in changes.changes)
    message = commits.message(changes, {commits.RUN: run, commits.PROPOSAL: run})
    try:
        commit = commits.commit_off_branch(repository, ours, message)
    except OSError as error:
        raise unwritable(error) from None
    if commit is None:
        return Proposal(run, "", ChangeSet(()))
    repository.run("update-ref", f"{PROPOSAL_REFS}{run}", commit)
    return Proposal(run, commit, ChangeSet(ours, message.partition("\n")[0]))


def branches(repository: Repository) -> dict[str, str]:
    """Each proposal's commit by its id, waiting or not."""
    return repository.refs(PROPOSAL_REFS)


def unmerged(repository: Repository, name: str = "") -> list[Branch]:
    """The branches whose ids start with `name` and that HEAD has not taken in, oldest first.

    The number of git calls does not grow with the branches. `still_waiting` finds squashed ones.
    """
    head = repository.head()
    options = ["--sort=committerdate", "--format=%(refname:lstrip=4)%00%(objectname)%00%(subject)"]
    options += [f"--no-merged={head}"] if head else []
    lines = repository.text("for-each-ref", *options, PROPOSAL_REFS).split("\n")
    found = [Branch(*line.split("\0")[:3]) for line in lines if line and line.startswith(name)]
    if not (found and head):
        return found
    approvals = commits.read_log(repository, *commits.with_trailer(commits.PROPOSAL), head, "--")
    taken = {each.trailers.get(commits.PROPOSAL) for each in approvals}
    return [each for each in found if each.id not in taken]


def still_waiting(repository: Repository, found: list[Branch]) -> Iterator[Proposal]:
    """Reads the branches one by one, and leaves out those that are empty or were squashed."""
    head = repository.head()
    for branch in found:
        proposal = _read(repository, branch.id, branch.commit, head)
        if (
            proposal
            and proposal.changes.changes
            and not (head and _was_squashed(repository, proposal))
        ):
            yield proposal


def waiting(repository: Repository) -> list[Proposal]:
    """The open proposals, oldest first. Merging, squashing or picking one by hand approves it."""
    return list(still_waiting(repository, unmerged(repository)))


def get(repository: Repository, name: str) -> Proposal | None:
    """The waiting proposal with just this id."""
    found = [each for each in unmerged(repository, name) if each.id == name]
    return next(still_waiting(repository, found), None)


def find(repository: Repository, name: str) -> Proposal:
    """By its id, or the start of that."""
    name = name.removeprefix(BRANCHES)
    if exact := get(repository, name):
        return exact
    matches = list(islice(still_waiting(repository, unmerged(repository, name)), CHOICES))
    if len(matches) > 1:
        ids = [each.id for each in matches]
        raise WhichError(f"{name} could be {' or '.join(ids)}. Say which.", name, ids)
    if not matches:
        raise CostaError(f"{_why_not_waiting(repository, name)} `proposals` lists those that wait.")
    return matches[0]


def latest_revision(repository: Repository, name: str) -> str:
    closed = verdicts.read(repository)
    while (verdict := closed.pop(name, None)) and verdict.kind == "revised" and verdict.note:
        name = verdict.note
    return name


def recall(repository: Repository, name: str) -> Proposal | None:
    """A proposal by its id, even one that waits no longer."""
    verdict = verdicts.read(repository).get(name)
    tip = branches(repository).get(name) or (verdict and verdict.commit)
    return _read(repository, name, tip, repository.head()) if tip else None


def contents_if_approved(repository: Repository, proposal: Proposal) -> dict[str, bytes | None]:
    return {each.path: _against_disk(repository, each).after for each in proposal.changes.changes}


def approve(repository: Repository, proposal: Proposal, run: str, note: str = "") -> Applied:
    changes = ChangeSet(proposal.changes.changes, proposal.changes.subject, note)
    try:
        applied = apply(repository, changes, {commits.RUN: run, commits.PROPOSAL: proposal.id})
    except ConflictError as conflict:
        raise CostaError(
            f"{conflict} Nothing changed. Reject the proposal and ask again, or merge "
            f"{proposal.branch} by hand."
        ) from None
    close(repository, proposal.id, Verdict("approved", proposal.commit))
    return applied


def reject(repository: Repository, proposal: Proposal, note: str = "") -> None:
    close(repository, proposal.id, Verdict("rejected", proposal.commit, note))


def close(repository: Repository, name: str, verdict: Verdict) -> None:
    verdicts.keep(repository, name, verdict)
    repository.run("update-ref", "-d", f"{PROPOSAL_REFS}{name}")


def _why_not_waiting(repository: Repository, name: str) -> str:
    verdict = verdicts.read(repository).get(name)
    if verdict is None:
        return f"No proposal {name} is waiting: it may have been approved or rejected already."
    if verdict.kind != "revised":
        reason = f" (“{one_line(verdict.note)}”)" if verdict.note else ""
        return f"Proposal {name} was {verdict.kind} already{reason}."
    if not verdict.note:
        return f"Proposal {name} was revised until nothing was left of it."
    return f"Proposal {name} was revised, and is now proposal {latest_revision(repository, name)}."


def _against_disk(repository: Repository, change: Change) -> Change:
    """The change from the file as it is now, so its diff shows the edits that it would replace."""
    return overriding(change, on_disk(repository, change.path))


def _was_squashed(repository: Repository, proposal: Proposal) -> bool:
    """Whether a later commit holds all its changes, which is all the trace a squash leaves."""

    def holds(commit: str, change: Change) -> bool:
        content = commits.content_at(repository, commit, change.path)
        try:
            return rebase(change, content).after == content
        except ConflictError:
            return False

    # What is older than the proposal cannot be its squash, whatever branch it was parked from.
    made = repository.text("log", "-1", "--format=%ct", proposal.commit, "--")
    since = ("--reverse", f"--max-age={made}", f"{proposal.commit}..HEAD")
    later = repository.text("rev-list", *since, "--", *proposal.changes.paths).split()
    return any(
        all(holds(commit, change) for change in proposal.changes.changes)
        for commit in later[:SQUASH_DEPTH]
    )


def _read(repository: Repository, name: str, tip: str, head: str | None) -> Proposal | None:
    """A branch as a proposal. The owner may have amended it or added commits to it."""
    own = commits.read_log(repository, "--first-parent", tip, *([f"^{head}"] if head else []))
    own = [each for each in own if each.subject != commits.UNCOMMITTED] or own
    if not own:
        return None
    first = next((each for each in own if commits.PROPOSAL in each.trailers), own[-1])
    base = repository.parent_of(first.sha)
    if base is None:
        return None
    # What came in by merging the owner's branch into the proposal is not proposed.
    shared = head and repository.ask("merge-base", head, tip)
    if shared and repository.contains(shared, base):
        base = shared
    changes = commits.changes_between(repository, base, tip)
    return Proposal(name, tip, ChangeSet(changes, first.subject))
