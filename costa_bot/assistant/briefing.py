"""`Briefing`: a `Plan` with its prompt, and the workspace that its tools will use."""

from dataclasses import dataclass, replace

from costa_bot.agents.catalog import Catalog
from costa_bot.agents.entry import Entry
from costa_bot.agents.invocation import as_reminder, invocation_key
from costa_bot.assembly.parts import Part, fence
from costa_bot.assembly.prompt import Plan, Prompt, assemble
from costa_bot.assembly.sections import Scene
from costa_bot.assistant import records
from costa_bot.assistant.links import Links, links_given
from costa_bot.assistant.revisions import Revision, revision_of
from costa_bot.assistant.run import Run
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
    """The proposal that the workspace starts from."""


def prepare(run: Run, plan: Plan) -> Briefing:
    """Builds the prompt and the workspace. Reads files, so call it from a thread."""
    view = View(run.root, plan.reach)
    catalog = run.catalog_for(plan.reach)
    conversation = run.request.conversation
    history = run.store.conversations.history(conversation) if plan.with_history else History()
    loaded = {key: "" for turn in history.turns for key in turn.skills}
    skill = plan.command if plan.command and plan.command.role == "skill" else None
    if skill and invocation_key(skill, plan.words) in loaded:
        plan, skill = replace(plan, command=as_reminder(skill)), None
    revision = _revision(run, view) if plan.access == "all" else None
    if revision:
        plan = replace(plan, material=(_revision_part(revision), *plan.material))
    scene = Scene(view, plan.day or run.today, run.services.calendars)
    prompt = assemble(plan, scene, catalog, run.now, history)
    workspace = _workspace(run, view, catalog, prompt, loaded)
    if skill:
        _count_as_loaded(workspace, skill, plan.words)
    if revision:
        for path, data in revision.contents.items():
            workspace.overlay.write_bytes(path, data)
    links = links_given(prompt, workspace)
    return Briefing(plan, prompt, workspace, links, revision.id if revision else None)


def _workspace(
    run: Run, view: View, catalog: Catalog, prompt: Prompt, skills: dict[str, str]
) -> Workspace:
    style = [e for e in catalog.matching(WRITING_STYLE) if not catalog.why_inactive(e, run.today)]
    return Workspace(
        run.now,
        run.asked_at,
        view,
        catalog,
        Guidance(prompt.selection, style, run.root.config.folders.documents),
        state_folder=run.store.folder,
        # Not the bound method: `run.repository` refuses an untrusted root, which may be read.
        is_ignored=lambda path: run.repository.is_ignored(path),
        skills=skills,
    )


def _count_as_loaded(workspace: Workspace, skill: Entry, arguments: str) -> None:
    """A skill that the owner ran is in their message, so the conversation needs only a note."""
    noted = fence("record", f"The owner ran the skill {skill.name}.")
    workspace.skills[invocation_key(skill, arguments)] = noted
    workspace.guidance.nesting.enter(skill)
    workspace.guidance.nesting.end_step()


def _revision(run: Run, view: View) -> Revision | None:
    """The proposal in the message that this thread hangs from."""
    parent = records.outcome_of(run.store, run.request.follows)
    name = parent.proposal if parent else None
    return revision_of(run.repository, view, name) if name and run.trusted else None


def _revision_part(revision: Revision) -> Part:
    told = (
        f"Proposal {revision.id} is waiting. Your tools see {', '.join(revision.contents)} "
        "with it applied, unlike any copy above. To revise it, read and edit those files."
    )
    return Part(fence("record", told))
