"""Reviewing proposals, and seeing and undoing what was committed."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from costa_bot.dates.spelling import say_day
from costa_bot.engine import records
from costa_bot.engine.action import Action, Result
from costa_bot.engine.arguments import flag, free_text, switch
from costa_bot.engine.budget import check_budget
from costa_bot.engine.findings import Finding
from costa_bot.engine.links import as_words, without_links
from costa_bot.engine.outcome import Button, Card, Outcome
from costa_bot.engine.proposal_cards import diff_by_line, long_diffs, proposal_card
from costa_bot.engine.registry import Panel
from costa_bot.engine.snapshot import Snapshot
from costa_bot.engine.transaction import Transaction
from costa_bot.errors import CostaError
from costa_bot.git_sync import commits, history, intents, proposals
from costa_bot.root.markdown import as_code, escape_outside_code
from costa_bot.root.text import count

LOG_LENGTH = 20
ON_HOME = 5


class HistoryAction(Action):
    group = "History"

    def on_failure(self, failed: Outcome) -> Outcome:
        """Defuses addresses, as git's refusals name files that the model may have named."""
        defused = escape_outside_code(without_links(failed.error or failed.text))
        return replace(failed, text=defused)


class Proposals(HistoryAction):
    """Changes that wait for your review."""

    text: str = free_text("[ID]")
    diff: bool = switch("Show every line that would change.")

    def run(self, work: Transaction) -> Result:
        named = proposals.find(work.repository, self.text) if self.text else None
        waiting = [named] if named else proposals.waiting(work.repository)
        if self.diff:
            said = "\n\n".join(
                f"**Proposal {as_words(each.id)}**\n\n{diff_by_line(each)}" for each in waiting
            )
        else:
            said = f"{count(len(waiting), 'proposal')} to review."
        carded = [] if self.diff else waiting
        return Result(
            said if waiting else "No proposal is waiting.",
            proposal=named.id if named else None,
            cards=tuple(map(proposal_card, carded)),
            attachments=long_diffs(carded),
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


class Approve(HistoryAction):
    """Apply a proposal."""

    text: str = free_text("ID")
    note: str = flag("TEXT", "A review note, kept in the commit.", "", phrase=True)
    expect: str = flag("SHA", "Refuse unless the proposal is still this commit.", "")

    def run(self, work: Transaction) -> Result:
        with work.repository.locked():
            proposal = proposals.find(work.repository, self.text)
            if not proposal.commit.startswith(self.expect.lower()):
                name = as_words(proposal.id)
                text = f"Proposal {name} has changed since you saw it. Review it again."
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
        said = f"Approved proposal {as_words(proposal.id)}."
        return Result(said, proposal=proposal.id, applied=applied, news=news)


class Reject(HistoryAction):
    """Discard a proposal."""

    text: str = free_text("ID")
    note: str = flag("TEXT", "The reason, kept with the rejected proposal.", "", phrase=True)

    def run(self, work: Transaction) -> Result:
        with work.repository.locked():
            proposal = proposals.find(work.repository, self.text)
            proposals.reject(work.repository, proposal, self.note)
        news = {proposal.id: f"The owner rejected proposal {proposal.id}."}
        said = f"Rejected proposal {as_words(proposal.id)}. Nothing changed."
        return Result(said, proposal=proposal.id, news=news)


class Undo(HistoryAction):
    """Take back a run's commit, or the latest."""

    hint = "For the last change."
    text: str = free_text("[RUN]")

    def run(self, work: Transaction) -> Result:
        with work.repository.locked():
            commit, applied = history.undo(work.repository, self.text, work.run.id)
        undone = commit.trailers[commits.RUN]
        records.mark_undone(work.store, undone, by=work.run.id)
        done = "Undone" if applied.changes else "Already taken out by hand"
        news = {commit.trailers.get(commits.PROPOSAL, undone): "The owner has undone that change."}
        return Result(f"{done}: {as_words(commit.subject)}", applied=applied, news=news)

    def offer(self, work: Transaction) -> Card:
        """For this conversation's latest change, else the latest of all. The card says which."""

        def is_in_this_conversation(run: str) -> bool:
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
            else next(filter(is_in_this_conversation, standing), next(iter(standing)))
        )
        return Card(f"Take back: {as_words(standing[run].subject)}", (Button("Undo", "undo", run),))


class Log(HistoryAction):
    """What COSTA has committed lately."""

    def run(self, work: Transaction) -> Result:
        found = history.log(work.repository, LOG_LENGTH)
        undone = history.undone(found)
        lines, data = [], []
        for commit in found:
            at, its_run = commit.at.astimezone(work.now.tzinfo), commit.trailers[commits.RUN]
            when = f"{say_day(at.date(), work.today)} {at:%H:%M}"
            mark = " (undone)" if its_run in undone else ""
            lines.append(f"- {as_code(its_run)} {when}: {as_words(commit.subject)}{mark}")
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
    """Only those that Home shows are read. The rest are counted by their branches."""
    found = proposals.unmerged(snapshot.repository)
    shown = list(islice(proposals.still_waiting(snapshot.repository, found), ON_HOME))
    named = [(each.id, each.changes.subject) for each in shown]
    if len(shown) == ON_HOME:
        later = found[[each.id for each in found].index(shown[-1].id) + 1 :]
        named += [(each.id, each.subject) for each in later]
    return [Card(as_words(subject), (Button("Review", "proposals", id),)) for id, subject in named]


def check_interrupted(snapshot: Snapshot) -> Iterator[Finding]:
    """For `doctor`: changes that were begun and never finished."""
    if not snapshot.trusted:
        return
    repository = snapshot.repository
    with repository.locked():  # Or a write that is under way would count.
        file = intents.file_of(repository)
        unfinished = intents.describe(file) if file.exists() else ""
    if unfinished:
        message = (
            f"{unfinished} is unfinished, and other changes wait for it. The next write or start "
            "ends it, if the disk has room and `git status` is in order."
        )
        yield Finding("error", str(file), without_links(message))
    for file in intents.all_set_aside(repository):
        message = (
            f"{intents.describe(file)} could not be finished, and is set aside in this file. "
            "Make it again if you want it, then delete the file."
        )
        yield Finding("warning", str(file), without_links(message))


PANEL = Panel("Waiting for your review", _waiting, most=ON_HOME, verb="proposals", place=50)
