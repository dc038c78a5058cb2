"""What COSTA has committed, and taking a commit back."""

import re
from collections.abc import Iterator
from dataclasses import replace

from costa_bot.errors import CostaError
from costa_bot.git_sync import commits, originals
from costa_bot.git_sync.apply import Applied, apply, finish_interrupted, on_disk
from costa_bot.git_sync.commits import Commit
from costa_bot.git_sync.merge import ConflictError, same_text
from costa_bot.git_sync.repository import Repository
from costa_bot.root.changes import Change, ChangeSet

_TITLE = re.compile(rb"(?:# [^\n]*\n(?:\r?\n)*)?")


def log(repository: Repository, most: int | None = None) -> list[Commit]:
    """COSTA's commits to the root, newest first."""
    if repository.head() is None:
        return []
    ours = ("--no-merges", *commits.with_trailer(commits.RUN))
    limit = [f"-{most}"] if most and not repository.prefix else []
    found = commits.read_log(repository, *ours, *limit, "HEAD", "--")
    found = [commit for commit in found if commit.trailers]
    if repository.prefix:  # The repository may hold other roots.
        inside = set(
            repository.text("rev-list", "--full-history", *ours, "HEAD", "--", ".").split()
        )
        marked = originals.by_run(repository)
        found = [c for c in found if c.sha in inside or c.trailers[commits.RUN] in marked]
    return found[:most]


def undone(history: list[Commit]) -> set[str]:
    """The runs whose commits are taken back. Undoing an undo brings its run back."""
    runs: set[str] = set()
    for commit in history:
        if commit.trailers[commits.RUN] not in runs and commits.UNDOES in commit.trailers:
            runs.add(commit.trailers[commits.UNDOES])
    return runs


def undo(repository: Repository, name: str, run: str) -> tuple[Commit, Applied]:
    """Inverts the commit of the named run, or the newest still standing. Hold the lock."""
    finish_interrupted(repository)
    history = log(repository)
    for commit in _candidates(history, name):
        applied = _take_back(repository, commit, history, run)
        # With no name, a commit that was already reverted by hand is skipped for the one before.
        if name or applied.changes:
            return commit, applied
    raise CostaError(
        f"Run {name} made no commit. `log` lists those that did."
        if name
        else "There is nothing to undo."
    )


def standing(repository: Repository) -> list[Commit]:
    """The commits that `undo` could take back, newest first."""
    return list(_candidates(log(repository), ""))


def _take_back(repository: Repository, commit: Commit, history: list[Commit], run: str) -> Applied:
    undone_run = commit.trailers[commits.RUN]
    # A run has a second commit when its proposal was merged by hand.
    own = [each for each in history if each.trailers[commits.RUN] == undone_run]
    versions = [[each.sha for each in own]]
    if original := originals.of(repository, own[-1]):
        merged = [each.sha for each in own if each.trailers.get(commits.PROPOSAL) == undone_run]
        # Where a hook reworded COSTA's lines, only the commit still fits the file.
        versions.insert(0, [*merged, original])
    refusal = (
        "Another program committed that change, and COSTA's record of it is not in this clone. "
        "Take it out by hand. `log` lists earlier runs to undo."
    )
    its_files = {path for sha in versions[0] for path in commits.paths_in(repository, sha)}
    for shas in versions:
        made = [change for change in _made_by(repository, shas) if change.path in its_files]
        inverse = ChangeSet(tuple(_inverse(repository, c) for c in made), f"Undo: {commit.subject}")
        try:
            if made:
                return apply(repository, inverse, {commits.RUN: run, commits.UNDOES: undone_run})
        except ConflictError as conflict:
            refusal = (
                f"{conflict} Undoing would lose that edit, so nothing changed. "
                f"`git show {shas[0][:7]}` shows what to take out by hand."
            )
    raise CostaError(refusal)


def _made_by(repository: Repository, shas: list[str]) -> list[Change]:
    made: dict[str, Change] = {}
    for sha in shas:
        if repository.parent_of(sha) is None:
            raise CostaError("That commit made the root, so there is nothing to go back to.")
        for change in commits.changes_between(repository, f"{sha}^", sha):
            made.setdefault(change.path, change)
    return list(made.values())


def _candidates(history: list[Commit], name: str) -> Iterator[Commit]:
    """The commits of the named run, proposal or sha. With no name, all that are not undone."""
    gone = undone(history)
    # An approved change is known by its proposal's id, unless the proposing run committed too.
    is_a_run = any(commit.trailers[commits.RUN] == name for commit in history)
    for commit in history:
        run = commit.trailers[commits.RUN]
        if not name and run not in gone and commits.UNDOES not in commit.trailers:
            yield commit
        known_as = run if is_a_run else commit.trailers.get(commits.PROPOSAL)
        if name and (name == known_as or (len(name) >= 7 and commit.sha.startswith(name))):
            if run in gone:
                raise CostaError(f"That is already undone: {commit.subject}.")
            yield commit


def _inverse(repository: Repository, change: Change) -> Change:
    inverse, current = change.inverted(), on_disk(repository, change.path)
    if change.before is None and current is not None and not same_text(current, change.after):
        # The file has grown since COSTA made it, so COSTA's lines go and its title stays.
        title = _TITLE.match(change.after or b"")
        return replace(inverse, after=title[0] if title else b"")
    return inverse
