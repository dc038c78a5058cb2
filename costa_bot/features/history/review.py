"""Reviewing proposals, and seeing and undoing what was committed."""

from costa_bot.dates.spelling import say_day
from costa_bot.engine.action import Action, Result
from costa_bot.engine.arguments import flag, free_text
from costa_bot.engine.budget import check_budget
from costa_bot.engine.outcome import Button, Card
from costa_bot.engine.proposal_cards import long_diffs, proposal_card
from costa_bot.engine.registry import Panel
from costa_bot.engine.snapshot import Snapshot
from costa_bot.engine.transaction import Transaction
from costa_bot.errors import CostaError
from costa_bot.git_sync import commits, history, proposals
from costa_bot.root.text import count, literal, one_line

LOG_LENGTH = 20


class Proposals(Action):
    """Changes that wait for your review."""

    group = "History"
    text: str = free_text("[ID]")

    def run(self, work: Transaction) -> Result:
        named = proposals.find(work.repository, self.text) if self.text else None
        waiting = [named] if named else proposals.waiting(work.repository)
        return Result(
            f"{count(len(waiting), 'proposal')} to review."
            if waiting
            else "No proposal is waiting.",
            proposal=named.id if named else None,
            cards=tuple(map(proposal_card, waiting)),
            attachments=long_diffs(waiting),
            data=[
                {
                    "id": each.id,
                    "branch": each.branch,
                    "commit": each.commit,
                    "paths": each.changes.paths,
                }
                for each in waiting
            ],
        )


class Approve(Action):
    """Apply a proposal."""

    group = "History"
    text: str = free_text("ID")
    note: str = flag("TEXT", "A review note, kept in the commit.", "", phrase=True)
    expect: str = flag("SHA", "Refuse unless the proposal is still this commit.", "")

    def run(self, work: Transaction) -> Result:
        with work.repository.locked():
            proposal = proposals.find(work.repository, self.text)
            if not proposal.commit.startswith(self.expect.lower()):
                text = f"Proposal {proposal.id} has changed since you saw it. Review it again."
                return Result(
                    text,
                    "failed",
                    cards=(proposal_card(proposal),),
                    attachments=long_diffs([proposal]),
                )
            pending = proposals.contents_if_approved(work.repository, proposal)
            check_budget(work, work.catalog_after(pending), "Not approved")
            applied = proposals.approve(work.repository, proposal, work.run.id, self.note)
        news = {proposal.id: f"The owner approved proposal {proposal.id}. It is in force."}
        said = f"Approved proposal {proposal.id}."
        return Result(said, proposal=proposal.id, applied=applied, news=news)


class Reject(Action):
    """Discard a proposal."""

    group = "History"
    text: str = free_text("ID")
    note: str = flag("TEXT", "The reason, kept with the rejected proposal.", "", phrase=True)

    def run(self, work: Transaction) -> Result:
        with work.repository.locked():
            proposal = proposals.find(work.repository, self.text)
            proposals.reject(work.repository, proposal, self.note)
        news = {proposal.id: f"The owner rejected proposal {proposal.id}."}
        said = f"Rejected proposal {proposal.id}. Nothing changed."
        return Result(said, proposal=proposal.id, news=news)


class Undo(Action):
    """Take back a run's commit, or the latest."""

    group = "History"
    hint = "For the last change."
    text: str = free_text("[RUN]")

    def run(self, work: Transaction) -> Result:
        with work.repository.locked():
            commit, applied = history.undo(work.repository, self.text, work.run.id)
        undone = commit.trailers[commits.RUN]
        work.store.marks.set(f"undone {undone}", work.run.id)
        done = "Undone" if applied.changes else "Already taken out by hand"
        news = {commit.trailers.get(commits.PROPOSAL, undone): "The owner has undone that change."}
        return Result(f"{done}: {literal(commit.subject)}", applied=applied, news=news)

    def offer(self, work: Transaction) -> Card:
        """For this conversation's latest change, else the latest of all. The card says which."""

        def is_ours(run: str) -> bool:
            stored, request = work.store.runs.get(run), work.request
            return run == request.follows or bool(
                stored and stored.conversation == request.conversation
            )

        standing = {c.trailers[commits.RUN]: c for c in history.standing(work.repository)}
        if not standing:
            raise CostaError("There is nothing to undo.")
        run = (
            self.text
            if self.text in standing
            else next(filter(is_ours, standing), next(iter(standing)))
        )
        return Card(f"Take back: {literal(standing[run].subject)}", (Button("Undo", "undo", run),))


class Log(Action):
    """What COSTA has committed lately."""

    group = "History"

    def run(self, work: Transaction) -> Result:
        found = history.log(work.repository, f"-{LOG_LENGTH}")
        undone = history.undone(found)
        lines, data = [], []
        for commit in found:
            at, its_run = commit.at.astimezone(work.now.tzinfo), commit.trailers[commits.RUN]
            when = f"{say_day(at.date(), work.today)} {at:%H:%M}"
            mark = " (undone)" if its_run in undone else ""
            lines.append(f"- `{its_run}` {when}: {literal(commit.subject)}{mark}")
            data.append(
                {
                    "run": its_run,
                    "commit": commit.sha,
                    "at": at.isoformat(),
                    "subject": commit.subject,
                }
            )
        text = "\n".join(lines) or "COSTA has committed nothing yet."
        return Result(text, data=data)


def _waiting(snapshot: Snapshot) -> list[Card]:
    return [
        Card(literal(one_line(each.changes.subject)), (Button("Review", "proposals", each.id),))
        for each in proposals.waiting(snapshot.repository)
    ]


PANEL = Panel("Waiting for your review", _waiting, most=5, verb="proposals", place=50)
