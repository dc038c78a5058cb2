"""`Briefing`: a `Plan` with its prompt, and the workspace that its tools will use."""

from dataclasses import dataclass, replace

from costa_bot.agents.invocation import as_reminder, invocation_key
from costa_bot.assembly.parts import Part, fence
from costa_bot.assembly.prompt import Plan, Prompt, assemble
from costa_bot.assembly.sections import Scene
from costa_bot.assistant import records
from costa_bot.assistant.links import Links, links_given
from costa_bot.assistant.run import Run
from costa_bot.assistant.written import Revision, revision_of
from costa_bot.root.view import View
from costa_bot.state.conversations import History
from costa_bot.tools.guidance import WRITING_STYLE, Guidance
from costa_bot.tools.workspace import Workspace


@dataclass(frozen=True)
class Briefing:
    """A plan made ready to send. Making one calls no model."""

    plan: Plan
    prompt: Prompt
    workspace: Workspace
    links: Links
    revising: str | None = None


def prepare(run: Run, plan: Plan) -> Briefing:
    """Reads files, so call it from a thread."""
    view = View(run.root, plan.reach)
    catalog = run.catalog_for(plan.reach)
    conversation = run.request.conversation
    history = run.store.conversations.history(conversation) if plan.with_history else History()
    scene = Scene(view, plan.day or run.today, run.services.calendars)
    loaded = dict.fromkeys((key for turn in history.turns for key in turn.skills), "")
    skill = plan.command if plan.command and plan.command.role == "skill" else None
    if skill and invocation_key(skill, plan.words) in loaded:
        plan, skill = replace(plan, command=as_reminder(skill)), None
    revision = _revision(run, view) if plan.access == "all" else None
    if revision:
        told = (
            f"Proposal {revision.id} is waiting. Your tools see {', '.join(revision.contents)} "
            "with it applied, unlike any copy above. To revise it, read and edit those files."
        )
        plan = replace(plan, material=(Part(fence("record", told)), *plan.material))
    prompt = assemble(plan, scene, catalog, run.now, history)
    style = [e for e in catalog.matching(WRITING_STYLE) if not catalog.why_inactive(e, run.today)]
    workspace = Workspace(
        run.id,
        run.now,
        run.asked_at,
        view,
        catalog,
        Guidance(prompt.selection, style, run.root.config.folders.documents),
        state_folder=run.store.folder,
        is_ignored=lambda path: run.repository.is_ignored(path),
        skills=loaded,
    )
    if skill:
        # Its text is in the owner's message, so the conversation needs only a note of it.
        noted = fence("record", f"The owner ran the skill {skill.name}.")
        workspace.skills[invocation_key(skill, plan.words)] = noted
        workspace.guidance.nesting.enter(skill)
        workspace.guidance.nesting.end_step()
    for path, data in revision.contents.items() if revision else ():
        workspace.overlay.write_bytes(path, data)
    return Briefing(
        plan, prompt, workspace, links_given(prompt, workspace), revision.id if revision else None
    )


def _revision(run: Run, view: View) -> Revision | None:
    """The proposal in the message that this thread hangs from."""
    parent = records.outcome_of(run.store, run.request.follows)
    name = parent.proposal if parent else None
    return revision_of(run.repository, view, name) if name and run.trusted else None
