"""`why`: what a run was given, as it was then."""

from dataclasses import asdict

from costa_bot.dates.spelling import say_day
from costa_bot.engine import records, spending
from costa_bot.engine.action import Action, Result
from costa_bot.engine.arguments import free_text, switch
from costa_bot.engine.links import as_words, without_links
from costa_bot.engine.outcome import Attachment, Button, Outcome
from costa_bot.engine.receipt import Receipt
from costa_bot.engine.transaction import Transaction
from costa_bot.errors import CostaError
from costa_bot.features.audit.entries import entry_lists
from costa_bot.root.markdown import as_code
from costa_bot.root.text import count, one_line
from costa_bot.state.runs import StoredRun

LISTED = 12


class Why(Action):
    """What a run was given, read and cost."""

    group = "Audit"
    jumps_queue = True
    text: str = free_text("[RUN]")
    full: bool = switch("Add the exact text.")

    def run(self, work: Transaction) -> Result:
        stored = _find(work, self.text)
        if stored.receipt is None or stored.outcome is None:
            raise CostaError(
                f"Run {stored.id} has no receipt: it called no model, or is unfinished."
            )
        receipt, outcome = (
            records.load(Receipt, stored.receipt),
            records.load(Outcome, stored.outcome),
        )
        spend = spending.total(work.store.calls.of_run(stored.id), work.root.config.prices)
        at = stored.at.astimezone(work.now.tzinfo)
        entries = {line.id for line in receipt.entries}
        facts = {
            "Run": f"`{stored.id}`, {stored.verb}, {say_day(at.date(), work.today)} {at:%H:%M}",
            "Ended": outcome.status,
            "Model": f"{count(spend.calls, 'call')}, {spend}",
            "Agents used": ", ".join(map(as_words, receipt.agents)) or "none",
            "Files quoted": _paths([path for path in receipt.given if path not in entries]),
            "Files read": _paths(receipt.read),
            "Commit": outcome.commit and f"`{outcome.commit[:7]}`",
            "Proposal": outcome.proposal and as_words(outcome.proposal),
        }
        summary = "\n".join(f"- {label}: {value}" for label, value in facts.items() if value)
        text = "\n\n".join([summary, *entry_lists(receipt.entries, LISTED)])
        data = {
            "run": stored.id,
            "commit": outcome.commit,
            **asdict(receipt),
            "usage": asdict(spend),
        }
        if not self.full:
            return Result(
                text, data=data, buttons=(Button("The exact text", "why", stored.id, {"full": ""}),)
            )
        files = "\n".join(["**Every file quoted or read**", *(f"- {p}" for p in receipt.sources)])
        whole = "\n\n".join([summary, *entry_lists(receipt.entries), files])
        pieces = [("receipt", whole), *work.store.runs.shown(stored.id)]
        shown = "\n\n".join(f"===== {title} =====\n{part}" for title, part in pieces)
        attachment = Attachment(f"why-{stored.id}.txt", shown)
        return Result(text, data=data, attachments=(attachment,))


def _find(work: Transaction, name: str) -> StoredRun:
    runs = work.store.runs
    if name:
        found = runs.get(name.lower())
    else:
        # In a thread the question is about that thread. Elsewhere it is about the latest run.
        in_thread = (
            runs.last_with_receipt(work.request.conversation) if work.request.follows else None
        )
        parent = runs.get(work.request.follows) if work.request.follows else None
        found = in_thread or parent or runs.last_with_receipt()
    if found is None:
        missing = f"There is no run {without_links(one_line(name))} on record."
        raise CostaError(missing if name else "No run has a receipt yet.")
    return found


def _paths(paths: list[str]) -> str:
    more = f" and {len(paths) - 2 * LISTED} more" if len(paths) > 2 * LISTED else ""
    return ", ".join(map(as_code, paths[: 2 * LISTED])) + more
