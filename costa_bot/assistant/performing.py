"""One action for the owner: its view and transaction, its commit, and its `Outcome`."""

import asyncio
import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from costa_bot.assembly.parts import fence
from costa_bot.assistant import threads
from costa_bot.assistant.router import Routed
from costa_bot.engine import compaction
from costa_bot.engine.action import Action, Exchange, Result
from costa_bot.engine.links import without_links
from costa_bot.engine.outcome import Button, Outcome
from costa_bot.engine.receipt import agents_line, why_button
from costa_bot.engine.request import Request
from costa_bot.engine.run import Run
from costa_bot.engine.services import Services
from costa_bot.engine.spending import status_after
from costa_bot.engine.transaction import Transaction
from costa_bot.engine.written import Written
from costa_bot.errors import CostaError, StoppedError, WhichError
from costa_bot.events import THINKING
from costa_bot.git_sync.repository import DiskFullError, is_disk_full, unwritable
from costa_bot.loop.model import ModelError
from costa_bot.root.markdown import as_code, escape_outside_code
from costa_bot.state.conversations import Turn
from costa_bot.state.database import StateUnwritableError

log = logging.getLogger(__name__)

BUTTON_CHARS = 1_500
"""Of the 2,000 that a Slack button holds."""


@dataclass(frozen=True)
class Performed:
    outcome: Outcome
    children: Sequence[Request] = ()
    """To run next, now that the action's own edits are committed."""
    is_preface: bool = False


async def perform(services: Services, run: Run, routed: Routed) -> Performed:
    """Runs an action and commits its edits. An error is an outcome too, with what was read."""
    kind = routed.action
    # Whatever calls the model works from the model's view, whoever asked.
    sees_private = kind.effect in ("read", "write", "steer")
    work = Transaction(services, run, sees_private=sees_private)
    services.store.runs.begin(run.id, kind.name)
    if kind.calls_model:
        run.emit(THINKING)
    action = None
    try:
        action = kind.bind(routed.text, routed.options, lambda: work.asked_at.date())
        if run.request.follows:
            await asyncio.to_thread(threads.start_from_parent, work)
        try:
            result = await action.perform(work)
            written = await asyncio.to_thread(_commit, work, result)
        except WhichError as error:
            result, written = _question(work, action, error), Written()
    except Exception as error:
        failed = _with_record(work, kind, failure(run, error))
        return Performed(action.on_failure(failed) if action else failed)
    outcome = _with_record(work, kind, _outcome(run, result, written))
    try:
        _tell_conversations(work, result, written, outcome)
    except Exception as error:
        if not _met_a_full_disk(error):
            raise
        log.warning("The disk is full, so the conversation will not remember run %s.", run.id)
    children = [replace(each, added=()) if written.obstacle else each for each in work.children]
    return Performed(outcome, children, result.is_preface)


def failure(run: Run, error: Exception) -> Outcome:
    """An error as an outcome, with Retry where another try is worth offering."""
    retry = (run.retry,)
    if isinstance(error, StoppedError):
        more = " more" if run.follows_a_commit else ""
        return Outcome(run.id, "stopped", f"Stopped. Nothing{more} was written.", actions=retry)
    if isinstance(error, ModelError):
        return replace(Outcome.of_error(run.id, error, status_after(error)), actions=retry)
    if _met_a_full_disk(error) and not isinstance(error, StateUnwritableError):
        return Outcome(run.id, "failed", str(DiskFullError()), actions=retry)
    if not isinstance(error, CostaError):
        log.error("Run %s met a bug", run.id, exc_info=error)
        text = f"COSTA met a bug ({type(error).__name__}). Its log has the details."
        return Outcome(run.id, "failed", text, actions=retry)
    # Somebody else's message cannot be typed again, so it is kept for another try.
    return replace(Outcome.of_error(run.id, error), actions=retry if run.request.quotes else ())


def _met_a_full_disk(error: Exception) -> bool:
    """Whether git, a file or the state met a full disk."""
    return isinstance(error, DiskFullError | StateUnwritableError) or is_disk_full(error)


def _commit(work: Transaction, result: Result) -> Written:
    """Commits the edits. If they only copy the answer, a failure is a notice under that answer."""
    if result.applied:
        return Written(result.applied)
    is_a_copy = result.is_filed or (work.copies and work.copies >= work.overlay.pending.keys())
    try:
        written = work.commit(result.subject)
    except (CostaError, OSError) as error:
        if _met_a_full_disk(error) and not is_a_copy:
            raise
        cause = unwritable(error) if isinstance(error, OSError) else error
        if not is_a_copy:
            raise CostaError(without_links(str(cause))) from error
        written, work.unsaved = Written(), str(cause)
    return (
        replace(written, notice=f"This is not saved. {work.unsaved}") if work.unsaved else written
    )


