"""The tool that loads a skill."""

from pydantic import Field

from costa_bot.agents.entry import Entry
from costa_bot.agents.invocation import expand, invocation_key
from costa_bot.agents.selection import PRELOAD_BUDGET
from costa_bot.assembly.knowledge import resources_part
from costa_bot.assembly.parts import Part, fence, inert, joined
from costa_bot.errors import CostaError
from costa_bot.tools.tool import FileTool
from costa_bot.tools.workspace import Workspace


class LoadSkill(FileTool):
    """Load a listed skill, then follow it."""

    # The model's argument is `name`, which on a tool is the tool's own.
    name = "skill"
    skill: str = Field(alias="name")
    arguments: str = ""

    def step(self) -> str:
        return f"Loading the skill {self.skill}"

    def apply(self, workspace: Workspace) -> str:
        catalog, guidance, today = workspace.catalog, workspace.guidance, workspace.now.date()
        skill, arguments = self._find(workspace), self.arguments.strip()
        key = invocation_key(skill, arguments)
        if key in workspace.skills:
            text = f"{skill.name} is already loaded with these arguments. Follow it from above."
        elif skill.size > PRELOAD_BUDGET:
            raise CostaError(f"{skill.name} is too long to load. Read {skill.id} with read_file.")
        else:
            guidance.nesting.enter(skill)
            body = Part(fence("knowledge", expand(skill, arguments), path=skill.id))
            text = workspace.skills[key] = joined(
                [body, resources_part(workspace.view, skill)]
            ).text
            guidance.delivered.append(skill)
        # A conversation keeps a skill's text, but the files that it needs are read afresh.
        needed, problems = catalog.follow_needs(skill)
        guidance.preload(entry for entry in needed if not catalog.why_inactive(entry, today))
        return "\n".join([text, *(inert(f"{each.path}: {each.message}") for each in problems)])

    def _find(self, workspace: Workspace) -> Entry:
        catalog, today = workspace.catalog, workspace.now.date()
        for entry in catalog.meant_by(self.skill.strip().lstrip("/!")):
            if entry.model_may_invoke and not catalog.why_inactive(entry, today):
                return entry
        raise CostaError(f"There is no skill {inert(self.skill)} for you. Use a listed one.")
