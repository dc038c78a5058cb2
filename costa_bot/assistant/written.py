"""Applying a run's changes or parking them, and saying which happened."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from costa_bot.assistant.outcome import Action, Card, Outcome
from costa_bot.errors import CostaError
from costa_bot.git_sync import commits
from costa_bot.git_sync.apply import Applied, apply
from costa_bot.git_sync.proposals import Proposal, park
from costa_bot.git_sync.repository import Repository
from costa_bot.root.changes import ChangeSet
from costa_bot.root.text import count, fenced

NAMED_FILES = 8


@dataclass(frozen=True)
class Written:
    applied: Applied = Applied()  # noqa: RUF009 - it is frozen
    proposal: Proposal | None = None
    obstacle: str = ""
    """Why changes that needed no review were parked all the same."""

    def lines(self) -> list[str]:
        changes = self.applied.changes
        lines = [f"{change.action} {change.path}" for change in changes[:NAMED_FILES]]
        if len(changes) > NAMED_FILES:
            lines.append(f"and {count(len(changes) - NAMED_FILES, 'more file')}")
        if changes:
            commit = self.applied.commit
            lines[-1] += f" (commit {commit[:7]})" if commit else " (ignored by git, so no undo)"
        if self.obstacle:
            lines.append(f"Not written yet. {self.obstacle}")
        if self.proposal:
            paths = ", ".join(self.proposal.changes.paths[:NAMED_FILES])
            lines.append(f"Waiting for your review as proposal {self.proposal.id}: {paths}")
        return lines

    def added_to(self, outcome: Outcome) -> Outcome:
        undo = (Action("Undo", "undo", outcome.run),) if self.applied.commit else ()
        return replace(
            outcome,
            commit=self.applied.commit,
            proposal=self.proposal.id if self.proposal else outcome.proposal,
            footer=(*outcome.footer, *self.lines()),
            actions=(*outcome.actions, *undo),
            cards=(*outcome.cards, *([proposal_card(self.proposal)] if self.proposal else [])),
        )


def write(
    repository: Repository, changes: ChangeSet, run: str, for_review: Sequence[str]
) -> Written:
    """What cannot be applied is parked beside what needs review, so that nothing is lost."""
    direct = tuple(change for change in changes.changes if change.path not in for_review)
    held = tuple(change for change in changes.changes if change.path in for_review)
    applied, obstacle = Applied(), ""
    with repository.locked():
        try:
            if direct:
                applied = apply(repository, replace(changes, changes=direct), {commits.RUN: run})
        except CostaError as error:
            held, obstacle = changes.changes, str(error)
        proposal = park(repository, replace(changes, changes=held), run) if held else None
    return Written(applied, proposal, obstacle)


def proposal_card(proposal: Proposal) -> Card:
    diffs = (
        fenced(f"{change.action} {change.path}\n{change.diff()}", "diff")
        for change in proposal.changes.changes
    )
    return Card(
        "\n\n".join((f"**Proposal {proposal.id}**", *diffs)),
        (
            Action("Approve", "approve", proposal.id, {"expect": proposal.commit[:12]}),
            Action("Reject", "reject", proposal.id),
        ),
    )
