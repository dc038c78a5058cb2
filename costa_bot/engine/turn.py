"""The model's turn: the tool loop, and handing what it wrote to the transaction."""

import asyncio
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from costa_bot.assembly.prompt import Plan
from costa_bot.engine import compaction, records
from costa_bot.engine.action import Exchange, Result
from costa_bot.engine.audience import Audience
from costa_bot.engine.links import without_links
from costa_bot.engine.model_caller import ModelCaller
from costa_bot.engine.outcome import Button, Card
from costa_bot.engine.preparing import PreparedPlan, prepare
from costa_bot.engine.progress import defusing
from costa_bot.engine.receipt import Receipt, transcript
from costa_bot.engine.transaction import Transaction
from costa_bot.events import OnEvent
from costa_bot.loop.model import Call, TooLongError
from costa_bot.loop.tool_loop import ToolLoop
from costa_bot.tools.toolbox import Toolbox, tools_for
from costa_bot.tools.workspace import Draft, Workspace

TURN_SECONDS = 600.0
TURN_TIMEOUTS = 5
"""A slow model, whose timeout has been raised, gets as much longer for a turn."""

# The model may copy this line from earlier replies. Only the computed one is shown.
_CLAIMED_AGENTS = re.compile(r"(?im)^[^a-z0-9\n]*+agents used[*_ ]*+:.*\n?")


@dataclass(frozen=True)
class LoopResult:
    """What came of the tool loop. Its writes are still in the prepared plan's workspace."""

    prepared: PreparedPlan
    text: str
    limit: str
    """Which limit ended the turn early, in words for the owner. Empty if none did."""
    window_full: bool = False


async def converse(work: Transaction, plan: Plan) -> Result:
    """A whole turn of a conversation. Its writes become the transaction's."""
    async with work.services.assembling:
        prepared = await asyncio.to_thread(prepare, work, plan)
    try:
        ended = await run_loop(work, prepared)
    except TooLongError:
        if plan.with_history:
            compaction.start(work, keep=0)
        raise
    return await asyncio.to_thread(_result, work, ended)


async def run_loop(
    work: Transaction, prepared: PreparedPlan, emit: OnEvent | None = None
) -> LoopResult:
    """Runs a prepared plan's tool loop. It writes nothing, and keeps a receipt even on failure."""
    run, plan, prompt, links = work.run, prepared.plan, prepared.prompt, prepared.links
    emit = defusing(links, emit or run.emit)
    await work.services.model()
    toolbox = Toolbox(tools_for(plan, prompt.selection), prepared.workspace, emit)
    messages = prompt.messages(*plan.images)
    call = Call(
        prompt.system,
        messages,
        toolbox.definitions,
        settled=len(messages) - 1,
        effort=plan.effort,
        caching=plan.caching,
    )
    caller = ModelCaller(work, plan.task)
    loop = ToolLoop(caller.ask, call, toolbox.run, emit)
    seconds = max(TURN_SECONDS, TURN_TIMEOUTS * work.settings.costa_model_timeout)
    try:
        ending = await run.unless_stopped(loop.run(seconds))
    finally:
        if caller.last_sent:
            run.receipt = run.receipt or Receipt()
            run.receipt.add(prompt, plan.command, prepared.workspace)
            run.shown += transcript(caller.last_sent)
    text = await asyncio.to_thread(links.defuse, _CLAIMED_AGENTS.sub("", ending.text).strip())
    return LoopResult(prepared, text, ending.limit, ending.window_full)


def _result(work: Transaction, ended: LoopResult) -> Result:
    prepared, workspace = ended.prepared, ended.prepared.workspace
    work.overlay, work.revising = workspace.overlay, prepared.revising
    changes = workspace.overlay.changes()
    work.for_review = workspace.for_review(changes.paths)

    drafts, remarks = _checked_drafts(work, prepared)
    choices = prepared.actions.choices
    has_acted = bool(workspace.overlay.pending or prepared.actions.cards)
    # The runs that it started are then the whole answer.
    only_hands_over = bool(work.children) and not (
        ended.text or changes.changes or prepared.actions.cards
    )
    # Having gone on to act, the model has settled the question for itself.
    asks = bool(choices) and "?" in ended.text and not work.children
    skills = {key: text for key, text in workspace.skills.items() if text}
    answered = "It follows." if only_hands_over else None
    # One action's words would mislead about a commit that holds more.
    subjects = workspace.subjects if len(workspace.subjects) >= len(changes.paths) else []
    return Result(
        "" if only_hands_over else ended.text or _in_place_of_an_answer(ended.limit, has_acted),
        "limit" if ended.limit else "done",
        drafts=drafts,
        footer=tuple(filter(None, (ended.limit, _left_unwritten(workspace), *remarks))),
        cards=(*prepared.actions.cards, *([Card("", _defused(prepared, choices))] if asks else [])),
        exchange=Exchange(prepared.prompt.remembered, answered, skills, ended.window_full),
        news=_news_of_revised(work, drafts),
        subject="; ".join(subjects),
        is_blank=not (ended.text or ended.limit or has_acted or work.children),
        is_preface=only_hands_over,
    )


def _defused(prepared: PreparedPlan, choices: Sequence[Button]) -> tuple[Button, ...]:
    """Defuses the labels. A pressed one becomes the owner's words, whose addresses are trusted."""
    labelled = ((each, prepared.links.defuse(each.label)) for each in choices)
    return tuple(replace(each, label=label, text=label) for each, label in labelled)


def _checked_drafts(
    work: Transaction, prepared: PreparedPlan
) -> tuple[tuple[Draft, ...], list[str]]:
    """The turn's drafts, with their links defused and any warning, and the quiet lines on them."""
    if not prepared.workspace.drafts:
        return (), []
    defuse, audience = prepared.links.defuse, Audience(work, prepared.plan.with_history)
    drafts, remarks = [], list[str]()
    for draft in prepared.workspace.drafts:
        shown = replace(draft, to=defuse(draft.to), text=defuse(draft.text))
        checked = audience.check(replace(draft, to=shown.to))
        drafts.append(replace(shown, warning=checked.warning))
        remarks += filter(None, [checked.remark])
    return tuple(drafts), remarks


def _news_of_revised(work: Transaction, drafts: Sequence[Draft]) -> dict[str, str]:
    """A thread's revision must reach the conversation that the thread hangs from."""
    paths = {draft.path for draft in drafts}
    parent = records.outcome_of(work.store, work.request.follows) if paths else None
    revised = [draft.path for draft in parent.drafts if draft.path in paths] if parent else []
    told = f"Since revised, so read it before relying on its words: {', '.join(revised)}"
    return {parent.run: told} if parent and revised else {}


def _left_unwritten(workspace: Workspace) -> str:
    """Names the writes that were refused until a rule was read, and never made again."""
    folders = {path.rpartition("/")[0] for path in workspace.overlay.pending}
    left = [
        path for path in workspace.guidance.refused_writes if path.rpartition("/")[0] not in folders
    ]
    return without_links(f"Not written: {', '.join(dict.fromkeys(left))}") if left else ""


def _in_place_of_an_answer(limit: str, has_acted: bool) -> str:
    if limit:
        return "I did not get as far as an answer. Ask me to go on, or for less at once."
    return "Done." if has_acted else "The model gave an empty answer."