def _question(work: Transaction, action: Action, error: WhichError) -> Result:
    """Asks which. Each button is the same request, with its choice for the unclear words."""
    choices, typed = [], error.typed.strip()
    for choice in error.choices:
        text, options = action.text, action.options
        if name := next((key for key, value in options.items() if value.strip() == typed), None):
            options[name] = choice
        elif typed and typed in text:
            text = text.replace(typed, choice, 1)
        else:
            continue
        is_new = choice.startswith("[[")
        label = f"New: {choice.strip('[]')}" if is_new else choice
        choices.append(Button(label, action.name, text, options))
    # What a button cannot hold is fetched from the stored request.
    buttons = tuple(
        Button(each.label, "retry", work.run.id, {"choice": each.label})
        if work.request.quotes or len(repr(each)) > BUTTON_CHARS
        else each
        for each in choices
    )
    retry = (work.run.retry,) if work.request.quotes and not buttons else ()
    asked = fence("data", f"{action.name} {action.text}", about="a command that the owner ran")
    # The words of a write may be bound for a private task file, which was not read yet.
    is_open = action.effect != "write" or work.view.public.shows(work.root.tasks)
    is_shared = choices and is_open and not work.log.has_private and action.effect != "owner"
    return Result(
        escape_outside_code(str(error)),
        "failed",
        buttons=(*buttons, *retry),
        choices=tuple(choices),
        exchange=Exchange(asked + fence("data", str(error)), "Noted.") if is_shared else None,
        error=str(error),
    )


def _outcome(run: Run, result: Result, written: Written) -> Outcome:
    """The result, with what the run wrote under its text."""
    if written.obstacle and result.if_parked:
        result = replace(result, text=result.if_parked, buttons=(), error="")
    outcome = Outcome(
        run.id,
        result.status,
        result.text,
        agents_used=result.agents_used,
        proposal=result.proposal,
        drafts=result.drafts,
        data=result.data,
        footer=result.footer,
        actions=result.buttons,
        cards=result.cards,
        attachments=result.attachments,
        aside=result.aside,
        on_reply=result.on_reply,
        choices=result.choices,
        error=result.error,
    )
    if result.is_filed and written.applied.changes and not written.obstacle:
        # An Undo here would seem to take back a Done that was pressed above it.
        filed = f"Saved as {as_code(written.applied.changes[0].path)}"
        aside = "\n\n".join(filter(None, (result.aside, filed)))
        footer = tuple(filter(None, (*outcome.footer, without_links(written.notice))))
        return replace(outcome, commit=written.applied.commit, aside=aside, footer=footer)
    return written.added_to(outcome)


def _with_record(work: Transaction, kind: type[Action], outcome: Outcome) -> Outcome:
    """Adds what was read, and what the model was shown."""
    receipt = work.run.receipt
    outcome = replace(
        outcome,
        sources=tuple(dict.fromkeys((*(receipt.sources if receipt else ()), *work.log.paths))),
        is_private=work.log.has_private or (kind.effect == "owner" and not kind.logs_all_it_shows),
    )
    if receipt is None:
        return outcome
    return replace(
        outcome,
        agents_used=tuple(receipt.agents),
        actions=(*outcome.actions, why_button(outcome.run)),
        footer=(*outcome.footer, agents_line(receipt.agents)),
    )


def _tell_conversations(
    work: Transaction, result: Result, written: Written, outcome: Outcome
) -> None:
    conversations, exchange = work.store.conversations, result.exchange
    for run, news in result.news.items():
        conversations.add_news(run, fence("record", news))
    if exchange is None or (written.obstacle and result.if_parked):
        return
    record = "\n\n".join([*_record_of(work, written, outcome), *exchange.skills.values()])
    answered = outcome.text if exchange.answered is None else exchange.answered
    sources = tuple(filter(work.view.public.shows, outcome.sources))
    turn = Turn(outcome.run, exchange.asked, answered, record, tuple(exchange.skills), sources)
    conversations.add(work.request.conversation, turn)
    if exchange.fills_window:
        compaction.start(work, keep=0)
    compaction.start_if_due(work)


def _record_of(work: Transaction, written: Written, outcome: Outcome) -> Iterator[str]:
    """What the turn did. Without it, the model would see its past claims and not their grounds."""
    receipt = work.run.receipt
    if receipt is None:
        return
    read = [f"Read {', '.join(receipt.read)}"] if receipt.read else []
    started = [f"Ran {each.verb}" for each in work.children]
    if facts := [*read, *written.lines(), *started]:
        yield fence("record", "\n".join(facts))
    # The model is told that a record is true, so a draft's words stay out of it.
    for draft in outcome.drafts:
        yield fence("data", draft.text, about="your draft", to=draft.to)
