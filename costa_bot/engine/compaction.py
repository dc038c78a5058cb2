"""Folding a conversation's older turns into a paragraph. The turns themselves are kept."""

import asyncio
import logging

from costa_bot.assembly.knowledge import packaged_prompt
from costa_bot.assembly.parts import fence
from costa_bot.engine import records
from costa_bot.engine.links import Links
from costa_bot.engine.model_caller import ModelCaller
from costa_bot.engine.receipt import Receipt, transcript
from costa_bot.engine.transaction import Transaction
from costa_bot.errors import CostaError
from costa_bot.loop.model import Call, ModelError, message

log = logging.getLogger(__name__)

AFTER_MESSAGES = 12
KEPT_TURNS = 2


def start_if_due(work: Transaction) -> None:
    """Starts a fold if the conversation has grown long. The reply never waits for it."""
    turns = work.store.conversations.history(work.request.conversation).turns
    if 2 * len(turns) >= AFTER_MESSAGES:
        start(work, KEPT_TURNS)


def start(work: Transaction, keep: int) -> None:
    """Folds all but the last `keep` turns in the background.

    The call goes on this run's receipt, so nothing starts after a run that asked no model.
    """
    if receipt := work.run.receipt:
        name = f"compact {work.request.conversation}"
        work.services.in_background(name, lambda: _fold_in_background(work, receipt, keep))


async def compact(work: Transaction) -> int:
    """Folds all of the conversation now, as a run of its own. Returns the number of turns."""
    caller = ModelCaller(work, "compact")
    try:
        return await _fold(work, caller, keep=0)
    finally:
        if caller.last_sent:
            work.run.receipt = Receipt()
            work.run.shown += transcript(caller.last_sent)


async def _fold(work: Transaction, caller: ModelCaller, keep: int) -> int:
    """Summarises all but the last `keep` turns, and returns how many. A failure folds none."""
    conversations, conversation = work.store.conversations, work.request.conversation
    history = conversations.history(conversation)
    older = history.turns[: max(len(history.turns) - keep, 0)]
    if not older:
        return 0
    parts = [fence("data", history.summary, about="earlier summary")] if history.summary else []
    for turn in older:
        parts.append(fence("data", turn.asked, author="the manager"))
        parts.append(fence("data", f"{turn.answered}\n{turn.record}", author="the assistant"))
    asked = message("user", "\n".join(parts))
    call = Call((packaged_prompt("compact"),), (asked,), small=True)
    reply = await caller.ask(call)
    if reply.stop_reason != "end_turn" or not reply.text.strip():
        raise ModelError("The model gave no whole summary, so the conversation is unchanged.")
    conversations.fold(conversation, older[-1], Links(lambda: parts).defuse(reply.text.strip()))
    return len(older)


async def _fold_in_background(work: Transaction, receipt: Receipt, keep: int) -> None:
    caller = ModelCaller(work, "compact")
    try:
        # The limit is explained once a day, and that must be to the owner and not to the log.
        if not await asyncio.to_thread(work.has_reached_limit):
            await _fold(work, caller, keep)
    except CostaError as error:
        log.warning("Compaction is put off to the next turn. %s", error)
    finally:
        if caller.last_sent:
            shown = [
                (f"summarising, {title}", text) for title, text in transcript(caller.last_sent)
            ]
            work.store.runs.keep_receipt(work.run.id, records.dump(receipt), shown)
