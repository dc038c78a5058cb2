"""Folding a conversation's older turns into a paragraph. The turns themselves are kept."""

import asyncio
import logging

from costa_bot.assembly.knowledge import packaged_prompt
from costa_bot.assembly.parts import fence
from costa_bot.assistant import records
from costa_bot.assistant.asker import Asker
from costa_bot.assistant.links import Links
from costa_bot.assistant.receipt import Receipt, transcript
from costa_bot.assistant.run import Run
from costa_bot.errors import CostaError
from costa_bot.loop.model import Call, ModelError, message

log = logging.getLogger(__name__)

AFTER_MESSAGES = 12
KEPT_TURNS = 2


def start_if_due(run: Run) -> None:
    """Starts a fold if the conversation has grown long. The reply never waits for it."""
    turns = run.store.conversations.history(run.request.conversation).turns
    if 2 * len(turns) >= AFTER_MESSAGES:
        start(run, KEPT_TURNS)


def start(run: Run, keep: int) -> None:
    """Folds all but the last `keep` turns in the background.

    The call goes on this run's receipt, so nothing starts after a run that asked no model.
    """
    if receipt := run.receipt:
        name = f"compact {run.request.conversation}"
        run.services.in_background(name, lambda: _fold_in_background(run, receipt, keep))


async def compact(run: Run) -> int:
    """Folds all of the conversation now, as a run of its own. Returns the number of turns."""
    asker = Asker(run, "compact")
    try:
        return await _fold(run, asker, keep=0)
    finally:
        if asker.last_sent:
            run.receipt = Receipt()
            run.shown += transcript(asker.last_sent)


async def _fold(run: Run, asker: Asker, keep: int) -> int:
    """Summarises all but the last `keep` turns, and returns how many. A failure folds none."""
    conversations, conversation = run.store.conversations, run.request.conversation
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
    reply = await asker.ask(call)
    if reply.stop_reason != "end_turn" or not reply.text.strip():
        raise ModelError("The model gave no whole summary, so the conversation is unchanged.")
    conversations.fold(conversation, older[-1], Links(lambda: parts).defuse(reply.text.strip()))
    return len(older)


async def _fold_in_background(run: Run, receipt: Receipt, keep: int) -> None:
    asker = Asker(run, "compact")
    try:
        # The limit is explained once a day, and that must be to the owner and not to the log.
        if not await asyncio.to_thread(run.has_reached_limit):
            await _fold(run, asker, keep)
    except CostaError as error:
        log.warning("Compaction is put off to the next turn. %s", error)
    finally:
        if asker.last_sent:
            shown = [(f"summarising, {title}", text) for title, text in transcript(asker.last_sent)]
            run.store.runs.keep_receipt(run.id, records.dump(receipt), shown)
