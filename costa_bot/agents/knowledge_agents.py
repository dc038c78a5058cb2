"""Knowledge agents: each is a folder in context/agents/, with an optional agent.json."""

from collections.abc import Iterable
from dataclasses import dataclass

from pydantic import BaseModel, ValidationError, model_validator

from costa_bot.agents.entry import Problem
from costa_bot.errors import CostaError
from costa_bot.root import layout
from costa_bot.root.config import bare_key
from costa_bot.root.text import one_line
from costa_bot.root.view import View

_JSON_HINT = " JSON needs straight quotes, and allows no comments and no comma before a }."


@dataclass(frozen=True)
class Agent:
    folder: str
    name: str
    description: str = ""
    when_to_use: str = ""

    def holds(self, path: str) -> bool:
        return layout.is_under(path, self.folder)


class _AgentFile(BaseModel, defer_build=True):
    name: str | None = None
    description: str | None = None
    when_to_use: str | list[str] | None = None

    @model_validator(mode="before")
    @classmethod
    def _normalise_keys(cls, given: object) -> object:
        if not isinstance(given, dict):
            return given
        names = {bare_key(name): name for name in cls.model_fields}
        return {names.get(bare_key(key), key): value for key, value in given.items()}


def load_agents(view: View, paths: Iterable[str]) -> tuple[list[Agent], list[Problem]]:
    """One for each folder that holds any of `paths`, in alphabetical order."""
    inside = (path.split("/") for path in paths if layout.is_under(path, layout.AGENTS))
    folders = {"/".join(parts[:3]) for parts in inside if len(parts) > 3}
    agents, problems = [], []
    for folder in sorted(folders, key=str.casefold):
        path, file = f"{folder}/agent.json", _AgentFile()
        try:
            file = _AgentFile.model_validate_json(view.read(path) or "{}")
        except CostaError as error:
            problems.append(Problem(path, str(error)))
        except ValidationError as error:
            fault = error.errors()[0]
            where = "".join(f"{key}: " for key in fault["loc"][:1])
            hint = _JSON_HINT if fault["type"] == "json_invalid" else ""
            problems.append(
                Problem(path, f"It is ignored until fixed. {where}{fault['msg']}.{hint}")
            )
        agents.append(_agent(folder, file))
    return agents, problems


def _agent(folder: str, file: _AgentFile) -> Agent:
    plain = folder.rpartition("/")[2]
    when = "; ".join(file.when_to_use) if isinstance(file.when_to_use, list) else file.when_to_use
    return Agent(
        folder,
        one_line(file.name or "", 80) or plain[0].upper() + plain[1:],
        one_line(file.description or "", 400),
        one_line(when or "", 400),
    )
