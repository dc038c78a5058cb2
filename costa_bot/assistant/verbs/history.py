"""Reviewing proposals, and seeing and undoing what was committed."""

from costa_bot.agents.loader import load_catalog
from costa_bot.assistant.cards.proposals import long_diffs, proposal_card
from costa_bot.assistant.outcome import Outcome
from costa_bot.assistant.run import Run
from costa_bot.assistant.verbs.budget import check_budget
from costa_bot.assistant.verbs.sync import sync
from costa_bot.assistant.verbs.verb import Args, Option, Verb
from costa_bot.assistant.written import Written
from costa_bot.git_sync import commits, history, proposals
from costa_bot.root import layout
from costa_bot.root.text import count, literal
from costa_bot.sources.dates import say_day
from costa_bot.state.store import Store

LOG_LENGTH = 20


def list_proposals(run: Run, args: Args) -> Outcome:
    named = proposals.find(run.repository, args.text) if args.text else None
    waiting = [named] if named else proposals.waiting(run.repository)
    return run.outcome(
        f"{count(len(waiting), 'proposal')} to review." if waiting else "No proposal is waiting.",
        proposal=named.id if named else None,
        cards=tuple(map(proposal_card, waiting)),
        attachments=long_diffs(waiting),
        sources=tuple(path for each in waiting for path in each.changes.paths),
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


def approve(run: Run, args: Args) -> Outcome:
    with run.repository.locked():
        proposal = proposals.find(run.repository, args.text)
        if not proposal.commit.startswith(args.get("expect").lower()):
            text = f"Proposal {proposal.id} has changed since you saw it. Review it again."
            return run.outcome(
                text,
                "failed",
                cards=(proposal_card(proposal),),
                attachments=long_diffs([proposal]),
                sources=tuple(proposal.changes.paths),
            )
        pending = proposals.contents_if_approved(run.repository, proposal)
        check_budget(run, load_catalog(run.view, run.trusted, pending), "Not approved")
        run.written = Written(proposals.approve(run.repository, proposal, run.id, args.get("note")))
    return run.outcome(f"Approved proposal {proposal.id}.", proposal=proposal.id)


def reject(run: Run, args: Args) -> Outcome:
    with run.repository.locked():
        proposal = proposals.find(run.repository, args.text)
        proposals.reject(run.repository, proposal, args.get("note"))
    return run.outcome(f"Rejected proposal {proposal.id}. Nothing changed.", proposal=proposal.id)


def undo(run: Run, args: Args) -> Outcome:
    with run.repository.locked():
        commit, applied = history.undo(run.repository, args.text, run.id)
    run.written = Written(applied)
    run.store.marks.set(f"undone {commit.trailers[commits.RUN]}", run.id)
    done = "Undone" if applied.changes else "Already taken out by hand"
    return run.outcome(f"{done}: {literal(commit.subject)}", sources=(layout.GIT,))


def was_undone(store: Store, request_key: str) -> bool:
    run = store.runs.with_key(request_key)
    return bool(run and store.marks.get(f"undone {run.id}"))


def log(run: Run, args: Args) -> Outcome:
    found = history.log(run.repository, f"-{LOG_LENGTH}")
    undone = history.undone(found)
    lines, data = [], []
    for commit in found:
        at, its_run = commit.at.astimezone(run.now.tzinfo), commit.trailers[commits.RUN]
        when = f"{say_day(at.date(), run.today)} {at:%H:%M}"
        mark = " (undone)" if its_run in undone else ""
        lines.append(f"- `{its_run}` {when}: {literal(commit.subject)}{mark}")
        data.append(
            {"run": its_run, "commit": commit.sha, "at": at.isoformat(), "subject": commit.subject}
        )
    text = "\n".join(lines) or "COSTA has committed nothing yet."
    return run.outcome(text, data=data, sources=(layout.GIT,))


_NOTE = Option("note", "TEXT", "A review note, kept in the commit.", phrase=True)
_REASON = Option("note", "TEXT", "The reason, kept with the rejected proposal.", phrase=True)
_EXPECT = Option("expect", "SHA", "Refuse unless the proposal is still this commit.")

VERBS = (
    Verb("proposals", "Changes that wait for your review.", list_proposals, "[ID]"),
    Verb("approve", "Apply a proposal.", approve, "ID", (_NOTE, _EXPECT)),
    Verb("reject", "Discard a proposal.", reject, "ID", (_REASON,)),
    Verb("undo", "Take back a run's commit, or the latest.", undo, "[RUN]"),
    Verb("log", "What COSTA has committed lately.", log),
    Verb("sync", "Exchange notes and proposals with your git remote.", sync),
)
