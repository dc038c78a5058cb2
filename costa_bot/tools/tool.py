"""`Tool`: a call's arguments, validated, and what they do."""

import asyncio
from abc import abstractmethod
from functools import cache
from inspect import cleandoc
from typing import Any, ClassVar

from pydantic import BaseModel, ConfigDict, model_validator

from costa_bot.loop.model import Json
from costa_bot.tools.workspace import Workspace


class Tool(BaseModel):
    """A subclass's docstring is what the model is told about it."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    name: ClassVar[str]

    @model_validator(mode="before")
    @classmethod
    def _drop_blank_arguments(cls, given: object) -> object:
        """Some models fill in every optional argument, with null or "" for those they skip."""
        if not isinstance(given, dict):
            return given
        optional = {name for name, field in cls.model_fields.items() if not field.is_required()}
        return {k: v for k, v in given.items() if k not in optional or v not in (None, "")}

    @abstractmethod
    def step(self) -> str:
        """What the owner sees while it runs."""

    @abstractmethod
    async def run(self, workspace: Workspace) -> str:
        """A `CostaError` goes back to the model as the result."""


class FileTool(Tool):
    """A tool that blocks on files, and so runs in a thread."""

    async def run(self, workspace: Workspace) -> str:
        return await asyncio.to_thread(self.apply, workspace)

    @abstractmethod
    def apply(self, workspace: Workspace) -> str: ...


@cache
def definition(tool: type[Tool]) -> Json:
    schema = _trimmed(tool.model_json_schema())
    del schema["description"]
    schema["properties"] = {name: _trimmed(each) for name, each in schema["properties"].items()}
    description = " ".join(cleandoc(tool.__doc__ or "").split())
    return {"name": tool.name, "description": description, "input_schema": schema}


def _trimmed(schema: dict[str, Any]) -> dict[str, Any]:
    """The schema without titles, defaults and null branches, which every request would pay for."""
    kept = {key: value for key, value in schema.items() if key not in ("title", "default", "anyOf")}
    kept.pop("additionalProperties", None)
    return {**schema["anyOf"][0], **kept} if "anyOf" in schema else kept
