"""A `Plan` carried out: the loop, and then applying and remembering."""

import asyncio
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from costa_bot.agents.provenance import stamped
from costa_bot.assembly.parts import fence
from costa_bot.assembly.prompt import Plan
from costa_bot.assistant import compaction
from costa_bot.assistant.asker import Asker
from costa_bot.assistant.audience import seen_earlier, with_warnings
from costa_bot.assistant.briefing import Briefing, prepare
from costa_bot.assistant.links import Links
from costa_bot.assistant.outcome import Outcome
from costa_bot.assistant.receipt import Receipt, transcript
from costa_bot.assistant.run import Run
from costa_bot.events import OnEvent
from costa_bot.loop.model import Call, TooLongError
from costa_bot.loop.tool_loop import ToolLoop
from costa_bot.root.changes import ChangeSet
from costa_bot.state.conversations import Turn
from costa_bot.tools.toolbox import Toolbox
from costa_bot.tools.workspace import Draft, Workspace

MAX_REWRITES = 5
"""A turn that deletes or rewrites more files than this waits for review."""
TURN_SECONDS = 600.0
TURN_TIMEOUTS = 5
"""A slow model, whose timeout has been raised, gets as much longer for a turn."""

# The model may copy this line from earlier replies. Only the computed one is shown.
_CLAIMED_AGENTS = re.compile(r"(?im)^[^a-z0-9\n]*+agents used[*_ ]*+:.*\n?")


@dataclass(frozen=True)
class Thought:
    """What came of the tool loop. Its writes are still in the briefing's workspace."""

    briefing: Briefing
    text: str
    limit: str
    window_full: bool = False


async def converse(run: Run, plan: Plan) -> Outcome:
    """A whole turn of a conversation: prepare, think, write, and remember."""
    async with run.services.assembling:
        briefing = await asyncio.to_thread(prepare, run, plan)
    try:
        thought = await think(run, briefing)
    except TooLongError:
        if plan.with_history:
            compaction.start(run, keep=0)
        raise
    workspace = briefing.workspace
    drafts = await asyncio.to_thread(_checked_drafts, run, briefing)
    await asyncio.to_thread(_write, run, workspace, briefing.revising)
    outcome = run.outcome(
        thought.text or _in_place_of_an_answer(thought),
        "limit" if thought.limit else "done",
        drafts=drafts,
        footer=tuple(filter(None, (thought.limit, _left_unwritten(workspace)))),
    )
    remember(run, briefing.prompt.remembered, outcome, workspace)
    if thought.window_full:
        compaction.start(run, keep=0)
    return outcome


async def think(run: Run, briefing: Briefing, emit: OnEvent | None = None) -> Thought:
    """Runs the loop. Nothing is written, and the receipt is kept even on failure."""
    plan, prompt, links = briefing.plan, briefing.prompt, briefing.links
    emit = _defusing(links, emit or run.emit)
    await run.services.model()
    toolbox = Toolbox(plan.access, briefing.workspace, emit)
    messages = prompt.messages(*plan.images)
    call = Call(
        prompt.system,
        messages,
        toolbox.definitions,
        settled=len(messages) - 1,
        effort=plan.effort,
        caching=plan.caching,
    )
    asker = Asker(run, plan.task)
    loop = ToolLoop(asker.ask, call, toolbox.run, emit)
    seconds = max(TURN_SECONDS, TURN_TIMEOUTS * run.services.settings.costa_model_timeout)
    try:
        ending = await run.unless_stopped(loop.run(seconds))
    finally:
        if asker.last_sent:
            run.receipt = run.receipt or Receipt()
            run.receipt.add(prompt, plan.command, briefing.workspace)
            run.shown += transcript(asker.last_sent)
    # "Let me look" must not head a brief. In chat, words before a call may be the answer.
    said = (plan.access == "read" and loop.last_words) or ending.text
    text = await asyncio.to_thread(links.defuse, _CLAIMED_AGENTS.sub("", said).strip())
    return Thought(briefing, text, ending.limit, ending.window_full)


def remember(run: Run, asked: str, outcome: Outcome, workspace: Workspace | None = None) -> None:
    """Makes an exchange part of its conversation."""
    skills = {key: text for key, text in workspace.skills.items() if text} if workspace else {}
    record = "\n\n".join([*_record_of(run, outcome), *skills.values()])
    # What the owner dictates into a 1-on-1 note is as much in view as what is read from one.
    sources = (*outcome.sources, *(workspace.overlay.pending if workspace else ()))
    turn = Turn(run.id, asked, outcome.text, record, tuple(skills), sources)
    run.store.conversations.add(run.request.conversation, turn)
    compaction.start_if_due(run)


def _record_of(run: Run, outcome: Outcome) -> Iterator[str]:
    """What the turn did. Without it, the model would see its past claims and not their grounds."""
    read = [f"Read {', '.join(run.receipt.read)}"] if run.receipt and run.receipt.read else []
    if facts := [*read, *run.written.lines()]:
        yield fence("record", "\n".join(facts))
    # The model is told that a record is true, so a draft's words stay out of it.
    for draft in outcome.drafts:
        yield fence("data", draft.text, about="your draft", to=draft.to)


def _defusing(links: Links, emit: OnEvent) -> OnEvent:
    return lambda event: emit(replace(event, text=links.defuse(event.text)))


def _checked_drafts(run: Run, briefing: Briefing) -> tuple[Draft, ...]:
    """The turn's drafts, with their links defused and any warning about their audience."""
    drafts = [
        replace(each, text=briefing.links.defuse(each.text)) for each in briefing.workspace.drafts
    ]
    seen = [*(run.receipt.sources if run.receipt else ()), *briefing.workspace.overlay.pending]
    if drafts and briefing.plan.with_history:
        seen += seen_earlier(run)
    return with_warnings(run.view, drafts, seen)


def _left_unwritten(workspace: Workspace) -> str:
    """Names the writes that were sent back for a rule and never made again."""
    folders = {path.rpartition("/")[0] for path in workspace.overlay.pending}
    left = [path for path in workspace.guidance.sent_back if path.rpartition("/")[0] not in folders]
    return f"Not written: {', '.join(dict.fromkeys(left))}" if left else ""


def _in_place_of_an_answer(thought: Thought) -> str:
    if thought.limit:
        return "I did not get as far as an answer. Ask me to go on, or for less at once."
    wrote = thought.briefing.workspace.overlay.pending
    return "Done." if wrote else "The model gave an empty answer."


def _write(run: Run, workspace: Workspace, replacing: str | None) -> None:
    changes = workspace.overlay.changes()
    review = (
        changes.paths if _is_sweeping(changes) else filter(workspace.needs_review, changes.paths)
    )
    run.write(stamped(changes, run.id), list(review), replacing)


def _is_sweeping(changes: ChangeSet) -> bool:
    """Whether it deletes or rewrites too many files to skip review. Appending does not count."""
    rewrites = (not (each.after or b"").startswith(each.before or b"") for each in changes.changes)
    return sum(rewrites) > MAX_REWRITES
