"""A `Plan` made ready to send: its prompt, and the workspace that its tools will use."""

from collections import ChainMap
from dataclasses import dataclass, replace

from costa_bot.agents.catalog import Catalog
from costa_bot.agents.entry import Entry
from costa_bot.agents.invocation import as_reminder, invocation_key
from costa_bot.assembly.parts import Part, fence
from costa_bot.assembly.prompt import Plan, Prompt, assemble
from costa_bot.assembly.sections import SectionInput
from costa_bot.engine import records
from costa_bot.engine.links import Links, links_given
from costa_bot.engine.model_actions import ModelActions
from costa_bot.engine.past_meetings import recent_events
from costa_bot.engine.revisions import Revision, revision_of
from costa_bot.engine.transaction import Transaction
from costa_bot.notes.discretion import without_their_tasks
from costa_bot.root.overlay import Overlay
from costa_bot.root.view import View, everywhere
from costa_bot.state.conversations import History
from costa_bot.tools.guidance import WRITING_STYLE, Guidance
from costa_bot.tools.workspace import Workspace


@dataclass(frozen=True)
class PreparedPlan:
    """All that the tool loop needs. Making one calls no model."""

    plan: Plan
    prompt: Prompt
    workspace: Workspace
    actions: ModelActions
    links: Links
    revising: str | None = None
    """The proposal that the workspace starts from."""


def prepare(work: Transaction, plan: Plan) -> PreparedPlan:
    """Builds the prompt and the workspace. Reads files, so call it from a thread."""
    view, catalog = work.view.public.narrowed(plan.reach), work.catalog_for(plan.reach)
    conversation = work.request.conversation
    history = work.store.conversations.history(conversation) if plan.with_history else History()
    loaded = {key: "" for turn in history.turns for key in turn.skills}
    skill = plan.command if plan.command and plan.command.role == "skill" else None
    if skill and invocation_key(skill, plan.words) in loaded:
        plan, skill = replace(plan, command=as_reminder(skill)), None
    revision = _revision(work, view) if plan.access == "all" else None
    if revision:
        plan = replace(plan, material=(_revision_part(revision), *plan.material))

    given = SectionInput(view, plan.day or work.today, work.services.calendars)
    prompt = assemble(plan, given, catalog, work.now, history)
    abridged = _abridged(view, plan)
    overlay, actions = Overlay(view.root, abridged), ModelActions(work, plan.access)
    workspace = Workspace(
        work.now,
        replace(view.unlogged(), pending=ChainMap(overlay.pending, abridged.pending)),
        overlay,
        catalog,
        _guidance(work, catalog, prompt),
        actions,
        # Not the bound method: `work.repository` refuses an untrusted root, which may be read.
        is_ignored=lambda path: work.repository.is_ignored(path),
        skills=loaded,
        earlier_drafts=lambda: (
            draft for each in records.outcomes_in(work.store, conversation) for draft in each.drafts
        ),
        abridged=frozenset(abridged.pending),
        events=lambda: recent_events(work),
        in_thread=bool(work.request.follows),
        prompt="\n".join((*prompt.system, prompt.ranked.text, prompt.asked.text)),
    )
    if skill:
        _count_as_loaded(workspace, skill, plan.words)
    for path, data in revision.contents.items() if revision else ():
        overlay.write_bytes(path, data)
    links = links_given(prompt, workspace)
    return PreparedPlan(plan, prompt, workspace, actions, links, revision.id if revision else None)


def _abridged(view: View, plan: Plan) -> Overlay:
    """Copies of files without the tasks that come from 1-on-1s which this run may not read."""
    overlay = Overlay(view.root)
    if view.reach is not everywhere and plan.access != "none":
        for path, text in without_their_tasks(view.unlogged()).items():
            overlay.pending[path] = text.encode()
    return overlay


def _guidance(work: Transaction, catalog: Catalog, prompt: Prompt) -> Guidance:
    style = [
        entry
        for entry in catalog.matching(WRITING_STYLE)
        if not (entry.is_unfilled or catalog.why_inactive(entry, work.today))
    ]
    return Guidance(prompt.selection, style, work.root.config.folders.documents)


def _count_as_loaded(workspace: Workspace, skill: Entry, arguments: str) -> None:
    """A skill that the owner ran is in their message, so the conversation needs only a note."""
    noted = fence("record", f"The owner ran the skill {skill.name}.")
    workspace.skills[invocation_key(skill, arguments)] = noted
    workspace.guidance.nesting.enter(skill)
    workspace.guidance.nesting.end_step()


def _revision(work: Transaction, view: View) -> Revision | None:
    """The proposal in the message that this thread hangs from."""
    parent = records.outcome_of(work.store, work.request.follows)
    name = parent.proposal if parent else None
    return revision_of(work.repository, view, name) if name and work.trusted else None


def _revision_part(revision: Revision) -> Part:
    told = (
        f"Proposal {revision.id} is waiting. Your tools see {', '.join(revision.contents)} "
        "with it applied, unlike any copy above. To revise it, read and edit those files."
    )
    return Part(fence("record", told))
