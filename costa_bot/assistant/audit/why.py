"""`why`: what a run was given, as it was then."""

from dataclasses import asdict

from costa_bot.assistant import records, spending
from costa_bot.assistant.audit.entries import entry_lists
from costa_bot.assistant.outcome import Attachment, Outcome
from costa_bot.assistant.receipt import Receipt
from costa_bot.assistant.run import Run
from costa_bot.assistant.verbs.verb import Args
from costa_bot.errors import CostaError
from costa_bot.root.text import count
from costa_bot.sources.dates import say_day
from costa_bot.state.runs import StoredRun

LISTED = 12


def why(run: Run, args: Args) -> Outcome:
    stored = _find(run, args.text)
    if stored.receipt is None or stored.outcome is None:
        raise CostaError(f"Run {stored.id} has no receipt: it called no model, or is unfinished.")
    receipt, outcome = records.load(Receipt, stored.receipt), records.load(Outcome, stored.outcome)
    spend = spending.total(run.store.calls.of_run(stored.id), run.root.config.prices)
    at = stored.at.astimezone(run.now.tzinfo)
    entries = {line.id for line in receipt.entries}
    facts = {
        "Run": f"`{stored.id}`, {stored.verb}, {say_day(at.date(), run.today)} {at:%H:%M}",
        "Ended": outcome.status,
        "Model": f"{count(spend.calls, 'call')}, {spend}",
        "Agents used": ", ".join(receipt.agents) or "none",
        "Files quoted": _paths([path for path in receipt.given if path not in entries]),
        "Files read": _paths(receipt.read),
        "Commit": outcome.commit and f"`{outcome.commit[:7]}`",
        "Proposal": outcome.proposal,
    }
    summary = "\n".join(f"- {label}: {value}" for label, value in facts.items() if value)
    text = "\n\n".join([summary, *entry_lists(receipt.entries, LISTED)])
    data = {"run": stored.id, "commit": outcome.commit, **asdict(receipt), "usage": asdict(spend)}
    if not args.has("full"):
        return run.outcome(f"{text}\n\n`why {stored.id} --full` gives the exact text.", data=data)
    files = "\n".join(["**Every file quoted or read**", *(f"- {p}" for p in receipt.sources)])
    whole = "\n\n".join([summary, *entry_lists(receipt.entries), files])
    pieces = [("receipt", whole), *run.store.runs.shown(stored.id)]
    shown = "\n\n".join(f"===== {title} =====\n{part}" for title, part in pieces)
    attachment = Attachment(f"why-{stored.id}.txt", shown)
    return run.outcome(text, data=data, attachments=(attachment,), sources=receipt.sources)


def _find(run: Run, name: str) -> StoredRun:
    runs = run.store.runs
    if name:
        found = runs.get(name.lower())
    else:
        # In a thread the question is about that thread. Elsewhere it is about the latest run.
        in_thread = (
            runs.last_with_receipt(run.request.conversation) if run.request.follows else None
        )
        parent = runs.get(run.request.follows) if run.request.follows else None
        found = in_thread or parent or runs.last_with_receipt()
    if found is None:
        raise CostaError(
            f"There is no run {name} on record." if name else "No run has a receipt yet."
        )
    return found


def _paths(paths: list[str]) -> str:
    more = f" and {len(paths) - 2 * LISTED} more" if len(paths) > 2 * LISTED else ""
    return ", ".join(f"`{path}`" for path in paths[: 2 * LISTED]) + more
