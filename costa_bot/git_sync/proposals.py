"""Changes that wait for the owner, each a commit on its own branch."""

from collections.abc import Mapping
from dataclasses import dataclass

from costa_bot.errors import CostaError, WhichError
from costa_bot.git_sync import commits, verdicts
from costa_bot.git_sync.apply import Applied, apply, on_disk
from costa_bot.git_sync.merge import ConflictError, overriding, rebase
from costa_bot.git_sync.repository import AS_COSTA, BRANCHES, PROPOSAL_REFS, Repository, unwritable
from costa_bot.git_sync.verdicts import Verdict
from costa_bot.root.changes import Change, ChangeSet
from costa_bot.root.text import literal, one_line

# How many later commits to its files are looked through for a squash of a proposal.
SQUASH_DEPTH = 20

_UNCOMMITTED = "Edits not yet committed"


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
    before = {change.path: change.before for change in ours}
    after = {change.path: change.after for change in ours}
    # The parent holds the files as they are on disk, so the diff shows only what is proposed.
    head, owner = repository.head(), repository.as_owner()
    message = commits.message(changes, {commits.RUN: run, commits.PROPOSAL: run})
    try:
        base = _commit_files(repository, head, before, f"{_UNCOMMITTED}\n", owner)
        commit = _commit_files(repository, base, after, message, AS_COSTA)
    except OSError as error:
        raise unwritable(error) from None
    if commit == base:
        return Proposal(run, commit, ChangeSet(()))
    repository.run("update-ref", f"{PROPOSAL_REFS}{run}", commit)
    return Proposal(run, commit, ChangeSet(ours, message.partition("\n")[0]))


def branches(repository: Repository) -> dict[str, str]:
    """Each proposal's commit by its id, waiting or not."""
    return repository.refs(PROPOSAL_REFS)


def waiting(repository: Repository) -> list[Proposal]:
    """The open proposals, oldest first. Merging, squashing or picking one by hand approves it."""
    head = repository.head()
    unmerged = (
        _read(repository, name, commit, head)
        for name, commit in branches(repository).items()
        if not (head and _is_taken(repository, name, commit))
    )
    return [
        each
        for each in unmerged
        if each and each.changes.changes and not (head and _was_squashed(repository, each))
    ]


def find(repository: Repository, name: str) -> Proposal:
    name = name.removeprefix(BRANCHES)
    matches = [each for each in waiting(repository) if each.id.startswith(name)]
    matches = [each for each in matches if each.id == name] or matches
    if len(matches) > 1:
        ids = [each.id for each in matches]
        raise WhichError(f"{name} could be {' or '.join(ids)}. Say which.", name, ids)
    if not matches:
        raise CostaError(f"{_fate(repository, name)} `proposals` lists those that wait.")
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


def _fate(repository: Repository, name: str) -> str:
    verdict = verdicts.read(repository).get(name)
    if verdict is None:
        return f"No proposal {name} is waiting: it may have been approved or rejected already."
    if verdict.kind != "revised":
        reason = f" (“{literal(one_line(verdict.note))}”)" if verdict.note else ""
        return f"Proposal {name} was {verdict.kind} already{reason}."
    if not verdict.note:
        return f"Proposal {name} was revised until nothing was left of it."
    return f"Proposal {name} was revised, and is now proposal {latest_revision(repository, name)}."


def _against_disk(repository: Repository, change: Change) -> Change:
    """The change from the file as it is now, so its diff shows the edits that it would replace."""
    return overriding(change, on_disk(repository, change.path))


def _is_taken(repository: Repository, name: str, commit: str) -> bool:
    """Whether HEAD has the proposal's commit, or a later one with its trailer."""
    if repository.contains("HEAD", commit):
        return True
    trailer = f"--grep={commits.PROPOSAL}: {name}"
    return bool(repository.text("rev-list", "-1", "-F", trailer, f"{commit}..HEAD", "--"))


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
    own = [each for each in own if each.subject != _UNCOMMITTED] or own
    if not own:
        return None
    first = next((each for each in own if commits.PROPOSAL in each.trailers), own[-1])
    base = repository.ask("rev-parse", "--verify", "--quiet", f"{first.sha}^")
    if base is None:
        return None
    # What came in by merging the owner's branch into the proposal is not proposed.
    shared = head and repository.ask("merge-base", head, tip)
    if shared and repository.contains(shared, base):
        base = shared
    changes = commits.changes_between(repository, base, tip)
    return Proposal(name, tip, ChangeSet(changes, first.subject))


def _commit_files(
    repository: Repository,
    parent: str | None,
    files: Mapping[str, bytes | None],
    message: str,
    identity: Mapping[str, str],
) -> str:
    """A commit on no branch, or the parent itself if it already holds these files."""
    tree = commits.tree_with(repository, parent, files)
    if parent and tree == repository.text("rev-parse", f"{parent}^{{tree}}"):
        return parent
    parents = ("-p", parent) if parent else ()
    text = message.encode(errors="replace")
    return repository.text("commit-tree", tree, *parents, stdin=text, env=identity)
