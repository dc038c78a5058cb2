"""Applying a run's changes or parking them, and saying which happened."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from costa_bot.engine.links import without_links
from costa_bot.engine.outcome import Button, Outcome
from costa_bot.engine.proposal_cards import long_diffs, proposal_card
from costa_bot.engine.revisions import is_unrevised
from costa_bot.errors import CostaError
from costa_bot.git_sync import commits, proposals
from costa_bot.git_sync.apply import Applied, UnfinishedError, apply, finish_interrupted
from costa_bot.git_sync.proposals import Proposal, park
from costa_bot.git_sync.repository import Repository
from costa_bot.git_sync.verdicts import Verdict
from costa_bot.root.changes import Change, ChangeSet
from costa_bot.root.text import count

NAMED_FILES = 8


@dataclass(frozen=True)
class Written:
    """What became of a run's changes."""

    applied: Applied = Applied()  # noqa: RUF009 - it is frozen
    proposal: Proposal | None = None
    obstacle: str = ""
    """Why changes that needed no review were parked all the same."""
    replaced: str | None = None
    """The proposal that this run revised."""
    notice: str = ""
    """What else the owner must know, such as that a copy could not be saved."""

    def lines(self) -> list[str]:
        """The account of it for the reply's footer, and for the conversation's record."""
        changes = self.applied.changes
        lines = [f"{change.action} {change.path}" for change in changes[:NAMED_FILES]]
        if len(changes) > NAMED_FILES:
            lines.append(f"and {count(len(changes) - NAMED_FILES, 'more file')}")
        if changes and not self.applied.commit:
            lines[-1] += " (ignored by git, so no undo)"
        if self.obstacle:
            lines.append(f"Not written yet. {self.obstacle}")
        if self.proposal:
            paths = ", ".join(self.proposal.changes.paths[:NAMED_FILES])
            lines.append(f"Waiting for your review as proposal {self.proposal.id}: {paths}")
        if self.replaced:
            fate = (
                "is replaced by it" if self.proposal else "is withdrawn, as nothing is left of it"
            )
            lines.append(f"Proposal {self.replaced} {fate}")
        return [*lines, self.notice] if self.notice else lines

    def added_to(self, outcome: Outcome) -> Outcome:
        undo = (Button("Undo", "undo", outcome.run),) if self.applied.commit else ()
        parked = [self.proposal] if self.proposal else []
        return replace(
            outcome,
            commit=self.applied.commit,
            proposal=self.proposal.id if self.proposal else outcome.proposal,
            footer=(*outcome.footer, *map(without_links, self.lines())),
            actions=(*outcome.actions, *undo),
            cards=(*outcome.cards, *map(proposal_card, parked)),
            attachments=(*outcome.attachments, *long_diffs(parked)),
        )


def write(
    repository: Repository,
    changes: ChangeSet,
    run: str,
    for_review: Sequence[str],
    replacing: str | None = None,
) -> Written:
    """Commits the changes, and parks those `for_review` as a proposal. Takes the lock.

    `replacing` is the id of the `Revision` that the changes started from.
    """
    with repository.locked():
        notice = finish_interrupted(repository)
        if replacing:
            written = _revise(repository, changes, run, for_review, replacing)
        else:
            written = _apply_or_park(repository, changes, run, for_review)
    return replace(written, notice=notice)


def _revise(
    repository: Repository, changes: ChangeSet, run: str, for_review: Sequence[str], name: str
) -> Written:
    """Puts a new proposal in place of `name`, unless the turn left its files as they were."""
    old = proposals.recall(repository, name)
    if old is None:
        return _apply_or_park(repository, changes, run, changes.paths)
    review = {*for_review, *old.changes.paths}
    if is_unrevised(repository, old, [c for c in changes.changes if c.path in review], run):
        rest = tuple(change for change in changes.changes if change.path not in review)
        return _apply_or_park(repository, replace(changes, changes=rest), run, ())
    written = _apply_or_park(repository, changes, run, list(review))
    could_not_park = written.obstacle and not written.proposal
    if could_not_park or name not in proposals.branches(repository):
        return written
    successor = written.proposal.id if written.proposal else ""
    proposals.close(repository, name, Verdict("revised", old.commit, successor))
    return replace(written, replaced=name)


def _apply_or_park(
    repository: Repository, changes: ChangeSet, run: str, for_review: Sequence[str]
) -> Written:
    """Applies what needs no review. The rest is parked, with whatever cannot be applied."""
    direct = [_through_links(repository, c) for c in changes.changes if c.path not in for_review]
    to_park = [_through_links(repository, c) for c in changes.changes if c.path in for_review]

    def applying(some: list[Change]) -> Applied:
        part = replace(changes, changes=tuple(some))
        return apply(repository, part, {commits.RUN: run}) if some else Applied()

    try:
        written = Written(applying(direct))
    except UnfinishedError:
        raise
    except CostaError as error:
        # What the owner keeps out of git must not reach a branch, and needs no commit.
        ignored = [change for change in direct if repository.is_ignored(change.path)]
        to_park = [change for change in direct if change not in ignored] + to_park
        written = Written(applying(ignored), obstacle=str(error))
    if not to_park:
        return written
    try:
        proposal = park(repository, replace(changes, changes=tuple(to_park)), run)
    except CostaError as error:
        if not written.applied.changes:
            raise
        paths = ", ".join(change.path for change in to_park)
        return replace(written, obstacle=f"{paths} could not be kept for review. {error}")
    if not proposal.changes.changes:  # The files hold it all already, so nothing waits.
        return Written(written.applied)
    return replace(written, proposal=proposal)


def _through_links(repository: Repository, change: Change) -> Change:
    """The change to the file that its path leads to, as when tasks.md is a link in the root."""
    real = Path(os.path.realpath(repository.root / change.path))
    if not real.is_relative_to(repository.root):
        return change
    return replace(change, path=real.relative_to(repository.root).as_posix())
